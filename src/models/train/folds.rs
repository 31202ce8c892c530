//! Which rows each model learns from, and which it scores.

use super::TrainOptions;
use crate::error::{ErrorCode, Result, Warning, WarningCode, within};
use crate::models::split::{named_rows, training_rows};
use crate::stats::{Purpose, stream};
use crate::table::Examples;
use crate::wording::{counted, quoted};
use rand::seq::SliceRandom;
use std::cmp::Reverse;
use std::collections::HashSet;

const MAX_FOLDS: f64 = 20.0;

pub struct Part {
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
}

pub fn parts(
    examples: &Examples,
    options: &TrainOptions,
    seed: u64,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Part>> {
    let part = |held_out: Vec<u32>| {
        Ok(Part { training: training_rows(examples, &held_out, options.test_rows.is_some())?, held_out })
    };
    match (&options.test_rows, options.folds) {
        (Some(_), Some(_)) => {
            let message = "The option `testRows` replaces `folds`. Give one or the other.";
            Err(ErrorCode::BadOption.error(message).option("folds"))
        }
        (Some(named), None) => {
            let only = part(named_rows(examples, named)?)?;
            warnings
                .extend(examples.clusters.as_ref().and_then(|clusters| divided_clusters(clusters, &only)));
            Ok(vec![only])
        }
        (None, _) => {
            let count = within("folds", options.folds(), 2.0, MAX_FOLDS)?;
            stratified_folds(examples, count as usize, seed)?.into_iter().map(part).collect()
        }
    }
}

/// Stratified folds of similar size. A cluster is never split between folds.
fn stratified_folds(examples: &Examples, count: usize, seed: u64) -> Result<Vec<Vec<u32>>> {
    let rows = examples.outcome.len();
    let unit_of = |row: usize| examples.clusters.as_ref().map_or(row, |clusters| clusters[row] as usize);
    let mut sizes = vec![[0_usize; 2]; (0..rows).map(unit_of).max().map_or(0, |last| last + 1)];
    (0..rows).for_each(|row| sizes[unit_of(row)][usize::from(examples.outcome[row])] += 1);
    check_class_counts(examples, &sizes, count)?;

    let mut units: Vec<usize> = (0..sizes.len()).collect();
    units.shuffle(&mut stream(seed, Purpose::Split, 1));
    units.sort_by_key(|&unit| Reverse((sizes[unit][1], sizes[unit][0])));
    let mut loads = vec![[0_usize; 2]; count];
    let mut fold_of = vec![0; sizes.len()];
    for unit in units {
        let [negatives, positives] = sizes[unit];
        let load =
            |&fold: &usize| (if positives > 0 { loads[fold][1] } else { 0 }, loads[fold][0] + loads[fold][1]);
        let lightest = (0..count).min_by_key(load).expect("there are folds");
        loads[lightest] = [loads[lightest][0] + negatives, loads[lightest][1] + positives];
        fold_of[unit] = lightest;
    }
    let mut folds = vec![Vec::new(); count];
    (0..rows).for_each(|row| folds[fold_of[unit_of(row)]].push(row as u32));
    Ok(folds)
}

fn check_class_counts(examples: &Examples, sizes: &[[usize; 2]], count: usize) -> Result<()> {
    let unit = if examples.clusters.is_some() { "cluster" } else { "row" };
    for (class, name) in examples.classes.iter().enumerate() {
        let name = quoted(name);
        let units = sizes.iter().filter(|size| size[class] > 0).count();
        if units == 0 {
            let message = format!(
                "No row has the outcome {name}, so there is nothing to learn. Both outcomes are needed."
            );
            return Err(ErrorCode::CannotCompute.error(message).option("outcome"));
        }
        if units < count {
            let message = format!(
                "The outcome {name} is in only {}, which is too few for {count} `folds`: each needs one.",
                counted(units, unit)
            );
            return Err(ErrorCode::CannotCompute.error(message).option("folds"));
        }
    }
    Ok(())
}

fn divided_clusters(clusters: &[u32], Part { training, held_out }: &Part) -> Option<Warning> {
    let [seen, unseen] = [training, held_out]
        .map(|rows| rows.iter().map(|&row| clusters[row as usize]).collect::<HashSet<_>>());
    let divided = seen.intersection(&unseen).count();
    (divided > 0).then(|| {
        let message = format!(
            "The option `testRows` divides {} between training and held-out rows, so the model is evaluated on \
             people it was trained on. Hold out whole clusters, or use `folds`.",
            counted(divided, "cluster")
        );
        WarningCode::Leakage.warning(message).option("testRows")
    })
}
