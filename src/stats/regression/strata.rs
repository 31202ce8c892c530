//! The distinct values of the conditions, in order. Every fit is a function of these, so it is held by stratum.

use super::Standardised;
use super::radix_sort::ascending_order;
use crate::stats::{Variable, sort_indexed};
use std::cmp::Ordering;
use std::ops::{Index, IndexMut, Range};

const NUMERIC_BANDS: f64 = 3.0;
/// Each cell of several conditions costs one degree of freedom, so cells must average this many.
const PEOPLE_PER_CELL: f64 = 5.0;

/// Some columns of numbers for each stratum.
#[derive(Clone, Debug)]
pub struct ByStratum {
    pub width: usize,
    pub values: Vec<f64>,
}

impl ByStratum {
    pub fn zeros(strata: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; strata * width] }
    }

    pub fn column(values: Vec<f64>) -> Self {
        Self { width: 1, values }
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self { width: self.width, values: self.values.iter().map(|&value| change(value)).collect() }
    }
}

impl Index<usize> for ByStratum {
    type Output = [f64];

    fn index(&self, stratum: usize) -> &[f64] {
        &self.values[stratum * self.width..][..self.width]
    }
}

impl IndexMut<usize> for ByStratum {
    fn index_mut(&mut self, stratum: usize) -> &mut [f64] {
        &mut self.values[stratum * self.width..][..self.width]
    }
}

fn total_weight(rows: &[(f64, u32)], weights: &[f64]) -> f64 {
    rows.iter().map(|&(_, row)| weights[row as usize]).sum()
}

pub struct Strata {
    /// Each stratum's value of the first condition.
    pub values: Vec<f64>,
    /// Each stratum's total weight.
    pub people: Vec<f64>,
    /// Each stratum's band: a label is its own band, and numbers fall in thirds by mid-rank.
    pub bands: Vec<u32>,
    /// The rows, stratum by stratum.
    pub order: Vec<u32>,
    /// Whether strata are few enough to stand alone: labels, at most √n distinct numbers, or well-filled cells.
    pub are_discrete: bool,
    starts: Vec<u32>,
    of_row: Vec<u32>,
}

impl Strata {
    /// If `is_banded`, the first of the `conditions` gives the bands. Otherwise there is one.
    pub fn new(conditions: &[Variable], is_banded: bool, weights: &[f64]) -> Self {
        let first = conditions.first();
        let others = conditions.get(1..).unwrap_or_default();
        let mut sorted = sort_indexed((0..weights.len()).map(|row| first.map_or(0.0, |first| first.at(row))));
        let is_numeric = first.is_some_and(|first| first.numbers().is_some());
        let total: f64 = weights.iter().sum();
        let mut strata = Self {
            values: Vec::new(),
            people: Vec::new(),
            bands: Vec::new(),
            order: Vec::with_capacity(weights.len()),
            are_discrete: true,
            starts: vec![0],
            of_row: vec![0; weights.len()],
        };
        let mut below = 0.0;
        let mut last_third = None;
        for tied in sorted.chunk_by_mut(|a, b| a.0 == b.0) {
            let size = total_weight(tied, weights);
            let third = Some((NUMERIC_BANDS * (2.0 * below + size) / (2.0 * total)).floor());
            let starts_band = is_banded && (!is_numeric || third != last_third);
            let band = strata.bands.last().map_or(0, |band| band + u32::from(starts_band));
            match others {
                [] => strata.push(tied, band, size),
                _ => strata.push_cells(tied, band, others, weights),
            }
            (below, last_third) = (below + size, third);
        }
        let count = strata.count() as f64;
        strata.are_discrete = match others {
            [] => !is_numeric || count <= total.sqrt(),
            _ => count <= total.sqrt().max(total / PEOPLE_PER_CELL),
        };
        strata
    }

    /// Adds a stratum, from its rows and their values.
    #[inline(never)]
    fn push(&mut self, rows: &[(f64, u32)], band: u32, people: f64) {
        for &(_, row) in rows {
            self.of_row[row as usize] = self.values.len() as u32;
            self.order.push(row);
        }
        self.bands.push(band);
        self.values.push(rows[0].0);
        self.people.push(people);
        self.starts.push(self.order.len() as u32);
    }

