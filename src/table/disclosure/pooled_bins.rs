//! An even grid with round edges, and its bins pooled until none holds too few people.

use super::rounding::to_digits;
use super::{MIN_PEOPLE, is_small};
use crate::stats::{extent, sort_indexed};
use std::ops::Range;

const MAX_BINS: f64 = 25.0;

/// Its first and last bin also take whatever lies beyond them, so that an outlier does not show where it is.
pub struct Grid {
    /// Rising.
    pub edges: Vec<f64>,
    /// Whether each bin is centred on a whole number.
    pub is_whole: bool,
}

impl Grid {
    /// For values that each come with their frequency. It reaches the `included` values too.
    pub fn over(values: &[(f64, f64)], included: &[f64]) -> Self {
        let sorted = sort_indexed(values.iter().map(|pair| pair.0));
        let rising = sorted.iter().map(|&(_, at)| values[at as usize]);
        let ends = [first_with_enough(rising.clone()), first_with_enough(rising.rev())];
        let (low, high) = extent(ends.iter().chain(included).copied());
        if high - low < MAX_BINS && values.iter().all(|pair| pair.0.fract() == 0.0) {
            let (low, high) = (low.floor(), high.ceil());
            let edges = (0..=(high - low) as usize + 1).map(|edge| low - 0.5 + edge as f64).collect();
            return Self { edges, is_whole: true };
        }
        let span = if high > low { high / 2.0 - low / 2.0 } else { low.abs().max(1.0) / 2.0 };
        let min = (span / (MAX_BINS / 2.0)).max(low.abs() * 1e-12).max(1e-300);
        let power_of_ten = 10f64.powf(min.log10().floor());
        let width = power_of_ten
            * [1.0, 2.0, 5.0].into_iter().find(|step| step * power_of_ten >= min).unwrap_or(10.0);
        let first = (low / width).floor();
        let count = ((high / width).ceil() - first).max(1.0) as usize;
        let edges = (0..=count).map(|edge| to_digits((first + edge as f64) * width, 14)).collect();
        Self { edges, is_whole: false }
    }

    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn bin_of(&self, value: f64) -> usize {
        self.edges[1..self.count()].partition_point(|&edge| edge <= value)
    }

    /// The middle of some bins.
    pub fn centre(&self, bins: &Range<usize>) -> f64 {
        to_digits(self.edges[bins.start] / 2.0 + self.edges[bins.end] / 2.0, 14)
    }

    /// The people in each bin.
    pub fn tally(&self, values: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
        let mut counts = vec![0.0; self.count()];
        values.for_each(|(value, frequency)| counts[self.bin_of(value)] += frequency);
        counts
    }
}

/// The value by which enough people have been passed.
fn first_with_enough(mut values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut passed = 0.0;
    let is_enough = |&(_, frequency): &(f64, f64)| {
        passed += frequency;
        passed >= MIN_PEOPLE
    };
    values.find(is_enough).map_or(0.0, |pair| pair.0)
}

/// Runs of bins in which each of the `tallies` has no one or enough people, unless it has too few in all.
///
/// `known` are numbers of people, counted from the first bin, at which the file divides them already, as a threshold
/// does. No run ends a few people away from one, since those few could then be had by subtraction.
pub fn pooled(tallies: &[Vec<f64>], known: &[f64]) -> Vec<Range<usize>> {
    let count = tallies[0].len();
    let mut runs = Vec::new();
    let mut start = 0;
    for end in 1..count {
        let may_end = |tally: &Vec<f64>| {
            let count_in = |bins: Range<usize>| tally[bins].iter().sum::<f64>();
            let (own, before) = (count_in(start..end), count_in(0..end));
            let (after, has_anyone) = (count_in(end..count), |size: &&f64| **size > 0.0);
            // An empty stretch beside a thin bin would show where that bin's few people are.
            let next = tally[end..].iter().find(has_anyone).filter(|_| own == 0.0);
            let last = tally[..end].iter().rfind(has_anyone).filter(|_| after == 0.0);
            let from_known = known.iter().map(|known| (known - before).abs());
            !from_known.chain([own, after]).chain(next.into_iter().chain(last).copied()).any(is_small)
        };
        if tallies.iter().all(may_end) {
            runs.push(start..end);
            start = end;
        }
    }
    runs.push(start..count);
    runs
}
