//! Batches of rows as tensors.

use super::dense_layout::Layout;
use crate::error::Result;
use crate::mitigate::Constraint;
use crate::mitigate::contrastive_examples::other_groups;
use crate::mitigate::neural::layers::one_hot;
use crate::models::Dataset;
use crate::stats::SeededRng;
use candle_core::Tensor;
use rand::RngExt;

pub const BATCH_SIZE: usize = 128;

pub struct Batch {
    pub rows: Tensor,
    /// One-hot, as the outcomes are.
    pub groups: Tensor,
    pub outcomes: Tensor,
    pub group_codes: Vec<u32>,
}

impl Batch {
    /// `group_codes` are the groups that the rows are taken to have.
    pub fn of(layout: &Layout, data: &Dataset, rows: &[u32], group_codes: Vec<u32>) -> Result<Self> {
        let outcomes: Vec<u32> = rows.iter().map(|&row| data.outcome[row as usize].into()).collect();
        Ok(Self {
            rows: layout.dense(&data.rows, rows)?,
            groups: one_hot(&group_codes, layout.groups)?,
            outcomes: one_hot(&outcomes, 2)?,
            group_codes,
        })
    }
}

/// The training rows by outcome and by group.
pub struct RowIndex {
    by_outcome: [Vec<u32>; 2],
    pub by_group: Vec<Vec<u32>>,
    pub present: Vec<u32>,
}

impl RowIndex {
    pub fn new(data: &Dataset) -> Self {
        let mut by_outcome = [Vec::new(), Vec::new()];
        let mut by_group = vec![Vec::new(); data.names.len()];
        for ((&outcome, &group), row) in data.outcome.iter().zip(&data.group).zip(0..) {
            by_outcome[usize::from(outcome)].push(row);
            by_group[group as usize].push(row);
        }
        Self { by_outcome, by_group, present: data.present_groups() }
    }
}

/// Draws training rows, with replacement.
pub struct Batches<'a> {
    pub layout: &'a Layout,
    pub data: &'a Dataset,
    pub row_index: &'a RowIndex,
    pub rng: &'a mut SeededRng,
}

impl Batches<'_> {
    fn batch(&self, rows: &[u32]) -> Result<Batch> {
        let group_codes = rows.iter().map(|&row| self.data.group[row as usize]).collect();
        Batch::of(self.layout, self.data, rows, group_codes)
    }

    pub fn draw(&mut self, size: usize) -> Result<Batch> {
        let count = self.data.count() as u32;
        let rows: Vec<u32> = (0..size).map(|_| self.rng.random_range(0..count)).collect();
        self.batch(&rows)
    }

    /// Rows of one outcome.
    pub fn draw_among(&mut self, outcome: bool) -> Result<Batch> {
        let among = &self.row_index.by_outcome[usize::from(outcome)];
        let rows: Vec<u32> =
            (0..BATCH_SIZE).map(|_| among[self.rng.random_range(0..among.len() as u32) as usize]).collect();
        self.batch(&rows)
    }

    /// The rows whose group an adversary predicts, unless they are simply those of the step's own batch. Equal
    /// opportunity is about the positives alone, and a batch of everyone has too few.
    pub fn for_adversary(&mut self, constraint: Constraint) -> Result<Option<Batch>> {
        (constraint == Constraint::Opportunity).then(|| self.draw_among(true)).transpose()
    }

    /// For each row, another group, one-hot.
    pub fn other_groups(&mut self, batch: &Batch) -> Result<Tensor> {
        Ok(one_hot(&other_groups(&batch.group_codes, &self.row_index.present, self.rng), self.layout.groups)?)
    }
}
