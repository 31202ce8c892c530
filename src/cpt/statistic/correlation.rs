//! The literature's statistics, which ignore the condition: Pearson's r, and R² for any two kinds of variable.

use super::Statistic;
use super::weighted_sums::{Accumulator, Form, Sums};
use crate::stats::checked_div;
use crate::stats::regression::Standardised;

pub struct Association {
    accumulator: Accumulator,
    formula: Formula,
}

enum Formula {
    /// The one sum, times this.
    Correlation(f64),
    /// The squared sums, each times its factor: r², or the share of variance between labels.
    Squares(Vec<f64>),
    /// McFadden's pseudo-R²: mutual information over an entropy. Holds each cell's count under independence.
    Information { expected: Vec<f64>, entropy: f64 },
}

/// The mean of some numbers or codes, and their sum of squares about it.
struct Centred {
    mean: f64,
    squares: f64,
}

impl Centred {
    fn of(variable: &Standardised, people: &[f64]) -> Self {
        let sum = |term: &dyn Fn(f64) -> f64| {
            variable.values.iter().zip(people).map(|(&value, n)| n * term(value)).sum::<f64>()
        };
        let mean = sum(&|value| value) / sum(&|_| 1.0);
        Self { mean, squares: sum(&|value| (value - mean).powi(2)) }
    }
}

fn reciprocal(value: f64) -> f64 {
    checked_div(1.0, value).unwrap_or(0.0)
}

impl Association {
    /// Labels count as their codes, so there should be no more than two.
    pub fn correlation(response: &Standardised, permuted: &Standardised, people: &[f64]) -> Self {
        let own = Centred::of(response, people);
        let other = Centred::of(permuted, people);
        let formula = Formula::Correlation(reciprocal((own.squares * other.squares).sqrt()));
        Self { accumulator: by_number(response, &own, number(&other, people)), formula }
    }

    /// Between two sets of labels, the entropy is that of the response, or else of the permuted variable.
    pub fn r2(
        response: &Standardised,
        permuted: &Standardised,
        people: &[f64],
        entropy_of_response: bool,
    ) -> Self {
        let own = Centred::of(response, people);
        let other = Centred::of(permuted, people);
        let between = |labels: &Standardised, squares: f64| {
            Formula::Squares(labels.totals(people).iter().map(|size| reciprocal(size * squares)).collect())
        };
        let (accumulator, formula) = match (response.levels, permuted.levels) {
            (None, None) => {
                let factor = reciprocal(own.squares * other.squares);
                (by_number(response, &own, number(&other, people)), Formula::Squares(vec![factor]))
            }
            (None, Some(levels)) => {
                (by_number(response, &own, Form::Levels(levels)), between(permuted, own.squares))
            }
            (Some(_), None) => (by_label(response, number(&other, people)), between(response, other.squares)),
            (Some(_), Some(levels)) => {
                let rows = response.totals(people);
                let columns = permuted.totals(people);
                let total: f64 = people.iter().sum();
                let expected = rows
                    .iter()
                    .flat_map(|row| columns.iter().map(move |column| row * column / total))
                    .collect();
                let sizes = if entropy_of_response { &rows } else { &columns };
                let entropy = sizes.iter().map(|&size| size * libm::log(total / size)).sum();
                (by_label(response, Form::Levels(levels)), Formula::Information { expected, entropy })
            }
        };
        Self { accumulator, formula }
    }
}

fn number(centred: &Centred, people: &[f64]) -> Form {
    Form::Number { centres: vec![centred.mean; people.len()], squares: false }
}

fn by_number(response: &Standardised, centred: &Centred, form: Form) -> Accumulator {
    let weights: Vec<f64> = response.values.iter().map(|value| value - centred.mean).collect();
    Accumulator { form, slots: 1, width: 1, offsets: vec![0; weights.len()], weights }
}

fn by_label(response: &Standardised, form: Form) -> Accumulator {
    let offsets: Vec<u32> = response.values.iter().map(|&code| code as u32).collect();
    Accumulator { form, slots: response.width(), width: 1, weights: vec![1.0; offsets.len()], offsets }
}

impl Statistic for Association {
    fn accumulator(&self) -> &Accumulator {
        &self.accumulator
    }

    fn finish(&self, Sums { terms, .. }: &Sums) -> f64 {
        match &self.formula {
            Formula::Correlation(factor) => terms[0] * factor,
            Formula::Squares(factors) => {
                terms.iter().zip(factors).map(|(sum, factor)| sum * sum * factor).sum()
            }
            Formula::Information { expected, entropy } => {
                let cells = terms.iter().zip(expected).filter(|&(&count, _)| count > 0.0);
                cells.map(|(count, expected)| count * libm::log(count / expected)).sum::<f64>().max(0.0)
                    * reciprocal(*entropy)
            }
        }
    }
}
