//! Trains a plain model that scores every row without having seen it, and interprets the model.

mod apply;
mod coefficients;
mod explain;
mod fit;
mod folds;
mod importance;
mod learning;
mod recourse;
mod what_if;

pub use apply::Applied;
pub use explain::{ExplainOptions, ExplainedRow, ExplainedRows, GroupExplanation};
pub use fit::Fit;
pub use learning::PlainLearner;
pub use recourse::Recourse;
pub use what_if::{WhatIf, WhatIfOptions};

use super::encoding::Encoding;
use super::{FeatureMatrix, Model, Progress, fit_warnings};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::options::{Kind, options};
use crate::stats::map_on_threads;
use crate::table::{Examples, Named, RowCounts};
use crate::wording::thousands;
use coefficients::Coefficient;
use fit::{GroupFit, Tallies};
use folds::Part;
use importance::Importance;
use learning::Learning;
use serde::Serialize;
use std::cell::OnceCell;
use tsify::Tsify;
use what_if::Flips;

/// The share of the work that is fitting. The rest is interpreting the models.
const FITTING_SHARE: f64 = 0.85;

options! {
    /// How to train a plain model.
    #[serde(default)]
    pub struct TrainOptions {
        /// The type of model. Default: logistic, or linear for a numeric outcome.
        pub learner: Option<PlainLearner> => Kind::of::<PlainLearner>();
        /// Whether the two classes weigh the same in training.
        pub balanced: Option<bool> => Switch;
        /// The learner’s settings: C; alpha for linear; rounds, leaves, depth, minLeafRows and learningRate for trees.
        pub parameters: Named<f64> => Number.by_name("NAME");
        /// The number of cross-validation folds.
        pub folds: Option<f64> => Whole, unwrap_or(5.0);
        /// The zero-based data rows of a test set, instead of cross-validation.
        pub test_rows: Option<Vec<f64>> => RowNumbers;
        /// The reference label of a categorical feature, for its coefficients. Default: the most frequent.
        pub baselines: Vec<(String, String)> => Label.by_column();
    }
}

/// A model's scores, and what can be read from it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct TrainReport {
    /// The type of model.
    pub learner: PlainLearner,
    /// The label that a high score stands for. `null` in a regression.
    pub positive: Option<String>,
    /// The score of even odds: 0.5 for a probability, and 0 for the SVM's margin. `null` in a regression.
    pub threshold: Option<f64>,
    /// Of the scores. With clusters it is the mean over the folds.
    pub auc: Option<f64>,
    /// On rows that their model did not see.
    pub held_out: Fit,
    /// On rows that it learnt from.
    pub training: Fit,
    /// The same two for each group, if a group is named.
    pub groups: Vec<GroupFit>,
    /// How many models there are. It is 1 with `testRows`.
    pub folds: usize,
    /// For a linear learner.
    pub coefficients: Option<Vec<Coefficient>>,
    /// The score where every number is 0 and every label is its baseline.
    pub intercept: Option<f64>,
    /// Its 95% interval.
    #[tsify(type = "{ low: number; high: number } | null")]
    pub intercept_interval: Option<Interval>,
    /// The most important feature first.
    pub importance: Vec<Importance>,
    /// For each group column that is a feature and holds labels.
    pub flips: Vec<Flips>,
    /// The seed, from which the result can be repeated.
    pub seed: f64,
    /// The rows that were read, used and dropped.
    pub rows: RowCounts,
    /// Why the result may mislead.
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A model, and the rows that it did not see.
struct Fold {
    encoding: Encoding,
    model: Model,
    training: Vec<u32>,
    held_out: Vec<u32>,
    scores: Vec<f64>,
}

impl Fold {
    fn rows(&self, examples: &Examples) -> FeatureMatrix {
        self.encoding.apply(&examples.features, &self.held_out)
    }
}

/// The models of all folds.
pub struct Trained {
    folds: Vec<Fold>,
    learning: Learning,
    test_rows: Option<Vec<f64>>,
    /// The model of all rows, which scores other tables.
    whole: OnceCell<Model>,
    /// What can be read from them.
    pub report: TrainReport,
}

