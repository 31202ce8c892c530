//! Logistic regression under bounds on gaps, by the method of multipliers (Hestenes 1969; Powell 1969).
//!
//! Each round minimises the mean loss + λ·g + μ·g²/2 and then moves λ by η·g. Where a gap may be as large as c, only
//! the excess over c is penalised.

use super::linear_constraints::{Moments, max_abs};
use super::method::{TrainingLog, TrainingRound};
use crate::models::{Dataset, Derivatives, FeatureMatrix, Lbfgs, LinearModel, LogLoss, Loss};

/// A constraint counts as met within this.
const TOLERANCE: f64 = 1e-4;
const MAX_DAMPING: f64 = 1e4;

/// The value of a row whose means are compared, and its two derivatives, from the row's score and outcome.
pub type Measure = fn(f64, bool) -> [f64; 3];

pub struct Constrained<'a> {
    pub data: &'a Dataset,
    pub rows: &'a FeatureMatrix,
    pub moments: Moments,
    pub measure: Measure,
    /// The penalty parameter μ.
    pub damping: f64,
}

struct Lagrangian<'a> {
    problem: &'a Constrained<'a>,
    multipliers: &'a [f64],
    bounds: &'a [f64],
}

impl Lagrangian<'_> {
    /// The part of each gap that breaks its bound, or that its multiplier is holding at the bound.
    fn excesses(&self, gaps: &[f64]) -> Vec<f64> {
        let damping = self.problem.damping;
        let excess = |((gap, multiplier), &bound): ((&f64, &f64), &f64)| {
            let shifted = if damping > 0.0 { gap + multiplier / damping } else { gap + multiplier };
            gap - shifted.clamp(-bound, bound)
        };
        gaps.iter().zip(self.multipliers).zip(self.bounds).map(excess).collect()
    }
}

impl Loss for Lagrangian<'_> {
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64 {
        let Constrained { data, moments, damping, .. } = self.problem;
        let loss = LogLoss { labels: &data.outcome, weights: None }.evaluate(scores, derivatives);
        let (measured, gaps) = self.problem.measured(scores);
        let excesses = self.excesses(&gaps);
        let pairs = || self.multipliers.iter().zip(&excesses);
        let penalty_gradients: Vec<f64> =
            pairs().map(|(multiplier, excess)| multiplier + damping * excess).collect();
        let cell_costs = moments.cell_costs(data, &penalty_gradients);
        for (row, [_, gradient, hessian]) in measured.into_iter().enumerate() {
            let cost = cell_costs[data.cell(row)];
            derivatives.gradients[row] += cost * gradient;
            derivatives.hessians[row] =
                (derivatives.hessians[row] + cost * hessian).max(derivatives.hessians[row] / 2.0);
        }
        let penalty: f64 =
            pairs().map(|(multiplier, excess)| (multiplier + damping * excess / 2.0) * excess).sum();
        loss + data.count() as f64 * penalty
    }

    fn add_cross_terms(&self, scores: &[f64], add: &mut dyn FnMut(&[f64])) {
        let Constrained { data, moments, damping, .. } = self.problem;
        let (measured, gaps) = self.problem.measured(scores);
        let scale = (data.count() as f64 * damping).sqrt();
        for (at, moment) in moments.0.iter().enumerate() {
            if *damping > 0.0 && (gaps[at] + self.multipliers[at] / damping).abs() >= self.bounds[at] {
                let term = |row: usize| scale * moment.weights[data.cell(row)] * measured[row][1];
                add(&(0..scores.len()).map(term).collect::<Vec<_>>());
            }
        }
    }
}

impl Constrained<'_> {
    /// Each row's measure, and the gaps in it.
    fn measured(&self, scores: &[f64]) -> (Vec<[f64; 3]>, Vec<f64>) {
        let measure = |(&score, &outcome): (&f64, &bool)| (self.measure)(score, outcome);
        let measured: Vec<[f64; 3]> = scores.iter().zip(&self.data.outcome).map(measure).collect();
        let gaps = self.moments.gaps(self.data, |row| measured[row][0]);
        (measured, gaps)
    }

    pub fn gaps(&self, model: &LinearModel) -> Vec<f64> {
        self.measured(&self.rows.times(&model.weights)).1
    }

    pub fn unconstrained(&self) -> LinearModel {
        Lbfgs::on(self.rows).minimise(&LogLoss { labels: &self.data.outcome, weights: None })
    }

    /// One fit at these multipliers, and the remaining violation of each constraint.
    pub fn round(
        &self,
        start: &LinearModel,
        multipliers: &[f64],
        bounds: &[f64],
        log: &mut TrainingLog,
    ) -> (LinearModel, Vec<f64>) {
        let lagrangian = Lagrangian { problem: self, multipliers, bounds };
        let model = Lbfgs { start: Some(start), ..Lbfgs::on(self.rows) }.minimise(&lagrangian);
        let gaps = self.gaps(&model);
        let excesses = lagrangian.excesses(&gaps);
        log.mechanism.rounds.push(TrainingRound { multipliers: multipliers.to_vec(), gaps });
        (model, excesses)
    }

    /// Learns the multipliers from 0, at the `learning_rate` η. Without one, η is μ, and μ grows whenever a round fails
    /// to halve the violation: a non-convex problem converges only once it is damped enough.
    pub fn solve(
        mut self,
        unconstrained: LinearModel,
        bounds: Vec<f64>,
        learning_rate: Option<f64>,
        rounds: usize,
        log: &mut TrainingLog,
    ) -> LinearModel {
        let mut model = unconstrained;
        let mut multipliers = vec![0.0; bounds.len()];
        let mut violation = f64::INFINITY;
        for _ in 0..rounds {
            let (next, excesses) = self.round(&model, &multipliers, &bounds, log);
            let is_slow = max_abs(&excesses) > violation / 2.0;
            (model, violation) = (next, max_abs(&excesses));
            // Multipliers moved by an unfinished fit would be unreliable.
            if violation < TOLERANCE || !model.converged {
                break;
            }
            let step = learning_rate.unwrap_or(self.damping);
            multipliers
                .iter_mut()
                .zip(excesses)
                .for_each(|(multiplier, excess)| *multiplier += step * excess);
            if is_slow && learning_rate.is_none() {
                self.damping = (3.0 * self.damping).min(MAX_DAMPING);
            }
        }
        log.not_converged |= violation >= TOLERANCE;
        log.mechanism.bounds = bounds;
        log.record_fit(model)
    }
}
