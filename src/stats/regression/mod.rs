//! Regression of two variables on some conditions, shared by the audit's adjusted gaps and the permutation test.

mod block;
mod clusters;
mod coefficient;
pub mod discontinuities;
mod gram;
mod least_squares;
mod linear_spline;
mod moments;
mod quadratic;
mod radix_sort;
mod residualise;
mod standardised;
mod strata;
mod term_search;
mod tiles;

pub use clusters::{Clusters, MIN_CLUSTERS, by_cluster};
pub use coefficient::{Coefficient, MIN_RESIDUAL_VARIANCE, mean_square};
pub use least_squares::LeastSquares;
pub use linear_spline::LinearSpline;
pub use residualise::{CovariateAdjustment, Residuals};
pub use standardised::Standardised;
pub use strata::{ByStratum, Strata};
pub use term_search::SelectedTerms;

/// The variables of a regression, ready for fitting.
pub struct RegressionData {
    pub response: Standardised,
    /// The variable whose effect is measured. The test permutes it.
    pub permuted: Standardised,
    pub strata: Strata,
    /// Each row's weight in a fit: its frequency, or its survey weight scaled to a mean of 1.
    pub people: Vec<f64>,
    /// Present with clusters or weights.
    pub clusters: Option<Clusters>,
}
