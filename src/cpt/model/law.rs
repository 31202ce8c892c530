//! q: the law of the shuffled variable in each stratum. It is normal for numbers, and a set of chances for labels.

use super::Data;
use super::hats::Hats;
use crate::cpt::strata::ByStratum;
use crate::cpt::swap::Natural;
use crate::error::Result;
use crate::gam::{GaussianFit, LogitFit, Shape};
use crate::limits;
use crate::numeric::share;

/// Added to every variance, so that one can divide by it.
const LEAST_VARIANCE: f64 = 1e-12;
/// Imagined people who pull a local chance, or a local variance, toward the overall one.
const CHANCE_PRIOR: f64 = 1.0;
const VARIANCE_PRIOR: f64 = 5.0;
/// A chance that least squares puts lower is raised to this share of the label's overall one.
const LEAST_CHANCE: f64 = 0.01;

pub struct Law {
    pub mean: ByStratum,
    pub variance: ByStratum,
}

impl Law {
    fn normal(mean: ByStratum, variance: &ByStratum) -> Self {
        Self { mean, variance: variance.map(|variance| variance + LEAST_VARIANCE) }
    }

    fn categorical(chances: ByStratum) -> Self {
        Self {
            variance: chances.map(|chance| (chance * (1.0 - chance)).max(0.0) + LEAST_VARIANCE),
            mean: chances,
        }
    }

    pub(super) fn empirical(data: &Data, levels: &Hats) -> Self {
        Self::on_hats(data, levels, 0.0, 0.0)
    }

    pub(super) fn flexible(data: &Data, hats: &Hats) -> Self {
        Self::on_hats(data, hats, CHANCE_PRIOR, VARIANCE_PRIOR)
    }

    fn on_hats(data: &Data, hats: &Hats, chance_prior: f64, variance_prior: f64) -> Self {
        let Data { shuffled, strata, people, .. } = data;
        let sums = strata.sums_of(shuffled, people);
        if shuffled.levels.is_some() {
            return Self::categorical(hats.smooth(&sums, chance_prior));
        }
        let mean = hats.least_squares(&sums);
        let variance = hats.smooth(&strata.squares_about(shuffled, &mean, people), variance_prior);
        Self::normal(mean, &variance)
    }

    /// From least-squares `means` on so many `terms`. Those follow some of the noise, and copies that followed it too
    /// would vary too little. So the means are drawn in until they leave as much variance as the noise has.
    pub(super) fn drawn_in(data: &Data, mut means: ByStratum, terms: usize) -> Self {
        let Data { shuffled, strata, people, .. } = data;
        let total = strata.total();
        let width = means.width;
        let squares = strata.squares_about(shuffled, &means, people);
        let absorbed = terms as f64 / (total - terms as f64).max(1.0);
        for (column, sum) in shuffled.totals(people).iter().enumerate() {
            let overall = sum / total;
            let left: f64 = squares.values[column..].iter().step_by(width).sum();
            let own = means.values[column..].iter().step_by(width).zip(&strata.people);
            let explained: f64 = own.map(|(mean, people)| people * (mean - overall).powi(2)).sum();
            let noise = share(left * absorbed, explained).unwrap_or(1.0).min(1.0);
            for mean in means.values[column..].iter_mut().step_by(width) {
                // A chance's variance is μ(1 − μ), and a number's is its mean squared distance from μ.
                *mean = match shuffled.levels {
                    Some(_) => {
                        (overall + (1.0 - noise).sqrt() * (*mean - overall)).max(LEAST_CHANCE * overall)
                    }
                    None => overall + (1.0 - noise.sqrt()) * (*mean - overall),
                };
            }
        }
        if shuffled.levels.is_none() {
            return Self::normal(means, &ByStratum::column(Vec::new())).with_pooled_variance(data);
        }
        for chances in means.values.chunks_exact_mut(width) {
            let sum: f64 = chances.iter().sum();
            chances.iter_mut().for_each(|chance| *chance /= sum);
        }
        Self::categorical(means)
    }

    /// One variance for all strata, as the classic recipe has.
    pub(super) fn with_pooled_variance(self, data: &Data) -> Self {
        if data.shuffled.levels.is_some() {
            return self;
        }
        let squares: f64 =
            data.strata.squares_about(&data.shuffled, &self.mean, &data.people).values.iter().sum();
        let pooled = squares / data.strata.total();
        let strata = data.strata.count();
        Self::normal(self.mean, &ByStratum::column(vec![pooled; strata]))
    }

    /// The classic recipe's GAM, or its straight line.
    pub(super) fn additive(data: &Data, shape: Shape) -> Result<Self> {
        let Data { shuffled, strata, .. } = data;
        let given: Vec<f64> = (0..shuffled.values.len()).map(|row| strata.values[strata.of(row)]).collect();
        let Some(levels) = shuffled.levels else {
            let fit = GaussianFit::new(shape, &given, &shuffled.values);
            let mean = ByStratum::column(strata.values.iter().map(|&at| fit.mean(at)).collect());
            return Ok(Self::normal(mean, &ByStratum::column(vec![fit.sigma * fit.sigma; strata.count()])));
        };
        limits::check(
            levels as f64,
            limits::LOGIT_LABELS,
            "labels for a logit model",
            "Use the model “flexible”.",
        )?;
        let codes: Vec<u32> = shuffled.values.iter().map(|&code| code as u32).collect();
        let fit = LogitFit::new(shape, &given, &codes, levels);
        Ok(Self::categorical(ByStratum {
            width: levels,
            values: strata.values.iter().flat_map(|&at| fit.chances(at)).collect(),
        }))
    }

    /// q's natural parameters for rows in the given strata.
    #[inline(never)]
    pub fn natural(&self, strata: impl Iterator<Item = usize>) -> Natural {
        let mean = &self.mean;
        let variance = &self.variance;
        match mean.width {
            1 if variance.values.iter().all(|&other| other == variance.values[0]) => {
                Natural::linear(strata.map(|at| mean[at][0] / variance[at][0]))
            }
            1 => Natural::quadratic(strata.map(|at| [mean[at][0] / variance[at][0], -0.5 / variance[at][0]])),
            levels => Natural::levels(
                levels,
                strata.flat_map(|at| mean[at].iter().map(|&chance| libm::log(chance))),
            ),
        }
    }
}
