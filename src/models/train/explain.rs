//! Shapley values of the model that scored a row, for some people and on average in each group.

use super::recourse::{Recourse, RecourseFinder};
use super::what_if::text_of;
use super::{Fold, Trained, find_row};
use crate::error::{ErrorCode, Result};
use crate::limits;
use crate::models::Model;
use crate::options::options;
use crate::stats::{Labels, Purpose, stream};
use crate::table::{Examples, Feature, Named, RowsToScore, position_of};
use crate::wording::quoted;
use rand::seq::SliceRandom;
use serde::Serialize;
use tsify::Tsify;

/// TreeSHAP is slow, so a larger group's means are those of a random sample.
const MAX_TREE_ROWS_PER_GROUP: usize = 2_000;
const MAX_EXPLAINED: usize = 100_000;
/// A search for recourse may take a tenth of a second.
const MAX_WITH_RECOURSE: usize = 1_000;

options! {
    /// Whose scores are explained.
    #[serde(default)]
    pub struct ExplainOptions {
        /// Zero-based data rows whose scores are explained by Shapley values.
        pub explain: Vec<f64> => RowNumbers;
        /// The features that a person can change. Each explanation then has the cheapest change that flips its decision.
        pub changeable: Vec<String> => Column.list();
    }
}

impl ExplainOptions {
    /// Refuses to explain too many rows.
    pub fn check_count(rows: usize, has_recourse: bool) -> Result<()> {
        let max = if has_recourse { MAX_WITH_RECOURSE } else { MAX_EXPLAINED };
        limits::check(rows as f64, max, "rows to explain", "Name fewer.")
    }
}

/// Shapley values, on the scale of the log odds, the SVM's margin or the prediction.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExplainedRows {
    /// In the order asked for.
    pub explanations: Vec<ExplainedRow>,
    /// Each group's means.
    pub shapley_by_group: Vec<GroupExplanation>,
}

/// Why one row has its score.
#[derive(Debug, Serialize, Tsify)]
pub struct ExplainedRow {
    /// The zero-based data row.
    pub row: usize,
    /// As in `scores`.
    pub score: f64,
    /// The model's mean over its training rows. The values add up from it.
    pub base: f64,
    /// Each feature's Shapley value.
    pub values: Named<f64>,
    /// What the person has in each feature. Empty if it is missing.
    pub features: Named<String>,
    /// With `changeable`: the cheapest change that flips the decision, or `null` if none is found.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "Recourse | null")]
    pub recourse: Option<Option<Recourse>>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GroupExplanation {
    pub group: String,
    /// The rows that the means are of.
    pub people: usize,
    /// Whether those are only a sample of the group.
    pub is_sample: bool,
    pub mean: Named<f64>,
    pub mean_absolute: Named<f64>,
}

impl Fold {
    /// The base value; and for each of some rows of `features` in turn, each feature's Shapley value.
    fn shapley(&self, examples: &Examples, features: &[Feature], rows: &[u32]) -> (f64, Vec<f64>) {
        let rows = self.encoding.apply(features, rows);
        let weights = match &self.model {
            Model::Trees(trees) => return trees.shapley(&rows),
            Model::Logistic(linear) | Model::Svm(linear) | Model::Linear(linear) => &linear.weights,
        };
        let term = |(column, value): (u16, f64)| weights[column as usize] * value;
        let training = self.encoding.apply(&examples.features, &self.training);
        let count = training.row_count();
        let mean =
            |feature| (0..count).map(|row| term(training.entry(row, feature))).sum::<f64>() / count as f64;
        let means: Vec<f64> = (0..rows.features.len()).map(mean).collect();
        let mut values = Vec::new();
        for row in 0..rows.row_count() {
            values.extend(
                means.iter().enumerate().map(|(feature, mean)| term(rows.entry(row, feature)) - mean),
            );
        }
        (weights[rows.width - 1] + means.iter().sum::<f64>(), values)
    }
}

/// Rows that have scores, and the models that gave them.
struct Scored<'a> {
    examples: &'a Examples,
    features: &'a [Feature],
    folds: &'a [Fold],
    /// Of the features that the models read.
    names: Vec<String>,
}

