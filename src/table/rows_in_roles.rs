//! The complete rows of the columns in use, each in its role.

use super::column::Column;
use super::outcome_and_prediction::{read_outcome, read_prediction};
use super::usable_rows::Selection;
use super::{Columns, RowCounts, Table, design_columns, groups};
use crate::error::{Error, ErrorCode, Result, Warning};
use crate::stats::{Labels, Values, Variable};

/// What an analysis asks of the columns.
#[derive(Clone, Copy)]
pub struct Requirements {
    /// If not, the outcome only says how predictions are spelt, and no row is dropped for lacking it.
    pub outcome: bool,
    /// Whether a group of numbers may stay numeric.
    pub numeric_group: bool,
    /// If not, and none is named, everyone is in one group.
    pub group: bool,
}

impl Requirements {
    pub const ALL: Self = Self { outcome: true, numeric_group: false, group: true };
}

pub struct Sample {
    pub group: Variable,
    pub outcome: Option<Variable>,
    pub prediction: Variable,
    pub given: Option<Variable>,
    /// What is held fixed besides. None is the group, the prediction or `given`.
    pub controls: Vec<Variable>,
    /// Labels, two or more, that say which rows belong together.
    pub cluster: Option<Variable>,
    /// Survey weights, each above 0, for every person of a row.
    pub weight: Option<Variable>,
    /// Frequency weights: how many people each row stands for; never 0.
    pub people: Vec<f64>,
    /// Each row's index among the table's data rows.
    pub source_rows: Vec<u32>,
    pub rows: RowCounts,
    pub warnings: Vec<Warning>,
}

impl Sample {
    pub fn select(table: &Table, options: &Columns, needs: Requirements) -> Result<Self> {
        if options.group.is_empty() && needs.group {
            return ErrorCode::BadOption.fail("The option `group` must name at least one column.");
        }
        let column = |name: &String| Column::named(table, name, options);
        let optional = |name: &Option<String>| name.as_ref().map(column).transpose();
        let group = options.group.iter().map(column).collect::<Result<Vec<_>>>()?;
        let outcome = optional(&options.outcome)?;
        let prediction = column(&options.prediction)?;
        let given = optional(&options.given)?;
        let count = optional(&options.count)?.map(Column::of_counts);
        let of_option = |option: &'static str| move |error: Error| error.option(option);
        let controls =
            options.controls.iter().map(column).collect::<Result<_>>().map_err(of_option("controls"))?;
        // One part of an intersection may be held fixed, since the others still vary.
        let tested: Vec<&Column> = group.iter().filter(|_| group.len() == 1).chain([&prediction]).collect();
        let mut controls = design_columns::distinct_controls(controls, &tested)?;
        controls.retain(|control| given.as_ref().is_none_or(|given| given.index() != control.index()));
        let cluster = optional(&options.cluster).map_err(of_option("cluster"))?;
        let weight = optional(&options.weight).map_err(of_option("weight"))?;

        let stratifying = group.iter().chain(&given).chain(&controls).map(|column| (column, true));
        let measured =
            outcome.iter().filter(|_| needs.outcome).chain([&prediction]).chain(&cluster).chain(&weight);
        let used: Vec<_> = stratifying.chain(measured.map(|column| (column, false))).collect();
        let mut selection = Selection::of(table, &used, count.as_ref())?;
        let weight = weight.map(|weight| design_columns::weight(&weight, &mut selection)).transpose()?;
        let Selection { rows, frequencies, counts, mut warnings } = selection;
        let cluster = cluster.map(|cluster| design_columns::cluster(&cluster, &rows)).transpose()?;

        let stays_numeric =
            needs.numeric_group && matches!(&group[..], [only] if groups::is_numeric_group(only, &rows));
        warnings
            .extend(group.iter().filter_map(|column| groups::reading_warning(column, &rows, stays_numeric)));
        let group = match group.as_slice() {
            [] => Variable::categorical(
                "",
                Labels { codes: vec![0; rows.len()], names: vec!["Everyone".into()] },
            ),
            [only] if stays_numeric => only.numeric(&rows)?,
            columns => groups::intersect(columns, &rows, &frequencies, &mut warnings)?,
        };
        let mut condition =
            |column: &Column| design_columns::condition(column, &rows, &frequencies, &mut warnings);
        let given = given.as_ref().map(&mut condition).transpose()?;
        let controls = controls.iter().map(condition).collect::<Result<_>>()?;
        let mut outcome = match &outcome {
            Some(outcome) => {
                let known: Vec<u32> =
                    rows.iter().copied().filter(|&row| !outcome.is_missing(row as usize, false)).collect();
                let mut own_warnings = Vec::new();
                let read =
                    (!known.is_empty()).then(|| read_outcome(outcome, &known, options, &mut own_warnings));
                warnings.extend(own_warnings.into_iter().filter(|_| needs.outcome));
                read.transpose()?
            }
            None => None,
        };
        let mut prediction = read_prediction(&prediction, &rows, outcome.as_mut(), options, &mut warnings)?;
        if !needs.outcome {
            forget_outcome(&mut prediction, options.positive.as_deref());
        }
        let mut sample = Self {
            group,
            outcome: outcome.filter(|_| needs.outcome),
            prediction,
            given,
            controls,
            cluster,
            weight,
            people: frequencies,
            source_rows: rows,
            rows: counts,
            warnings,
        };
        sample.warnings.extend(sample.summary_warning());
        Ok(sample)
    }
}

/// Predicted classes have all the outcome's labels. One that only the outcome has must not count as a predicted class.
fn forget_outcome(prediction: &mut Variable, positive: Option<&str>) {
    let Values::Labels(labels) = &mut prediction.values else { return };
    if labels.names.len() > 2 {
        let positive =
            positive.and_then(|positive| labels.find_class(positive)).map(|code| labels.names[code].clone());
        labels.drop_unused();
        labels.names.extend(positive.filter(|name| labels.find(name).is_none()));
    }
}
