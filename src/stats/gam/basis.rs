//! The spline basis, and its roughness penalty.

use crate::stats::extent;
use nalgebra::DMatrix;

pub const SPLINES: usize = 8;
const INTERVALS: usize = SPLINES - 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Eight cubic B-splines on even knots.
    Spline,
    Line,
}

#[derive(Clone, Copy, Debug)]
pub struct Basis {
    shape: Shape,
    low: f64,
    range: f64,
}

impl Basis {
    pub fn over(shape: Shape, given: &[f64]) -> Self {
        let (low, high) = extent(given.iter().copied());
        Self { shape, low, range: if high > low { high - low } else { 1.0 } }
    }

    pub fn size(&self) -> usize {
        match self.shape {
            Shape::Spline => SPLINES,
            Shape::Line => 2,
        }
    }

    /// Where `at` lies in the range, from 0 to 1.
    pub fn position(&self, at: f64) -> f64 {
        (at - self.low) / self.range
    }

    /// The first function that is not zero at `at`, and the values of four from there on.
    pub fn window(&self, at: f64) -> (usize, [f64; 4]) {
        let position = self.position(at);
        match self.shape {
            Shape::Line => (0, [1.0 - position, position, 0.0, 0.0]),
            Shape::Spline => {
                let first = ((position * INTERVALS as f64) as usize).min(INTERVALS - 1);
                let t = position * INTERVALS as f64 - first as f64;
                let outer = |t: f64| t * t * t / 6.0;
                let inner = |t: f64| 2.0 / 3.0 - t * t + t * t * t / 2.0;
                (first, [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)])
            }
        }
    }

    /// The functions that are not zero at `at`, each with its value.
    pub fn terms(&self, at: f64) -> impl Iterator<Item = (usize, f64)> + Clone + use<> {
        let (first, values) = self.window(at);
        (first..self.size()).zip(values)
    }

    pub fn combine(&self, coefficients: &[f64], at: f64) -> f64 {
        self.terms(at).map(|(function, value)| coefficients[function] * value).sum()
    }

    /// The values of λ to try, smoothest first: eleven from 10³ to 10⁻³. A line has nothing to smooth.
    pub fn smoothings(&self) -> Vec<f64> {
        match self.shape {
            Shape::Spline => (0..=10).map(|step| libm::pow(10.0, 3.0 - 0.6 * f64::from(step))).collect(),
            Shape::Line => vec![0.0],
        }
    }

    /// λ times the squared second differences of the coefficients, plus a `ridge` that keeps the fit unique.
    pub fn penalty(&self, smoothing: f64, ridge: f64) -> DMatrix<f64> {
        const SECOND_DIFFERENCE: [f64; 3] = [1.0, -2.0, 1.0];
        let mut penalty = DMatrix::from_diagonal_element(self.size(), self.size(), ridge);
        for start in 0..self.size() - 2 {
            for (i, j) in (0..9).map(|at| (at / 3, at % 3)) {
                penalty[(start + i, start + j)] += smoothing * SECOND_DIFFERENCE[i] * SECOND_DIFFERENCE[j];
            }
        }
        penalty
    }
}
