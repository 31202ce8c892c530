//! Weighted least squares on sparse terms that arrive block by block. The Cholesky factor grows with them, and a term
//! that the earlier ones already span is skipped, so blocks may overlap freely.

use super::block::{Block, Placed};
use super::gram;
use super::quadratic::{Quadratic, Term};
use bytemuck::cast;
use std::sync::OnceLock;
use wide::f64x2;

/// A term with less than this share of its sum of squares left adds nothing new.
const COLLINEARITY_TOLERANCE: f64 = 1e-7;
/// Each term's sum of squares is raised by this share. Many terms that each add a little can together be almost
/// dependent, and rounding would then ruin the factor.
const RIDGE: f64 = 1e-11;
/// Blocks are added together until they need this many products.
const MAX_PRODUCTS: usize = 1 << 20;
/// Terms whose forward substitutions share one pass over the factor.
const LANES: usize = 8;

/// A row of the Cholesky factor.
struct FactorRow {
    /// The first column that is not known to be 0.
    start: usize,
    /// From there up to the diagonal.
    before: Vec<f64>,
    /// One over the diagonal, or 0 for a term that is skipped.
    scale: f64,
}

impl FactorRow {
    /// One step of forward substitution: `solved` is known up to this row.
    fn solve(&self, value: f64, solved: &[f64]) -> f64 {
        (value - dot(&self.before, &solved[self.start..])) * self.scale
    }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// A column that is fitted again and again.
struct Tracked {
    values: Vec<f64>,
    /// Its weighted products with the terms so far.
    sums: Vec<f64>,
}

/// The terms so far, ready to fit any column.
pub struct LeastSquares {
    weights: Vec<f64>,
    blocks: Vec<Placed>,
    /// The terms that are in no block, once there are products of pairs.
    quadratic: Option<Quadratic>,
    factor: Vec<FactorRow>,
    tracked: Vec<Tracked>,
    /// Those of the tracked columns, until the terms change.
    residuals: OnceLock<Vec<Vec<f64>>>,
}

impl LeastSquares {
    /// Starts from a mean for each of some `cells`. They cost little, however many there are.
    pub fn new(cells: Block, weights: &[f64]) -> Self {
        let mut sizes = vec![0.0; cells.terms];
        cells.add_products(weights, &mut sizes);
        let row =
            |(start, size): (usize, &f64)| FactorRow { start, before: Vec::new(), scale: 1.0 / size.sqrt() };
        let factor = sizes.iter().enumerate().map(row).collect();
        let (weights, blocks) = (weights.to_vec(), vec![(0, cells)]);
        Self { weights, blocks, quadratic: None, factor, tracked: Vec::new(), residuals: OnceLock::new() }
    }

    /// Keeps a column's sums as terms come and go, so that its residuals cost less.
    pub fn track(&mut self, values: &[f64]) {
        self.tracked.push(Tracked { values: values.to_vec(), sums: self.sums(values, 0) });
        self.residuals.take();
    }

    /// The terms that count.
    pub fn rank(&self) -> usize {
        self.factor.iter().filter(|row| row.scale > 0.0).count()
    }

    /// How many values each row holds.
    pub fn per_row(&self) -> usize {
        let in_blocks: usize = self.blocks.iter().map(|(_, block)| block.per_row).sum();
        in_blocks + self.quadratic.as_ref().map_or(0, |quadratic| quadratic.terms.len())
    }

    /// Adds terms.
    pub fn add(&mut self, block: Block) {
        self.add_all(vec![block]);
    }

    /// The same as adding each block in turn, in fewer passes over the earlier ones.
    pub fn add_all(&mut self, blocks: Vec<Block>) {
        let mut blocks = blocks.into_iter().peekable();
        while blocks.peek().is_some() {
            let (first_new, first) = (self.blocks.len(), self.factor.len());
            let mut width = first;
            while let Some(block) = blocks.next_if(|_| (width - first).saturating_mul(width) < MAX_PRODUCTS) {
                width += block.terms;
                self.blocks.push((width - block.terms, block));
            }
            let mut products = gram::new_rows(&self.blocks, first_new, width, &self.weights);
            if let Some(quadratic) = &self.quadratic {
                let add = &mut |new: usize, own: usize, part| products[(new - first) * width + own] += part;
                quadratic.with_blocks(&self.blocks[first_new..], &self.weights, add);
            }
            self.extend(&products, width);
        }
    }

