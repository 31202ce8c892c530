//! A sparse Gaussian process classifier with an RBF kernel.
//!
//! With inducing rows Z and K_ZZ = LLᵀ, the function is f(x) = (L⁻¹k(Z, x))·u with u ~ N(0, I). A Gaussian over u
//! maximises the expected log likelihood minus its KL divergence from that prior. The likelihood need not be
//! log-concave, so natural gradient steps are shortened until they improve the bound.

use super::{DistanceMetric, FeatureMatrix, NeighbourIndex, NoisyLabel};
use crate::stats::bisect;
use nalgebra::{DMatrix, DVector};

/// The prior's standard deviation, in log odds.
const AMPLITUDE: f64 = 5.0;
const QUADRATURE_NODES: usize = 12;
const MAX_ITERATIONS: usize = 200;
/// The fit ends when a step gains less than this for each row.
const TOLERANCE: f64 = 1e-6;

pub struct GaussianProcess {
    kernel: Kernel,
    /// L⁻¹.
    whitening: DMatrix<f64>,
    posterior: Posterior,
    pub converged: bool,
}

struct Kernel {
    inducing: NeighbourIndex,
    length_scale: f64,
}

impl Kernel {
    fn at(&self, rows: &FeatureMatrix, row: usize) -> impl Iterator<Item = f64> {
        let negative_gamma = -0.5 / (self.length_scale * self.length_scale);
        let squares = self.inducing.squared_distances(rows, row).into_iter();
        squares.map(move |square| AMPLITUDE * AMPLITUDE * libm::exp(negative_gamma * f64::from(square)))
    }

    /// A column for each of the chosen rows.
    fn columns(&self, rows: &FeatureMatrix, chosen: &[u32]) -> DMatrix<f64> {
        let values = chosen.iter().flat_map(|&row| self.at(rows, row as usize)).collect();
        DMatrix::from_vec(self.inducing.members.len(), chosen.len(), values)
    }
}

/// The variational posterior: a Gaussian over u, whose covariance is rootᵀ·root.
struct Posterior {
    mean: DVector<f64>,
    precision: DMatrix<f64>,
    root: DMatrix<f64>,
}

/// The evidence lower bound, and its derivatives with respect to each row's mean and variance.
struct Elbo {
    value: f64,
    gradients: DVector<f64>,
    hessians: Vec<f64>,
}

/// L⁻¹, where the matrix is LLᵀ.
fn inverse_root(matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = matrix.nrows();
    matrix.cholesky()?.l().solve_lower_triangular(&DMatrix::identity(size, size))
}

/// Gauss–Hermite nodes and weights for the mean of a function of a standard normal.
fn quadrature() -> Vec<(f64, f64)> {
    let hermite = |x: f64| (0..QUADRATURE_NODES).fold((0.0, 1.0), |(a, b), n| (b, x * b - n as f64 * a));
    let is_positive = |x: f64| hermite(x).1 > 0.0;
    let factorial: f64 = (1..=QUADRATURE_NODES).map(|n| n as f64).product();
    let cells = (-80..80).map(|step| (f64::from(step) / 10.0, f64::from(step + 1) / 10.0));
    cells
        .filter(|&(low, high)| is_positive(low) != is_positive(high))
        .map(|(low, high)| bisect(low, high, |x| is_positive(x) == is_positive(low)).0)
        .map(|node| (node, factorial / (QUADRATURE_NODES as f64 * hermite(node).0).powi(2)))
        .collect()
}

impl Posterior {
    fn elbo(&self, basis: &DMatrix<f64>, labels: &[NoisyLabel], nodes: &[(f64, f64)]) -> Elbo {
        let log_root: f64 = self.root.diagonal().iter().map(|&value| libm::log(value)).sum();
        let size = self.mean.len() as f64;
        let kl_divergence = (self.root.norm_squared() + self.mean.norm_squared() - size) / 2.0 - log_root;
        let mut elbo = Elbo {
            value: -kl_divergence,
            gradients: DVector::zeros(labels.len()),
            hessians: vec![0.0; labels.len()],
        };
        let means = basis.tr_mul(&self.mean);
        let std_devs = &self.root * basis;
        for (row, label) in labels.iter().enumerate() {
            let std_dev = std_devs.column(row).norm().max(1e-6);
            for &(node, weight) in nodes {
                let [loss, gradient, _] = label.loss(means[row] + std_dev * node);
                elbo.value -= weight * loss;
                elbo.gradients[row] -= weight * gradient;
                elbo.hessians[row] += weight * gradient * node / std_dev;
            }
        }
        elbo
    }
}

