//! The latent model of Kusner, Loftus, Russell and Silva (2017). Knowledge K ~ N(0, 1) and a student's traits drive
//! two normal grades and the log rate of a Poisson test score. It is fitted by EM, with K on a grid.

use crate::error::{ErrorCode, Result};
use crate::stats::Scale;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

const GRID: usize = 31;
const STEP: f64 = 1.0 / 3.0;
const MAX_ITERATIONS: usize = 2000;
/// EM has converged when no weight moves by more.
const TOLERANCE: f64 = 1e-5;

type Grid = [f64; GRID];

fn grid_point(at: usize) -> f64 {
    (at as f64 - (GRID / 2) as f64) * STEP
}

#[derive(Clone, Debug)]
pub struct Record {
    /// Indicators of race and sex.
    pub traits: Vec<f64>,
    /// A whole number.
    pub test: f64,
    /// The earlier grade, and the one to be predicted.
    pub grades: [f64; 2],
}

/// Weights are of the traits, then a constant, then knowledge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnowledgeModel {
    pub test: Vec<f64>,
    pub grades: [Vec<f64>; 2],
    pub variances: [f64; 2],
}

fn terms(traits: &[f64], knowledge: f64) -> impl Iterator<Item = f64> {
    traits.iter().copied().chain([1.0, knowledge])
}

fn linear(weights: &[f64], traits: &[f64], knowledge: f64) -> f64 {
    terms(traits, knowledge).zip(weights).map(|(term, weight)| term * weight).sum()
}

/// What the posteriors of all students with the same traits share.
struct Cohort<'a> {
    model: &'a KnowledgeModel,
    /// How many of the grades are known.
    known: usize,
    means: [f64; 2],
    base: Grid,
}

impl<'a> Cohort<'a> {
    fn new(model: &'a KnowledgeModel, traits: &[f64], known: usize) -> Self {
        let loading = |at: usize| model.grades[at][traits.len() + 1];
        let precision = 1.0 + (0..known).map(|at| loading(at).powi(2) / model.variances[at]).sum::<f64>();
        let base = std::array::from_fn(|at| {
            libm::exp(
                -precision * grid_point(at).powi(2) / 2.0
                    - libm::exp(linear(&model.test, traits, grid_point(at))),
            )
        });
        Self {
            model,
            known,
            means: model.grades.each_ref().map(|weights| linear(weights, traits, 0.0)),
            base,
        }
    }

    /// A student's own log likelihood is linear in K, so on an even grid their factor is a geometric series.
    fn posterior(&self, record: &Record) -> Grid {
        let model = self.model;
        let last = record.traits.len() + 1;
        let grade_slope =
            |at: usize| model.grades[at][last] * (record.grades[at] - self.means[at]) / model.variances[at];
        let slope = record.test * model.test[last] + (0..self.known).map(grade_slope).sum::<f64>();
        let mut factor = libm::exp(slope * grid_point(0));
        let ratio = libm::exp(slope * STEP);
        let mut weights = self.base;
        let mut total = 0.0;
        for weight in &mut weights {
            *weight *= factor;
            total += *weight;
            factor *= ratio;
        }
        let scale = 1.0 / total;
        weights.map(|weight| weight * scale)
    }
}

fn mean(posterior: &Grid) -> f64 {
    posterior.iter().enumerate().map(|(at, weight)| weight * grid_point(at)).sum()
}

impl KnowledgeModel {
    /// Each grade keeps at least the share `min_noise` of its variance as noise.
    pub fn fit(records: &[Record], min_noise: f64) -> Result<Self> {
        let mut cohorts: Vec<Vec<&Record>> = Vec::new();
        for record in records {
            match cohorts.iter_mut().find(|cohort| cohort[0].traits == record.traits) {
                Some(cohort) => cohort.push(record),
                None => cohorts.push(vec![record]),
            }
        }
        let scale =
            |value: &dyn Fn(&Record) -> f64| Scale::of(&records.iter().map(value).collect::<Vec<_>>());
        let start =
            |constant, loading| [vec![0.0; records[0].traits.len()], vec![constant, loading]].concat();
        let grades = [0, 1].map(|at| scale(&|record| record.grades[at]));
        // Positive loadings fix the sign of K.
        let mut model = Self {
            test: start(libm::log(scale(&|record| record.test).mean), 0.05),
            grades: grades.map(|scale| start(scale.mean, scale.std_dev / 2.0)),
            variances: grades.map(|scale| 0.75 * scale.std_dev.powi(2)),
        };
        for _ in 0..MAX_ITERATIONS {
            let Some(mut next) = model.em_step(&cohorts, records.len() as f64) else { break };
            next.variances = [0, 1].map(|at| next.variances[at].max(min_noise * grades[at].std_dev.powi(2)));
            let has_converged =
                model.weights().zip(next.weights()).all(|(old, new)| (old - new).abs() < TOLERANCE);
            model = next;
            if has_converged {
                return Ok(model);
            }
        }
        ErrorCode::CannotCompute.fail("The model of latent knowledge did not converge on these students.")
    }

