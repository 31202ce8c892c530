//! Why an audit and a permutation test of the same criterion can give different verdicts.

use crate::cpt::Hypothesis;
use crate::metrics::{AdjustedGaps, Headlines, LEVEL};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Two valid methods on the same question differ by less than this factor in p, but for odd tables.
const NEAR: f64 = 3.0;

/// A finished audit, as far as its verdicts go.
#[derive(Debug, Deserialize, Tsify)]
pub struct AuditVerdicts {
    /// Of the raw gaps.
    pub headline: Headlines,
    /// Each group's, if there are controls.
    pub adjusted: Vec<AdjustedGaps>,
}

/// A finished test, as far as its verdict goes.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestVerdict {
    /// What was tested.
    pub hypothesis: Hypothesis,
    /// Its own p-value.
    pub p: f64,
    /// The one that the verdict is read from, after any correction for the other tests.
    pub adjusted_p: f64,
    /// Whether it held controls fixed.
    pub has_controls: bool,
    /// Whether it took the score, where the audit takes decisions.
    pub is_on_score: bool,
    /// Whether it took the group as numbers, where the audit takes bands.
    pub has_numeric_group: bool,
}

/// A test's verdict that is not the audit's.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Disagreement {
    /// Whether it differs from the adjusted gaps, and not from the headline.
    pub is_adjusted: bool,
    /// Why.
    pub reason: DisagreementReason,
}

/// The first of these that can explain the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DisagreementReason {
    /// The test alone is significant too, but not after the correction for the other tests.
    Correction,
    /// The test holds the controls fixed, and the headline is the raw gap.
    Controls,
    /// The test takes the score, and the headline the decisions.
    Score,
    /// The test takes the group as numbers, and the headline its bands.
    NumericGroup,
    /// The evidence is close to the 5% level, where two methods can fall on either side.
    Borderline,
    /// The test and the adjusted gap each have their own model of the controls, and their own variance.
    Adjustment,
    /// The test pools the evidence of all groups and rates, and the headline takes the one strongest pair.
    Pooling,
}

/// Whether any adjusted gap that the hypothesis rules out is significant. `None` if there are none.
fn adjusted_verdict(adjusted: &[AdjustedGaps], hypothesis: Hypothesis) -> Option<bool> {
    let ruled_out = |gaps: &AdjustedGaps| match hypothesis {
        Hypothesis::Independence => [gaps.selection, gaps.outcome, None],
        Hypothesis::Opportunity => [gaps.tpr, None, None],
        Hypothesis::Separation => [gaps.tpr, gaps.fpr, gaps.residual],
        _ => [None; 3],
    };
    adjusted.iter().flat_map(ruled_out).flatten().map(|gap| gap.clear).max()
}

fn headline_verdict(headlines: &Headlines, hypothesis: Hypothesis) -> Option<bool> {
    let headline = match hypothesis {
        Hypothesis::Independence => &headlines.parity,
        Hypothesis::Opportunity => &headlines.opportunity,
        Hypothesis::Separation => &headlines.odds,
        Hypothesis::Sufficiency => &headlines.sufficiency,
        Hypothesis::Full | Hypothesis::Generalisation => return None,
    };
    Some(headline.as_ref()?.significant)
}

/// `None` if they agree, or if the audit does not answer the test's question.
pub fn disagreement(audit: &AuditVerdicts, test: &TestVerdict) -> Option<Disagreement> {
    use DisagreementReason::*;
    let rejects = test.adjusted_p <= LEVEL;
    // With controls, the adjusted gaps ask the same question as the test, and so come first.
    let is_adjusted =
        test.has_controls && adjusted_verdict(&audit.adjusted, test.hypothesis) == Some(!rejects);
    if !is_adjusted && headline_verdict(&audit.headline, test.hypothesis) != Some(!rejects) {
        return None;
    }
    let is_on_decisions = !is_adjusted || audit.adjusted.iter().any(|gaps| gaps.selection.is_some());
    let reasons = [
        (!rejects && test.p <= LEVEL, Correction),
        (test.has_controls && !is_adjusted, Controls),
        (test.is_on_score && is_on_decisions, Score),
        (test.has_numeric_group, NumericGroup),
        ((LEVEL / NEAR..LEVEL * NEAR).contains(&test.p), Borderline),
        (is_adjusted, Adjustment),
    ];
    let reason = reasons.into_iter().find(|(applies, _)| *applies).map_or(Pooling, |(_, reason)| reason);
    Some(Disagreement { is_adjusted, reason })
}
