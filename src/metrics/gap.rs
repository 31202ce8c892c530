//! Gaps from the reference group, and which of them are significant after correction for multiple comparisons.

use super::Rate;
use super::adjusted_gaps::AdjustedGaps;
use super::group_comparison::GroupReport;
use super::rates::Formula;
use crate::stats::{Estimate, holm};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The significance level. For selection rates it is family-wise.
pub const LEVEL: f64 = 0.05;
/// The family-wise level for all other gaps.
const SECONDARY_LEVEL: f64 = 0.025;

/// A group's value minus the reference's, with a 95% interval for that gap alone.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, Tsify)]
pub struct Gap {
    /// The estimate itself.
    pub value: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Whether it is significant after Holm's correction for the groups and rates compared.
    pub clear: bool,
    /// Uncorrected. The reference's gap to itself has none.
    #[serde(skip)]
    p: Option<f64>,
}

impl Gap {
    /// The reference's gap from itself.
    pub(super) const NONE: Self = Self { value: 0.0, low: 0.0, high: 0.0, clear: false, p: None };

    /// Not significant until `mark_significant` has seen it with all the others.
    pub(super) fn new(own: Estimate, reference: Estimate, p: f64) -> Self {
        Self::of(own.minus(&reference), p)
    }

    /// The same, from an estimate of the gap itself.
    pub(super) fn of(Estimate { value, low, high }: Estimate, p: f64) -> Self {
        Self { value, low, high, clear: false, p: Some(p) }
    }
}

/// Decides which gaps are significant. Selection rates are a family of their own, so what is said of them does not
/// depend on which other columns there are. Once they are all significant, or if there are none, their level passes to
/// the rest.
///
/// The gaps of the `positive` class are the group's own gaps over again, and are not counted twice.
pub fn mark_significant(groups: &mut [GroupReport], positive: Option<&str>) {
    let mut selection = Vec::new();
    let mut rest = Vec::new();
    for GroupReport { gaps, amounts, classes, .. } in groups.iter_mut() {
        for (rate, gap) in gaps.iter_mut().filter(|(rate, _)| !rate.is_derived()) {
            (if rate == Rate::Selection { &mut selection } else { &mut rest }).extend(gap);
        }
        rest.extend(amounts.as_mut().and_then(|own| own.residual_gap.as_mut().or(own.outcome_gap.as_mut())));
        for class in classes.iter_mut().flatten().filter(|class| Some(class.label.as_str()) != positive) {
            let gaps = &mut class.gaps;
            rest.extend([&mut gaps.selection, &mut gaps.tpr, &mut gaps.ppv].into_iter().flatten());
        }
    }
    mark_families(selection, rest);
    mark_derived(groups);

    for GroupReport { gaps, classes, .. } in groups {
        for class in classes.iter_mut().flatten().filter(|class| Some(class.label.as_str()) == positive) {
            class.gaps.selection = gaps.selection;
            class.gaps.tpr = gaps.tpr;
            class.gaps.ppv = gaps.ppv;
        }
    }
}

/// A derived rate can be significant only where a rate that it follows from is.
fn mark_derived(groups: &mut [GroupReport]) {
    let mut means = Vec::new();
    for GroupReport { gaps, .. } in groups {
        let marked = *gaps;
        let is_significant =
            |rate: Rate| marked.get(rate.complement_of().unwrap_or(rate)).is_some_and(|gap| gap.clear);
        for (rate, gap) in gaps.iter_mut().filter_map(|(rate, gap)| Some((rate, gap.as_mut()?))) {
            match rate.formula() {
                Formula::Ratio(..) => gap.clear = is_significant(rate),
                Formula::Mean(first, second) => {
                    means.extend((is_significant(first) || is_significant(second)).then_some(gap))
                }
            }
        }
    }
    mark_family(means, SECONDARY_LEVEL);
}

/// Adjusted gaps answer another question, and are a separate family, so that naming controls changes no raw gap.
pub fn mark_adjusted_significant(groups: &mut [GroupReport]) {
    let mut selected = Vec::new();
    let mut rest = Vec::new();
    for AdjustedGaps { selection, tpr, fpr, residual, outcome, .. } in
        groups.iter_mut().flat_map(|group| &mut group.adjusted)
    {
        selected.extend(selection);
        rest.extend([tpr, fpr, residual, outcome].into_iter().flatten());
    }
    mark_families(selected, rest);
}

fn mark_families(selection: Vec<&mut Gap>, rest: Vec<&mut Gap>) {
    let are_all_significant = mark_family(selection, LEVEL);
    mark_family(rest, if are_all_significant { LEVEL } else { SECONDARY_LEVEL });
}

/// By Holm's method. Returns whether every gap is significant.
pub fn mark_family(mut gaps: Vec<&mut Gap>, level: f64) -> bool {
    gaps.retain(|gap| gap.p.is_some());
    let p_values: Vec<f64> = gaps.iter().filter_map(|gap| gap.p).collect();
    for (gap, adjusted) in gaps.iter_mut().zip(holm(&p_values)) {
        // The interval comes by another method, and a reader must never see the two disagree.
        gap.clear = adjusted <= level && (gap.low > 0.0 || gap.high < 0.0);
    }
    gaps.iter().all(|gap| gap.clear)
}
