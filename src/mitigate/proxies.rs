//! Finds proxies of the group: the AUC of a logistic regression that predicts the group from the features.

use crate::error::{Result, Warning};
use crate::models::{Dataset, FeatureInfo, FeatureMatrix, Lbfgs, LinearModel, LogLoss, Split};
use crate::stats::{auc, checked_div, sort_indexed};
use crate::table::{Examples, RowCounts};
use serde::Serialize;
use tsify::Tsify;

/// With several groups, each of the largest is compared with the rest.
const MAX_PROBED: usize = 6;

/// How well the other features predict the group.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Proxies {
    /// The held-out AUC from all features but the group: 0.5 if they say nothing about the group, and 1 if they
    /// determine it.
    pub auc: Option<f64>,
    /// Each feature alone, the highest AUC first.
    pub features: Vec<ProxyFeature>,
    /// The seed, from which the result can be repeated.
    pub seed: f64,
    /// The rows that were read, used and dropped.
    pub rows: RowCounts,
    /// Why the result may mislead.
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ProxyFeature {
    pub name: String,
    pub auc: Option<f64>,
}

/// Predicts the group from the other features, together and each alone.
pub fn find_proxies(examples: &Examples, test_rows: Option<&[f64]>, seed: u64) -> Result<Proxies> {
    let Split { training, test, warnings, .. } = Split::new(examples, test_rows, seed)?;
    let named =
        |(feature, auc): (usize, _)| ProxyFeature { name: training.rows.features[feature].name.clone(), auc };
    Ok(Proxies {
        auc: probe(&training, &test, |_, feature| !feature.sensitive),
        features: ranking(&training, &test).into_iter().map(named).collect(),
        seed: seed as i64 as f64,
        rows: examples.rows,
        warnings,
    })
}

/// How well the features still predict the group once some are `dropped`, on the seed's own split.
pub fn probe_without(examples: &Examples, dropped: &[String], seed: u64) -> Result<Option<f64>> {
    let Split { training, test, .. } = Split::new(examples, None, seed)?;
    Ok(probe(&training, &test, |_, feature| !feature.sensitive && !dropped.contains(&feature.name)))
}

/// The features other than the group's, each with its AUC on the `evaluated` rows, from the highest down.
pub(super) fn ranking(training: &Dataset, evaluated: &Dataset) -> Vec<(usize, Option<f64>)> {
    let features =
        (0..training.rows.features.len()).filter(|&feature| !training.rows.features[feature].sensitive);
    let found: Vec<_> =
        features.map(|feature| (feature, probe(training, evaluated, |at, _| at == feature))).collect();
    sort_indexed(found.iter().map(|(_, auc)| -auc.unwrap_or(0.0)))
        .into_iter()
        .map(|(_, at)| found[at as usize])
        .collect()
}

fn probe(training: &Dataset, evaluated: &Dataset, keep: impl Fn(usize, &FeatureInfo) -> bool) -> Option<f64> {
    let rows = training.rows.select_features(keep);
    group_auc(training, &evaluated.group, |group| {
        evaluated.rows.times(&fit_group_probe(&rows, &training.group, group).weights)
    })
}

/// A one-vs-rest logistic regression for one group.
pub(crate) fn fit_group_probe(rows: &FeatureMatrix, groups: &[u32], group: u32) -> LinearModel {
    let is_member: Vec<bool> = groups.iter().map(|&own| own == group).collect();
    Lbfgs { tolerance: 1e-7, ..Lbfgs::on(rows) }.minimise(&LogLoss { labels: &is_member, weights: None })
}

/// The one-vs-rest AUC of `scores` for each group, averaged with the groups' sizes as weights.
pub(crate) fn group_auc(
    training: &Dataset,
    evaluated: &[u32],
    scores: impl Fn(u32) -> Vec<f64>,
) -> Option<f64> {
    let mut largest =
        sort_indexed(training.sizes().iter().map(|[negatives, positives]| -negatives - positives));
    largest.retain(|&(size, _)| size < 0.0);
    // Of two groups, either gives the same answer.
    largest.truncate(if largest.len() > 2 { MAX_PROBED } else { largest.len() - 1 });
    let mut sum = 0.0;
    let mut total = 0.0;
    for (size, group) in largest {
        if let Some(auc) = auc(&scores(group), evaluated.iter().map(|&own| own == group)) {
            (sum, total) = (sum - size * auc, total - size);
        }
    }
    checked_div(sum, total)
}