    /// Adds the products of some `pairs` of `factors`, each pair with its lower one first. For many pairs this is
    /// much quicker than adding blocks. It can be done once, and not undone.
    pub fn add_pairs(&mut self, factors: &[Vec<f32>], pairs: &[[usize; 2]]) {
        assert!(self.quadratic.is_none());
        let (first, width) = (self.factor.len(), self.factor.len() + pairs.len());
        // A factor that is already a term joins them, as its product with 1.
        let mut terms = Vec::new();
        self.blocks.retain(|&(position, ref block)| {
            let own = factors.iter().position(|factor| block.is_dense() && *factor == block.values);
            terms.extend(own.map(|at| Term { position, columns: [0, at + 1] }));
            own.is_none()
        });
        let new =
            (first..).zip(pairs).map(|(position, pair)| Term { position, columns: pair.map(|at| at + 1) });
        terms.extend(new.clone());
        let quadratic = self.quadratic.insert(Quadratic::new(factors, terms));

        let moments = quadratic.moments(&self.weights);
        let mut products = vec![0.0; pairs.len() * width];
        for (Term { position: own, columns: pair }, products) in new.zip(products.chunks_exact_mut(width)) {
            for &Term { position, columns } in quadratic.terms.iter().take_while(|it| it.position <= own) {
                products[position] = moments.of(pair, columns);
            }
        }
        quadratic.with_blocks(&self.blocks, &self.weights, &mut |earlier, own, part| {
            if own >= first {
                products[(own - first) * width + earlier] += part;
            }
        });
        self.extend(&products, width);
    }

    /// Takes in the terms that were just added, from `width` products for each.
    fn extend(&mut self, products: &[f64], width: usize) {
        let first = self.factor.len();
        products.chunks(LANES * width).for_each(|products| self.extend_factor(products, width));
        for at in 0..self.tracked.len() {
            let sums = self.sums(&self.tracked[at].values, first);
            self.tracked[at].sums.extend(sums);
        }
        self.residuals.take();
    }

    /// From `width` products for each of up to `LANES` terms.
    #[inline(never)]
    fn extend_factor(&mut self, products: &[f64], width: usize) {
        let mut solved: Vec<[f64x2; LANES / 2]> = Vec::with_capacity(self.factor.len());
        for (at, row) in self.factor.iter().enumerate() {
            let mut dots = [f64x2::ZERO; LANES / 2];
            for (&part, solved) in row.before.iter().zip(&solved[row.start..]) {
                dots.iter_mut().zip(solved).for_each(|(dot, &solved)| *dot += solved * part);
            }
            let mut lanes: [f64; LANES] = cast(dots);
            for (lane, products) in lanes.iter_mut().zip(products.chunks_exact(width)) {
                *lane = (products[at] - *lane) * row.scale;
            }
            solved.push(cast(lanes));
        }
        for (lane, products) in products.chunks_exact(width).enumerate() {
            let squares = products[self.factor.len()];
            let known = solved.iter().map(|lanes| lanes[lane / 2].as_array()[lane % 2]).collect();
            let before = self.forward(products, known);
            let residual_squares = squares * (1.0 + RIDGE) - dot(&before, &before);
            self.factor.push(if residual_squares > COLLINEARITY_TOLERANCE * squares {
                FactorRow { start: 0, before, scale: 1.0 / residual_squares.sqrt() }
            } else {
                FactorRow { start: 0, before: Vec::new(), scale: 0.0 }
            });
        }
    }

    /// Removes the last block that was added.
    pub fn undo(&mut self) {
        if let Some((first, _)) = self.blocks.pop() {
            self.factor.truncate(first);
            self.tracked.iter_mut().for_each(|column| column.sums.truncate(first));
            self.residuals.take();
        }
    }

    /// Completes a forward substitution, whose first steps may be `solved`.
    fn forward(&self, sums: &[f64], mut solved: Vec<f64>) -> Vec<f64> {
        solved.reserve_exact(self.factor.len() - solved.len());
        for (row, &sum) in self.factor.iter().zip(sums).skip(solved.len()) {
            solved.push(row.solve(sum, &solved));
        }
        solved
    }

