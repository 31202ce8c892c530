//! The train/test split. Both parts are encoded with statistics of the training rows only.

use super::dataset::Dataset;
use super::encoding::Encoding;
use crate::error::{ErrorCode, Result, Warning};
use crate::stats::{Purpose, stream};
use crate::table::Examples;
use crate::wording::{quoted, thousands};
use rand::seq::SliceRandom;

pub struct Split {
    pub training: Dataset,
    pub test: Dataset,
    /// The held-out rows' indices among the table's data rows.
    pub test_rows: Vec<u32>,
    /// The training rows', likewise.
    pub training_rows: Vec<u32>,
    pub encoding: Encoding,
    pub warnings: Vec<Warning>,
}

impl Split {
    pub fn new(examples: &Examples, test_rows: Option<&[f64]>, seed: u64) -> Result<Self> {
        let test = match test_rows {
            Some(rows) => named_rows(examples, rows)?,
            None => stratified_third(examples, seed),
        };
        let training = training_rows(examples, &test, test_rows.is_some())?;
        let mut warnings = examples.warnings.clone();
        let encoding = Encoding::fit(&examples.features, &training, &mut warnings)?;
        let data = |rows: &[u32]| Dataset {
            rows: encoding.apply(&examples.features, rows),
            group: rows.iter().map(|&row| examples.group.codes[row as usize]).collect(),
            names: examples.group.names.clone(),
            outcome: examples.outcomes_of(rows),
        };
        let [training_rows, test_rows] = [&training, &test]
            .map(|rows| rows.iter().map(|&row| examples.source_rows[row as usize]).collect());
        Ok(Self {
            training: data(&training),
            test: data(&test),
            test_rows,
            training_rows,
            encoding,
            warnings,
        })
    }
}

/// The rows that are not held out. Neither part may be empty, and training needs both outcomes.
pub fn training_rows(examples: &Examples, test: &[u32], is_named: bool) -> Result<Vec<u32>> {
    let mut is_held_out = vec![false; examples.outcome.len()];
    test.iter().for_each(|&row| is_held_out[row as usize] = true);
    let training: Vec<u32> =
        (0..is_held_out.len() as u32).filter(|&row| !is_held_out[row as usize]).collect();
    if test.is_empty() || training.is_empty() {
        let purpose = if test.is_empty() { "hold out" } else { "train on" };
        let advice = if is_named { "Check the option `testRows`." } else { "Add more rows." };
        return ErrorCode::CannotCompute.fail(format!("No usable row is left to {purpose}. {advice}"));
    }
    for class in [false, true] {
        if !training.iter().any(|&row| examples.outcome[row as usize] == class) {
            return ErrorCode::CannotCompute.fail(format!(
                "No training row has the outcome {}, so there is nothing to learn. Both outcomes are needed.",
                quoted(&examples.classes[usize::from(class)])
            ));
        }
    }
    Ok(training)
}

/// In the order given, without those that were dropped for lacking a group or an outcome.
pub fn named_rows(examples: &Examples, named: &[f64]) -> Result<Vec<u32>> {
    let mut seen = vec![false; examples.rows.read];
    for &row in named {
        if row < 0.0 || row >= seen.len() as f64 {
            return ErrorCode::BadOption.fail(format!(
                "The option `testRows` has {row}, but the table's rows are numbered from 0 to {}.",
                thousands(seen.len() - 1)
            ));
        }
        if std::mem::replace(&mut seen[row as usize], true) {
            return ErrorCode::BadOption.fail(format!("The option `testRows` has row {row} twice."));
        }
    }
    let position = |&row: &f64| examples.source_rows.binary_search(&(row as u32)).ok().map(|at| at as u32);
    Ok(named.iter().filter_map(position).collect())
}

/// A third of each cell of group and outcome, to the nearest row, so that a cell of one stays in training.
fn stratified_third(examples: &Examples, seed: u64) -> Vec<u32> {
    let mut cells = vec![Vec::new(); 2 * examples.group.names.len()];
    for ((&group, &outcome), row) in examples.group.codes.iter().zip(&examples.outcome).zip(0..) {
        cells[2 * group as usize + usize::from(outcome)].push(row);
    }
    let mut rng = stream(seed, Purpose::Split, 0);
    let mut test = Vec::new();
    for mut cell in cells {
        let third = (cell.len() + 1) / 3;
        test.extend_from_slice(cell.partial_shuffle(&mut rng, third).0);
    }
    test.sort_unstable();
    test
}
