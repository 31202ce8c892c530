//! Minimises loss(X·w) + ridge·|w|²/2 by L-BFGS, preconditioned with the Hessian of the per-row losses.
//!
//! On a plain loss this is close to Newton's method. L-BFGS learns any curvature that a penalty does not report.

use super::FeatureMatrix;
use nalgebra::{Cholesky, DVector, Dyn};

const MAX_ITERATIONS: usize = 200;
const HISTORY_SIZE: usize = 20;
/// The Hessian is recomputed once the scores have moved this far, in root mean square.
const HESSIAN_REFRESH_DISTANCE: f64 = 0.25;
/// Limits a step where scores are saturated, since the Hessian is near 0 there.
const MAX_STEP_SIZE: f64 = 8.0;

/// The first and second derivatives of a loss with respect to each row's score.
pub struct Derivatives {
    pub gradients: Vec<f64>,
    /// Never negative. It only steers the search, so it may be approximate.
    pub hessians: Vec<f64>,
}

impl Derivatives {
    pub fn new(rows: usize) -> Self {
        Self { gradients: vec![0.0; rows], hessians: vec![0.0; rows] }
    }
}

pub trait Loss {
    /// The summed loss. Overwrites `derivatives`.
    fn evaluate(&self, scores: &[f64], derivatives: &mut Derivatives) -> f64;

    /// Hessian terms between rows: each vector v over the rows that is passed to `add` contributes v·vᵀ.
    fn add_cross_terms(&self, _scores: &[f64], _add: &mut dyn FnMut(&[f64])) {}
}

/// A linear classifier, which predicts positive where X·w ≥ 0.
#[derive(Clone, Debug)]
pub struct LinearModel {
    pub weights: Vec<f64>,
    pub converged: bool,
}

#[derive(Clone, Copy)]
pub struct Lbfgs<'a> {
    pub rows: &'a FeatureMatrix,
    pub start: Option<&'a LinearModel>,
    pub ridge: f64,
    pub free_intercept: bool,
    /// The search ends when the expected decrease in loss per row is less than this.
    pub tolerance: f64,
}

type Vector = DVector<f64>;

impl<'a> Lbfgs<'a> {
    pub fn on(rows: &'a FeatureMatrix) -> Self {
        Self { rows, start: None, ridge: 1.0, free_intercept: true, tolerance: 1e-10 }
    }

    pub fn minimise(&self, loss: &dyn Loss) -> LinearModel {
        let rows = self.rows;
        let count = self.rows.row_count();
        let mut ridge = Vector::repeat(rows.width, self.ridge);
        ridge[rows.width - 1] = if self.free_intercept { 0.0 } else { self.ridge };
        let penalty = |weights: &Vector| weights.component_mul(&ridge).dot(weights) / 2.0;
        let gradient_at = |weights: &Vector, derivatives: &Derivatives| {
            Vector::from_vec(rows.transposed_times(&derivatives.gradients)) + weights.component_mul(&ridge)
        };
        let mut weights =
            Vector::from_vec(self.start.map_or_else(|| vec![0.0; rows.width], |start| start.weights.clone()));
        let mut scores = rows.times(weights.as_slice());
        let mut derivatives = Derivatives::new(count);
        let mut value = loss.evaluate(&scores, &mut derivatives) + penalty(&weights);
        let mut gradient = gradient_at(&weights, &derivatives);
        let mut cholesky_factor = None;
        let mut history = Vec::new();
        let mut moved = f64::INFINITY;
        let mut converged = false;

        for iteration in 0..MAX_ITERATIONS {
            if moved > HESSIAN_REFRESH_DISTANCE {
                history.clear();
            }
            if moved > HESSIAN_REFRESH_DISTANCE || iteration % 10 == 0 {
                let mut hessian = rows.gram(&derivatives.hessians);
                loss.add_cross_terms(&scores, &mut |by_row| {
                    let term = Vector::from_vec(rows.transposed_times(by_row));
                    hessian.ger(1.0, &term, &term, 1.0);
                });
                (0..rows.width).for_each(|at| hessian[(at, at)] += ridge[at].max(1e-6));
                (cholesky_factor, moved) = (hessian.cholesky().or(cholesky_factor), 0.0);
            }
            let Some(cholesky_factor) = &cholesky_factor else { break };
            let direction = -inverse_hessian_times(&gradient, cholesky_factor, &history);
            let decrease = -gradient.dot(&direction);
            if decrease <= self.tolerance * count as f64 {
                converged = true;
                break;
            }
            let shift = rows.times(direction.as_slice());
            let distance = (shift.iter().map(|v| v * v).sum::<f64>() / count as f64).sqrt();
            let mut step_size = (MAX_STEP_SIZE / distance).min(1.0);
            let accepted = (0..40).find_map(|_| {
                let next_scores: Vec<f64> =
                    scores.iter().zip(&shift).map(|(at, by)| at + step_size * by).collect();
                let next = &weights + &direction * step_size;
                let next_value = loss.evaluate(&next_scores, &mut derivatives) + penalty(&next);
                if next_value <= value - 1e-4 * step_size * decrease {
                    return Some((next_scores, next, next_value));
                }
                // Backtracking by quadratic interpolation.
                let parabola = step_size * decrease / (2.0 * (next_value - value + step_size * decrease));
                step_size *= if parabola.is_nan() { 0.1 } else { parabola.clamp(0.1, 0.5) };
                None
            });
            let Some((next_scores, next, next_value)) = accepted else { break };
            let next_gradient = gradient_at(&next, &derivatives);
            let step = &next - &weights;
            let change = &next_gradient - &gradient;
            if step.dot(&change) > 1e-8 * step_size * decrease {
                history.push((step, change));
                history.drain(..history.len().saturating_sub(HISTORY_SIZE));
            }
            (scores, weights, value, gradient) = (next_scores, next, next_value, next_gradient);
            moved += step_size * distance;
        }
        LinearModel { weights: weights.as_slice().to_vec(), converged }
    }
}

/// The two-loop recursion (Nocedal 1980), over pairs of a step and the change that it made to the gradient.
fn inverse_hessian_times(
    gradient: &Vector,
    cholesky_factor: &Cholesky<f64, Dyn>,
    history: &[(Vector, Vector)],
) -> Vector {
    let mut result = gradient.clone();
    let mut alphas = Vec::new();
    for (step, change) in history.iter().rev() {
        let alpha = step.dot(&result) / step.dot(change);
        result.axpy(-alpha, change, 1.0);
        alphas.push(alpha);
    }
    cholesky_factor.solve_mut(&mut result);
    for ((step, change), alpha) in history.iter().zip(alphas.into_iter().rev()) {
        result.axpy(alpha - change.dot(&result) / step.dot(change), step, 1.0);
    }
    result
}
