//! A typed column with no missing values: numeric or categorical.

use super::{Scale, sort_indexed};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A column's cells, once they are typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Values {
    /// Numbers.
    Numbers(Vec<f64>),
    /// Categories.
    Labels(Labels),
}

/// A typed column, with a value in every row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// As the header spells it.
    pub name: String,
    /// One for each row.
    pub values: Values,
}

impl Variable {
    /// A column of numbers.
    pub fn numeric(name: &str, values: Vec<f64>) -> Self {
        Self { name: name.to_owned(), values: Values::Numbers(values) }
    }

    /// A column of labels.
    pub fn categorical(name: &str, labels: Labels) -> Self {
        Self { name: name.to_owned(), values: Values::Labels(labels) }
    }

    /// How many values it has.
    pub fn row_count(&self) -> usize {
        match &self.values {
            Values::Numbers(numbers) => numbers.len(),
            Values::Labels(labels) => labels.codes.len(),
        }
    }

    /// `None` if it holds labels.
    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.values {
            Values::Numbers(numbers) => Some(numbers),
            Values::Labels(_) => None,
        }
    }

    /// `None` if it holds numbers.
    pub fn labels(&self) -> Option<&Labels> {
        match &self.values {
            Values::Numbers(_) => None,
            Values::Labels(labels) => Some(labels),
        }
    }

    /// A row's number, or the code of its label.
    pub fn at(&self, row: usize) -> f64 {
        match &self.values {
            Values::Numbers(numbers) => numbers[row],
            Values::Labels(labels) => labels.codes[row].into(),
        }
    }

    /// Each row's number, or the code of its label.
    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.row_count()).map(|row| self.at(row))
    }

    /// Its terms in a regression with an intercept: one for numbers, or one for each label but the first.
    pub fn term_count(&self) -> usize {
        self.labels().map_or(1, |labels| labels.names.len() - 1)
    }

    /// Whether every row has the same value.
    pub fn is_constant(&self) -> bool {
        self.iter().all(|value| value == self.at(0))
    }

    /// The given rows, which may repeat. Labels that none of them has are dropped.
    pub fn pick(&self, rows: &[u32]) -> Self {
        match &self.values {
            Values::Numbers(numbers) => {
                Self::numeric(&self.name, rows.iter().map(|&row| numbers[row as usize]).collect())
            }
            Values::Labels(labels) => {
                let codes = rows.iter().map(|&row| labels.codes[row as usize]).collect();
                let mut picked = Labels { codes, names: labels.names.clone() };
                picked.drop_unused();
                Self::categorical(&self.name, picked)
            }
        }
    }
}

/// A categorical column: each row's code is a position in `names`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    /// Each row's label.
    pub codes: Vec<u32>,
    /// As first spelt.
    pub names: Vec<String>,
}

impl Labels {
    /// Codes 0 and 1, under the given names.
    #[inline(never)]
    pub fn binary(flags: impl IntoIterator<Item = bool>, names: [String; 2]) -> Self {
        Self { codes: flags.into_iter().map(u32::from).collect(), names: names.into() }
    }

    /// From any numbers, for labels that are never shown, such as clusters.
    pub fn unnamed(codes: Vec<u32>) -> Self {
        let count = codes.iter().max().map_or(0, |&last| last as usize + 1);
        let mut labels = Self { codes, names: vec![String::new(); count] };
        labels.drop_unused();
        labels
    }

    /// The index of the first row with this code.
    pub fn first_with(&self, code: usize) -> usize {
        self.codes.iter().position(|&other| other as usize == code).unwrap_or(0)
    }

    /// The rows of each label.
    #[inline(never)]
    pub(crate) fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.names.len()];
        self.codes.iter().zip(0..).for_each(|(&code, row)| members[code as usize].push(row));
        members
    }

    /// Keeps the labels at `kept`, in that order, and sends each old code to `new_code`.
    pub fn recode(&mut self, kept: &[usize], new_code: impl Fn(usize) -> usize) {
        let mapping: Vec<u32> = (0..self.names.len()).map(|code| new_code(code) as u32).collect();
        self.codes.iter_mut().for_each(|code| *code = mapping[*code as usize]);
        self.names = kept.iter().map(|&code| self.names[code].clone()).collect();
    }

    /// Puts the labels in the order of a number for each. Those that tie keep their order.
    pub fn sort_by(&mut self, places: Vec<f64>) {
        let sorted: Vec<usize> = sort_indexed(places).into_iter().map(|(_, code)| code as usize).collect();
        let mut new_codes = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(new, &old)| new_codes[old] = new);
        self.recode(&sorted, |code| new_codes[code]);
    }

    /// Drops the labels that no row has.
    pub fn drop_unused(&mut self) {
        let mut used = vec![false; self.names.len()];
        self.codes.iter().for_each(|&code| used[code as usize] = true);
        let kept: Vec<usize> = (0..used.len()).filter(|&code| used[code]).collect();
        self.recode(&kept, |code| kept.partition_point(|&other| other < code));
    }
}

/// Whether two columns are the same but for their units, or the names of their labels.
pub fn are_equivalent(first: &Variable, second: &Variable) -> bool {
    if first.is_constant() {
        return false;
    }
    if let (Some(first), Some(second)) = (first.numbers(), second.numbers()) {
        let scales = [first, second].map(Scale::of);
        let products =
            first.iter().zip(second).map(|(&a, &b)| scales[0].standardise(a) * scales[1].standardise(b));
        return products.sum::<f64>().abs() / first.len() as f64 > 1.0 - 1e-10;
    }
    let fixes = |from: &Variable, to: &Variable| {
        let mut seen = HashMap::new();
        let mut pairs = from.iter().zip(to.iter());
        // Any two columns in which no value repeats would match.
        pairs.all(|(from, to)| *seen.entry(from.to_bits()).or_insert(to) == to)
            && seen.len() < from.row_count()
    };
    fixes(first, second) && fixes(second, first)
}
