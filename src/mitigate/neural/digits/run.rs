//! One run of a method on the digits, its snapshots, and a probe's accuracy on its output.

use super::data::{CLASSES, Digits, Images};
use super::flow::FlowSampler;
use super::model_trait::ImageModel;
use super::recolouring::Recolouring;
use super::translation::Translation;
use super::vae::Vae;
use crate::error::Result;
use crate::mitigate::neural::layers::{one_hot, values};
use crate::mitigate::neural::probe::Probe;
use crate::mitigate::neural::training::{LossCurves, Training};
use crate::stats::{Purpose, stream};
use crate::table::Table;
use candle_core::Tensor;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A probe's steps: few during training, and more at the end.
const QUICK_PROBE_STEPS: usize = 150;
const FULL_PROBE_STEPS: usize = 800;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DigitMethod {
    Cvae,
    Cflow,
    Translation,
    Recolouring,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DigitOptions {
    pub method: DigitMethod,
    /// The penalty's weight, as a multiple of the recommended one.
    pub strength: f64,
    /// The share of training images whose colour is their digit's.
    pub bias: f64,
}

/// Test images, one of each digit, as rows of 192 numbers.
#[derive(Debug, Serialize, Tsify)]
pub struct DigitSnapshot {
    losses: LossCurves,
    /// Training images, which show the bias.
    training: Vec<f32>,
    original: Vec<f32>,
    output: Vec<f32>,
    removed: Vec<f32>,
}

/// Two probes' accuracies on the test set.
#[derive(Debug, Serialize, Tsify)]
pub struct DigitEvaluation {
    /// Learnt from the training set.
    pub digit: f64,
    /// Learnt from the representative set.
    pub colour: f64,
}

pub struct DigitTraining {
    digits: Digits,
    method: DigitMethod,
    model: Box<dyn ImageModel>,
    training: Training,
    seed: u64,
}

impl DigitTraining {
    pub fn new(table: &Table, options: DigitOptions, seed: u64) -> Result<Self> {
        let DigitOptions { method, strength, bias } = options;
        let mut rng = stream(seed, Purpose::Training, 0);
        let (model, steps): (Box<dyn ImageModel>, _) = match method {
            DigitMethod::Cvae => (Box::new(Vae::new(strength, 0.003, &mut rng)?), 1500),
            DigitMethod::Cflow => (Box::new(FlowSampler::new(strength * 5.0, 0.005, &mut rng)?), 1000),
            DigitMethod::Translation => (Box::new(Translation::new(strength * 1000.0, 0.01, &mut rng)?), 500),
            DigitMethod::Recolouring => (Box::new(Recolouring::new(strength * 0.05, 0.005, &mut rng)?), 1000),
        };
        let digits = Digits::new(table, bias, seed)?;
        Ok(Self { digits, method, model, training: Training::new(steps, rng), seed })
    }

    pub fn advance(&mut self, percent: usize) -> Result<()> {
        self.training.advance(percent, |progress, rng| self.model.step(&self.digits, progress, rng))
    }

    pub fn picture(&self) -> Result<DigitSnapshot> {
        let Images { images, colours, .. } = self.digits.test.one_of_each()?;
        // A contrastive example is shown in the opposite colour.
        let rotation = if self.method == DigitMethod::Recolouring { CLASSES as u32 / 2 } else { 0 };
        let colours = rotate_colours(&colours, rotation)?;
        Ok(DigitSnapshot {
            losses: self.training.curves(),
            training: values(&self.digits.training.one_of_each()?.images)?,
            original: values(&images)?,
            output: values(&self.model.output(&images, &colours)?)?,
            removed: values(&self.model.removed(&images, &colours)?)?,
        })
    }

    /// What a classifier is given for a set. Recolouring adds a copy in every other colour, with its source's labels.
    fn represent(&self, set: &Images) -> Result<Images> {
        let output = |rotation: u32| {
            Ok(self.model.output(&set.images, &rotate_colours(&set.colours, rotation)?)?.detach())
        };
        let parts = match self.method {
            DigitMethod::Recolouring => [Ok(set.images.clone())]
                .into_iter()
                .chain((1..CLASSES as u32).map(output))
                .collect::<Result<_>>()?,
            _ => vec![output(0)?],
        };
        Ok(Images {
            images: Tensor::cat(&parts, 0)?,
            colours: set.colours.repeat(parts.len()),
            digits: set.digits.repeat(parts.len()),
        })
    }

    pub fn evaluation(&self) -> Result<DigitEvaluation> {
        let Digits { test, training, representative, .. } = &self.digits;
        let steps = if self.training.is_finished() { FULL_PROBE_STEPS } else { QUICK_PROBE_STEPS };
        let represented = self.represent(test)?;
        // Contrastive examples are for training only: the classifier is tested on real images.
        let classified = if self.method == DigitMethod::Recolouring { test } else { &represented };
        Ok(DigitEvaluation {
            digit: self.accuracy([&self.represent(training)?, classified], |set| &set.digits, steps)?,
            colour: self.accuracy(
                [&self.represent(representative)?, &represented],
                |set| &set.colours,
                steps,
            )?,
        })
    }

    /// The same on the images as they are.
    pub fn baseline(&self) -> Result<DigitEvaluation> {
        let Digits { test, training, representative, .. } = &self.digits;
        Ok(DigitEvaluation {
            digit: self.accuracy([training, test], |set| &set.digits, FULL_PROBE_STEPS)?,
            colour: self.accuracy([representative, test], |set| &set.colours, QUICK_PROBE_STEPS)?,
        })
    }

    fn accuracy(
        &self,
        [learnt, tested]: [&Images; 2],
        labels: fn(&Images) -> &[u32],
        steps: usize,
    ) -> Result<f64> {
        let probe = Probe::fit(&learnt.images, labels(learnt), CLASSES, steps, self.seed)?;
        let predictions: Vec<u32> = probe.log_probs(&tested.images)?.argmax(1)?.to_vec1()?;
        let correct =
            predictions.iter().zip(labels(tested)).filter(|(prediction, label)| prediction == label).count();
        Ok(correct as f64 / predictions.len() as f64)
    }
}

/// One-hot.
fn rotate_colours(colours: &[u32], by: u32) -> Result<Tensor> {
    let rotated: Vec<u32> = colours.iter().map(|colour| (colour + by) % CLASSES as u32).collect();
    Ok(one_hot(&rotated, CLASSES)?)
}
