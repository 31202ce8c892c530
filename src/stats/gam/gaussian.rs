//! response = f(given) + normal noise, by penalised least squares.

use super::basis::SPLINES;
use super::{Basis, Shape, gcv};
use crate::stats::{Scale, argmax};
use nalgebra::DMatrix;

const RIDGE: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct GaussianFit {
    basis: Basis,
    coefficients: Vec<f64>,
    /// λ, chosen by GCV.
    pub smoothing: f64,
    /// Effective degrees of freedom.
    pub edof: f64,
    /// The standard deviation of the residuals, over n.
    pub sigma: f64,
}

impl GaussianFit {
    #[inline(never)]
    pub fn new(shape: Shape, given: &[f64], response: &[f64]) -> Self {
        let basis = Basis::over(shape, given);
        let scale = Scale::of(response);
        let rows = given.len() as f64;
        let (gram, moments, squares) = normal_equations(&basis, given, response, scale);
        let solve = |smoothing: f64| {
            let penalty = basis.penalty(smoothing, RIDGE * (1.0 + rows * 1e-4));
            let factor = (&gram + penalty).cholesky().expect("the ridge makes the matrix positive definite");
            let coefficients = factor.solve(&moments);
            let edof = factor.solve(&gram).trace();
            let explained =
                |i: usize| coefficients[i] * (2.0 * moments[i] - gram.column(i).dot(&coefficients.column(0)));
            let deviance = (squares - (0..basis.size()).map(explained).sum::<f64>()).max(0.0);
            let coefficients = coefficients.iter().map(|&standard| scale.restore(standard)).collect();
            (gcv(deviance, rows, edof), Self { basis, coefficients, smoothing, edof, sigma: 0.0 })
        };
        let mut fits: Vec<(f64, Self)> = basis.smoothings().into_iter().map(solve).collect();
        let (_, mut fit) = fits.swap_remove(argmax(fits.iter().map(|(score, _)| -score)));
        let residual = |(&at, &value): (&f64, &f64)| ((value - fit.mean(at)) / scale.std_dev).powi(2);
        fit.sigma = (given.iter().zip(response).map(residual).sum::<f64>() / rows).sqrt() * scale.std_dev;
        fit
    }

    #[inline(never)]
    pub fn mean(&self, at: f64) -> f64 {
        self.basis.combine(&self.coefficients, at)
    }
}

/// XᵀX, Xᵀy and yᵀy, for the standardised response y.
#[inline(never)]
fn normal_equations(
    basis: &Basis,
    given: &[f64],
    response: &[f64],
    scale: Scale,
) -> (DMatrix<f64>, DMatrix<f64>, f64) {
    let (mut gram, mut moments, mut squares) = ([[0.0; SPLINES]; SPLINES], [0.0; SPLINES], 0.0);
    for (&at, &value) in given.iter().zip(response) {
        let (first, terms) = basis.window(at);
        let value = scale.standardise(value);
        for (i, term) in (first..).zip(terms) {
            moments[i] += term * value;
            gram[i][first..first + 4].iter_mut().zip(terms).for_each(|(sum, other)| *sum += term * other);
        }
        squares += value * value;
    }
    let size = basis.size();
    (DMatrix::from_fn(size, size, |i, j| gram[i][j]), DMatrix::from_fn(size, 1, |i, _| moments[i]), squares)
}
