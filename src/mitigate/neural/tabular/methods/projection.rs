//! Gradient projection (Zhang, Lemoine and Mitchell 2018). An adversary guesses the group from the model's output, and
//! the model never takes a step that helps it.

use super::prelude::*;
use crate::mitigate::neural::gradients::{debiased_gradient, dot};
use crate::mitigate::neural::tabular::model_trait::Arrows;
use candle_core::backprop::GradStore;

parameters! {
    alpha: Option<f64> = None, 0..=1000;
    project: Option<usize> = None, 0..=1;
    learning_rate: f64 = 0.003, LEARNING_RATES;
    steps: usize = 2000, STEPS;
}

struct AdversarialModel {
    model: Mlp,
    adversary: Mlp,
    constraint: Constraint,
    alpha: f64,
    projects: bool,
    adam: Adam,
    adversary_adam: Adam,
    arrows: Option<Arrows>,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("projection", "Gradient projection", Stage::Represent);
    Metadata { constraint: true, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let constraint = task.constraint();
    let learning_rate = parameters.learning_rate;
    let model = Mlp::new(&[layout.width, HIDDEN_DIM, 1], rng)?;
    let inputs = if constraint == Constraint::Odds { 4 } else { 1 };
    let adversary = Mlp::new(&[inputs, layout.groups], rng)?;
    let alpha = penalty_weight(task, parameters.alpha, 1.0);
    let model = AdversarialModel {
        adam: Adam::adversarial(model.weights(), learning_rate)?,
        adversary_adam: Adam::adversarial(adversary.weights(), 10.0 * learning_rate)?,
        projects: parameters.project.map_or(task.strength() > 0.0 || alpha > 0.0, |on| on == 1),
        arrows: None,
        model,
        adversary,
        constraint,
        alpha,
    };
    Ok((Box::new(model), parameters.steps))
}

impl AdversarialModel {
    fn model_gradients(&self, gradients: &GradStore) -> Vec<Tensor> {
        self.model.weights().iter().filter_map(|weights| gradients.get(weights).cloned()).collect()
    }

    fn adversary_loss(&self, scores: &Tensor, batch: &Batch) -> Result<Tensor> {
        let mut inputs = candle_nn::ops::sigmoid(scores)?;
        if self.constraint == Constraint::Odds {
            inputs = concat_columns(&batch.outcomes.broadcast_mul(&inputs)?, &batch.outcomes)?;
        }
        Ok(cross_entropy(&self.adversary.forward(&inputs)?, &batch.groups)?)
    }
}

impl Model for AdversarialModel {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(BATCH_SIZE)?;
        let scores = self.output(&batch)?;
        let outcome = cross_entropy(&concat_columns(&scores.zeros_like()?, &scores)?, &batch.outcomes)?;
        let group = match batches.for_adversary(self.constraint)? {
            Some(positives) => self.adversary_loss(&self.output(&positives)?, &positives)?,
            None => self.adversary_loss(&scores, &batch)?,
        };
        let mut gradients = outcome.backward()?;
        let adversary_gradients = group.backward()?;
        let prediction_gradient = self.model_gradients(&gradients);
        let adversary_gradient = self.model_gradients(&adversary_gradients);
        let combined =
            debiased_gradient(&prediction_gradient, &adversary_gradient, self.alpha, self.projects)?;

        let norm = dot(&adversary_gradient, &adversary_gradient)?.sqrt();
        let in_plane = |gradient: &[Tensor]| -> Result<[f64; 2]> {
            let along = dot(gradient, &adversary_gradient)? / norm.max(f64::MIN_POSITIVE);
            Ok([along, (dot(gradient, gradient)? - along * along).max(0.0).sqrt()])
        };
        self.arrows = Some(Arrows {
            adversary: [norm, 0.0],
            prediction: in_plane(&prediction_gradient)?,
            combined: in_plane(&combined)?,
        });

        for (weights, gradient) in self.model.weights().iter().zip(combined) {
            gradients.insert(weights, gradient);
        }
        self.adam.step(&gradients, progress)?;
        self.adversary_adam.step(&adversary_gradients, progress)?;
        Ok(vec![("Outcome", outcome), ("Adversary", group)])
    }

    fn output(&self, batch: &Batch) -> Result<Tensor> {
        Ok(self.model.forward(&batch.rows)?)
    }

    fn head(&self) -> Result<Option<Vec<f64>>> {
        Ok(Some(vec![1.0, 0.0]))
    }

    fn arrows(&self) -> Option<Arrows> {
        self.arrows
    }
}
