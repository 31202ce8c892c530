//! The audit of a table: every metric that its columns allow, by group.

use super::adjusted_gaps::{Amount, residuals};
use super::gap::mark_significant;
use super::group_comparison::GroupReport;
use super::headline::check_tolerance;
use super::places::PlaceLimit;
use super::representation::add_representation;
use super::rows_by_group::Grouped;
use super::warnings::{left_out_warnings, reversal_warning, size_warnings};
use super::{Comparison, Confusion, Criteria, Design, GroupCounts, Headlines, Rates, Scores};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Estimate, GroupScores, Variable, argmax};
use crate::table::{
    Banding, Cluster, Columns, DescribedColumns, Direction, Places, RowCounts, Sample, Table, find_group,
};
use crate::wording::quoted;
use serde::Serialize;
use tsify::Tsify;

/// Each group's rates, and the gaps between them.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Audit {
    /// The group that others are compared with.
    pub reference: String,
    /// The label that counted as 1, where there are classes.
    pub positive: Option<String>,
    /// In the order in which the table first has them.
    pub groups: Vec<GroupReport>,
    /// The rates of all groups together.
    pub overall: Rates<Option<Estimate>>,
    /// The largest gap under each criterion.
    pub criteria: Criteria,
    /// The best-established gap under each, which is the number to lead with.
    pub headline: Headlines,
    /// The Hirschfeld–Gebelein–Rényi maximal correlation of group and decision.
    pub hgr: Option<f64>,
    /// The controls, clusters and weights, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub study: Option<Study>,
    /// The rows that were read, used and dropped.
    pub rows: RowCounts,
    /// Why the result may mislead.
    pub warnings: Vec<Warning>,
}

/// The columns of the study design.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Study {
    /// What the adjusted gaps hold fixed.
    pub controls: Vec<String>,
    /// The column that says which rows belong together, named or detected. Copied rows have none.
    pub cluster: Option<String>,
    /// How many clusters there are.
    pub clusters: Option<usize>,
    /// In a probe, how many templates there are. The clusters are then its terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "number")]
    pub templates: Option<usize>,
    /// The column of weights.
    pub weight: Option<String>,
}

impl Study {
    fn of(Sample { controls, cluster, templates, weight, .. }: &Sample) -> Option<Self> {
        Some(Self::new(controls, cluster.as_ref(), weight.as_ref())?.crossed_with(templates.as_ref()))
    }

    pub(crate) fn crossed_with(self, templates: Option<&Variable>) -> Self {
        Self { templates: templates.and_then(Variable::labels).map(|labels| labels.names.len()), ..self }
    }

    pub(crate) fn new(
        controls: &[Variable],
        cluster: Option<&Variable>,
        weight: Option<&Variable>,
    ) -> Option<Self> {
        let name = |variable: &Variable| variable.name.clone();
        (!controls.is_empty() || cluster.is_some() || weight.is_some()).then(|| Self {
            controls: controls.iter().map(name).collect(),
            cluster: cluster.map(name).filter(|name| !name.is_empty()),
            clusters: cluster.and_then(Variable::labels).map(|labels| labels.names.len()),
            templates: None,
            weight: weight.map(name),
        })
    }
}

impl Audit {
    /// From confusion matrices alone, which may hold expected counts. The largest group is the reference.
    pub fn of_tables(names: &[String], tables: &[Confusion], positive: &str) -> Self {
        let counts: Vec<GroupCounts> =
            tables.iter().map(|&table| GroupCounts::unweighted(table, true)).collect();
        let comparison = Comparison::new(names, &counts, argmax(tables.iter().map(Confusion::total)));
        let used = tables.iter().map(Confusion::total).sum::<f64>().round() as usize;
        Self::new(comparison, names, &counts, Some(positive.to_owned()), RowCounts::all(used))
    }

    /// The same from rows in clusters, each with its group, its outcome and its probability of a positive decision.
    pub(crate) fn of_clustered(
        names: &[String],
        rows: &[(u32, bool, f64)],
        clusters: &[u32],
        positive: &str,
    ) -> Self {
        // A row is a part of a person who is not selected, and a part who is.
        let parts: Vec<f64> = rows.iter().flat_map(|row| [1.0 - row.2, row.2]).collect();
        let mut members = vec![Vec::new(); names.len()];
        (0..parts.len())
            .filter(|&at| parts[at] > 0.0)
            .for_each(|at| members[rows[at / 2].0 as usize].push(at as u32));
        let (names, members): (Vec<String>, Vec<_>) =
            names.iter().cloned().zip(members).filter(|pair| !pair.1.is_empty()).unzip();
        let design = Design::clustered(parts, clusters.iter().flat_map(|&cluster| [cluster; 2]).collect());
        let (counts, everyone) =
            design.counts(&members, &|at| (rows[at as usize / 2].1, at % 2 == 1), [true; 2]);
        let comparison = Comparison::with_overall(
            &names,
            &counts,
            &everyone,
            argmax(counts.iter().map(GroupCounts::size)),
        );
        Self::new(comparison, &names, &counts, Some(positive.to_owned()), RowCounts::all(rows.len()))
    }

