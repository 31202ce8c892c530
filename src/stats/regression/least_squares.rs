//! Weighted least squares on sparse terms that arrive block by block. The Cholesky factor grows with them, and a term
//! that the earlier ones already span is skipped, so blocks may overlap freely.

/// A term with less than this share of its sum of squares left adds nothing new.
const COLLINEARITY_TOLERANCE: f64 = 1e-7;
/// Each term's sum of squares is raised by this share. Many terms that each add a little can together be almost
/// dependent, and rounding would then ruin the factor.
const RIDGE: f64 = 1e-11;

/// Some terms, of which each row has a value in `per_row`.
#[derive(Clone)]
pub struct Block {
    pub terms: usize,
    pub per_row: usize,
    /// Row by row: a term, and its value.
    pub entries: Vec<(u32, f32)>,
}

impl Block {
    /// One indicator for each cell.
    pub fn indicators(terms: usize, cells: impl Iterator<Item = usize>) -> Self {
        Self { terms, per_row: 1, entries: cells.map(|cell| (cell as u32, 1.0)).collect() }
    }

    /// The product of each of these terms with each of the other's.
    pub fn times(&self, other: &Self) -> Self {
        let per_row = self.per_row * other.per_row;
        let mut entries = Vec::with_capacity(self.entries.len() * other.per_row);
        for (own, others) in self.rows().zip(other.rows()) {
            for &(term, value) in own {
                let first = term * other.terms as u32;
                entries.extend(others.iter().map(|&(offset, factor)| (first + offset, value * factor)));
            }
        }
        Self { terms: self.terms * other.terms, per_row, entries }
    }

    fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        self.entries.chunks_exact(self.per_row)
    }
}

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

/// The terms so far, ready to fit any column.
pub struct LeastSquares {
    weights: Vec<f64>,
    /// Each with the position of its first term.
    blocks: Vec<(usize, Block)>,
    factor: Vec<FactorRow>,
}

impl LeastSquares {
    /// Starts from a mean for each of some `cells`. They cost little, however many there are.
    pub fn new(cells: Block, weights: &[f64]) -> Self {
        let mut sizes = vec![0.0; cells.terms];
        cells.entries.iter().zip(weights).for_each(|(&(cell, _), weight)| sizes[cell as usize] += weight);
        let row =
            |(start, size): (usize, &f64)| FactorRow { start, before: Vec::new(), scale: 1.0 / size.sqrt() };
        let factor = sizes.iter().enumerate().map(row).collect();
        Self { weights: weights.to_vec(), blocks: vec![(0, cells)], factor }
    }

    /// The terms that count.
    pub fn rank(&self) -> usize {
        self.factor.iter().filter(|row| row.scale > 0.0).count()
    }

    /// How many values each row holds.
    pub fn per_row(&self) -> usize {
        self.blocks.iter().map(|(_, block)| block.per_row).sum()
    }

    /// Adds terms.
    pub fn add(&mut self, block: Block) {
        let first = self.factor.len();
        let width = first + block.terms;
        let mut products = vec![0.0; block.terms * width];
        self.blocks.push((first, block));
        let (_, block) = &self.blocks[self.blocks.len() - 1];
        for (offset, earlier) in &self.blocks {
            for ((own, others), weight) in block.rows().zip(earlier.rows()).zip(&self.weights) {
                for &(term, value) in own {
                    let sums = &mut products[term as usize * width + offset..];
                    let value = weight * f64::from(value);
                    others
                        .iter()
                        .for_each(|&(other, factor)| sums[other as usize] += value * f64::from(factor));
                }
            }
        }
        for products in products.chunks_exact(width) {
            let squares = products[self.factor.len()];
            let before = self.forward(products);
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
        }
    }

    fn forward(&self, sums: &[f64]) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.factor.len());
        for (row, &sum) in self.factor.iter().zip(sums) {
            solved.push(row.solve(sum, &solved));
        }
        solved
    }

    /// The residuals of a column.
    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.factor.len()];
        for (offset, block) in &self.blocks {
            for ((entries, value), weight) in block.rows().zip(values).zip(&self.weights) {
                for &(term, factor) in entries {
                    sums[offset + term as usize] += weight * value * f64::from(factor);
                }
            }
        }
        let mut coefficients = self.forward(&sums);
        for (term, row) in self.factor.iter().enumerate().rev() {
            let slope = coefficients[term] * row.scale;
            coefficients[term] = slope;
            coefficients[row.start..]
                .iter_mut()
                .zip(&row.before)
                .for_each(|(earlier, part)| *earlier -= part * slope);
        }
        let mut residuals = values.to_vec();
        for (offset, block) in &self.blocks {
            for (entries, residual) in block.rows().zip(&mut residuals) {
                for &(term, factor) in entries {
                    *residual -= coefficients[offset + term as usize] * f64::from(factor);
                }
            }
        }
        residuals
    }
}
