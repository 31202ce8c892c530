//! The disparate impact ratio and the four-fifths rule: each group's selection rate divided by the highest.

use super::gap::LEVEL;
use super::group_comparison::SMALL_GROUP;
use super::survey_design::Average;
use super::{GroupCounts, Rate};
use crate::stats::{Estimate, Proportion, normal_sf, proportions_p};
use serde::Serialize;
use tsify::Tsify;

const FOUR_FIFTHS: f64 = 0.8;
/// A group with less than this share of everyone is tiny, as is one of fewer than `SMALL_GROUP` people.
const TINY_SHARE: f64 = 0.02;

/// A group's selection rate over the highest, with a 95% interval for that pair alone.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ImpactRatio {
    /// The estimate itself.
    pub value: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Whether it is significantly under 0.8, after correction for the number of pairs of groups.
    pub clear: bool,
    /// The group with the highest rate.
    pub against: String,
}

impl ImpactRatio {
    pub(super) fn meets_four_fifths(&self) -> bool {
        self.value >= FOUR_FIFTHS - 1e-12
    }
}

/// The groups' selection rates, and whose is the highest.
pub struct Impact<'a> {
    names: &'a [String],
    counts: &'a [GroupCounts],
    highest: Option<usize>,
    /// The highest among the groups that are not tiny, if that is another.
    highest_without_tiny: Option<usize>,
}

impl<'a> Impact<'a> {
    pub fn new(names: &'a [String], counts: &'a [GroupCounts]) -> Self {
        let rates: Vec<_> = counts.iter().map(|group| group.proportion(Rate::Selection)).collect();
        let highest_from = |min: f64| {
            // A tie goes to the larger group, whose rate is better known.
            let rank = |&(_, rate): &(usize, Proportion)| (rate.value(), rate.whole);
            (0..rates.len())
                .filter(|&at| counts[at].table.total() >= min)
                .filter_map(|at| Some((at, rates[at]?)))
                .reduce(|best, next| if rank(&next) > rank(&best) { next } else { best })
                .map(|(at, _)| at)
        };
        let everyone: f64 = counts.iter().map(|group| group.table.total()).sum();
        let highest = highest_from(0.0);
        let without_tiny = highest_from(SMALL_GROUP.max(TINY_SHARE * everyone));
        let highest_without_tiny = without_tiny.filter(|&at| Some(at) != highest);
        Self { names, counts, highest, highest_without_tiny }
    }

    pub fn ratio(&self, group: usize) -> Option<ImpactRatio> {
        self.over(group, self.highest?)
    }

    pub fn ratio_without_tiny(&self, group: usize) -> Option<ImpactRatio> {
        self.over(group, self.highest_without_tiny?).filter(|ratio| ratio.value <= 1.0)
    }

    fn over(&self, group: usize, highest: usize) -> Option<ImpactRatio> {
        let [own, other] = self.counts[group].pair(&self.counts[highest], Rate::Selection, Average::over)?;
        let ratio = own.over(&other).filter(|_| self.counts.len() > 1)?;
        let Estimate { value, low, high } = if group == highest { Estimate::exact(1.0) } else { ratio };
        // The highest was picked for being so, and any pair might have been the one compared.
        let groups = self.counts.len() as f64;
        let level = LEVEL / (groups * (groups - 1.0) / 2.0);
        // The score test is that of the interval. Its normal tail fails for a few people, where the exact test does not.
        let clear = 2.0 * normal_sf(-own.ratio_score(&other, FOUR_FIFTHS)) < level
            && proportions_p(own, other) <= level;
        Some(ImpactRatio { value, low, high, clear, against: self.names[highest].clone() })
    }
}
