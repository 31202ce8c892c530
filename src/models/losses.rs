//! The losses of the linear learners.

use super::{Derivatives, Loss};

/// ln(1 + eˣ) and its derivative, the sigmoid, from one exponential that cannot overflow.
pub fn softplus(x: f64) -> (f64, f64) {
    let small = libm::exp(-x.abs());
    (x.max(0.0) + libm::log(1.0 + small), if x > 0.0 { 1.0 } else { small } / (1.0 + small))
}

/// Sums a loss of each row's negative margin. `term` gives the loss and its two derivatives.
fn weighted_sum(
    labels: &[bool],
    weights: Option<&[f64]>,
    scores: &[f64],
    derivatives: &mut Derivatives,
    term: impl Fn(f64) -> [f64; 3],
) -> f64 {
    let mut total = 0.0;
    for (row, (&label, score)) in labels.iter().zip(scores).enumerate() {
        let sign = if label { -1.0 } else { 1.0 };
        let weight = weights.map_or(1.0, |weights| weights[row]);
        let [loss, gradient, hessian] = term(sign * score);
        total += weight * loss;
        derivatives.gradients[row] = weight * sign * gradient;
        derivatives.hessians[row] = weight * hessian;
    }
    total
}

pub struct LogLoss<'a> {
    pub labels: &'a [bool],
    pub weights: Option<&'a [f64]>,
}

impl Loss for LogLoss<'_> {
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64 {
        weighted_sum(self.labels, self.weights, scores, derivatives, |negative_margin| {
            let (loss, error_prob) = softplus(negative_margin);
            [loss, error_prob, error_prob * (1.0 - error_prob)]
        })
    }
}

pub struct SquaredHinge<'a> {
    pub labels: &'a [bool],
    pub weights: Option<&'a [f64]>,
}

impl Loss for SquaredHinge<'_> {
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64 {
        weighted_sum(self.labels, self.weights, scores, derivatives, |negative_margin| {
            match 1.0 + negative_margin {
                hinge if hinge > 0.0 => [hinge * hinge, 2.0 * hinge, 2.0],
                _ => [0.0; 3],
            }
        })
    }
}

/// A noisy label: the probability of the recorded label if the true one is positive, and if it is negative.
#[derive(Clone, Copy, Debug)]
pub struct NoisyLabel {
    pub given_positive: f64,
    pub given_negative: f64,
}

impl NoisyLabel {
    /// The negative log likelihood where the true label has log odds `score`, its derivative, and the Fisher
    /// information.
    pub fn loss(self, score: f64) -> [f64; 3] {
        let small = libm::exp(-score.abs().min(500.0));
        let likely = 1.0 / (1.0 + small);
        let unlikely = small / (1.0 + small);
        let (positive, negative) = if score > 0.0 { (likely, unlikely) } else { (unlikely, likely) };
        let likelihood =
            (self.given_positive * positive + self.given_negative * negative).max(f64::MIN_POSITIVE);
        let complement = ((1.0 - self.given_positive) * positive + (1.0 - self.given_negative) * negative)
            .max(f64::MIN_POSITIVE);
        let slope = (self.given_positive - self.given_negative) * positive * negative;
        [-libm::log(likelihood), -slope / likelihood, (slope / likelihood) * (slope / complement)]
    }
}

impl Loss for Vec<NoisyLabel> {
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64 {
        let mut total = 0.0;
        for (row, (label, &score)) in self.iter().zip(scores).enumerate() {
            let [loss, gradient, hessian] = label.loss(score);
            (derivatives.gradients[row], derivatives.hessians[row]) = (gradient, hessian);
            total += loss;
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;

    #[test]
    fn a_noisy_labels_gradient_matches_finite_differences() {
        for (given_positive, given_negative) in [(1.0, 0.0), (0.5, 0.0), (0.5, 1.0), (1.0, 0.2)] {
            for score in [-30.0, -2.0, 0.3, 4.0] {
                let loss = |score: f64| NoisyLabel { given_positive, given_negative }.loss(score);
                near(loss(score)[1], (loss(score + 1e-5)[0] - loss(score - 1e-5)[0]) / 2e-5, 1e-7);
            }
        }
    }
}
