//! Adjusted gaps: the group's coefficient in a least-squares fit on the controls, using its rows and the reference's.

use super::Gap;
use super::regression_errors::ROUNDING;
use super::survey_design::{Design, MIN_CLUSTERS, by_cluster};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::limits;
use crate::stats::regression::{CovariateAdjustment, Residuals};
use crate::stats::{Estimate, Labels, Scale, Variable, are_equivalent, extent, student_975, student_p};
use crate::table::Sample;
use crate::wording::{counted, quoted, quoted_list};
use serde::Serialize;
use std::collections::BTreeSet;
use std::iter::repeat_n;
use tsify::Tsify;

/// Groups overlap poorly if the controls leave less than this share of the variance of group membership.
const POOR_OVERLAP: f64 = 0.5;
/// Under this share of a variance, what is left is rounding.
const MIN_RESIDUAL_VARIANCE: f64 = 1e-9;

/// A group minus the reference, among people who are alike in the controls. Each is `null` if the columns lack it, if
/// it does not vary, or if the controls leave no one to compare.
#[derive(Clone, Copy, Debug, Default, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct AdjustedGaps {
    /// In the selection rate.
    pub selection: Option<Gap>,
    /// In the selection rate of those whose outcome is positive.
    pub tpr: Option<Gap>,
    /// In the selection rate of those whose outcome is negative.
    pub fpr: Option<Gap>,
    /// In prediction minus outcome, where the outcome is numeric.
    pub residual: Option<Gap>,
}

/// Makes the adjusted gaps of a sample that has controls, and collects warnings about them.
pub struct Adjustment<'a> {
    sample: &'a Sample,
    design: &'a Design,
    poor_overlap: BTreeSet<&'a str>,
    lack_of_fit: BTreeSet<&'a str>,
}

impl<'a> Adjustment<'a> {
    /// Rejects controls that leave nothing to compare.
    pub fn new(sample: &'a Sample, design: &'a Design, groups: usize) -> Result<Self> {
        let total_count: f64 = sample.people.iter().sum();
        let limit = |amount, max, what, advice| {
            limits::check(amount, max, what, advice).map_err(|error| error.option("controls"))
        };
        limit(groups as f64, limits::MAX_ADJUSTED_GROUPS, "groups for `controls`", "Merge rare groups.")?;
        limit(total_count, limits::MAX_ROWS, "people for `controls`", "Audit a sample of them.")?;
        if let Some(control) = sample.controls.iter().find(|control| are_equivalent(control, &sample.group)) {
            let message = format!(
                "The option `controls` names {}, which says the same as the group. With it held fixed, nothing is left \
                 to compare: leave it out.",
                quoted(&control.name)
            );
            return Err(ErrorCode::BadOption.error(message).option("controls").column(&control.name));
        }

        let total = groups + sample.controls.iter().map(Variable::term_count).sum::<usize>();
        let widest = sample.controls.iter().max_by_key(|control| control.term_count());
        if let Some(widest) = widest.filter(|_| total as f64 >= total_count) {
            let message = format!(
                "The option `controls` needs {}, one for each group, number and label, which is too many for {}. Name \
                 fewer controls, or merge rare labels; {} needs the most.",
                counted(total, "term"),
                counted(total_count as usize, "row"),
                quoted(&widest.name)
            );
            return Err(ErrorCode::CannotCompute.error(message).option("controls").column(&widest.name));
        }
        Ok(Self { sample, design, poor_overlap: BTreeSet::new(), lack_of_fit: BTreeSet::new() })
    }

