//! Networks whose output is a row of the table: a value for each numeric feature, and a softmax for each categorical
//! one.

use crate::mitigate::neural::gradients::straight_through;
use crate::mitigate::neural::layers::{matrix, one_hot, values};
use crate::mitigate::neural::losses::batch_mean;
use candle_core::{Result, Tensor};
use std::ops::Range;

/// How far a label's logit starts ahead of the others.
const LOGIT_OFFSET: f64 = 3.0;

pub struct RowOutput {
    /// A row of ones at the columns of labels, and zeros at those of numbers.
    is_label: Tensor,
    /// For each column, the feature that it belongs to, one-hot.
    features: Tensor,
    label_blocks: Vec<Range<usize>>,
    width: usize,
}

impl RowOutput {
    /// For each feature, its number of labels, or `None` if it is numeric.
    pub fn new(labels: &[Option<usize>]) -> Result<Self> {
        let mut is_label = Vec::new();
        let mut features = Vec::new();
        let mut label_blocks = Vec::new();
        for (count, feature) in labels.iter().zip(0..) {
            let start = features.len();
            let end = features.len() + count.unwrap_or(1);
            is_label.resize(end, f32::from(count.is_some()));
            features.resize(end, feature);
            label_blocks.extend(count.map(|_| start..end));
        }
        let width = features.len();
        Ok(Self {
            is_label: matrix(is_label, width)?,
            features: one_hot(&features, labels.len())?,
            label_blocks,
            width,
        })
    }

    /// Each row of `raw` with its label blocks rewritten by `change`, and 0 elsewhere. No gradient passes.
    fn by_block(&self, raw: &Tensor, change: impl Fn(&[f32], &mut [f32])) -> Result<Tensor> {
        let cells = values(raw)?;
        let mut changed = vec![0.0; cells.len()];
        for (row, line) in cells.chunks_exact(self.width).zip(changed.chunks_exact_mut(self.width)) {
            self.label_blocks.iter().for_each(|block| change(&row[block.clone()], &mut line[block.clone()]));
        }
        matrix(changed, self.width)
    }

    /// The labels' logits minus their block's largest, so that none overflows, and the numbers; each 0 at the other's.
    fn logits_and_numbers(&self, raw: &Tensor) -> Result<(Tensor, Tensor)> {
        let largest =
            |block: &[f32], line: &mut [f32]| line.fill(block.iter().copied().fold(f32::MIN, f32::max));
        let logits = raw.broadcast_mul(&self.is_label)?;
        Ok(((&logits - self.by_block(raw, largest)?)?, (raw - logits)?))
    }

    /// Numbers as they are, and each block of logits as its softmax.
    pub fn softmax(&self, raw: &Tensor) -> Result<Tensor> {
        let (logits, numbers) = self.logits_and_numbers(raw)?;
        let exponentials = logits.exp()?;
        let inverse_sums = exponentials.matmul(&self.features)?.recip()?;
        let to_label_columns = self.features.t()?.broadcast_mul(&self.is_label)?;
        (exponentials * inverse_sums.matmul(&to_label_columns)?)? + numbers
    }

    /// A row moved by a network's output: its numbers are shifted, and each label's logit starts ahead.
    pub fn shift(&self, rows: &Tensor, by: &Tensor) -> Result<Tensor> {
        self.softmax(&(rows.broadcast_mul(&self.is_label.affine(LOGIT_OFFSET - 1.0, 1.0)?)? + by)?)
    }

    /// Each block's most likely label alone, with the gradient of the soft row.
    pub fn straight_through_argmax(&self, soft: &Tensor) -> Result<Tensor> {
        let choose = |block: &[f32], line: &mut [f32]| {
            line[crate::stats::argmax(block.iter().map(|&prob| f64::from(prob)))] = 1.0;
        };
        let numbers = soft.detach().broadcast_mul(&self.is_label.affine(-1.0, 1.0)?)?;
        straight_through(&(self.by_block(soft, choose)? + numbers)?, soft)
    }

    /// −log p(rows), up to a constant, where `raw` holds the labels' logits and the means of numbers of variance 1.
    pub fn nll(&self, raw: &Tensor, rows: &Tensor) -> Result<Tensor> {
        let (logits, numbers) = self.logits_and_numbers(raw)?;
        let errors = (numbers - rows.broadcast_mul(&self.is_label.affine(-1.0, 1.0)?)?)?.sqr()?;
        let normalisers = batch_mean(&logits.exp()?.matmul(&self.features)?.log()?)?;
        normalisers + batch_mean(&((errors * 0.5)? - (logits * rows)?)?)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mitigate::neural::testing::{cells, draws, gradient, number, numerical_gradient};
    use crate::testing::{all_near, near};
    use candle_core::Device;

    /// A number, three labels, a number and two labels.
    fn shape() -> RowOutput {
        RowOutput::new(&[None, Some(3), None, Some(2)]).unwrap()
    }

    fn row(cells: [f32; 7]) -> Tensor {
        Tensor::new(&[cells], &Device::Cpu).unwrap()
    }

    #[test]
    fn each_block_of_labels_is_a_softmax_however_large_its_logits() {
        let raw = row([500.0, 0.0, 2f32.ln(), 5f32.ln(), -7.0, 1000.0, 1000.0 - 1.0]);
        let soft = shape().softmax(&raw).unwrap();
        let first = 1.0 / (1.0 + (-1f64).exp());
        all_near(&cells(&soft), &[500.0, 0.125, 0.25, 0.625, -7.0, first, 1.0 - first], 1e-6);
        assert_eq!(
            cells(&shape().straight_through_argmax(&soft).unwrap()),
            [500.0, 0.0, 0.0, 1.0, -7.0, 1.0, 0.0]
        );
        let truth = row([503.0, 0.0, 1.0, 0.0, -7.0, 1.0, 0.0]);
        near(number(shape().nll(&raw, &truth)), 4.5 - 0.25f64.ln() - first.ln(), 1e-5);
    }

    #[test]
    fn the_gradients_of_rows_agree_with_finite_differences() {
        let shape = shape();
        let at = draws(1, 7, 1);
        let weights = draws(1, 7, 2);
        let truth = row([0.5, 0.0, 1.0, 0.0, -1.0, 1.0, 0.0]);
        let weighed = |x: &Tensor| (shape.shift(&truth, x)? * &weights)?.sum_all();
        let hardened =
            |x: &Tensor| (shape.straight_through_argmax(&shape.shift(&truth, x)?)? * &weights)?.sum_all();
        let nll = |x: &Tensor| shape.nll(x, &truth);
        all_near(&gradient(&at, weighed), &numerical_gradient(&at, 0.01, weighed), 1e-4);
        all_near(&gradient(&at, hardened), &numerical_gradient(&at, 0.01, weighed), 1e-4);
        all_near(&gradient(&at, nll), &numerical_gradient(&at, 0.01, nll), 1e-4);
    }
}
