//! Generalised additive models of one variable: penalised B-splines (Eilers and Marx 1996), or a straight line.

mod basis;
mod gaussian;
mod logit;

pub use basis::{Basis, Shape};
pub use gaussian::GaussianFit;
pub use logit::LogitFit;

/// Inflates the degrees of freedom against GCV's tendency to undersmooth (Kim and Gu 2004).
const EDOF_INFLATION: f64 = 1.4;

/// Generalised cross-validation: lower is better.
fn gcv(deviance: f64, rows: f64, edof: f64) -> f64 {
    let residual_df = rows - EDOF_INFLATION * edof;
    if residual_df > 0.0 { rows * deviance / (residual_df * residual_df) } else { f64::INFINITY }
}

#[cfg(test)]
mod tests;