    /// A column's weighted products with the terms from `first` on.
    fn sums(&self, values: &[f64], first: usize) -> Vec<f64> {
        let weighted: Vec<f64> =
            values.iter().zip(&self.weights).map(|(value, weight)| weight * value).collect();
        let mut sums = vec![0.0; self.factor.len()];
        for (offset, block) in self.blocks.iter().filter(|(offset, _)| *offset >= first) {
            block.add_products(&weighted, &mut sums[*offset..]);
        }
        if let Some(quadratic) = &self.quadratic
            && quadratic.terms.iter().any(|term| term.position >= first)
        {
            quadratic.add_products(&weighted, &mut sums);
        }
        sums.split_off(first)
    }

    fn coefficients(&self, sums: &[f64]) -> Vec<f64> {
        let mut coefficients = self.forward(sums, Vec::new());
        for (term, row) in self.factor.iter().enumerate().rev() {
            let slope = coefficients[term] * row.scale;
            coefficients[term] = slope;
            coefficients[row.start..]
                .iter_mut()
                .zip(&row.before)
                .for_each(|(earlier, part)| *earlier -= part * slope);
        }
        coefficients
    }

    /// The residuals of a column.
    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        match self.tracked.iter().position(|column| column.values == values) {
            Some(at) => self.residuals.get_or_init(|| self.residuals_of(&self.tracked))[at].clone(),
            None => self
                .residuals_of(&[Tracked { values: values.to_vec(), sums: self.sums(values, 0) }])
                .remove(0),
        }
    }

    /// The same to rounding, and sooner if the column is 1 minus a tracked one, as the second of two labels is.
    pub fn quick_residuals(&self, values: &[f64]) -> Vec<f64> {
        let is_complement = |column: &&Tracked| column.values.iter().zip(values).all(|(a, b)| a + b == 1.0);
        match self.tracked.iter().find(is_complement) {
            Some(column) => self.residuals(&column.values).iter().map(|residual| -residual).collect(),
            None => self.residuals(values),
        }
    }

