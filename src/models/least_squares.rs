//! Weighted least squares with a free intercept, by the normal equations.

use super::{FeatureMatrix, LinearModel};
use crate::stats::mean;
use nalgebra::DVector;

/// For each row. One-hot columns add up to the intercept's, so the equations need some ridge to have one solution.
pub const MIN_RIDGE: f64 = 1e-12;
/// Each step takes out most of what that ridge and rounding have left (iterated Tikhonov regularisation).
const STEPS: usize = 3;

/// Minimises the summed squared error + `alpha`·|w|².
pub fn least_squares(
    rows: &FeatureMatrix,
    targets: &[f64],
    weights: Option<&[f64]>,
    alpha: f64,
) -> LinearModel {
    let weights = weights.map_or_else(|| vec![1.0; targets.len()], Vec::from);
    let mut gram = rows.gram(&weights);
    let slopes = 0..rows.width - 1;
    slopes.clone().for_each(|at| gram[(at, at)] += alpha.max(MIN_RIDGE * targets.len() as f64));
    let mut solution = vec![0.0; rows.width];
    solution[rows.width - 1] = mean(targets);
    let Some(factor) = gram.cholesky() else { return LinearModel { weights: solution, converged: false } };
    for _ in 0..STEPS {
        let mut residuals = rows.times(&solution);
        (0..targets.len()).for_each(|row| residuals[row] = weights[row] * (targets[row] - residuals[row]));
        let mut step = DVector::from_vec(rows.transposed_times(&residuals));
        slopes.clone().for_each(|at| step[at] -= alpha * solution[at]);
        factor.solve_mut(&mut step);
        solution.iter_mut().zip(step.iter()).for_each(|(weight, step)| *weight += step);
    }
    LinearModel { weights: solution, converged: true }
}