impl Trained {
    /// Explains rows of the training table, or of an `other`.
    pub fn explain(
        &self,
        examples: &Examples,
        other: Option<&RowsToScore>,
        options: &ExplainOptions,
        by_group: bool,
    ) -> Result<ExplainedRows> {
        let whole = other.map(|other| [self.fold_for(examples, other, &|_| {})]);
        let folds = whole.as_ref().map_or(&self.folds[..], |only| only);
        let (features, group, source_rows, read, option) = match other {
            Some(other) => {
                (&other.features, &other.group, &other.source_rows, other.rows.read, "explainApplied")
            }
            None => {
                (&examples.features, &examples.group, &examples.source_rows, examples.rows.read, "explain")
            }
        };
        let names =
            folds[0].encoding.features().into_iter().map(|at| features[at].variable.name.clone()).collect();
        let scored = Scored { examples, features, folds, names };
        let changeable = scored.changeable(&options.changeable)?;
        ExplainOptions::check_count(options.explain.len(), !changeable.is_empty())?;
        // A table of each row's fold, so that many rows are found quickly.
        let mut places = vec![None; read];
        for (at, fold) in folds.iter().enumerate() {
            fold.held_out
                .iter()
                .for_each(|&row| places[source_rows[row as usize] as usize] = Some((row, at)));
        }
        let mut asked = vec![(Vec::new(), Vec::new()); folds.len()];
        for (order, &wanted) in options.explain.iter().enumerate() {
            match places.get(wanted as usize).filter(|_| wanted >= 0.0) {
                Some(&Some((row, fold))) => asked[fold].extend([(order, row)]),
                _ => _ = find_row(source_rows, read, folds, Some(wanted), option)?,
            }
        }
        let mut people: Vec<Option<ExplainedRow>> = options.explain.iter().map(|_| None).collect();
        for (fold, (orders, rows)) in folds.iter().zip(asked).filter(|(_, (orders, _))| !orders.is_empty()) {
            let (base, values) = fold.shapley(examples, features, &rows);
            let scores = fold.model.scores(&fold.encoding.apply(features, &rows));
            let sources = fold.encoding.features();
            let mut finder =
                (!changeable.is_empty()).then(|| RecourseFinder::new(examples, fold, &changeable));
            for (at, (order, row)) in orders.into_iter().zip(rows).enumerate() {
                let texts = sources.iter().map(|&source| text_of(&features[source], row as usize));
                people[order] = Some(ExplainedRow {
                    row: source_rows[row as usize] as usize,
                    score: fold.model.output_score(scores[at]),
                    base,
                    values: scored.named(values[at * scored.names.len()..].iter().copied()),
                    features: scored.named(texts),
                    recourse: finder.as_mut().map(|finder| finder.cheapest_change(features, row, scores[at])),
                });
            }
        }
        Ok(ExplainedRows {
            explanations: people.into_iter().flatten().collect(),
            shapley_by_group: if by_group { scored.by_group(group, other.is_none()) } else { Vec::new() },
        })
    }
}

impl Scored<'_> {
    fn named<T>(&self, values: impl Iterator<Item = T>) -> Named<T> {
        self.names.iter().cloned().zip(values).collect()
    }

    /// Their indices among the features that the models read, each once.
    fn changeable(&self, names: &[String]) -> Result<Vec<usize>> {
        if self.examples.amounts.is_some() && !names.is_empty() {
            let message = "The option `changeable` looks for a change that flips a decision, but a regression makes none.";
            return Err(ErrorCode::BadOption.error(message).option("changeable"));
        }
        let mut indices = Vec::new();
        for name in names {
            let at = position_of(self.names.iter().map(String::as_str), name).ok_or_else(|| {
                let message =
                    format!("The option `changeable` names {}, which is not a feature.", quoted(name));
                ErrorCode::UnknownColumn.error(message).option("changeable")
            })?;
            let is_linked = |pair: &&[String; 2]| {
                pair.contains(&self.names[at]) && pair.iter().all(|name| self.names.contains(name))
            };
            if let Some([computed, input]) = self.examples.computed_from.iter().find(is_linked) {
                let message = format!(
                    "The feature {} is computed from {}, so one cannot change without the other. Train on only one of \
                     them, or leave both out of `changeable`.",
                    quoted(computed),
                    quoted(input)
                );
                return Err(ErrorCode::BadOption.error(message).option("changeable"));
            }
            indices.extend((!indices.contains(&at)).then_some(at));
        }
        Ok(indices)
    }

    fn by_group(&self, Labels { codes, names }: &Labels, is_weighted: bool) -> Vec<GroupExplanation> {
        let mut members = vec![Vec::new(); names.len()];
        for (at, fold) in self.folds.iter().enumerate() {
            fold.held_out.iter().for_each(|&row| members[codes[row as usize] as usize].push((at, row)));
        }
        let max = if self.folds[0].model.linear().is_some() { usize::MAX } else { MAX_TREE_ROWS_PER_GROUP };
        let mut rng = stream(0, Purpose::Probe, 2);
        let mut chosen = vec![Vec::new(); self.folds.len()];
        for own in &mut members {
            let sample = if own.len() > max { own.partial_shuffle(&mut rng, max).0 } else { own };
            sample.iter().for_each(|&(fold, row)| chosen[fold].push(row));
        }
        let width = self.names.len();
        let mut sums = vec![(0.0, vec![[0.0; 2]; width]); names.len()];
        for (fold, rows) in self.folds.iter().zip(chosen) {
            let (_, values) = fold.shapley(self.examples, self.features, &rows);
            for (at, row) in rows.into_iter().enumerate() {
                let weight = if is_weighted { self.examples.weight(row) } else { 1.0 };
                let (total, own) = &mut sums[codes[row as usize] as usize];
                *total += weight;
                for ([signed, absolute], value) in own.iter_mut().zip(&values[at * width..]) {
                    *signed += weight * value;
                    *absolute += weight * value.abs();
                }
            }
        }
        let explanation = |code: usize| {
            let (total, own) = &sums[code];
            let [mean, mean_absolute] = [0, 1].map(|at| self.named(own.iter().map(|sums| sums[at] / total)));
            let size = members[code].len();
            GroupExplanation {
                group: names[code].clone(),
                people: size.min(max),
                is_sample: size > max,
                mean,
                mean_absolute,
            }
        };
        (0..names.len()).filter(|&code| !members[code].is_empty()).map(explanation).collect()
    }
}
