//! Why an audit's headline and a permutation test of the same criterion can give different verdicts.

use crate::cpt::Hypothesis;
use crate::metrics::{Headlines, LEVEL};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Two valid methods on the same question differ by less than this factor in p, but for odd tables.
const NEAR: f64 = 3.0;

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

/// The first of these that can explain the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Disagreement {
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
    /// The test pools the evidence of all groups and rates, and the headline takes the one strongest pair.
    Pooling,
}

/// `None` if they agree, or if no headline answers the test's question.
pub fn disagreement(headlines: &Headlines, test: &TestVerdict) -> Option<Disagreement> {
    let headline = match test.hypothesis {
        Hypothesis::Independence => &headlines.parity,
        Hypothesis::Opportunity => &headlines.opportunity,
        Hypothesis::Separation => &headlines.odds,
        Hypothesis::Sufficiency => &headlines.sufficiency,
        Hypothesis::Full | Hypothesis::Generalisation => return None,
    };
    let is_significant = headline.as_ref()?.significant;
    let reasons = [
        (is_significant && test.p <= LEVEL, Disagreement::Correction),
        (test.has_controls, Disagreement::Controls),
        (test.is_on_score, Disagreement::Score),
        (test.has_numeric_group, Disagreement::NumericGroup),
        ((LEVEL / NEAR..LEVEL * NEAR).contains(&test.p), Disagreement::Borderline),
    ];
    let reason =
        reasons.into_iter().find(|(applies, _)| *applies).map_or(Disagreement::Pooling, |(_, reason)| reason);
    (is_significant != (test.adjusted_p <= LEVEL)).then_some(reason)
}
