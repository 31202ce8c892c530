//! A linear structural causal model: each node is a weighted sum of its causes, plus noise of its own.
//!
//! A counterfactual takes Pearl's three steps: recover a person's noise, set a node, and recompute.

use super::{Arrow, Graph, Layout, Moments};
use crate::error::{ErrorCode, Result};
use crate::wording::{quoted, quoted_list};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// A cause of which the others leave a smaller share of variance is collinear with them.
const MIN_OWN_VARIANCE: f64 = 1e-10;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Equation {
    intercept: f64,
    /// One for every column of a row; 0 where there is no arrow.
    weights: Vec<f64>,
    noise_variance: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CausalModel {
    pub(super) graph: Graph,
    pub layout: Layout,
    /// One for every column of a row.
    equations: Vec<Equation>,
}

impl CausalModel {
    /// A model of numbers with a given weight for each arrow, and noise of variance 1.
    pub fn with_weights(graph: Graph, weights: &[f64]) -> Self {
        let nodes = graph.names.len();
        let mut equations =
            vec![Equation { intercept: 0.0, weights: vec![0.0; nodes], noise_variance: 1.0 }; nodes];
        for (arrow, &weight) in graph.arrows.iter().zip(weights) {
            equations[arrow.to].weights[arrow.from] = weight;
        }
        Self { graph, layout: Layout::numeric(nodes), equations }
    }

    /// Least squares of each node on its causes.
    pub fn fit(graph: Graph, moments: &Moments) -> Result<Self> {
        let layout = moments.layout.clone();
        let mut equations = Vec::new();
        for (node, name) in graph.names.iter().enumerate() {
            let terms: Vec<usize> = graph.causes(node).flat_map(|cause| layout.columns_of(cause)).collect();
            if moments.people() <= terms.len() as f64 + 1.0 {
                return ErrorCode::CannotCompute.fail(format!(
                    "Column {} cannot be fitted: its causes need more than {} rows. Remove an arrow into it, or add rows.",
                    quoted(name),
                    terms.len() + 1
                ));
            }
            let std_devs =
                DVector::from_fn(terms.len(), |at, _| moments.covariance(terms[at], terms[at]).sqrt());
            let correlation = DMatrix::from_fn(terms.len(), terms.len(), |a, b| {
                moments.covariance(terms[a], terms[b]) / (std_devs[a] * std_devs[b])
            });
            let factor = correlation
                .cholesky()
                .filter(|factor| factor.l_dirty().diagonal().iter().all(|d| d * d > MIN_OWN_VARIANCE))
                .ok_or_else(|| {
                    let causes: Vec<&String> = graph.causes(node).map(|cause| &graph.names[cause]).collect();
                    ErrorCode::CannotCompute.error(format!(
                        "Column {} cannot be fitted: among its causes, {}, one is a linear combination of the \
                         others, so their effects cannot be separated. Remove one of those arrows.",
                        quoted(name),
                        quoted_list(&causes)
                    ))
                })?;
            for column in layout.columns_of(node) {
                let covariances = DVector::from_fn(terms.len(), |at, _| {
                    moments.covariance(terms[at], column) / std_devs[at]
                });
                let solution = factor.solve(&covariances);
                let mut intercept = moments.mean(column);
                let mut weights = vec![0.0; layout.width()];
                for (at, &term) in terms.iter().enumerate() {
                    weights[term] = solution[at] / std_devs[at];
                    intercept -= weights[term] * moments.mean(term);
                }
                let noise_variance = moments.covariance(column, column) - solution.dot(&covariances);
                equations.push(Equation { intercept, weights, noise_variance });
            }
        }
        Ok(Self { graph, layout, equations })
    }

    /// The part of a column's value that one cause contributes.
    pub(super) fn contribution(&self, row: &[f64], cause: usize, column: usize) -> f64 {
        self.layout.columns_of(cause).map(|term| self.equations[column].weights[term] * row[term]).sum()
    }

    /// What a column's causes predict for it.
    pub fn expected(&self, row: &[f64], column: usize) -> f64 {
        let Equation { intercept, weights, .. } = &self.equations[column];
        intercept + weights.iter().zip(row).map(|(weight, value)| weight * value).sum::<f64>()
    }

    /// What the causes leave unexplained: the person's own part.
    pub fn noise(&self, row: &[f64]) -> Vec<f64> {
        (0..row.len()).map(|column| row[column] - self.expected(row, column)).collect()
    }

    /// The row that this noise leads to, perhaps with a node set to a value whatever its causes say.
    pub fn generate(&self, noise: &[f64], intervention: Option<(usize, f64)>) -> Vec<f64> {
        let mut row = vec![0.0; noise.len()];
        for &node in &self.graph.order {
            match intervention {
                Some((set, value)) if set == node => self.layout.set(&mut row, node, value),
                _ => {
                    self.layout.columns_of(node).for_each(|at| row[at] = self.expected(&row, at) + noise[at])
                }
            }
        }
        row
    }

    /// The same person, had `node` been `value`.
    pub fn counterfactual(&self, row: &[f64], node: usize, value: f64) -> Vec<f64> {
        self.generate(&self.noise(row), Some((node, value)))
    }

    /// The same person, had `source` been `baseline` along every path with an unfair arrow (after Chiappa 2019).
    pub fn corrected(&self, row: &[f64], source: usize, baseline: f64, unfair: &[Arrow]) -> Vec<f64> {
        let mut corrected = self.counterfactual(row, source, baseline);
        let mut propagated = vec![0.0; row.len()];
        self.layout.columns_of(source).for_each(|at| propagated[at] = row[at] - corrected[at]);
        for &to in self.graph.order.iter().filter(|&&node| node != source) {
            for from in self.graph.causes(to).filter(|&from| !unfair.contains(&Arrow { from, to })) {
                self.layout
                    .columns_of(to)
                    .for_each(|at| propagated[at] += self.contribution(&propagated, from, at));
            }
        }
        corrected.iter_mut().zip(propagated).for_each(|(value, propagated)| *value += propagated);
        corrected
    }

    /// Per person fitted, for normal noise. It means something only where every node is a number.
    pub fn log_likelihood(&self) -> f64 {
        let of = |equation: &Equation| libm::log(std::f64::consts::TAU * equation.noise_variance) + 1.0;
        -0.5 * self.equations.iter().map(of).sum::<f64>()
    }
}
