//! The probability of each class given one variable: a penalised multinomial logit, by Newton's method.

use super::{Basis, Shape, gcv};
use nalgebra::DMatrix;

/// Rows are pooled in this many even bins, so that Newton's method costs the same for any number of them.
const BINS: usize = 1024;
/// Keeps the optimum finite where the given variable separates the classes.
const RIDGE: f64 = 1e-4;
const MAX_ITERATIONS: usize = 50;
const TOLERANCE: f64 = 1e-8;

#[derive(Clone, Debug)]
pub struct LogitFit {
    basis: Basis,
    /// One function for each class. They sum to zero, so no class is a baseline and their order does not matter.
    coefficients: Vec<f64>,
    pub smoothing: f64,
    pub edof: f64,
}

struct Bin {
    at: f64,
    rows: f64,
    counts: Vec<f64>,
}

impl LogitFit {
    #[inline(never)]
    pub fn new(shape: Shape, given: &[f64], codes: &[u32], classes: usize) -> Self {
        let basis = Basis::over(shape, given);
        let bins = pool(&basis, given, codes, classes);
        let mut fit =
            Self { basis, coefficients: vec![0.0; classes * basis.size()], smoothing: 0.0, edof: 0.0 };
        let mut best: Option<(f64, Self)> = None;
        for smoothing in basis.smoothings() {
            // Each fit starts from the last, smoother one.
            fit.smoothing = smoothing;
            fit.converge(&bins);
            let score = gcv(fit.deviance(&bins), given.len() as f64, fit.edof);
            if best.as_ref().is_none_or(|(lowest, _)| score < *lowest) {
                best = Some((score, fit.clone()));
            }
        }
        best.map_or(fit, |(_, best)| best)
    }

    pub fn probs(&self, at: f64) -> Vec<f64> {
        let mut probs: Vec<f64> =
            self.coefficients.chunks(self.basis.size()).map(|own| self.basis.combine(own, at)).collect();
        let highest = probs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        probs.iter_mut().for_each(|score| *score = libm::exp(*score - highest).max(1e-300));
        let total: f64 = probs.iter().sum();
        probs.iter_mut().for_each(|prob| *prob /= total);
        probs
    }

    fn deviance(&self, bins: &[Bin]) -> f64 {
        let of_bin =
            |bin: &Bin| bin.counts.iter().zip(self.probs(bin.at)).map(|(n, p)| n * libm::log(p)).sum::<f64>();
        -2.0 * bins.iter().map(of_bin).sum::<f64>()
    }

    /// With two classes each function is half the log odds, so twice the penalty on each is λ on the log odds.
    fn penalty(&self) -> DMatrix<f64> {
        let size = self.basis.size();
        let own = self.basis.penalty(2.0 * self.smoothing, RIDGE);
        let all = self.coefficients.len();
        DMatrix::from_fn(all, all, |i, j| if i / size == j / size { own[(i % size, j % size)] } else { 0.0 })
    }

    /// The gradient of the log likelihood, and its information matrix.
    fn derivatives(&self, bins: &[Bin]) -> (DMatrix<f64>, DMatrix<f64>) {
        let size = self.basis.size();
        let all = self.coefficients.len();
        let mut gradient = DMatrix::zeros(all, 1);
        let mut information = DMatrix::zeros(all, all);
        for bin in bins {
            let probs = self.probs(bin.at);
            let terms = self.basis.terms(bin.at);
            for (a, &prob) in probs.iter().enumerate() {
                for (i, first) in terms.clone() {
                    gradient[a * size + i] += first * (bin.counts[a] - bin.rows * prob);
                    for (b, &other) in probs.iter().enumerate() {
                        let weight = bin.rows * prob * (f64::from(u8::from(a == b)) - other) * first;
                        terms.clone().for_each(|(j, second)| {
                            information[(b * size + j, a * size + i)] += weight * second
                        });
                    }
                }
            }
        }
        (gradient, information)
    }

    fn converge(&mut self, bins: &[Bin]) {
        let penalty = self.penalty();
        let penalty_gradient = |coefficients: &[f64], i: usize| {
            penalty.column(i).iter().zip(coefficients).map(|(p, c)| p * c).sum::<f64>()
        };
        let objective = |fit: &Self| {
            let term = |(i, c): (usize, &f64)| c * penalty_gradient(&fit.coefficients, i);
            fit.deviance(bins) + fit.coefficients.iter().enumerate().map(term).sum::<f64>()
        };
        let mut value = objective(self);
        for iteration in 1..=MAX_ITERATIONS {
            let (mut gradient, information) = self.derivatives(bins);
            for (i, slope) in gradient.iter_mut().enumerate() {
                *slope -= penalty_gradient(&self.coefficients, i);
            }
            let factor =
                (&information + &penalty).cholesky().expect("the ridge makes the matrix positive definite");
            let start = self.coefficients.clone();
            let step = factor.solve(&gradient);
            let previous = value;
            for halvings in 0..30 {
                let length = 0.5f64.powi(halvings);
                self.coefficients =
                    start.iter().zip(step.iter()).map(|(from, by)| from + length * by).collect();
                value = objective(self);
                if value <= previous {
                    break;
                }
            }
            if previous - value <= TOLERANCE * (1.0 + value) || iteration == MAX_ITERATIONS {
                self.edof = factor.solve(&information).trace();
                return;
            }
        }
    }
}

/// The bins that hold any row, each at the mean of its rows.
fn pool(basis: &Basis, given: &[f64], codes: &[u32], classes: usize) -> Vec<Bin> {
    let mut bins: Vec<Bin> =
        (0..=BINS).map(|_| Bin { at: 0.0, rows: 0.0, counts: vec![0.0; classes] }).collect();
    for (&at, &code) in given.iter().zip(codes) {
        // An irrational offset keeps round values off the edges, where a change of unit could move them to the next
        // bin.
        let bin = &mut bins[(basis.position(at) * BINS as f64 + std::f64::consts::FRAC_1_PI) as usize];
        bin.rows += 1.0;
        bin.at += (at - bin.at) / bin.rows;
        bin.counts[code as usize] += 1.0;
    }
    bins.retain(|bin| bin.rows > 0.0);
    bins
}
