//! Covariate adjustment: residualises a group and a response, by regression on the controls.

use super::{Clusters, LeastSquares, RegressionData, SelectedTerms, Standardised, Strata};
use crate::error::Result;
use crate::stats::Variable;

/// The residuals of a group and of a response.
pub struct Residuals {
    /// Of the group's code.
    pub group: Vec<f64>,
    /// Of the response's code, or of its standardised number.
    pub response: Vec<f64>,
    /// How many terms there are.
    pub terms: usize,
}

/// A group and a response, each of two labels or of numbers, with some controls held fixed.
pub struct CovariateAdjustment {
    /// With a linear term for each number and label.
    pub additive: Residuals,
    /// With their nonlinear terms and interactions too.
    pub flexible: Residuals,
    /// The positions of controls in which both still show a pattern.
    pub lack_of_fit: Vec<usize>,
    /// The response's standard deviation.
    pub response_std_dev: f64,
}

impl CovariateAdjustment {
    /// Each row is one person. The `weights` average 1, and `cluster` holds labels.
    pub fn new(
        [group, response]: [&Variable; 2],
        controls: &[Variable],
        weights: &[f64],
        cluster: Option<&Variable>,
    ) -> Result<Self> {
        let data = RegressionData {
            response: Standardised::new(response, weights),
            permuted: Standardised::new(group, weights),
            strata: Strata::new(controls, false, weights),
            people: weights.to_vec(),
            clusters: Clusters::of(cluster),
        };
        let residualise = |regression: &LeastSquares| Residuals {
            group: regression.quick_residuals(&data.permuted.values),
            response: regression.quick_residuals(&data.response.values),
            terms: regression.rank(),
        };
        let (additive, SelectedTerms { regression, lack_of_fit }) =
            SelectedTerms::after_additive(&data, controls, residualise)?;
        Ok(Self {
            additive,
            flexible: residualise(&regression),
            lack_of_fit,
            response_std_dev: data.response.scale.std_dev,
        })
    }
}
