//! Regression of two variables on some conditions, shared by the audit's adjusted gaps and the permutation test.

mod clusters;
mod covariate_adjustment;
pub mod discontinuities;
mod least_squares;
mod linear_spline;
mod standardised;
mod strata;
mod term_search;

pub use clusters::Clusters;
pub use covariate_adjustment::{CovariateAdjustment, Residuals};
pub use least_squares::LeastSquares;
pub use linear_spline::LinearSpline;
pub use standardised::Standardised;
pub use strata::{ByStratum, Strata};
pub use term_search::SelectedTerms;

/// The variables of a regression, ready for fitting.
pub struct RegressionData {
    pub response: Standardised,
    /// The variable whose effect is measured. The test permutes it.
    pub permuted: Standardised,
    pub strata: Strata,
    /// How much each row counts in a fit: its people, or its weight scaled to a mean of 1.
    pub people: Vec<f64>,
    /// Present with clusters or weights.
    pub clusters: Option<Clusters>,
}
