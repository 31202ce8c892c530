//! The terms that every fit has, and the budget that is left for more.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::error::Result;
use crate::limits;
use crate::stats::regression::block::Block;
use crate::stats::regression::{LeastSquares, RegressionData, Standardised, discontinuities};
use crate::stats::{Variable, sort_indexed};
use std::collections::BTreeSet;

/// Of a column with many labels, only the most common are searched for patterns.
const MAX_LABELS_SEARCHED: usize = 4;
/// Rows for each term: of the surfaces that every pair gets, of the linear products, and of all that is found.
const ROWS_PER_SURFACE_TERM: usize = 16;
pub const ROWS_PER_PRODUCT: usize = 5;
pub const ROWS_PER_TERM: usize = 3;
/// Terms beyond those of the conditions themselves. The cost of a fit is cubic in their number.
const MAX_FURTHER_TERMS: usize = 700;
/// The budget of a numeric condition's spline, where the products have left it less. It may pass `MAX_FURTHER_TERMS`.
const MIN_SPLINE_TERMS: usize = 6;
/// From this many on, the products of two single columns are added together, and not as a block each.
const MANY_PRODUCTS: usize = 60;
/// Below this mean square, in standard units, residuals are rounding.
const MIN_MEAN_SQUARE: f64 = 1e-11;

/// Refuses conditions that are too many to fit on so many rows.
fn check_conditions(conditions: &[Variable], rows: usize) -> Result<()> {
    let advice = "Name fewer `controls`, or merge their rare labels.";
    let limit = |amount, max, what| {
        limits::check(amount, max, what, advice).map_err(|error| error.option("controls"))
    };
    limit(rows as f64 * conditions.len() as f64, limits::MAX_CONTROL_CELLS, "rows times controls")?;
    let labels = || conditions.iter().filter_map(Variable::labels).map(|labels| labels.names.len());
    let terms = conditions.len() - labels().count() + labels().sum::<usize>() - labels().max().unwrap_or(0);
    limit(terms as f64, limits::MAX_CONTROL_TERMS, "numbers and labels among the controls")
}

pub struct Builder<'a> {
    pub data: &'a RegressionData,
    /// The conditions, then any fitted scores in which a column is nonlinear.
    pub covariates: Vec<Covariate>,
    pub conditions: usize,
    /// The columns to search, each with whether it is the response's.
    pub targets: Vec<(Vec<f64>, bool)>,
    pub regression: LeastSquares,
    /// The rank of the conditions' linear terms.
    linear_rank: usize,
    /// The independent rows or clusters that those leave.
    residual_df: usize,
    /// The pairs of conditions in which a tree split was found.
    pub split_pairs: BTreeSet<[usize; 2]>,
}

/// How the products of two single columns are held.
#[derive(Clone, Copy, PartialEq)]
pub enum Products {
    /// As a block each, rounded to 32 bits.
    Blocks,
    /// Together and unrounded, if there are many.
    Quickest,
}

/// Products of pairs of conditions that are chosen, but not yet added.
#[derive(Default)]
struct Waiting {
    /// Pairs whose product is one new term.
    single: Vec<[usize; 2]>,
    blocks: Vec<Block>,
    max_rank: usize,
    per_row: usize,
}

