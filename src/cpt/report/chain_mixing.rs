//! How freely the swap chain moves, measured on its walk from the observed data to the hub.

use crate::cpt::permutation_test::Sampler;
use crate::cpt::swap::Pairings;
use crate::cpt::{BATCH, PermutationTest, label_code};
use crate::stats::checked_div;
use crate::stats::regression::RegressionData;
use serde::Serialize;
use tsify::Tsify;

const MAX_TRACE_POINTS: usize = 25;

#[derive(Debug, Serialize, Tsify)]
pub struct TracePoint {
    pub step: usize,
    pub statistic: f64,
    /// The autocorrelation with the observed data, beyond what the conditions explain: 1 at first, near 0 once mixed.
    pub memory: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Mixing {
    /// The share of swaps accepted, among those of two different values. A half is the most there can be.
    pub accepted: f64,
    pub trace: Vec<TracePoint>,
}

impl PermutationTest {
    #[inline(never)]
    pub(super) fn mixing(&self) -> Option<Mixing> {
        let Sampler::Swap { chain, positions, hub } = &self.sampler else { return None };
        let row_order = &chain.pairings.row_order;
        let steps = chain.pairings.cuts.len();
        let mut before = self.values_at(row_order);
        let mut trace = Trace {
            test: self,
            permutations: vec![[0.0; BATCH]; row_order.len()],
            pending_steps: Vec::new(),
            points: Vec::new(),
        };
        trace.add(0, positions, &before);
        let mut step = 0;
        let [mut proposed, mut accepted] = [0_u64; 2];
        let reached = self.walk_to_hub(chain, |cut, state| {
            let after = state.first_permutation();
            proposed += unequal_pairs(&chain.pairings, cut, &before) as u64;
            accepted += changes(&before, &after) as u64 / 2;
            step += 1;
            if step % steps.div_ceil(MAX_TRACE_POINTS) == 0 || step == steps {
                trace.add(step, positions, &after);
            }
            before = after;
        });
        hub.get_or_init(|| reached);
        Some(Mixing {
            accepted: checked_div(accepted as f64, proposed as f64).unwrap_or(0.0),
            trace: trace.finish(),
        })
    }

    /// For each permutation of numbers, the inner product of its residuals with the observed ones.
    #[inline(never)]
    fn inner_products_of_numbers(&self, permutations: &[[f32; BATCH]]) -> [f64; BATCH] {
        let RegressionData { permuted, strata, .. } = &self.data;
        let mut sums = [0.0; BATCH];
        for (row, (values, &observed)) in permutations.iter().zip(&permuted.values).enumerate() {
            let mean = self.fits.distribution.mean[strata.of(row)][0];
            let sums = sums.iter_mut().zip(values);
            sums.for_each(|(sum, &value)| *sum += (f64::from(value) - mean) * (observed - mean));
        }
        sums
    }

    /// The same for labels.
    #[inline(never)]
    fn inner_products_of_labels(&self, permutations: &[[f32; BATCH]]) -> [f64; BATCH] {
        let RegressionData { permuted, strata, .. } = &self.data;
        let mut sums = [0.0; BATCH];
        let mut products = vec![0.0; permuted.width()];
        for (row, (values, &observed)) in permutations.iter().zip(&permuted.values).enumerate() {
            let means = &self.fits.distribution.mean[strata.of(row)];
            let common = means.iter().map(|mean| mean * mean).sum::<f64>() - means[observed as usize];
            products.iter_mut().zip(means).for_each(|(product, mean)| *product = common - mean);
            products[observed as usize] += 1.0;
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += products[label_code(value)]);
        }
        sums
    }
}

/// How many pairs of the step that cuts at `cut` hold two different values.
#[inline(never)]
fn unequal_pairs(pairings: &Pairings, cut: usize, values: &[f32]) -> usize {
    let mut count = 0;
    pairings.for_each_pair(cut, |i, j| count += usize::from(values[i] != values[j]));
    count
}

#[inline(never)]
fn changes(before: &[f32], after: &[f32]) -> usize {
    before.iter().zip(after).filter(|(old, new)| old != new).count()
}

/// The chain's states on the way to the hub, measured a batch at a time.
struct Trace<'a> {
    test: &'a PermutationTest,
    permutations: Vec<[f32; BATCH]>,
    /// The steps whose states are not measured yet.
    pending_steps: Vec<usize>,
    points: Vec<TracePoint>,
}

impl Trace<'_> {
    fn add(&mut self, step: usize, positions: &[u32], values: &[f32]) {
        if self.pending_steps.len() == BATCH {
            self.measure();
        }
        let lane = self.pending_steps.len();
        self.permutations
            .iter_mut()
            .zip(positions)
            .for_each(|(row, &position)| row[lane] = values[position as usize]);
        self.pending_steps.push(step);
    }

    fn measure(&mut self) {
        let [statistics, _] = self.test.measure_batch(&self.permutations);
        let inner_products = match self.test.data.permuted.levels {
            None => self.test.inner_products_of_numbers(&self.permutations),
            Some(_) => self.test.inner_products_of_labels(&self.permutations),
        };
        let point =
            |(lane, step)| TracePoint { step, statistic: statistics[lane], memory: inner_products[lane] };
        self.points.extend(self.pending_steps.drain(..).enumerate().map(point));
    }

    /// The points, with each memory as a share of the first.
    fn finish(mut self) -> Vec<TracePoint> {
        self.measure();
        let at_start = self.points[0].memory;
        self.points
            .iter_mut()
            .for_each(|point| point.memory = checked_div(point.memory, at_start).unwrap_or(1.0));
        self.points
    }
}
