//! Reads the columns of the study design: controls, clusters and survey weights.

use super::column::Column;
use super::usable_rows::Selection;
use super::{groups, name_hints};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::Variable;
use crate::wording::{counted, lines, quoted};

/// A control is numeric, unless it has two values, is cut into bands, or has the name of a code.
pub fn condition(
    column: &Column,
    rows: &[u32],
    frequencies: &[f64],
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    let is_code = column.forced.is_none()
        && column.all_whole()
        && name_hints::is_id_of(column.name(), name_hints::PLACE);
    if column.bands.is_none() && column.is_numeric(rows, 2) && !is_code {
        return column.numeric(rows);
    }
    Ok(Variable::categorical(column.name(), groups::group_labels(column, rows, frequencies, warnings)?))
}

/// Rejects a control that has another role already, and keeps one of any that is named twice.
pub fn distinct_controls<'a>(named: Vec<Column<'a>>, tested: &[&Column]) -> Result<Vec<Column<'a>>> {
    let mut controls: Vec<Column> = Vec::new();
    for control in named {
        if tested.iter().any(|tested| tested.index() == control.index()) {
            let message = format!(
                "The option `controls` names {}, which is the group or the prediction. With it held fixed, nothing \
                 is left to compare: leave it out.",
                quoted(control.name())
            );
            return Err(ErrorCode::BadOption.error(message).option("controls").column(control.name()));
        }
        if controls.iter().all(|other| other.index() != control.index()) {
            controls.push(control);
        }
    }
    Ok(controls)
}

/// Each row's cluster, of which there may be as many as rows.
pub fn cluster(column: &Column, rows: &[u32]) -> Result<Variable> {
    let labels = column.labels_up_to(usize::MAX, rows, &mut Vec::new())?;
    if labels.names.len() < 2 {
        let message = format!(
            "The option `cluster` names {}, which has the same value in every row. One cluster is not enough to \
             estimate uncertainty: name the column that says which rows belong to one person, school or site.",
            quoted(column.name())
        );
        return Err(ErrorCode::CannotCompute.error(message).option("cluster").column(column.name()));
    }
    Ok(Variable::categorical(column.name(), labels))
}

/// The weights of the selected rows. Those that weigh nothing leave the selection.
pub fn weight(column: &Column, selection: &mut Selection) -> Result<Variable> {
    let weights = column.numbers(&selection.rows).map_err(|error| error.option("weight"))?;
    if let Some(at) = weights.iter().position(|&weight| weight < 0.0) {
        let problem = "but a `weight` must be 0 or more. Correct or empty that cell.";
        return Err(column
            .cell_notice(ErrorCode::BadValue, selection.rows[at] as usize, problem)
            .option("weight"));
    }
    let name = quoted(column.name());
    let is_kept = |row: &u32| column.number(*row as usize) > 0.0;
    let dropped: Vec<u32> =
        selection.rows.iter().filter(|row| !is_kept(row)).map(|&row| column.line(row as usize)).collect();
    if dropped.len() == weights.len() {
        let message = format!("Every `weight` in column {name} is 0, so there is no one to compare.");
        return Err(ErrorCode::EmptyTable.error(message).option("weight").column(column.name()));
    }
    if let Some(&first) = dropped.first() {
        let message = format!(
            "Dropped {} with a weight of 0 in {name} ({}).",
            counted(dropped.len(), "row"),
            lines(&dropped)
        );
        selection.warnings.push(WarningCode::DroppedRows.warning(message).column(column.name()).line(first));
        selection.counts.used -= dropped.len();
        selection.counts.dropped += dropped.len();
        let rows = selection.rows.iter().copied().zip(selection.frequencies.iter().copied());
        (selection.rows, selection.frequencies) = rows.filter(|(row, _)| is_kept(row)).unzip();
    }
    Ok(Variable::numeric(column.name(), weights.into_iter().filter(|&weight| weight > 0.0).collect()))
}
