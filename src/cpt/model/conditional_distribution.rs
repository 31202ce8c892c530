//! The conditional distribution, q, of the permuted variable in each stratum. It is normal for numbers, and categorical
//! for labels.

use crate::cpt::swap::NaturalParameters;
use crate::error::Result;
use crate::limits;
use crate::stats::checked_div;
use crate::stats::gam::{GaussianFit, LogitFit, Shape};
use crate::stats::regression::{ByStratum, LinearSpline, RegressionData};

/// Added to every variance, so that one can divide by it.
const MIN_VARIANCE: f64 = 1e-12;
/// Pseudo-observations that shrink a local probability or variance toward the overall one.
const PROB_PRIOR: f64 = 1.0;
const VARIANCE_PRIOR: f64 = 5.0;
/// A probability that least squares puts lower is raised to this share of the label's overall one.
const MIN_PROB: f64 = 0.01;

pub struct ConditionalDistribution {
    pub mean: ByStratum,
    pub variance: ByStratum,
}

impl ConditionalDistribution {
    fn normal(mean: ByStratum, variance: &ByStratum) -> Self {
        Self { mean, variance: variance.map(|variance| variance + MIN_VARIANCE) }
    }

    fn categorical(probs: ByStratum) -> Self {
        Self { variance: probs.map(|prob| (prob * (1.0 - prob)).max(0.0) + MIN_VARIANCE), mean: probs }
    }

    pub(super) fn empirical(data: &RegressionData, levels: &LinearSpline) -> Self {
        Self::on_spline(data, levels, 0.0, 0.0)
    }

    pub(super) fn flexible(data: &RegressionData, spline: &LinearSpline) -> Self {
        Self::on_spline(data, spline, PROB_PRIOR, VARIANCE_PRIOR)
    }

    fn on_spline(data: &RegressionData, spline: &LinearSpline, prob_prior: f64, variance_prior: f64) -> Self {
        let RegressionData { permuted, strata, people, .. } = data;
        let sums = strata.sums_of(permuted, people);
        if permuted.levels.is_some() {
            return Self::categorical(spline.smooth(&sums, prob_prior));
        }
        let mean = spline.least_squares(&sums);
        let variance = spline.smooth(&strata.squares_about(permuted, &mean, people), variance_prior);
        Self::normal(mean, &variance)
    }

    /// From least-squares `means` on this many `terms`. Those follow some of the noise, and permutations that followed
    /// it too would vary too little. So the means are shrunk until they leave as much variance as the noise has.
    pub(super) fn shrunk(data: &RegressionData, mut means: ByStratum, terms: usize) -> Self {
        let RegressionData { permuted, strata, people, .. } = data;
        let total = strata.total();
        let width = means.width;
        let squares = strata.squares_about(permuted, &means, people);
        let overfit_ratio = terms as f64 / (total - terms as f64).max(1.0);
        for (column, sum) in permuted.totals(people).iter().enumerate() {
            let overall = sum / total;
            let residual_squares: f64 = squares.values[column..].iter().step_by(width).sum();
            let stratum_means = means.values[column..].iter().step_by(width).zip(&strata.people);
            let explained: f64 = stratum_means.map(|(mean, people)| people * (mean - overall).powi(2)).sum();
            let noise = checked_div(residual_squares * overfit_ratio, explained).unwrap_or(1.0).min(1.0);
            for mean in means.values[column..].iter_mut().step_by(width) {
                // A probability's variance is μ(1 − μ), and a number's is its mean squared distance from μ.
                *mean = match permuted.levels {
                    Some(_) => (overall + (1.0 - noise).sqrt() * (*mean - overall)).max(MIN_PROB * overall),
                    None => overall + (1.0 - noise.sqrt()) * (*mean - overall),
                };
            }
        }
        if permuted.levels.is_none() {
            return Self::normal(means, &ByStratum::column(Vec::new())).with_pooled_variance(data);
        }
        for probs in means.values.chunks_exact_mut(width) {
            let sum: f64 = probs.iter().sum();
            probs.iter_mut().for_each(|prob| *prob /= sum);
        }
        Self::categorical(means)
    }

    /// One variance for all strata, as the classic method has.
    pub(super) fn with_pooled_variance(self, data: &RegressionData) -> Self {
        if data.permuted.levels.is_some() {
            return self;
        }
        let squares: f64 =
            data.strata.squares_about(&data.permuted, &self.mean, &data.people).values.iter().sum();
        let pooled = squares / data.strata.total();
        let strata = data.strata.count();
        Self::normal(self.mean, &ByStratum::column(vec![pooled; strata]))
    }

    /// The classic method's GAM, or its straight line.
    pub(super) fn additive(data: &RegressionData, shape: Shape) -> Result<Self> {
        let RegressionData { permuted, strata, .. } = data;
        let given: Vec<f64> = (0..permuted.values.len()).map(|row| strata.values[strata.of(row)]).collect();
        let Some(levels) = permuted.levels else {
            let fit = GaussianFit::new(shape, &given, &permuted.values);
            let mean = ByStratum::column(strata.values.iter().map(|&at| fit.mean(at)).collect());
            return Ok(Self::normal(mean, &ByStratum::column(vec![fit.sigma * fit.sigma; strata.count()])));
        };
        limits::check(
            levels as f64,
            limits::MAX_LOGIT_LABELS,
            "labels for a logit model",
            "Use the model “flexible”.",
        )?;
        let codes: Vec<u32> = permuted.values.iter().map(|&code| code as u32).collect();
        let fit = LogitFit::new(shape, &given, &codes, levels);
        Ok(Self::categorical(ByStratum {
            width: levels,
            values: strata.values.iter().flat_map(|&at| fit.probs(at)).collect(),
        }))
    }

    /// The natural parameters for rows in the given strata.
    #[inline(never)]
    pub fn natural(&self, strata: impl Iterator<Item = usize>) -> NaturalParameters {
        let mean = &self.mean;
        let variance = &self.variance;
        match mean.width {
            1 if variance.values.iter().all(|&other| other == variance.values[0]) => {
                NaturalParameters::linear(strata.map(|at| mean[at][0] / variance[at][0]))
            }
            1 => NaturalParameters::quadratic(
                strata.map(|at| [mean[at][0] / variance[at][0], -0.5 / variance[at][0]]),
            ),
            levels => NaturalParameters::levels(
                levels,
                strata.flat_map(|at| mean[at].iter().map(|&prob| libm::log(prob))),
            ),
        }
    }
}