impl GaussianProcess {
    /// `labels` go with the `chosen` rows, and the first `inducing` of those are Z. `None` if K_ZZ is not positive
    /// definite.
    pub fn fit(
        rows: &FeatureMatrix,
        chosen: &[u32],
        labels: &[NoisyLabel],
        inducing: usize,
        length_scale: f64,
    ) -> Option<Self> {
        let size = inducing.min(chosen.len());
        let identity = DMatrix::<f64>::identity(size, size);
        let inducing = DistanceMetric(vec![1.0; rows.features.len()]).index(rows, chosen[..size].to_vec());
        let kernel = Kernel { inducing, length_scale };
        // Inducing rows may coincide, and distances have single precision.
        let jitter = &identity * (1e-4 * AMPLITUDE * AMPLITUDE);
        let whitening = inverse_root(kernel.columns(rows, &chosen[..size]) + jitter)?;
        let basis = &whitening * kernel.columns(rows, chosen);
        let transposed = basis.transpose();
        let nodes = quadrature();
        let precision_for = |hessians: &[f64]| {
            let mut scaled = basis.clone();
            scaled.column_iter_mut().zip(hessians).for_each(|(mut column, &by)| column *= by);
            scaled * &transposed + &identity
        };

        // Starting from the wide prior would waste steps; a log loss has a curvature of at most a quarter.
        let precision = precision_for(&vec![0.25; labels.len()]);
        let mut posterior =
            Posterior { mean: DVector::zeros(size), root: inverse_root(precision.clone())?, precision };
        let mut elbo = posterior.elbo(&basis, labels, &nodes);
        let mut converged = false;
        for _ in 0..MAX_ITERATIONS {
            let target = precision_for(&elbo.hessians);
            let gradient = &basis * &elbo.gradients - &posterior.mean;
            let step = (0..20).find_map(|halvings| {
                let step_size = 0.5_f64.powi(halvings);
                let precision = &posterior.precision * (1.0 - step_size) + &target * step_size;
                let root = inverse_root(precision.clone())?;
                let next = Posterior {
                    mean: &posterior.mean + root.tr_mul(&(&root * &gradient)) * step_size,
                    precision,
                    root,
                };
                let found = next.elbo(&basis, labels, &nodes);
                (found.value >= elbo.value - 1e-9).then_some((next, found))
            });
            let Some((next, found)) = step else { break };
            converged = found.value - elbo.value < TOLERANCE * labels.len() as f64;
            (posterior, elbo) = (next, found);
            if converged {
                break;
            }
        }
        Some(Self { kernel, whitening, posterior, converged })
    }

    /// The mean of f at each row.
    pub fn means(&self, rows: &FeatureMatrix) -> Vec<f64> {
        let weights = self.whitening.tr_mul(&self.posterior.mean);
        (0..rows.row_count())
            .map(|row| self.kernel.at(rows, row).zip(&weights).map(|(k, w)| k * w).sum())
            .collect()
    }

    /// The standard deviation of f at each row, with the part of the prior that the inducing rows do not reach.
    pub fn std_devs(&self, rows: &FeatureMatrix) -> Vec<f64> {
        let std_dev = |row: u32| {
            let basis = &self.whitening * self.kernel.columns(rows, &[row]);
            let residual_variance = (AMPLITUDE * AMPLITUDE - basis.norm_squared()).max(0.0);
            ((&self.posterior.root * basis).norm_squared() + residual_variance).sqrt()
        };
        (0..rows.row_count() as u32).map(std_dev).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;
    use crate::testing::one_column;

    #[test]
    fn matches_an_integrated_posterior() {
        // All rows coincide, so f is one number with the prior N(0, 5²), and thirty of forty labels are yes.
        let rows = one_column(&[0.0; 40]);
        let chosen = Vec::from_iter(0..40);
        let label = |row: &u32| NoisyLabel {
            given_positive: f64::from(*row < 30),
            given_negative: f64::from(*row >= 30),
        };
        let process =
            GaussianProcess::fit(&rows, &chosen, &chosen.iter().map(label).collect::<Vec<_>>(), 4, 1.0)
                .unwrap();
        let density = |f: f64| (-f * f / 50.0 - 30.0 * (-f).exp().ln_1p() - 10.0 * f.exp().ln_1p()).exp();
        let moment = |power: i32| {
            (-800..800).map(|at| f64::from(at) / 100.0).map(|f| f.powi(power) * density(f)).sum::<f64>()
        };
        let mean = moment(1) / moment(0);
        near(process.means(&rows)[0], mean, 0.005);
        near(process.std_devs(&rows)[0], (moment(2) / moment(0) - mean * mean).sqrt(), 0.005);
    }

    #[test]
    fn quadrature_gives_the_moments_of_a_normal() {
        for (power, moment) in [(0, 1.0), (1, 0.0), (2, 1.0), (4, 3.0), (8, 105.0)] {
            let found: f64 = super::quadrature().iter().map(|(node, weight)| weight * node.powi(power)).sum();
            assert!((found - moment).abs() < 1e-9, "moment {power} is {found}");
        }
    }
}