    /// The columns share each block while it is in the cache.
    fn residuals_of(&self, columns: &[Tracked]) -> Vec<Vec<f64>> {
        let coefficients: Vec<_> = columns.iter().map(|column| self.coefficients(&column.sums)).collect();
        let mut residuals: Vec<_> = columns.iter().map(|column| column.values.clone()).collect();
        for (offset, block) in &self.blocks {
            for (coefficients, residuals) in coefficients.iter().zip(&mut residuals) {
                block.subtract(&coefficients[*offset..], residuals);
            }
        }
        if let Some(quadratic) = &self.quadratic {
            quadratic.subtract(&coefficients, &mut residuals);
        }
        residuals
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{SeededRng, normal};
    use crate::testing::{all_near, seeded};
    use nalgebra::{DMatrix, DVector};
    use rand::RngExt;

    /// The rows and the dense terms each end in a tile that is not full.
    const ROWS: usize = 300;

    fn blocks() -> Vec<Block> {
        let rng = &mut seeded(1);
        let block = |at: usize| {
            let number = Block::dense((0..ROWS).map(|_| normal(rng) as f32).collect());
            let labels = Block::indicators(3, (0..ROWS).map(|_| rng.random_range(0..3u32) as usize));
            let of_value = (0..2 * ROWS).map(|_| rng.random_range(0..4)).collect();
            let values = (0..2 * ROWS).map(|_| rng.random()).collect();
            match at % 9 {
                0 => spline(rng, ROWS),
                2 => labels,
                4 => labels.times(&number),
                7 => Block { terms: 4, per_row: 2, is_paired: false, of_value, values },
                _ => number,
            }
        };
        (0..30).map(block).collect()
    }

    fn spline(rng: &mut SeededRng, rows: usize) -> Block {
        let of_value = (0..rows).map(|_| rng.random_range(0..4)).flat_map(|knot| [knot, knot + 1]).collect();
        let values = (0..2 * rows).map(|_| rng.random()).collect();
        Block { terms: 5, per_row: 2, is_paired: true, of_value, values }
    }

    #[test]
    fn products_of_pairs_give_the_fit_that_a_block_for_each_gives() {
        for seed in 0..24 {
            let rng = &mut seeded(seed);
            let (rows, count) = (rng.random_range(200..600u32) as usize, rng.random_range(2..11u32) as usize);
            // In eighths, so that a block's products are exact.
            let mut factors: Vec<Vec<f32>> = (0..count)
                .map(|_| (0..rows).map(|_| (8.0 * normal(rng)).round() as f32 / 8.0).collect())
                .collect();
            if seed % 3 == 0 {
                factors[0].iter_mut().for_each(|value| *value = f32::from(*value > 0.0));
                factors[count - 1] = factors[0].clone();
            }
            let all = (0..count).flat_map(|high| (0..high).map(move |low| [low, high]));
            let pairs: Vec<[usize; 2]> = all.filter(|&pair| pair == [0, 1] || rng.random_bool(0.8)).collect();
            let dense = |at: usize| Block::dense(factors[at].clone());
            let mut before: Vec<Block> = (0..count).filter(|_| rng.random_bool(0.8)).map(dense).collect();
            before.extend([spline(rng, rows), dense(0).times(&dense(1)).times(&dense(1))]);
            let labels = Block::indicators(3, (0..rows).map(|row| row % 3));
            let after =
                vec![spline(rng, rows), labels.times(&spline(rng, rows)), labels.times(&dense(1)), dense(0)];
            let weights: Vec<f64> = (0..rows).map(|_| rng.random_range(0.5..2.0)).collect();
            let columns: [Vec<f64>; 4] = std::array::from_fn(|_| (0..rows).map(|_| normal(rng)).collect());

            let fit = |add_pairs: &dyn Fn(&mut LeastSquares)| {
                let mut fit = LeastSquares::new(Block::indicators(2, (0..rows).map(|row| row % 2)), &weights);
                columns[1..].iter().for_each(|column| fit.track(column));
                fit.add_all(before.clone());
                add_pairs(&mut fit);
                fit.add(labels.clone());
                fit.undo();
                fit.add_all(after.clone());
                fit
            };
            let quick = fit(&|fit| fit.add_pairs(&factors, &pairs));
            let plain =
                fit(&|fit| fit.add_all(pairs.iter().map(|&[a, b]| dense(a).times(&dense(b))).collect()));
            assert_eq!((quick.rank(), quick.per_row()), (plain.rank(), plain.per_row()));
            columns
                .iter()
                .for_each(|column| all_near(&quick.residuals(column), &plain.residuals(column), 1e-9));
        }
    }

    #[test]
    fn one_minus_a_tracked_column_has_the_residuals_of_its_own_fit() {
        let ones: Vec<f64> = (0..ROWS).map(|row| f64::from(row % 7 < 3)).collect();
        let zeros: Vec<f64> = ones.iter().map(|one| 1.0 - one).collect();
        let mut fit = LeastSquares::new(Block::indicators(2, (0..ROWS).map(|row| row % 2)), &[1.0; ROWS]);
        fit.add_all(blocks());
        let own = fit.residuals(&zeros);
        fit.track(&ones);
        all_near(&fit.quick_residuals(&zeros), &own, 1e-9);
    }

    #[test]
    fn residuals_are_those_of_a_singular_value_decomposition_however_the_terms_arrive() {
        let rng = &mut seeded(2);
        let weights: Vec<f64> = (0..ROWS).map(|_| rng.random_range(0.5..2.0)).collect();
        let values: Vec<f64> = (0..ROWS).map(|_| normal(rng)).collect();
        let start = || LeastSquares::new(Block::indicators(2, (0..ROWS).map(|row| row % 2)), &weights);
        let (mut together, mut in_turn) = (start(), start());
        together.add_all(blocks());
        in_turn.track(&values);
        for block in blocks() {
            in_turn.add(block.times(&block));
            in_turn.residuals(&values);
            in_turn.undo();
            in_turn.add(block);
        }
        assert_eq!(together.residuals(&values), in_turn.residuals(&values));

        let mut terms = DMatrix::<f64>::zeros(ROWS, together.factor.len());
        for (offset, block) in &together.blocks {
            for (at, &value) in block.values.iter().enumerate() {
                terms[(at / block.per_row, offset + block.term(at))] += f64::from(value);
            }
        }
        let roots = DMatrix::from_diagonal(&DVector::from_vec(weights).map(f64::sqrt));
        let column = DVector::from_column_slice(&values);
        let decomposition = (&roots * &terms).svd(true, true);
        assert_eq!(together.rank(), decomposition.rank(1e-8));
        let expected = &column - terms * decomposition.solve(&(roots * &column), 1e-8).unwrap();
        all_near(&together.residuals(&values), expected.as_slice(), 1e-7);
    }
}