impl Trained {
    /// Trains a model for each fold.
    pub fn new(examples: &Examples, options: &TrainOptions, seed: u64, progress: Progress) -> Result<Self> {
        let mut warnings = examples.warnings.clone();
        warnings.extend(examples.unlabelled_warning());
        let learning = Learning::new(examples, options)?;
        let parts = folds::parts(examples, options, seed, &mut warnings)?;
        let trainable: Vec<u32> = match &parts[..] {
            [only] => only.training.clone(),
            _ => (0..examples.outcome.len() as u32).collect(),
        };
        let encoding = Encoding::fit(&examples.features, &trainable, &mut warnings)?;
        let coefficients =
            coefficients::of(examples, &encoding, &trainable, &learning, &options.baselines, &mut warnings)?;
        let (coefficients, intercept) = coefficients.unzip();

        let count = parts.len() as f64;
        let models = map_on_threads(parts.len(), None, |at| {
            let Part { training, held_out } = &parts[at];
            let report = |fraction: f64| progress(FITTING_SHARE * (at as f64 + fraction) / count);
            report(0.0);
            let encoding = encoding.refit(&examples.features, training);
            let rows = encoding.apply(&examples.features, training);
            let model = learning.fit(examples, training, &rows, &report);
            let fitted = model.scores(&rows);
            let scores = model.scores(&encoding.apply(&examples.features, held_out));
            (encoding, model, fitted, scores)
        });
        let mut folds = Vec::new();
        let mut fits = Vec::new();
        let mut tallies = Tallies::new(examples);
        for (Part { training, held_out }, (encoding, model, fitted, scores)) in parts.into_iter().zip(models)
        {
            fits.push(Fit::of(examples, &training, &fitted));
            tallies.add(examples, [(&training, &fitted), (&held_out, &scores)]);
            folds.push(Fold { encoding, model, training, held_out, scores });
        }
        let held_out =
            Fit::held_out(examples, &folds, &Vec::from_iter(folds.iter().map(|fold| fold.scores.clone())));
        let is_binary = examples.amounts.is_none();
        if held_out.headline().is_none() {
            let message = match is_binary {
                true => "No model is evaluated on both outcomes, so there is no AUC, and no importance.",
                false => "The held-out outcomes do not vary, so there is no R², and no importance.",
            };
            warnings.push(WarningCode::NoVariation.warning(message).option("testRows"));
        }
        let is_separable =
            folds[0].model.linear().is_some() && fits.iter().any(|fit| fit.accuracy == Some(1.0));
        warnings.extend(fit_warnings(is_separable, folds.iter().any(|fold| !fold.model.has_converged())));
        let interpreting = |fraction: f64| progress(FITTING_SHARE + (1.0 - FITTING_SHARE) * fraction);
        let report = TrainReport {
            learner: learning.learner,
            positive: is_binary.then(|| examples.classes[1].clone()),
            threshold: is_binary.then(|| folds[0].model.output_score(0.0)),
            auc: held_out.auc,
            training: Fit::mean(&fits),
            folds: folds.len(),
            groups: tallies.groups(examples),
            coefficients,
            intercept: intercept.map(|estimate| estimate.value),
            intercept_interval: intercept.map(|estimate| Interval { low: estimate.low, high: estimate.high }),
            importance: importance::of(examples, &folds, held_out.headline(), seed, &interpreting),
            flips: what_if::flips(examples, &folds),
            held_out,
            seed: seed as i64 as f64,
            rows: examples.rows,
            warnings,
        };
        Ok(Self { folds, learning, test_rows: options.test_rows.clone(), whole: OnceCell::new(), report })
    }

    /// One for each data row of the table, and NaN for a row that was not held out.
    pub fn scores(&self, examples: &Examples) -> Vec<f64> {
        let mut all = vec![f64::NAN; examples.rows.read];
        for Fold { model, held_out, scores, .. } in &self.folds {
            for (&row, &score) in held_out.iter().zip(scores) {
                all[examples.source_rows[row as usize] as usize] = model.output_score(score);
            }
        }
        let Some(unlabelled) = &examples.unlabelled else { return all };
        let mut is_wanted = vec![self.test_rows.is_none(); all.len()];
        self.test_rows.iter().flatten().for_each(|&row| is_wanted[row as usize] = true);
        // No model has seen these, so they are dealt out among the folds.
        for (at, Fold { encoding, model, .. }) in self.folds.iter().enumerate() {
            let rows: Vec<u32> =
                unlabelled.positions.iter().copied().skip(at).step_by(self.folds.len()).collect();
            for (&row, score) in
                rows.iter().zip(model.scores(&encoding.apply(&unlabelled.all.features, &rows)))
            {
                let source = unlabelled.all.source_rows[row as usize] as usize;
                if is_wanted[source] {
                    all[source] = model.output_score(score);
                }
            }
        }
        all
    }
}

/// The index of a zero-based data row among those that are used, and the fold that scored it. Default: the first.
fn find_row<'a>(
    source_rows: &[u32],
    read: usize,
    folds: &'a [Fold],
    wanted: Option<f64>,
    option: &str,
) -> Result<(u32, &'a Fold)> {
    let row = match wanted {
        Some(wanted) => source_rows.iter().position(|&row| f64::from(row) == wanted).map(|row| row as u32),
        None => folds.iter().flat_map(|fold| &fold.held_out).min().copied(),
    };
    row.and_then(|row| Some((row, folds.iter().find(|fold| fold.held_out.contains(&row))?))).ok_or_else(|| {
        let message = format!(
            "The option `{option}` names a row that has no score: one that was left out, was only trained on, or is \
             not among the table's {}.",
            thousands(read)
        );
        ErrorCode::BadOption.error(message).option(option)
    })
}
