//! The training loop. It advances by whole percents, so a run can be shown as it goes and repeated to any point.

use crate::error::{ErrorCode, Result};
use crate::stats::SeededRng;
use candle_core::backprop::GradStore;
use candle_core::{Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use serde::Serialize;
use tsify::Tsify;

/// A run has diverged once a loss is this many times its first value, or this large if that was under 1.
const DIVERGENCE_FACTOR: f32 = 1e3;

/// Adam, whose learning rate falls to 0 over the second half of a run, so that the last weights are stable.
pub struct Adam {
    optimiser: AdamW,
    learning_rate: f64,
}

impl Adam {
    pub fn new(weights: Vec<Var>, learning_rate: f64) -> Result<Self> {
        Self::with_momentum(weights, learning_rate, 0.9)
    }

    /// With less momentum, since adversarial training overshoots otherwise.
    pub fn adversarial(weights: Vec<Var>, learning_rate: f64) -> Result<Self> {
        Self::with_momentum(weights, learning_rate, 0.5)
    }

    fn with_momentum(weights: Vec<Var>, learning_rate: f64, beta1: f64) -> Result<Self> {
        let settings = ParamsAdamW { beta1, weight_decay: 0.0, ..ParamsAdamW::default() };
        Ok(Self { optimiser: AdamW::new(weights, settings)?, learning_rate })
    }

    /// Moves its own weights only. `progress` runs from 0 to 1.
    pub fn step(&mut self, gradients: &GradStore, progress: f64) -> Result<()> {
        self.optimiser.set_learning_rate(self.learning_rate * (2.0 - 2.0 * progress).min(1.0));
        Ok(self.optimiser.step(gradients)?)
    }
}

/// The losses of one batch, by name.
pub type Losses = Vec<(&'static str, Tensor)>;

/// A loss over a run, averaged within each percent of it.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LossCurve {
    pub name: String,
    pub steps: Vec<usize>,
    pub values: Vec<f32>,
}

pub struct Training {
    rng: SeededRng,
    steps: usize,
    done: usize,
    percent: usize,
    curves: Vec<LossCurve>,
    divergence_limits: Vec<f32>,
}

impl Training {
    pub fn new(steps: usize, rng: SeededRng) -> Self {
        Self { rng, steps, done: 0, percent: 0, curves: Vec::new(), divergence_limits: Vec::new() }
    }

    pub fn is_finished(&self) -> bool {
        self.percent == 100
    }

    pub fn curves(&self) -> LossCurves {
        LossCurves { done: self.done, steps: self.steps, curves: self.curves.clone() }
    }

    /// Takes steps until `percent` of the run is done. `step` trains on one batch, given the progress from 0 to 1.
    pub fn advance(
        &mut self,
        percent: usize,
        mut step: impl FnMut(f64, &mut SeededRng) -> Result<Losses>,
    ) -> Result<()> {
        while self.percent < percent.min(100) {
            self.percent += 1;
            let start = self.done;
            let end = (self.steps * self.percent).div_ceil(100);
            while self.done < end {
                let losses = step(self.done as f64 / self.steps as f64, &mut self.rng)?;
                self.done += 1;
                self.record(&losses, end, end - start)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, losses: &Losses, end: usize, batches: usize) -> Result<()> {
        for (at, (name, loss)) in losses.iter().enumerate() {
            let value: f32 = loss.to_scalar()?;
            if at == self.curves.len() {
                self.curves.push(LossCurve { name: (*name).into(), steps: Vec::new(), values: Vec::new() });
                self.divergence_limits.push(DIVERGENCE_FACTOR * value.abs().max(1.0));
            }
            if !value.is_finite() || value.abs() > self.divergence_limits[at] {
                return ErrorCode::Diverged.fail(format!(
                    "Training diverged at batch {} of {}, and was stopped: the loss “{name}” grew without limit. \
                     Lower the learning rate, or the weight of the penalty.",
                    self.done, self.steps
                ));
            }
            let LossCurve { steps, values, .. } = &mut self.curves[at];
            if steps.last() != Some(&end) {
                steps.push(end);
                values.push(0.0);
            }
            values[steps.len() - 1] += value / batches as f32;
        }
        Ok(())
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct LossCurves {
    pub done: usize,
    pub steps: usize,
    pub curves: Vec<LossCurve>,
}
