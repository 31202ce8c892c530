//! How freely the swap chain moves, measured on its walk from the observed data to the hub.

use crate::cpt::model::Data;
use crate::cpt::standard::code;
use crate::cpt::test::Sampler;
use crate::cpt::{BATCH, PermutationTest};
use crate::numeric::share;
use serde::Serialize;
use tsify::Tsify;

const MOST_TRACE_POINTS: usize = 25;

#[derive(Debug, Serialize, Tsify)]
pub struct TracePoint {
    pub step: usize,
    pub statistic: f64,
    /// How much of the observed arrangement is left, beyond what q explains: 1 at first, near 0 once mixed.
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
        let Sampler::Swap { chain, seats, hub } = &self.sampler else { return None };
        let seating = &chain.plan.seating;
        let steps = chain.plan.cuts.len();
        let mut before = self.values_at(seating);
        let mut trace = Trace {
            test: self,
            copies: vec![[0.0; BATCH]; seating.len()],
            waiting: Vec::new(),
            points: Vec::new(),
        };
        trace.add(0, seats, &before);
        let mut step = 0;
        let [mut proposed, mut accepted] = [0_u64; 2];
        let reached = self.walk_to_hub(chain, |cut, walk| {
            let after = walk.first_copy();
            chain.plan.for_each_pair(cut, |i, j| proposed += u64::from(before[i] != before[j]));
            accepted += before.iter().zip(&after).filter(|(old, new)| old != new).count() as u64 / 2;
            step += 1;
            if step % steps.div_ceil(MOST_TRACE_POINTS) == 0 || step == steps {
                trace.add(step, seats, &after);
            }
            before = after;
        });
        hub.get_or_init(|| reached);
        Some(Mixing {
            accepted: share(accepted as f64, proposed as f64).unwrap_or(0.0),
            trace: trace.finish(),
        })
    }

    /// For each copy, the sum of products of its residuals with the observed ones.
    fn overlap_with_observed(&self, copies: &[[f32; BATCH]]) -> [f64; BATCH] {
        let Data { shuffled, strata, .. } = &self.data;
        let mut sums = [0.0; BATCH];
        let mut products = vec![0.0; shuffled.width()];
        for (row, (values, &observed)) in copies.iter().zip(&shuffled.values).enumerate() {
            let means = &self.fits.law.mean[strata.of(row)];
            let sums = sums.iter_mut().zip(values);
            if shuffled.levels.is_none() {
                sums.for_each(|(sum, &value)| *sum += (f64::from(value) - means[0]) * (observed - means[0]));
                continue;
            }
            let common = means.iter().map(|mean| mean * mean).sum::<f64>() - means[observed as usize];
            products.iter_mut().zip(means).for_each(|(product, mean)| *product = common - mean);
            products[observed as usize] += 1.0;
            sums.for_each(|(sum, &value)| *sum += products[code(value)]);
        }
        sums
    }
}

/// Arrangements on the way to the hub, measured a batch at a time as if they were copies.
struct Trace<'a> {
    test: &'a PermutationTest,
    copies: Vec<[f32; BATCH]>,
    /// The steps whose arrangements are in `copies`.
    waiting: Vec<usize>,
    points: Vec<TracePoint>,
}

impl Trace<'_> {
    fn add(&mut self, step: usize, seats: &[u32], values: &[f32]) {
        if self.waiting.len() == BATCH {
            self.measure();
        }
        let copy = self.waiting.len();
        self.copies.iter_mut().zip(seats).for_each(|(row, &seat)| row[copy] = values[seat as usize]);
        self.waiting.push(step);
    }

    fn measure(&mut self) {
        let [statistics, _] = self.test.measure_batch(&self.copies);
        let overlaps = self.test.overlap_with_observed(&self.copies);
        let point = |(copy, step)| TracePoint { step, statistic: statistics[copy], memory: overlaps[copy] };
        self.points.extend(self.waiting.drain(..).enumerate().map(point));
    }

    /// The points, with each memory as a share of the first.
    fn finish(mut self) -> Vec<TracePoint> {
        self.measure();
        let at_start = self.points[0].memory;
        self.points.iter_mut().for_each(|point| point.memory = share(point.memory, at_start).unwrap_or(1.0));
        self.points
    }
}
