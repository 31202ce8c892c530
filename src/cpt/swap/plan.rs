//! Which rows are paired at each step.
//!
//! The rows are seated round a circle in random order, and a step pairs each seat with its reflection in a random
//! axis. Each step is thus a uniformly random pairing, yet it walks memory in order and is stored as one number.

use crate::random::Generator;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::ops::Range;

/// The most pairs in a run.
pub const RUN: usize = 256;

/// The pairings of every step.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The row in each seat.
    pub seating: Vec<u32>,
    /// Each step cuts the seats in two here, and folds each part onto itself.
    pub cuts: Vec<usize>,
}

impl Plan {
    /// It is drawn without sight of the data, as the test's validity requires.
    #[inline(never)]
    pub fn new(rows: usize, steps: usize, random: &mut Generator) -> Self {
        let mut seating: Vec<u32> = (0..rows as u32).collect();
        seating.shuffle(random);
        Self { seating, cuts: (0..steps).map(|_| random.random_range(0..rows as u32) as usize).collect() }
    }

    /// The seat of each row.
    pub fn seats(&self) -> Vec<u32> {
        let mut seats = vec![0; self.seating.len()];
        self.seating.iter().zip(0..).for_each(|(&row, seat)| seats[row as usize] = seat);
        seats
    }

    /// The step that cuts at `cut`, in runs of pairs.
    pub(super) fn runs(&self, cut: usize) -> impl Iterator<Item = Run> + use<> {
        [(0, cut), (cut, self.seating.len())].into_iter().flat_map(|(start, end)| {
            let pairs = (end - start) / 2;
            (0..pairs).step_by(RUN).map(move |from| {
                let to = pairs.min(from + RUN);
                Run([start + from..start + to, end - to..end - from])
            })
        })
    }

    /// The pairs of seats in the step that cuts at `cut`.
    pub fn for_each_pair(&self, cut: usize, mut visit: impl FnMut(usize, usize)) {
        for Run([left, right]) in self.runs(cut) {
            left.zip(right.rev()).for_each(|(i, j)| visit(i, j));
        }
    }

    /// The steps from the observed data to the hub. Only the way out, reversed, makes the observed data one more
    /// copy; the same order, or another plan, would leave the test invalid.
    pub fn inward(&self) -> impl Iterator<Item = usize> {
        self.cuts.iter().rev().copied()
    }

    /// The steps from the hub to a copy.
    pub fn outward(&self) -> impl Iterator<Item = usize> {
        self.cuts.iter().copied()
    }
}

/// Two rows of seats that face each other: the first of one is paired with the last of the other.
pub struct Run([Range<usize>; 2]);

impl Run {
    pub fn sides<'a, T>(&self, by_seat: &'a [T]) -> [&'a [T]; 2] {
        self.0.clone().map(|side| &by_seat[side])
    }

    pub fn sides_mut<'a, T>(&self, by_seat: &'a mut [T]) -> [&'a mut [T]; 2] {
        by_seat.get_disjoint_mut(self.0.clone()).expect("the sides of a run are apart")
    }
}