    fn new(
        comparison: Comparison,
        names: &[String],
        counts: &[GroupCounts],
        positive: Option<String>,
        rows: RowCounts,
    ) -> Self {
        let Comparison { reference, groups, overall, criteria, headline, hgr } = comparison;
        let warnings = [size_warnings(names, counts), left_out_warnings(names, counts, &criteria)].concat();
        Self { reference, positive, groups, overall, criteria, headline, hgr, study: None, rows, warnings }
    }

    /// Adds a sample's study design, and puts its warnings first.
    fn with_sample(mut self, sample: Sample) -> Self {
        // A probe's rows are not people, and it has its own warning of too few terms.
        self.warnings.retain(|warning| sample.templates.is_none() || warning.code != WarningCode::SmallGroup);
        Self { study: Study::of(&sample), warnings: [sample.warnings, self.warnings].concat(), ..self }
    }
}

/// Audits the predictions in a table, or with none its outcomes. The `reference` is by default the largest group.
pub fn audit(table: &Table, options: &Columns, reference: Option<&str>) -> Result<Audit> {
    let tolerance = check_tolerance(options.tolerance)?;
    let audit = match (options.prediction.is_empty(), &options.outcome) {
        (false, _) => Some(of_predictions(table, options, reference, tolerance)?),
        (true, Some(outcome)) => Some(base_rates(table, options, outcome, reference)?),
        (true, None) => None,
    };
    if options.population.is_empty() {
        let message = "The option `prediction` is required, unless there is an `outcome` or a `population`.";
        return audit.ok_or_else(|| ErrorCode::BadOption.error(message).option("prediction"));
    }
    // A row needs only a group to be counted, so the table is read again for that alone.
    let found = audit.as_ref().and_then(|audit| audit.study.as_ref()?.cluster.clone());
    let options =
        &Columns { cluster: found.map(Cluster::Column).or(options.cluster.clone()), ..options.clone() };
    let mut read = DescribedColumns::read(table, &[], options, Banding::default())?;
    let mut notes = Vec::new();
    read.cluster = read.clusters(table, options, &mut notes)?;
    read.warnings.extend(notes);
    let mut audit = audit.map_or_else(|| group_sizes(&read, options, reference), Ok)?;
    let warnings = add_representation(&mut audit.groups, &read, &options.population)?;
    audit.warnings.extend(warnings);
    Ok(audit)
}

fn of_predictions(
    table: &Table,
    options: &Columns,
    reference: Option<&str>,
    tolerance: Option<f64>,
) -> Result<Audit> {
    let mut grouped = Grouped::select(table, options, reference)?;
    let classes = grouped.class_rates();
    let positive = grouped.sample.set_positive(options, true)?;
    let amounts = grouped.amounts(grouped.sample.prediction.numbers());
    let residuals = residuals(&grouped.sample);
    // A prediction of a numeric outcome is not a score, unless a threshold is given.
    let thresholds = grouped.sample.thresholds(options, amounts.is_none())?;
    let scores = grouped.scores(options.direction).filter(|scores| scores.has_outcome);
    match &thresholds {
        Some(thresholds) => grouped.sample.decide(thresholds, options.direction),
        None => grouped.sample.check_decisions(),
    }
    let (mut counts, mut everyone) = grouped.counts(grouped.sample.prediction.labels());
    if let Some((all, all_together)) = with_undecided(table, options, &grouped) {
        counts.iter_mut().zip(all).for_each(|(own, all)| own.with_undecided = Some(Box::new(all)));
        everyone.with_undecided = Some(Box::new(all_together));
    }
    let mut comparison = Comparison::with_overall(&grouped.names, &counts, &everyone, grouped.reference);
    comparison.headline.judge(tolerance);
    let groups = &mut comparison.groups;
    let are_probabilities =
        options.direction == Direction::Higher && scores.as_ref().is_some_and(Scores::are_chances);
    for (at, report) in groups.iter_mut().enumerate() {
        let own_scores = scores.as_ref().map(|scores| &scores.groups[at]);
        report.threshold = thresholds.as_ref().map(|thresholds| thresholds[at]);
        report.auc = own_scores.and_then(GroupScores::auc);
        report.brier = own_scores.filter(|_| are_probabilities).and_then(GroupScores::brier);
        report.amounts = amounts.as_ref().map(|amounts| amounts[at].clone());
        report.classes = classes.as_ref().map(|classes| classes[at].clone());
    }
    // Again, now that the residuals and classes add to the comparisons.
    mark_significant(groups, positive.as_deref());
    let control_warnings = grouped.adjust(groups, Amount::Residuals(residuals.as_ref()))?;
    let Grouped { sample, names, .. } = grouped;
    let mut audit = Audit::new(comparison, &names, &counts, positive, sample.rows).with_sample(sample);
    audit.warnings.extend(control_warnings);
    audit.warnings.extend(reversal_warning(audit.groups.iter().map(|group| group.auc)));
    Ok(audit)
}