    /// Adds a stratum for each combination of the `others` among some rows.
    #[inline(never)]
    fn push_cells(&mut self, rows: &mut [(f64, u32)], band: u32, others: &[Variable], weights: &[f64]) {
        let by_others = |a: &(f64, u32), b: &(f64, u32)| {
            let mut orders =
                others.iter().map(|other| other.at(a.1 as usize).partial_cmp(&other.at(b.1 as usize)));
            orders.find_map(|order| order.filter(|order| order.is_ne())).unwrap_or(Ordering::Equal)
        };
        rows.sort_by(by_others);
        for cell in rows.chunk_by(|a, b| by_others(a, b).is_eq()) {
            self.push(cell, band, total_weight(cell, weights));
        }
    }

    /// The same for one condition, with no bands or weights. A fit on many conditions sorts each, so this is tuned.
    #[inline(never)]
    pub fn of_one(condition: &Variable) -> Self {
        let column: Vec<f64> = condition.iter().collect();
        let (rows, order) = (column.len(), ascending_order(&column));
        let (mut values, mut starts, mut of_row) = (vec![0.0; rows], vec![0; rows + 1], vec![0; rows]);
        let (mut count, mut last) = (0, f64::NAN);
        for (&row, end) in order.iter().zip(1..) {
            // Ties come at random, so a branch would often be mispredicted.
            let value = column[row as usize];
            (count, last) = (count + usize::from(value != last), value);
            (values[count - 1], starts[count], of_row[row as usize]) = (value, end, count as u32 - 1);
        }
        values.truncate(count);
        starts.truncate(count + 1);
        let people = starts.windows(2).map(|span| f64::from(span[1] - span[0])).collect();
        let are_discrete = condition.labels().is_some() || count as f64 <= (rows as f64).sqrt();
        Self { values, people, bands: vec![0; count], order, are_discrete, starts, of_row }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn band_count(&self) -> usize {
        self.bands.last().map_or(0, |&last| last as usize + 1)
    }

    pub fn total(&self) -> f64 {
        self.people.iter().sum()
    }

    pub fn of(&self, row: usize) -> usize {
        self.of_row[row] as usize
    }

    /// Each row's stratum.
    pub fn of_rows(&self) -> &[u32] {
        &self.of_row
    }

    /// A row that stands for its stratum.
    pub fn first_row(&self, stratum: usize) -> usize {
        self.order[self.starts[stratum] as usize] as usize
    }

    /// Where a stratum's rows lie in `order`.
    pub fn span(&self, stratum: usize) -> Range<usize> {
        self.starts[stratum] as usize..self.starts[stratum + 1] as usize
    }

    /// Each stratum's sum of a value of its rows.
    pub fn sum(&self, value: impl Fn(usize) -> f64) -> ByStratum {
        let mut sums = vec![0.0; self.count()];
        (0..self.of_row.len()).for_each(|row| sums[self.of(row)] += value(row));
        ByStratum::column(sums)
    }

    /// Each stratum's weighted sums of a variable's columns.
    pub fn sums_of(&self, variable: &Standardised, weights: &[f64]) -> ByStratum {
        let mut sums = ByStratum::zeros(self.count(), variable.width());
        for (row, weight) in weights.iter().enumerate() {
            let (column, value) = variable.entry(row);
            sums[self.of(row)][column] += weight * value;
        }
        sums
    }

    /// Each stratum's weighted sums of squared distances from `means`.
    pub fn squares_about(&self, variable: &Standardised, means: &ByStratum, weights: &[f64]) -> ByStratum {
        if variable.levels.is_none() {
            return self.sum(|row| weights[row] * (variable.values[row] - means[self.of(row)][0]).powi(2));
        }
        let mut squares = self.sums_of(variable, weights);
        for (at, (ones, mean)) in squares.values.iter_mut().zip(&means.values).enumerate() {
            *ones = *ones * (1.0 - mean).powi(2) + (self.people[at / means.width] - *ones) * mean * mean;
        }
        squares
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::normal;
    use crate::testing::seeded;

    #[test]
    fn one_condition_has_the_strata_that_a_comparison_sort_gives() {
        let shapes: [fn(f64) -> f64; 4] = [|x| x, f64::round, |x| 1e9 + (x * 50.0).round(), |x| x.powi(41)];
        for (seed, rows) in (0..).zip([1, 2, 100, 511, 512, 3000]) {
            for shape in shapes {
                let rng = &mut seeded(seed);
                let condition = Variable::numeric("", (0..rows).map(|_| shape(normal(rng))).collect());
                let parts = |it: Strata| {
                    (it.values, it.people, it.bands, it.order, it.are_discrete, it.starts, it.of_row)
                };
                let quick = parts(Strata::of_one(&condition));
                assert_eq!(quick, parts(Strata::new(&[condition], false, &vec![1.0; rows])));
            }
        }
    }
}
