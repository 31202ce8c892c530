//! The choices that define a test.

use super::BATCH;
use crate::error::{Result, within};
use crate::limits;
use crate::options::{Kind, options};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A null hypothesis: which column is independent of which, given what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Hypothesis {
    /// prediction ⟂ group | outcome: the partial confounder test.
    #[default]
    Separation,
    /// Separation among positive outcomes only.
    Opportunity,
    /// prediction ⟂ group.
    Independence,
    /// outcome ⟂ group | prediction.
    Sufficiency,
    /// prediction ⟂ outcome | group: the full confounder test.
    Full,
    /// Separation, where the group is a measure that a good model should track, so that a small p is good news.
    Generalisation,
}

/// What measures the dependence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum StatisticKind {
    /// Products of the residuals of both columns.
    #[default]
    Conditional,
    /// Pearson's r, one-sided.
    Correlation,
    /// The share of variance explained.
    R2,
}

/// A model of the permuted column's distribution, given a numeric condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// Linear splines for the mean and the variance.
    Flexible,
    /// Penalised cubic splines.
    Gam,
    /// A straight line.
    Linear,
}

/// How permutations are to be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SamplerChoice {
    /// Exactly where that is possible, and otherwise by swaps.
    #[default]
    Auto,
    /// By swaps, always.
    Swap,
}

options! {
    /// How to test. The ranges are not checked yet.
    #[derive(Copy)]
    #[serde(default)]
    pub struct TestOptions {
        /// The null hypothesis.
        pub hypothesis: Hypothesis = Hypothesis::default() => Kind::of::<Hypothesis>();
        /// The test statistic.
        pub statistic: StatisticKind = StatisticKind::default() => Kind::of::<StatisticKind>();
        /// The model of the permuted column, given a numeric condition. Default: flexible with the conditional
        /// statistic, and gam with the others.
        pub model: Option<Model> => Kind::of::<Model>();
        /// How permutations are sampled. With auto, sampling is exact where possible.
        pub sampler: SamplerChoice = SamplerChoice::default() => Kind::of::<SamplerChoice>();
        /// The number of permutations.
        pub permutations: Option<f64> => Whole, unwrap_or(1000.0);
        /// The number of steps that the swap sampler takes for each permutation.
        pub steps: Option<f64> => Whole, unwrap_or(50.0);
    }
}

/// A test's options, checked and with their defaults.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// What is tested.
    pub hypothesis: Hypothesis,
    /// What measures the gap.
    pub statistic: StatisticKind,
    /// The permuted column's distribution, given a numeric condition.
    pub model: Model,
    /// How permutations are drawn.
    pub sampler: SamplerChoice,
    /// The number of permutations.
    pub permutations: usize,
    /// The swap sampler's steps for each permutation.
    pub steps: usize,
    /// The seed, from which the result can be repeated.
    pub seed: u64,
}

impl TestOptions {
    /// Rejects what is out of range, and fills in the defaults.
    pub fn check(&self, seed: u64) -> Result<Settings> {
        let usual_model =
            if self.statistic == StatisticKind::Conditional { Model::Flexible } else { Model::Gam };
        Ok(Settings {
            hypothesis: self.hypothesis,
            statistic: self.statistic,
            model: self.model.unwrap_or(usual_model),
            sampler: self.sampler,
            permutations: within("permutations", self.permutations(), 1.0, limits::MAX_PERMUTATIONS as f64)?
                as usize,
            steps: within("steps", self.steps(), 1.0, limits::MAX_STEPS as f64)? as usize,
            seed,
        })
    }
}

impl Settings {
    /// How many batches hold the permutations.
    pub fn batches(&self) -> usize {
        self.permutations.div_ceil(BATCH)
    }
}
