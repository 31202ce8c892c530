//! Draws each stratum's contingency table of response against permuted value directly, instead of moving people one by
//! one.

use super::hypergeometric;
use crate::cpt::TestInput;
use crate::limits;
use crate::stats::SeededRng;
use crate::stats::regression::Strata;
use std::collections::HashMap;

/// Drawing a cell takes about as long as permuting this many people.
const PEOPLE_PER_CELL: f64 = 25.0;

/// A distinct value in a stratum: one row that has it, and how many people do.
type Margin = Vec<(u32, f64)>;

/// For each stratum, the margins of the response and of the permuted variable.
pub struct Margins(Vec<[Margin; 2]>);

impl Margins {
    /// `None` if permuting would be quicker.
    #[inline(never)]
    pub fn if_quicker(input: &TestInput, strata: &Strata) -> Option<Self> {
        let total = strata.total();
        let mut budget = if total > limits::MAX_ROWS as f64 {
            limits::MAX_TABLE_CELLS as f64
        } else {
            total / PEOPLE_PER_CELL
        };
        let mut margins = Vec::new();
        for stratum in 0..strata.count() {
            let mut pair: [Margin; 2] = Default::default();
            for (margin, variable) in pair.iter_mut().zip([&input.response, &input.permuted]) {
                let mut positions = HashMap::new();
                for &row in &strata.order[strata.span(stratum)] {
                    let position =
                        *positions.entry(variable.at(row as usize).to_bits()).or_insert(margin.len());
                    if position == margin.len() {
                        margin.push((row, 0.0));
                    }
                    margin[position].1 += input.people[row as usize];
                    if margin.len() as f64 > budget {
                        return None;
                    }
                }
            }
            budget -= pair[0].len() as f64 * pair[1].len() as f64;
            margins.push(pair);
        }
        (budget >= 0.0).then_some(Self(margins))
    }

    /// One permutation, as cells: a row with the cell's response, a row with its permuted value, and its people.
    #[inline(never)]
    pub fn draw(&self, rng: &mut SeededRng) -> Vec<(u32, u32, f64)> {
        let mut cells = Vec::new();
        for [responses, permuted] in &self.0 {
            let mut unplaced = permuted.clone();
            let mut remaining: f64 = responses.iter().map(|&(_, people)| people).sum();
            for &(row, people) in responses {
                let mut population = remaining;
                let mut sample_size = people;
                for (source, left) in &mut unplaced {
                    let taken = hypergeometric(population, *left, sample_size, rng);
                    (population, sample_size, *left) =
                        (population - *left, sample_size - taken, *left - taken);
                    cells.push((row, *source, taken));
                }
                remaining -= people;
            }
        }
        cells
    }
}