    fn weights(&self) -> impl Iterator<Item = &f64> {
        self.test.iter().chain(self.grades.iter().flatten())
    }

    /// One round of EM: least squares for the grades, and a Newton step for the test.
    fn em_step(&self, cohorts: &[Vec<&Record>], students: f64) -> Option<Self> {
        let width = self.test.len();
        let mut products = DMatrix::zeros(width, width);
        let mut hessian = DMatrix::zeros(width, width);
        // Sums of each term times the two grades and the test's residual.
        let mut sums = [0; 3].map(|_| DVector::<f64>::zeros(width));
        let mut squares = [0.0; 2];
        for records in cohorts {
            let traits = &records[0].traits;
            let cohort = Cohort::new(self, traits, 2);
            let mut mass = [0.0; GRID];
            let mut value_sums = [0.0; 3];
            let mut by_knowledge = [0.0; 3];
            for record in records {
                let posterior = cohort.posterior(record);
                let knowledge = mean(&posterior);
                mass.iter_mut().zip(posterior).for_each(|(mass, weight)| *mass += weight);
                for (at, value) in [record.grades[0], record.grades[1], record.test].into_iter().enumerate() {
                    value_sums[at] += value;
                    by_knowledge[at] += value * knowledge;
                }
                (0..2).for_each(|at| squares[at] += record.grades[at].powi(2));
            }
            let row = |knowledge| DVector::from_iterator(width, terms(traits, knowledge));
            for (at, sum) in sums.iter_mut().enumerate() {
                sum.axpy(value_sums[at], &row(0.0), 1.0);
                sum[width - 1] += by_knowledge[at];
            }
            for (at, mass) in mass.into_iter().enumerate() {
                let row = row(grid_point(at));
                let expected = mass * libm::exp(linear(&self.test, traits, grid_point(at)));
                products.ger(mass, &row, &row, 1.0);
                hessian.ger(expected, &row, &row, 1.0);
                sums[2].axpy(-expected, &row, 1.0);
            }
        }
        let products = products.cholesky()?;
        let step = hessian.cholesky()?.solve(&sums[2]);
        let grades = [0, 1].map(|at| products.solve(&sums[at]));
        Some(Self {
            test: self.test.iter().zip(&step).map(|(weight, step)| weight + step).collect(),
            variances: [0, 1].map(|at| (squares[at] - grades[at].dot(&sums[at])) / students),
            grades: grades.map(|weights| weights.as_slice().to_vec()),
        })
    }

    /// The mean of K given what is known at admission: traits, test and the earlier grade.
    pub fn knowledge(&self, record: &Record) -> f64 {
        mean(&Cohort::new(self, &record.traits, 1).posterior(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{near, seeded};
    use rand::RngExt;
    use rand_distr::Poisson;
    use rand_distr::StandardNormal;

    #[test]
    fn em_recovers_simulated_weights_and_knowledge() {
        let mut rng = seeded(1);
        let student = |at: u32| {
            let [knowledge, first, second]: [f64; 3] = [0; 3].map(|_| rng.sample(StandardNormal));
            let group = f64::from(at % 2);
            let test = rng.sample(Poisson::new((3.5 - 0.2 * group + 0.2 * knowledge).exp()).unwrap());
            let grades = [
                3.0 + 0.3 * group + 0.4 * knowledge + 0.3 * first,
                -0.5 * group + 0.6 * knowledge + 0.7 * second,
            ];
            (Record { traits: vec![group], test, grades }, knowledge)
        };
        let (records, truths): (Vec<Record>, Vec<f64>) = (0..20_000).map(student).unzip();
        let model = KnowledgeModel::fit(&records, 0.0).unwrap();
        // About three standard errors of each equation's least certain weight.
        let all_near = |found: &[f64], truth: &[f64], tolerance| {
            found.iter().zip(truth).for_each(|(&a, &b)| near(a, b, tolerance))
        };
        all_near(&model.test, &[-0.2, 3.5, 0.2], 0.012);
        all_near(&model.grades[0], &[0.3, 3.0, 0.4], 0.022);
        all_near(&model.grades[1], &[-0.5, 0.0, 0.6], 0.04);
        all_near(&model.variances, &[0.09, 0.49], 0.02);
        // The posterior's precision is close to 1 + 0.4²/0.3² + 0.2² × 30, which is 4.
        let squares: f64 =
            records.iter().zip(truths).map(|(record, truth)| (model.knowledge(record) - truth).powi(2)).sum();
        near(squares / records.len() as f64, 0.25, 0.015);
    }
}