impl<'a> Builder<'a> {
    pub fn new(data: &'a RegressionData, conditions: &[Variable]) -> Result<Self> {
        let rows = data.people.len();
        check_conditions(conditions, rows)?;
        let covariates: Vec<Covariate> = conditions.iter().map(Covariate::new).collect();
        let mut linear: Vec<Block> = covariates.iter().map(|covariate| covariate.linear().clone()).collect();
        let widest =
            (0..covariates.len()).filter(|&at| !covariates[at].is_numeric).max_by_key(|&at| linear[at].terms);
        let cells = widest.map_or_else(|| Block::indicators(1, (0..rows).map(|_| 0)), |at| linear.remove(at));
        let mut regression = LeastSquares::new(cells, &data.people);
        regression.add_all(linear);

        let linear_rank = regression.rank();
        let numeric = covariates.iter().filter(|covariate| covariate.is_numeric);
        let independent_units =
            numeric.map(|covariate| independent_units(data, covariate)).min().unwrap_or(rows);
        let residual_df = independent_units.min(rows.saturating_sub(linear_rank));
        let columns = |variable: &Standardised, is_response: bool| {
            let by_size = sort_indexed(variable.totals(&data.people).iter().map(|size| -size));
            let wanted = if variable.width() == 2 { 1 } else { MAX_LABELS_SEARCHED };
            let columns = by_size.iter().take(wanted).map(|&(_, column)| variable.column(column as usize));
            columns.map(|values| (values, is_response)).collect::<Vec<_>>()
        };
        let targets = [columns(&data.response, true), columns(&data.permuted, false)].concat();
        targets.iter().for_each(|(values, _)| regression.track(values));
        let (conditions, split_pairs) = (covariates.len(), BTreeSet::new());
        Ok(Self { data, conditions, covariates, targets, regression, linear_rank, residual_df, split_pairs })
    }

    /// How many more terms there is room for, at `rows_per_term`.
    pub fn term_budget(&self, rows_per_term: usize) -> usize {
        self.term_budget_after(&Waiting::default(), rows_per_term, MAX_FURTHER_TERMS)
    }

    /// The least that is left of `max_terms` once some more products are added.
    fn term_budget_after(&self, waiting: &Waiting, rows_per_term: usize, max_terms: usize) -> usize {
        let per_row = self.regression.per_row() + waiting.per_row;
        if per_row.saturating_mul(self.data.people.len()) > 2 * limits::MAX_MODEL_CELLS {
            return 0;
        }
        let rank = self.regression.rank() + waiting.max_rank;
        (self.residual_df / rows_per_term).min(max_terms).saturating_sub(rank - self.linear_rank)
    }

    pub fn target_residuals(&self) -> Vec<ScaledResiduals> {
        let scaled = |(values, is_response): &(Vec<f64>, bool)| {
            self.scale_residuals(self.regression.residuals(values), *is_response)
        };
        self.targets.iter().filter_map(scaled).collect()
    }

    pub fn scale_residuals(&self, mut values: Vec<f64>, is_response: bool) -> Option<ScaledResiduals> {
        values.iter_mut().zip(&self.data.people).for_each(|(value, weight)| *value *= weight);
        let rows = values.len() as f64;
        let squares = values.iter().map(|value| value * value).sum::<f64>() / rows;
        if squares < MIN_MEAN_SQUARE {
            return None;
        }
        values.iter_mut().for_each(|value| *value /= squares.sqrt());
        let design_effect = self.data.clusters.as_ref().map_or(1.0, |clusters| {
            clusters.sums(values.iter().copied().enumerate()).iter().map(|sum| sum * sum).sum::<f64>() / rows
        });
        Some(ScaledResiduals { values, design_effect: design_effect.max(1.0), is_response })
    }

    /// Each pair of conditions with the new terms that it needs, fewest first.
    fn pairs(&self, bins: usize) -> Vec<(f64, [usize; 2])> {
        let terms = |at: usize| self.covariates[at].cell_count(bins + 1) as f64 - 1.0;
        let pairs: Vec<[usize; 2]> =
            (0..self.conditions).flat_map(|second| (0..second).map(move |first| [first, second])).collect();
        let sizes = sort_indexed(pairs.iter().map(|&[first, second]| terms(first) * terms(second)));
        let has_number = |pair: &[usize; 2]| pair.iter().any(|&at| self.covariates[at].is_numeric);
        let sized = sizes.into_iter().map(|(size, at)| (size, pairs[at as usize]));
        sized.filter(|(_, pair)| bins == 1 || has_number(pair)).collect()
    }

    pub fn surfaces_fit(&self, bins: usize) -> bool {
        let terms: f64 = self.pairs(bins).iter().map(|(size, _)| size).sum();
        terms <= (self.residual_df / ROWS_PER_SURFACE_TERM).min(MAX_FURTHER_TERMS / 10) as f64
    }

