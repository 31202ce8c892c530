//! A new column from two others.

use super::dates;
use crate::error::{Result, WarningCode};
use crate::table::{DecimalMark, Table};
use crate::wording::{counted, lines, quoted};
use serde::Deserialize;
use tsify::Tsify;

/// How a column is made from two others. It has no value where either has none.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Formula {
    /// The first minus the second. Of dates, in days.
    Difference([String; 2]),
    /// The first divided by the second.
    Ratio([String; 2]),
}

impl Table {
    pub(super) fn derive(
        &mut self,
        name: &str,
        formula: &Formula,
        decimal: Option<DecimalMark>,
    ) -> Result<()> {
        let (Formula::Difference([first, second]) | Formula::Ratio([first, second])) = formula;
        let columns = [self.whole_column(first, decimal)?, self.whole_column(second, decimal)?];
        let is_known = |&row: &u32| columns.iter().all(|column| !column.is_missing(row as usize, false));
        let rows: Vec<u32> = self.data_rows().filter(is_known).collect();
        let is_ratio = matches!(formula, Formula::Ratio(_));
        let [first, second] = if is_ratio || columns.iter().all(|column| column.mostly_numbers()) {
            let purpose = if is_ratio { "a ratio" } else { "a difference" };
            [columns[0].numbers_for(purpose, &rows)?, columns[1].numbers_for(purpose, &rows)?]
        } else {
            dates::read(&columns, &rows)?
        };
        let mut values = vec![f64::NAN; self.row_count()];
        let mut undefined = Vec::new();
        for ((row, first), second) in rows.iter().map(|&row| row as usize).zip(first).zip(second) {
            values[row] = if is_ratio { first / second } else { difference(first, second) };
            undefined.extend((is_ratio && second == 0.0).then(|| self.line(row)));
        }
        if let Some(&line) = undefined.first() {
            let message = format!(
                "Column {} has no value in {}, where {} is 0 ({}).",
                quoted(name),
                counted(undefined.len(), "row"),
                quoted(columns[1].name()),
                lines(&undefined)
            );
            let warning =
                WarningCode::MissingFeature.warning(message).option("derive").column(name).line(line);
            self.layout.warnings.push(warning);
        }
        self.add_numbers(name, &values)
    }
}

/// Without floating-point noise, so that 0.3 − 0.1 passes a filter from 0.2.
fn difference(first: f64, second: f64) -> f64 {
    const KEPT_DIGITS: f64 = 14.0;
    let exact = first - second;
    if exact.fract() == 0.0 {
        return exact;
    }
    let decimals = KEPT_DIGITS - libm::log10(first.abs().max(second.abs())).ceil();
    format!("{exact:.*}", decimals.max(0.0) as usize).parse().unwrap_or(exact)
}