/// The same groups' outcomes, if some people have one but no prediction. A base rate needs no prediction.
fn with_undecided(
    table: &Table,
    options: &Columns,
    decided: &Grouped,
) -> Option<(Vec<GroupCounts>, GroupCounts)> {
    let lacks_prediction = |warning: &Warning| {
        warning.code == WarningCode::DroppedRows
            && warning.column.as_ref() == Some(&decided.sample.prediction.name)
    };
    decided.outcome_classes().filter(|_| !decided.design.weights_outcomes())?;
    decided.sample.warnings.iter().find(|warning| lacks_prediction(warning))?;
    let options =
        &Columns { prediction: options.outcome.clone()?, controls: Vec::new(), top: None, ..options.clone() };
    let mut all = Grouped::select(table, options, None).ok()?;
    all.sample.set_positive(options, true).ok()??;
    let (counts, everyone) = all.counts(None);
    let of_group = |name: &String| Some(counts[all.names.iter().position(|other| other == name)?].clone());
    Some((decided.names.iter().map(of_group).collect::<Option<_>>()?, everyone))
}

/// Refuses the options that only a prediction can use.
fn check_no_prediction(options: &Columns, has_amounts: bool) -> Result<()> {
    let prediction_options = [
        ("threshold", options.threshold.is_some()),
        ("thresholds", !options.thresholds.is_empty()),
        ("top", options.top.is_some()),
        ("direction", options.direction == Direction::Lower),
        ("controls", !options.controls.is_empty() && !has_amounts),
    ];
    let Some((option, _)) = prediction_options.into_iter().find(|(_, is_given)| *is_given) else {
        return Ok(());
    };
    let advice = "To apply it to the outcome, give that column as the prediction.";
    Err(ErrorCode::BadOption
        .error(format!("The option `{option}` needs a `prediction`. {advice}"))
        .option(option))
}

fn base_rates(table: &Table, options: &Columns, outcome: &str, reference: Option<&str>) -> Result<Audit> {
    check_no_prediction(options, true)?;
    // The outcome stands in for the prediction while the table is read.
    let options = &Columns { prediction: outcome.to_owned(), ..options.clone() };
    let mut grouped = Grouped::select(table, options, reference)?;
    let positive = grouped.sample.set_positive(options, true)?;
    let amounts = grouped.amounts(None);
    check_no_prediction(options, amounts.is_some())?;
    let (counts, everyone) = grouped.counts(None);
    let mut comparison = Comparison::with_overall(&grouped.names, &counts, &everyone, grouped.reference);
    for (report, amounts) in comparison.groups.iter_mut().zip(amounts.into_iter().flatten()) {
        report.amounts = Some(amounts);
    }
    mark_significant(&mut comparison.groups, None);
    let control_warnings = grouped.adjust(&mut comparison.groups, Amount::Outcome)?;
    let Grouped { sample, names, .. } = grouped;
    let mut audit = Audit::new(comparison, &names, &counts, positive, sample.rows).with_sample(sample);
    audit.warnings.extend(control_warnings);
    Ok(audit)
}

/// With no outcome and no prediction, the groups have no rates.
fn group_sizes(read: &DescribedColumns, options: &Columns, reference: Option<&str>) -> Result<Audit> {
    check_no_prediction(options, false)?;
    let Some(labels) = read.group.labels().filter(|_| !options.group.is_empty()) else {
        return ErrorCode::BadOption.fail("The option `group` must name at least one column.");
    };
    let design = Design::new(read.people.clone(), None, None);
    let (counts, everyone) = design.counts(&labels.members(), &|_| (false, false), [false; 2]);
    let reference = match reference {
        Some(name) => find_group(&read.group, "reference", name)?,
        None => argmax(counts.iter().map(GroupCounts::size)),
    };
    let comparison = Comparison::with_overall(&labels.names, &counts, &everyone, reference);
    Ok(Audit {
        study: Study::new(&[], read.cluster.as_ref(), read.weight.as_ref()),
        warnings: read.warnings.clone(),
        ..Audit::new(comparison, &labels.names, &counts, None, read.rows)
    })
}

/// The table's scores by group, for trying thresholds. With `top`, a rule's thresholds keep to that many places.
pub fn scores_of(table: &Table, options: &Columns, reference: Option<&str>) -> Result<Scores> {
    let mut grouped = Grouped::select(table, options, reference)?;
    grouped.sample.set_positive(options, true)?;
    let name = quoted(&grouped.sample.prediction.name);
    let message = format!("Column {name} holds decisions, not scores, so there is no threshold to set.");
    let scores = grouped
        .scores(options.direction)
        .ok_or_else(|| ErrorCode::CannotCompute.error(message).option("rule"))?;
    let places = options.top.map(|top| grouped.sample.places(top, options)).transpose()?;
    let places = places.map(|Places { taken_by, available }| {
        let takers = |rows: &Vec<u32>| grouped.sorted(rows, options.direction, &|row| taken_by[row as usize]);
        PlaceLimit { available, takers: grouped.members.iter().map(takers).collect() }
    });
    Ok(Scores { places, tolerance: check_tolerance(options.tolerance)?, ..scores })
}