    /// `pair` holds the rows of the group called `name`, and of the reference. Decisions must have been made by now.
    pub fn gaps(
        &mut self,
        name: &'a str,
        pair: [&[u32]; 2],
        residuals: Option<&Variable>,
    ) -> Result<AdjustedGaps> {
        let Sample { outcome, prediction, .. } = self.sample;
        let mut gaps = AdjustedGaps::default();
        if let Some(residuals) = residuals {
            gaps.residual = self.gap(name, pair, residuals, &|_| true)?;
        }
        if prediction.labels().is_some() {
            gaps.selection = self.gap(name, pair, prediction, &|_| true)?;
            if let Some(Labels { codes, .. }) = outcome.as_ref().and_then(Variable::labels) {
                gaps.tpr = self.gap(name, pair, prediction, &|row| codes[row] == 1)?;
                gaps.fpr = self.gap(name, pair, prediction, &|row| codes[row] == 0)?;
            }
        }
        Ok(gaps)
    }

    fn gap(
        &mut self,
        name: &'a str,
        pair: [&[u32]; 2],
        response: &Variable,
        is_in_denominator: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Gap>> {
        let Sample { controls, cluster, people: frequencies, .. } = self.sample;
        let [own, others] = pair.map(|rows| {
            let included = rows.iter().filter(|&&row| is_in_denominator(row as usize));
            included.flat_map(|&row| repeat_n(row, frequencies[row as usize] as usize)).collect::<Vec<u32>>()
        });
        let rows = [own.as_slice(), &others].concat();
        let response = response.pick(&rows);
        if own.len().min(others.len()) < 2 || response.is_constant() {
            return Ok(None);
        }
        let is_own = (0..rows.len()).map(|at| at < own.len());
        let group = Variable::categorical("", Labels::binary(is_own, [String::new(), name.to_owned()]));
        let mean_weight = rows.iter().map(|&row| self.design.weight(row)).sum::<f64>() / rows.len() as f64;
        let weights: Vec<f64> = rows.iter().map(|&row| self.design.weight(row) / mean_weight).collect();
        let picked: Vec<Variable> = controls.iter().map(|control| control.pick(&rows)).collect();
        let cluster = cluster.as_ref().map(|cluster| cluster.pick(&rows));
        let adjusted = CovariateAdjustment::new([&group, &response], &picked, &weights, cluster.as_ref())?;

        let variance = Scale::weighted(&group.iter().collect::<Vec<_>>(), |at| weights[at]).std_dev.powi(2);
        let overlap = mean_square(&adjusted.flexible.group, &weights, adjusted.flexible.terms) / variance;
        if overlap < POOR_OVERLAP {
            self.poor_overlap.insert(name);
        }
        if overlap < MIN_RESIDUAL_VARIANCE {
            return Ok(None);
        }
        self.lack_of_fit.extend(adjusted.lack_of_fit.iter().map(|&at| controls[at].name.as_str()));
        let clusters = cluster.as_ref().and_then(Variable::labels);
        let [additive, flexible] = [&adjusted.additive, &adjusted.flexible]
            .map(|residuals| Coefficient::of(residuals, &weights, clusters, adjusted.response_std_dev));
        Ok(flexible.map(|flexible| flexible.reconciled(additive)))
    }

    /// The warnings about the gaps computed so far.
    pub fn warnings(self, reference: &str) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.poor_overlap.is_empty() {
            let message = format!(
                "The controls strongly predict the group (poor overlap): many people in {} have no similar people \
                 in {}. An adjusted gap applies only where the groups overlap, and is left out if they do not. Check \
                 that no control is a proxy for the group.",
                quoted_list(&Vec::from_iter(self.poor_overlap)),
                quoted(reference)
            );
            warnings.push(WarningCode::NoOverlap.warning(message).option("controls"));
        }
        if !self.lack_of_fit.is_empty() {
            let message = format!(
                "Group and prediction share a pattern in {} that could not be fitted, so an adjusted gap may be false. \
                 Name fewer controls, or cut them into bands.",
                quoted_list(&Vec::from_iter(self.lack_of_fit))
            );
            warnings.push(WarningCode::PoorFit.warning(message).option("controls"));
        }
        warnings
    }
}

