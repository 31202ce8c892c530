//! Individual fairness, as a penalty: mean log loss + λ·mean max(0, |pᵢ − pⱼ| − L·d(xᵢ, xⱼ)), over near and random
//! pairs. The condition is from Dwork and others (2012); |pᵢ − pⱼ| is the total variation of two predictions.

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::models::{Dataset, Derivatives, Lbfgs, LogLoss, Loss};
use crate::stats::sigmoid;
use rand::RngExt;

/// Pairs are made among this many rows, each with `PARTNERS` nearest and as many random partners.
const MAX_CANDIDATES: usize = 2_000;
const PARTNERS: usize = 5;
/// The hinge is rounded over this width, so that the loss is differentiable.
const SMOOTHING: f64 = 0.01;

parameters! {
    lambda: Option<f64> = None, 0..=1000;
    lipschitz: f64 = 0.1, 0..=100;
}

pub struct Pair {
    pub rows: [usize; 2],
    /// L·d: how far apart their probabilities may be.
    pub allowed: f64,
    pub is_near: bool,
}

impl Pair {
    /// The pairs of some rows, under the task's distance and L.
    pub fn among(data: &Dataset, task: &Task) -> Vec<Self> {
        let rows = &data.rows;
        let mut rng = task.rng();
        let index =
            task.options.distance_metric(&rows.features).index(rows, data.sample(MAX_CANDIDATES, &mut rng));
        let lipschitz = Parameters::of(task).lipschitz;
        let mut pairs = Vec::new();
        for row in index.members.iter().map(|&row| row as usize) {
            let mut add = |other: u32, distance: f64, is_near: bool| {
                pairs.push(Self { rows: [row, other as usize], allowed: lipschitz * distance, is_near });
            };
            for (other, distance) in index.nearest(rows, row, PARTNERS) {
                add(other, distance, true);
            }
            let squares = index.squared_distances(rows, row);
            for at in (0..PARTNERS).map(|_| rng.random_range(0..squares.len() as u32) as usize) {
                add(index.members[at], f64::from(squares[at]).sqrt(), false);
            }
        }
        pairs.retain(|pair| pair.rows[0] != pair.rows[1]);
        pairs
    }

    /// Negative if the condition holds with room to spare.
    pub fn excess(&self, probs: &[f64]) -> f64 {
        (probs[self.rows[0]] - probs[self.rows[1]]).abs() - self.allowed
    }
}

struct Penalised<'a> {
    labels: &'a [bool],
    pairs: Vec<Pair>,
    /// On the sum over pairs.
    weight: f64,
}

impl Loss for Penalised<'_> {
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64 {
        let mut total = LogLoss { labels: self.labels, weights: None }.evaluate(scores, derivatives);
        let probs: Vec<f64> = scores.iter().map(|&score| sigmoid(score)).collect();
        for pair in &self.pairs {
            let [first, second] = pair.rows;
            let excess = pair.excess(&probs);
            if excess > 0.0 {
                let hinge_slope = (excess / SMOOTHING).min(1.0);
                total += self.weight * hinge_slope * (excess - hinge_slope * SMOOTHING / 2.0);
                let gradient = self.weight * hinge_slope * (probs[first] - probs[second]).signum();
                derivatives.gradients[first] += gradient * probs[first] * (1.0 - probs[first]);
                derivatives.gradients[second] -= gradient * probs[second] * (1.0 - probs[second]);
            }
        }
        total
    }
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("lipschitz", "Lipschitz loss", Stage::During);
    Metadata { distance: true, parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let data = task.data;
    let pairs = Pair::among(data, task);
    let multiplier = parameters.lambda.unwrap_or(2.0 * task.strength());
    let weight = multiplier * data.count() as f64 / pairs.len().max(1) as f64;
    let optimiser = Lbfgs { tolerance: 1e-7, ..Lbfgs::on(&data.rows) };
    Ok(Box::new(log.record_fit(optimiser.minimise(&Penalised { labels: &data.outcome, pairs, weight }))))
}
