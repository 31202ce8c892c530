//! Adjusted gaps: the group's coefficient in a least-squares fit on the controls, using its rows and the reference's.

use super::Gap;
use super::gap::LEVEL;
use super::regression_errors::ROUNDING;
use super::survey_design::Design;
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::limits;
use crate::stats::regression::{Coefficient, CovariateAdjustment, MIN_RESIDUAL_VARIANCE, mean_square};
use crate::stats::{CrossedGroups, Estimate, Labels, Scale, Variable, are_equivalent, extent};
use crate::table::Sample;
use crate::wording::{counted, quoted, quoted_list};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::iter::repeat_n;
use tsify::Tsify;

/// Groups overlap poorly if the controls leave less than this share of the variance of group membership.
const POOR_OVERLAP: f64 = 0.5;

/// A group minus the reference, among people who are alike in the controls. Each is `null` if the columns lack it, if
/// it does not vary, or if the controls leave no one to compare.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct AdjustedGaps {
    /// The people of both groups who have every control.
    pub n: f64,
    /// In the selection rate.
    pub selection: Option<Gap>,
    /// In the selection rate of those whose outcome is positive.
    pub tpr: Option<Gap>,
    /// In the selection rate of those whose outcome is negative.
    pub fpr: Option<Gap>,
    /// In prediction minus outcome, where the outcome is numeric.
    pub residual: Option<Gap>,
    /// In a numeric outcome, where there is no prediction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Gap>,
}

/// The amount whose gap is adjusted, besides any rates.
#[derive(Clone, Copy)]
pub enum Amount<'a> {
    Residuals(Option<&'a Variable>),
    Outcome,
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
    pub fn gaps(&mut self, name: &'a str, pair: [&[u32]; 2], amount: Amount) -> Result<AdjustedGaps> {
        let Sample { outcome, prediction, .. } = self.sample;
        let (sample, design) = (self.sample, self.design);
        let complete = pair.concat().into_iter().filter(|&row| sample.has_controls(row as usize));
        let mut gaps = AdjustedGaps {
            n: complete.map(|row| sample.people[row as usize]).sum(),
            ..AdjustedGaps::default()
        };
        let are_known = pair.iter().all(|rows| design.represents(rows.iter().copied()));
        let is_known = |row: usize| are_known && design.has_outcome(row as u32);
        if let Amount::Residuals(Some(residuals)) = amount {
            gaps.residual = self.gap(name, pair, residuals, design.of_outcomes(), &is_known)?;
        }
        if let Some(outcome) = outcome.as_ref().filter(|_| matches!(amount, Amount::Outcome)) {
            gaps.outcome = self.gap(name, pair, outcome, design, &|_| true)?;
        }
        if prediction.labels().is_some() {
            gaps.selection = self.gap(name, pair, prediction, design, &|_| true)?;
            if let Some(Labels { codes, .. }) = outcome.as_ref().and_then(Variable::labels) {
                gaps.tpr = self.gap(name, pair, prediction, design.of_outcomes(), &|row| {
                    is_known(row) && codes[row] == 1
                })?;
                gaps.fpr = self.gap(name, pair, prediction, design.of_outcomes(), &|row| {
                    is_known(row) && codes[row] == 0
                })?;
            }
        }
        Ok(gaps)
    }

    fn gap(
        &mut self,
        name: &'a str,
        pair: [&[u32]; 2],
        response: &Variable,
        design: &Design,
        is_in_denominator: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Gap>> {
        let Sample { controls, cluster, people: frequencies, .. } = self.sample;
        let [own, others] = pair.map(|rows| {
            let included = rows
                .iter()
                .filter(|&&row| is_in_denominator(row as usize) && self.sample.has_controls(row as usize));
            included.flat_map(|&row| repeat_n(row, frequencies[row as usize] as usize)).collect::<Vec<u32>>()
        });
        let rows = [own.as_slice(), &others].concat();
        let response = response.pick(&rows);
        if own.len().min(others.len()) < 2 || response.is_constant() {
            return Ok(None);
        }
        let is_own = (0..rows.len()).map(|at| at < own.len());
        let group = Variable::categorical("", Labels::binary(is_own, [String::new(), name.to_owned()]));
        let mean_weight = rows.iter().map(|&row| design.weight(row)).sum::<f64>() / rows.len() as f64;
        let weights: Vec<f64> = rows.iter().map(|&row| design.weight(row) / mean_weight).collect();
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
        let is_fitted = adjusted.lack_of_fit.is_empty();
        // In a probe, the residuals' gap is tested as a raw one is. It is the coefficient times the variance left.
        let (of_own, of_others) = adjusted.flexible.response.split_at(own.len());
        let crossed = design.crossed(&rows[..own.len()], of_own).zip(design.crossed(&others, of_others));
        let crossed = crossed.map(|(own, others)| CrossedGroups::new(&[&own, &others]));
        let margin = crossed.as_ref().and_then(|groups| groups.margin(0, LEVEL)).unwrap_or(0.0);
        let gap = |(Estimate { value, low, high }, p): (Estimate, f64)| {
            let wide = Estimate::around(value, adjusted.response_std_dev * margin / overlap.min(1.0));
            let p = crossed.as_ref().map_or(p, |groups| p.max(groups.p_value()));
            Gap::of(
                Estimate { value, low: low.min(wide.low), high: high.max(wide.high) },
                if is_fitted { p } else { 1.0 },
            )
        };
        Ok(flexible.map(|flexible| gap(reconciled(&flexible, additive))))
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
                "Group and prediction share a pattern in {} that could not be fitted, so the adjusted gaps that it \
                 affects get no verdict. If you know the rule behind it, add that as a column to the controls.",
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
    let is_known = |row: &usize| sample.known_outcomes().is_none_or(|known| known[*row]);
    let (low, high) = extent((0..values.len()).filter(is_known).map(|row| values[row]));
    let (_, largest) = extent(outcomes.iter().map(|outcome| outcome.abs()));
    ((high - low).is_finite() && high - low > ROUNDING * largest).then(|| Variable::numeric("", values))
}

/// The additive coefficient is the one that others publish, so it is given where the flexible one confirms it. The
/// interval then holds both of theirs, so the choice can make no gap significant.
fn reconciled(flexible: &Coefficient, additive: Option<Coefficient>) -> (Estimate, f64) {
    let Estimate { low, high, .. } = flexible.estimate;
    match additive.filter(|additive| flexible.confirms(additive.estimate.value)) {
        Some(Coefficient { estimate, p, .. }) => (
            Estimate { low: low.min(estimate.low), high: high.max(estimate.high), ..estimate },
            p.max(flexible.p),
        ),
        None => (flexible.estimate, flexible.p),
    }
}