/// Prediction minus outcome, if both are numbers and that varies by more than rounding.
pub fn residuals(sample: &Sample) -> Option<Variable> {
    let outcomes = sample.outcome.as_ref()?.numbers()?;
    let pairs = sample.prediction.numbers()?.iter().zip(outcomes);
    let values: Vec<f64> = pairs.map(|(prediction, outcome)| prediction - outcome).collect();
    let (low, high) = extent(values.iter().copied());
    let (_, largest) = extent(outcomes.iter().map(|outcome| outcome.abs()));
    ((high - low).is_finite() && high - low > ROUNDING * largest).then(|| Variable::numeric("", values))
}

/// The residual mean square of a fit with this many `terms`; 0 if those leave no degrees of freedom.
fn mean_square(values: &[f64], weights: &[f64], terms: usize) -> f64 {
    let squares: f64 = values.iter().zip(weights).map(|(value, weight)| weight * value * value).sum();
    if values.len() > terms { squares / (values.len() - terms) as f64 } else { 0.0 }
}

/// The group's coefficient in one fit.
struct Coefficient {
    estimate: Estimate,
    standard_error: f64,
    p: f64,
}

impl Coefficient {
    /// By Frisch, Waugh and Lovell's theorem. `None` if it rests on a single person or cluster.
    fn of(residuals: &Residuals, weights: &[f64], clusters: Option<&Labels>, std_dev: f64) -> Option<Self> {
        let Residuals { group, response, terms } = residuals;
        let rows = 0..weights.len();
        let residual_df = rows.len().checked_sub(terms + 1).filter(|&residual_df| residual_df > 0)? as f64;
        let information: f64 = rows.clone().map(|at| weights[at] * group[at] * group[at]).sum();
        let ols_weight = |at: usize| weights[at] * group[at] / information;
        let value: f64 = rows.clone().map(|at| ols_weight(at) * response[at]).sum();
        let fit_residuals: Vec<f64> = rows.clone().map(|at| response[at] - value * group[at]).collect();
        let cluster_of = |at: usize| clusters.map_or(at as u32, |clusters| clusters.codes[at]);
        let sums = by_cluster(
            rows.clone()
                .map(|at| (cluster_of(at), ols_weight(at) * group[at], ols_weight(at) * fit_residuals[at])),
        );
        let effective_clusters = 1.0 / sums.iter().map(|(_, share, _)| share * share).sum::<f64>();
        if effective_clusters < MIN_CLUSTERS {
            return None;
        }
        if mean_square(response, weights, *terms) < MIN_RESIDUAL_VARIANCE {
            return Some(Self { estimate: Estimate::exact(0.0), standard_error: 0.0, p: 1.0 });
        }
        let sandwich =
            sums.iter().map(|(_, share, influence)| influence * influence / (1.0 - share)).sum::<f64>()
                * (rows.len() - 1) as f64
                / residual_df;
        // The sandwich is misled by a few people who happen to be alike, as the pooled variance is not.
        let pooled = mean_square(&fit_residuals, weights, terms + 1)
            * rows.map(|at| ols_weight(at).powi(2)).sum::<f64>();
        let standard_error = sandwich.max(pooled).sqrt();
        let df = (effective_clusters - 1.0).clamp(1.0, residual_df);
        Some(Self {
            estimate: Estimate::around(std_dev * value, std_dev * student_975(df) * standard_error),
            standard_error: std_dev * standard_error,
            p: student_p(value.abs() / standard_error, df),
        })
    }

    /// The additive coefficient is the one that others publish, so it is given where this flexible one confirms it.
    /// The interval then holds both of theirs, so the choice can make no gap significant.
    fn reconciled(self, additive: Option<Self>) -> Gap {
        let Estimate { value, low, high } = self.estimate;
        match additive.filter(|additive| (additive.estimate.value - value).abs() <= self.standard_error) {
            Some(Self { estimate, p, .. }) => Gap::of(
                Estimate { low: low.min(estimate.low), high: high.max(estimate.high), ..estimate },
                p.max(self.p),
            ),
            None => Gap::of(self.estimate, self.p),
        }
    }
}
