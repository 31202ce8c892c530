//! Looks for one, two or three conditions in whose cells the residuals do not average out.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::stats::regression::block::Block;
use wide::f64x2;

/// The quantile bins that each number is cut in, for grids of one, two and three conditions.
pub const BIN_COUNTS: [[usize; 3]; 3] = [[12, 36, 108], [3, 6, 12], [2, 3, 5]];
/// Rows times grids of one size that are searched.
const MAX_WORK: usize = 30_000_000;
const MIN_PER_CELL: usize = 4;

/// Some conditions, crossed.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub covariates: Vec<usize>,
    pub bins: usize,
}

impl Grid {
    /// Every grid whose cells hold a few rows each.
    pub fn all(covariates: &[Covariate]) -> Vec<Self> {
        let rows = covariates[0].strata.order.len();
        let mut grids = Vec::new();
        let mut sets: Vec<Vec<usize>> = vec![Vec::new()];
        for sizes in BIN_COUNTS {
            let next = |set: &Vec<usize>| set.last().map_or(0, |last| last + 1)..covariates.len();
            let count: usize = sets.iter().map(|set| next(set).len()).sum();
            if count.saturating_mul(rows) > MAX_WORK {
                break;
            }
            sets = sets.iter().flat_map(|set| next(set).map(|at| [&set[..], &[at]].concat())).collect();
            for set in &sets {
                let mut sized = sizes.map(|bins| Self { covariates: set.clone(), bins }).to_vec();
                sized.dedup_by_key(|grid| grid.cell_count(covariates));
                grids.extend(
                    sized.into_iter().filter(|grid| grid.cell_count(covariates) <= rows / MIN_PER_CELL),
                );
            }
        }
        grids
    }

    pub fn cell_count(&self, covariates: &[Covariate]) -> usize {
        self.covariates
            .iter()
            .fold(1, |count, &at| count.saturating_mul(covariates[at].cell_count(self.bins)))
    }

    /// The most terms that `block` has.
    pub fn terms(&self, covariates: &[Covariate]) -> usize {
        Self { bins: self.bins + 1, ..self.clone() }.cell_count(covariates)
    }

    /// The products of the conditions' splines.
    pub fn block(&self, covariates: &[Covariate]) -> Block {
        let splines = |at: usize| covariates[at].splines(self.bins, &[]);
        self.covariates[1..].iter().fold(splines(self.covariates[0]), |block, &at| block.times(&splines(at)))
    }
}

/// For one term: the sum of its products with some residuals, the sum of their squares, and its own sum of squares.
pub type TermSums = [f64; 3];

/// The χ² of some residuals on some terms, of which each row has one, as a z-score.
#[inline(never)]
pub fn z_score(block: &Block, scaled: &ScaledResiduals) -> f64 {
    let add = |[sum, squares, rows]: TermSums, (&factor, value): (&f32, &f64)| {
        let factor = f64::from(factor);
        [sum + factor * value, squares + (factor * value) * (factor * value), rows + factor * factor]
    };
    if block.is_dense() {
        return z_score_of_sums([dense_sums(&block.values, &scaled.values)], scaled);
    }
    let mut sums = vec![[0.0; 3]; block.terms];
    let pairs = block.values.iter().zip(&scaled.values);
    pairs.zip(&block.of_value).for_each(|(pair, &at)| sums[at as usize] = add(sums[at as usize], pair));
    z_score_of_sums(sums, scaled)
}

/// Two rows at a time.
fn dense_sums(factors: &[f32], values: &[f64]) -> TermSums {
    let add = |[sum, squares, rows]: [f64x2; 3], (factors, &values): (&[f32; 2], &[f64; 2])| {
        let factors = f64x2::from(factors.map(f64::from));
        let products = factors * f64x2::from(values);
        [sum + products, squares + products * products, rows + factors * factors]
    };
    let ((factors, last_factor), (values, last_value)) = (factors.as_chunks(), values.as_chunks());
    let sums = factors.iter().zip(values).fold([f64x2::ZERO; 3], add);
    let last = last_factor.iter().zip(last_value);
    last.fold(sums, |sums, (&factor, &value)| add(sums, (&[factor, 0.0], &[value, 0.0])))
        .map(f64x2::reduce_add)
}

/// The same from each term's sums.
pub fn z_score_of_sums(sums: impl IntoIterator<Item = TermSums>, scaled: &ScaledResiduals) -> f64 {
    let (mut chi_square, mut terms) = (0.0, 0.0);
    for [sum, squares, rows] in sums.into_iter().filter(|&[_, _, rows]| rows > 0.0) {
        // The larger variance keeps a noisy cell, or one that lacks a rare label, from counting as lack of fit.
        chi_square += sum * sum / if squares > rows { squares } else { rows };
        terms += 1.0;
    }
    chi_square_to_z(chi_square / scaled.design_effect, terms)
}

/// A χ², made normal by Wilson and Hilferty's cube root.
pub fn chi_square_to_z(chi_square: f64, df: f64) -> f64 {
    let variance = 2.0 / (9.0 * df);
    (libm::cbrt(chi_square / df) - 1.0 + variance) / variance.sqrt()
}
