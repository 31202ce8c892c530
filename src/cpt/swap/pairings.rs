//! Which rows are paired at each step.
//!
//! The rows are placed on a circle in random order, and a step pairs each position with its reflection in a random
//! axis. Each step is thus a uniformly random pairing, yet it walks memory in order and is stored as one number.

use crate::stats::SeededRng;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::ops::Range;

/// The most pairs in a run.
pub const RUN: usize = 256;

/// The pairings of every step.
#[derive(Clone, Debug)]
pub struct Pairings {
    /// The row in each position.
    pub row_order: Vec<u32>,
    /// Each step cuts the positions in two here, and folds each part onto itself.
    pub cuts: Vec<usize>,
}

impl Pairings {
    /// It is drawn independently of the data, as the test's validity requires.
    #[inline(never)]
    pub fn new(rows: usize, steps: usize, rng: &mut SeededRng) -> Self {
        let mut row_order: Vec<u32> = (0..rows as u32).collect();
        row_order.shuffle(rng);
        Self { row_order, cuts: (0..steps).map(|_| rng.random_range(0..rows as u32) as usize).collect() }
    }

    /// The position of each row.
    pub fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.row_order.len()];
        self.row_order.iter().zip(0..).for_each(|(&row, position)| positions[row as usize] = position);
        positions
    }

    /// The step that cuts at `cut`, in runs of pairs.
    pub(super) fn runs(&self, cut: usize) -> impl Iterator<Item = Run> + use<> {
        [(0, cut), (cut, self.row_order.len())].into_iter().flat_map(|(start, end)| {
            let pairs = (end - start) / 2;
            (0..pairs).step_by(RUN).map(move |from| {
                let to = pairs.min(from + RUN);
                Run([start + from..start + to, end - to..end - from])
            })
        })
    }

    /// The pairs of positions in the step that cuts at `cut`.
    pub fn for_each_pair(&self, cut: usize, mut visit: impl FnMut(usize, usize)) {
        for Run([left, right]) in self.runs(cut) {
            left.zip(right.rev()).for_each(|(i, j)| visit(i, j));
        }
    }

    /// The steps from the observed data to the hub. Only the way out, reversed, makes the observed data one more
    /// permutation; the same order, or other pairings, would leave the test invalid.
    pub fn inward(&self) -> impl Iterator<Item = usize> {
        self.cuts.iter().rev().copied()
    }

    /// The steps from the hub to a permutation.
    pub fn outward(&self) -> impl Iterator<Item = usize> {
        self.cuts.iter().copied()
    }
}

/// Two ranges of positions: the first of one is paired with the last of the other.
pub struct Run([Range<usize>; 2]);

impl Run {
    pub fn sides<'a, T>(&self, by_position: &'a [T]) -> [&'a [T]; 2] {
        self.0.clone().map(|side| &by_position[side])
    }

    pub fn sides_mut<'a, T>(&self, by_position: &'a mut [T]) -> [&'a mut [T]; 2] {
        by_position.get_disjoint_mut(self.0.clone()).expect("the sides of a run are apart")
    }
}
