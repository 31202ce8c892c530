//! One run: split, train, decide for the held-out rows, and audit.

use super::aim::Aim;
use super::method::{Mechanism, Notes, Rule, Task};
use super::methods;
use super::options::TrainingOptions;
use super::people::People;
use super::split::Split;
use super::summary::Performance;
use super::warnings::{empty_cells, trivial_warning};
use super::weights::Weights;
use crate::error::{Result, Warning};
use crate::learn::{Learner, Progress};
use crate::metrics::{Audit, auc};
use crate::random::{Purpose, stream};
use crate::table::{Examples, RowCounts};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Serialize;
use tsify::Tsify;

/// A trained rule's decisions, and their audit.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Mitigation {
    /// The zero-based data rows that were held out.
    pub test_rows: Vec<u32>,
    /// Each held-out row's chance of a positive decision.
    pub decision: Vec<f64>,
    /// Each held-out row's score, where the rule is one threshold on a score: a chance, or the SVM's margin.
    pub score: Option<Vec<f64>>,
    /// For a method that weighs the training rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
    /// A seeded draw of 0 or 1 from each chance.
    pub drawn: Vec<u8>,
    /// Whether anyone's decision is left to chance.
    pub randomised: bool,
    /// Of the held-out rows.
    pub audit: Audit,
    /// Of the training rows, where a constraint is enforced.
    pub training_audit: Audit,
    /// Of the held-out scores, where the rule is one threshold on a score.
    pub auc: Option<f64>,
    /// The few numbers that comparisons go by.
    pub performance: Performance,
    /// The method's workings.
    pub mechanism: Mechanism,
    /// The seed, from which the result can be repeated.
    pub seed: f64,
    /// The rows that were read, used and dropped.
    pub rows: RowCounts,
    /// Why the result may mislead.
    pub warnings: Vec<Warning>,
}

/// Only what a comparison needs.
#[derive(Serialize, Tsify)]
pub struct TrainingScore {
    performance: Performance,
    randomised: bool,
    warnings: Vec<Warning>,
}

impl From<Mitigation> for TrainingScore {
    fn from(Mitigation { performance, randomised, warnings, .. }: Mitigation) -> Self {
        Self { performance, randomised, warnings }
    }
}

/// Trains a classifier by one of the methods, and audits it on rows that it has not seen.
pub fn mitigate(examples: &Examples, options: &TrainingOptions, seed: u64) -> Result<Mitigation> {
    mitigate_reporting(examples, options, seed, &|_| {})
}

/// The same, telling `progress` the share that is done.
pub fn mitigate_reporting(
    examples: &Examples,
    options: &TrainingOptions,
    seed: u64,
    progress: Progress,
) -> Result<Mitigation> {
    Ok(run(examples, options, seed, progress)?.0)
}

/// The result, with the rule and the rows behind it.
pub(super) fn run(
    examples: &Examples,
    options: &TrainingOptions,
    seed: u64,
    progress: Progress,
) -> Result<(Mitigation, Box<dyn Rule>, Split)> {
    let method = methods::named(&options.method)?;
    let mut notes =
        Notes { warnings: options.check(&method.about(), &examples.features)?, ..Notes::default() };
    let split = Split::new(examples, options.test_rows.as_deref(), seed)?;
    let task = Task { aim: Aim::of(options, &split)?, progress, ..Task::new(&split.training, options, seed) };
    let rule = task.finish(method.train(&task, &mut notes)?, &mut notes);
    let mitigation = judge(examples, &split, &task, &split.test, rule.as_ref(), notes);
    Ok((mitigation, rule, split))
}

/// Audits a rule on the task's people and the held-out ones, in whatever encoding the rule takes them.
pub fn judge(
    examples: &Examples,
    split: &Split,
    &Task { people: training, options, aim, seed, .. }: &Task,
    test: &People,
    rule: &dyn Rule,
    mut notes: Notes,
) -> Mitigation {
    let [fitted, decision] = [training, test].map(|people| rule.chances(&people.rows, &people.group));
    let audit = test.audit(&decision, &examples.classes[1]);
    notes.separable |= options.learner != Some(Learner::Trees) && training.are_all_right(&fitted);
    let mut warnings = split.warnings.clone();
    warnings.extend(empty_cells(training, &examples.classes));
    warnings.extend(notes.take_warnings());
    warnings.extend(trivial_warning(&decision, test).filter(|_| aim.share.is_none()));
    warnings.extend(audit.warnings.iter().cloned());
    let scores = rule.scores(&test.rows);
    Mitigation {
        test_rows: split.test_rows.clone(),
        drawn: draw(&decision, aim, seed),
        randomised: fitted.iter().chain(&decision).any(|&chance| chance > 0.0 && chance < 1.0),
        decision,
        auc: scores.as_ref().and_then(|scores| auc(scores, test.outcome.iter().copied())),
        score: scores.map(|scores| scores.into_iter().map(|score| rule.published(score)).collect()),
        weights: notes.weights.map(|values| Weights::of(values, split)),
        performance: Performance::of(&audit),
        audit,
        training_audit: training.audit(&fitted, &examples.classes[1]),
        mechanism: notes.mechanism,
        seed: seed as i64 as f64,
        rows: examples.rows,
        warnings,
    }
}

/// With a fixed number of places, one draw settles all in a random order, so that exactly those places are filled.
fn draw(chances: &[f64], aim: Aim, seed: u64) -> Vec<u8> {
    let mut generator = stream(seed, Purpose::Decisions, 0);
    if aim.share.is_none() {
        return chances.iter().map(|&chance| u8::from(generator.random::<f64>() < chance)).collect();
    }
    let mut order: Vec<usize> = (0..chances.len()).collect();
    order.shuffle(&mut generator);
    let mut drawn = vec![0; chances.len()];
    let mut owed = generator.random::<f64>();
    for row in order {
        owed += chances[row];
        drawn[row] = u8::from(owed >= 1.0);
        owed -= f64::from(drawn[row]);
    }
    drawn
}