    /// The products of pairs of conditions: of their linear terms, or of splines in several `bins`.
    pub fn add_pairs(&mut self, bins: usize, rows_per_term: usize, products: Products) {
        let pairs = self.pairs(bins);
        let single = pairs.iter().filter(|(size, _)| bins == 1 && *size == 1.0).count();
        let mut are_many =
            products == Products::Quickest && single.min(self.term_budget(rows_per_term)) >= MANY_PRODUCTS;
        let mut waiting = Waiting::default();
        for (size, pair) in pairs {
            if size > self.term_budget_after(&waiting, rows_per_term, MAX_FURTHER_TERMS) as f64 {
                // Some of their terms may add nothing, which leaves more room.
                are_many &= waiting.single.is_empty();
                self.add_waiting(std::mem::take(&mut waiting));
                if size > self.term_budget(rows_per_term) as f64 {
                    break;
                }
            }
            if are_many && size == 1.0 {
                waiting.single.push(pair);
                (waiting.max_rank, waiting.per_row) = (waiting.max_rank + 1, waiting.per_row + 1);
                continue;
            }
            let [first, second] = pair.map(|at| &self.covariates[at]);
            let block = match bins {
                1 => first.linear().times(second.linear()),
                _ => first.splines(bins, &[]).times(&second.splines(bins, &[])),
            };
            // The linear terms are there already, but splines on these knots may not be.
            waiting.max_rank += if bins == 1 { size as usize } else { block.terms };
            waiting.per_row += block.per_row;
            waiting.blocks.push(block);
        }
        self.add_waiting(waiting);
    }

    fn add_waiting(&mut self, Waiting { single, blocks, .. }: Waiting) {
        if !single.is_empty() {
            let used = Vec::from_iter(BTreeSet::from_iter(single.as_flattened().iter().copied()));
            let factors: Vec<Vec<f32>> = used.iter().map(|&at| self.covariates[at].column()).collect();
            let among_used = |pair: &[usize; 2]| pair.map(|at| used.partition_point(|&other| other < at));
            self.regression.add_pairs(&factors, &single.iter().map(among_used).collect::<Vec<_>>());
        }
        self.regression.add_all(blocks);
    }

    pub fn add_splines(&mut self) {
        let numbers: Vec<usize> = (0..self.conditions).filter(|&at| self.covariates[at].is_numeric).collect();
        let most = self.term_budget_after(&Waiting::default(), ROWS_PER_TERM, 2 * MAX_FURTHER_TERMS);
        let budget = self.term_budget(ROWS_PER_TERM).max(most.min(MIN_SPLINE_TERMS * numbers.len()));
        if budget == 0 {
            return;
        }
        let share = budget / numbers.len().max(1) * 2 / 3 + 1;
        let residual_sets = self.target_residuals();
        let mut splines = Vec::new();
        for covariate in numbers.iter().map(|&at| &self.covariates[at]) {
            let independent_units = independent_units(self.data, covariate) as f64;
            let intervals = libm::cbrt(independent_units)
                .max(independent_units.sqrt().min(100.0) / numbers.len() as f64)
                .ceil() as usize;
            let of_response = residual_sets.iter().filter(|scaled| scaled.is_response);
            let mut jumps: Vec<usize> = of_response
                .flat_map(|scaled| discontinuities::in_column(&scaled.values, &covariate.strata))
                .collect();
            jumps.truncate(share / 2 * 2);
            splines.push(covariate.splines(intervals.min(share), &jumps));
        }
        self.regression.add_all(splines);
    }
}

/// How many independent values a condition has: one for each cluster, if it never varies within one.
fn independent_units(data: &RegressionData, covariate: &Covariate) -> usize {
    match &data.clusters {
        Some(clusters) if clusters.is_constant_within(|row| covariate.strata.of(row) as f64) => {
            clusters.count
        }
        _ => data.people.len(),
    }
}
