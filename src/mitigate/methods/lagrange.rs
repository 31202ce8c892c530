//! Minimises the mean log loss + λ·g, where g is a gap between groups in mean predicted probability. λ is learnt,
//! unless it is given.

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::mitigate::augmented_lagrangian::Constrained;
use crate::mitigate::linear_constraints::{Baseline, Moments};
use crate::stats::sigmoid;

const DAMPING: f64 = 10.0;

parameters! {
    lambda: Option<f64> = None, 0..=100;
    eta: Option<f64> = None, 0..=1000;
    mu: Option<f64> = None, 0..=1000;
    rounds: usize = 50, 1..=200;
}

fn probability(score: f64, _outcome: bool) -> [f64; 3] {
    let prob = sigmoid(score);
    let slope = prob * (1.0 - prob);
    [prob, slope, slope * (1.0 - 2.0 * prob)]
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("lagrange", "Lagrange multipliers", Stage::During);
    Metadata { constraint: true, parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let data = task.data;
    let fixed = parameters.lambda;
    let moments = Moments::new(data, task.constraint(), Baseline::Largest);
    let damping = parameters.mu.unwrap_or(if fixed.is_some() { 0.0 } else { DAMPING });
    let problem = Constrained { data, rows: &data.rows, moments, measure: probability, damping };
    let unconstrained = problem.unconstrained();
    let gaps = problem.gaps(&unconstrained);
    if let Some(multiplier) = fixed {
        // It pushes against each gap as the unconstrained model has it, and keeps pushing once that has closed.
        let multipliers: Vec<f64> = gaps.iter().map(|gap| multiplier.copysign(*gap)).collect();
        let (model, _) = problem.round(&unconstrained, &multipliers, &vec![0.0; gaps.len()], log);
        return Ok(Box::new(log.record_fit(model)));
    }
    let bounds = gaps.iter().map(|gap| (1.0 - task.strength()) * gap.abs()).collect();
    let learning_rate = parameters.eta.or(parameters.mu.map(|given| given.max(1.0)));
    Ok(Box::new(problem.solve(unconstrained, bounds, learning_rate, parameters.rounds, log)))
}
