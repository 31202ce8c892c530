//! The design matrix of a causal model, and its sums of products for least squares.

use crate::error::{ErrorCode, Result};
use crate::limits;
use crate::stats::{Scale, Variable, argmax};
use crate::wording::quoted;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The cost of a fit is cubic in their number.
const MAX_TERMS: usize = 120;

/// Where each node lies in a row. A number takes one column; labels take an indicator each, except the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    columns_of: Vec<Range<usize>>,
    is_labelled: Vec<bool>,
}

impl Layout {
    pub fn numeric(nodes: usize) -> Self {
        Self { columns_of: (0..nodes).map(|node| node..node + 1).collect(), is_labelled: vec![false; nodes] }
    }

    pub fn of(variables: &[Variable]) -> Result<Self> {
        let mut layout = Self::numeric(0);
        for variable in variables {
            if variable.is_constant() {
                return ErrorCode::CannotCompute.fail(format!(
                    "Column {} has the same value in every row used, so it cannot be fitted. Remove it from the graph.",
                    quoted(&variable.name)
                ));
            }
            let start = layout.width();
            layout.columns_of.push(start..start + variable.term_count());
            layout.is_labelled.push(variable.labels().is_some());
        }
        if let Some(widest) = variables.get(argmax(layout.columns_of.iter().map(|at| at.len() as f64))) {
            let advice =
                format!("Column {} has the most: remove it, or merge its labels.", quoted(&widest.name));
            limits::check(layout.width() as f64, MAX_TERMS, "labels in the graph's columns", &advice)?;
        }
        Ok(layout)
    }

    pub fn width(&self) -> usize {
        self.columns_of.last().map_or(0, |last| last.end)
    }

    pub fn columns_of(&self, node: usize) -> Range<usize> {
        self.columns_of[node].clone()
    }

    /// The one column that a number, or a label's code, fills, and with what.
    fn entry(&self, node: usize, value: f64) -> Option<(usize, f64)> {
        let start = self.columns_of[node].start;
        if self.is_labelled[node] {
            (value > 0.0).then(|| (start + value as usize - 1, 1.0))
        } else {
            Some((start, value))
        }
    }

    pub fn set(&self, row: &mut [f64], node: usize, value: f64) {
        row[self.columns_of(node)].fill(0.0);
        if let Some((column, value)) = self.entry(node, value) {
            row[column] = value;
        }
    }

    /// A row from one value for each node.
    pub fn row(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut row = vec![0.0; self.width()];
        values.into_iter().enumerate().for_each(|(node, value)| self.set(&mut row, node, value));
        row
    }
}

#[derive(Clone)]
pub struct Moments {
    pub(super) layout: Layout,
    /// Taken from numbers first, so that a large offset costs no digits.
    origin: Vec<f64>,
    /// Sums of products of the columns, and of a last column that is always 1.
    sums: DMatrix<f64>,
}

impl Moments {
    /// Sums over no one yet.
    pub fn empty(variables: &[Variable]) -> Result<Self> {
        let layout = Layout::of(variables)?;
        let origin = layout.row(variables.iter().map(|v| v.numbers().map_or(0.0, |v| Scale::of(v).mean)));
        Ok(Self { sums: DMatrix::zeros(layout.width() + 1, layout.width() + 1), layout, origin })
    }

    /// Each row is one person.
    pub fn of(variables: &[Variable]) -> Result<Self> {
        let mut moments = Self::empty(variables)?;
        (0..variables[0].row_count()).for_each(|row| moments.add(variables, row, 1.0));
        Ok(moments)
    }

    pub fn add(&mut self, variables: &[Variable], row: usize, people: f64) {
        let entries = variables.iter().enumerate().filter_map(|(node, v)| self.layout.entry(node, v.at(row)));
        let centred = entries.map(|(column, value)| (column, value - self.origin[column]));
        let entries: Vec<(usize, f64)> = centred.chain([(self.origin.len(), 1.0)]).collect();
        for &(first, a) in &entries {
            entries.iter().for_each(|&(second, b)| self.sums[(second, first)] += people * a * b);
        }
    }

    pub(super) fn plus(&self, factor: f64, other: &Self) -> Self {
        Self { sums: &self.sums + &other.sums * factor, ..self.clone() }
    }

    pub(super) fn people(&self) -> f64 {
        self.sums[(self.origin.len(), self.origin.len())]
    }

    fn offset(&self, column: usize) -> f64 {
        self.sums[(column, self.origin.len())] / self.people()
    }

    pub(super) fn mean(&self, column: usize) -> f64 {
        self.origin[column] + self.offset(column)
    }

    pub(super) fn covariance(&self, first: usize, second: usize) -> f64 {
        self.sums[(first, second)] / self.people() - self.offset(first) * self.offset(second)
    }
}
