//! Some terms of a regression, held by row.

/// Some terms, of which each row has a value in `per_row`.
#[derive(Clone)]
pub struct Block {
    pub terms: usize,
    pub per_row: usize,
    /// Whether the values come in twos, for a term and the next one, as a linear spline's do.
    pub is_paired: bool,
    /// The term of each value. Empty if the block is dense.
    pub of_value: Vec<u32>,
    /// Row by row.
    pub values: Vec<f32>,
}

/// A block, with the position of its first term in a regression.
pub type Placed = (usize, Block);

impl Block {
    /// One term, with a value in every row.
    pub fn dense(values: Vec<f32>) -> Self {
        Self { terms: 1, per_row: 1, is_paired: false, of_value: Vec::new(), values }
    }

    /// One indicator for each cell.
    pub fn indicators(terms: usize, cells: impl Iterator<Item = usize>) -> Self {
        let of_value: Vec<u32> = cells.map(|cell| cell as u32).collect();
        Self { terms, per_row: 1, is_paired: false, values: vec![1.0; of_value.len()], of_value }
    }

    pub fn is_dense(&self) -> bool {
        self.of_value.is_empty()
    }

    /// The term of the value at this position.
    #[inline(always)]
    pub fn term(&self, at: usize) -> usize {
        self.of_value.get(at).map_or(0, |&term| term as usize)
    }

    /// The product of each of these terms with each of the other's.
    pub fn times(&self, other: &Self) -> Self {
        if self.is_dense() && other.is_dense() {
            return Self::dense(self.values.iter().zip(&other.values).map(|(a, b)| a * b).collect());
        }
        let (per_row, size) = (self.per_row * other.per_row, self.values.len() * other.per_row);
        let (mut of_value, mut values) = (vec![0; size], vec![0.0; size]);
        for slot in 0..per_row {
            let (mut own, mut at) = (slot / other.per_row, slot % other.per_row);
            for to in (slot..size).step_by(per_row) {
                of_value[to] = (self.term(own) * other.terms + other.term(at)) as u32;
                values[to] = self.values[own] * other.values[at];
                (own, at) = (own + self.per_row, at + other.per_row);
            }
        }
        Self { terms: self.terms * other.terms, per_row, is_paired: other.is_paired, of_value, values }
    }

    /// Adds the products of a `column` with each term to the terms' `sums`.
    #[inline(never)]
    pub fn add_products(&self, column: &[f64], sums: &mut [f64]) {
        if self.is_dense() {
            sums[0] += column.iter().zip(&self.values).map(|(a, &b)| a * f64::from(b)).sum::<f64>();
            return;
        }
        self.for_each_value(column, |factor, term, value| sums[term] += *factor * value);
    }

    /// Takes the terms, times their `coefficients`, from a `column`.
    #[inline(never)]
    pub fn subtract(&self, coefficients: &[f64], column: &mut [f64]) {
        if self.is_dense() {
            let slope = coefficients[0];
            column.iter_mut().zip(&self.values).for_each(|(left, &value)| *left -= slope * f64::from(value));
            return;
        }
        self.for_each_value(column, |left, term, value| **left -= coefficients[term] * value);
    }

    /// Shows each of a sparse block's terms and values, with its row's item.
    #[inline(always)]
    fn for_each_value<T>(&self, items: impl IntoIterator<Item = T>, visit: impl FnMut(&mut T, usize, f64)) {
        // With a constant, the inner loop is unrolled.
        match self.per_row {
            1 => self.visit_rows(1, items, visit),
            2 => self.visit_rows(2, items, visit),
            per_row => self.visit_rows(per_row, items, visit),
        }
    }

    #[inline(always)]
    fn visit_rows<T>(
        &self,
        per_row: usize,
        items: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(&mut T, usize, f64),
    ) {
        let rows = self.of_value.chunks_exact(per_row).zip(self.values.chunks_exact(per_row));
        for ((terms, values), mut item) in rows.zip(items) {
            terms
                .iter()
                .zip(values)
                .for_each(|(&term, &value)| visit(&mut item, term as usize, value.into()));
        }
    }
}
