//! Gradient reversal (Ganin and others 2016; Edwards and Storkey 2016; Beutel and others 2017; Madras and others 2018).
//! From an encoder's representation one head predicts the outcome, and an adversary the group. The encoder minimises
//! the first loss minus λ times the second.

use super::prelude::*;
use crate::mitigate::neural::adversary::Adversary;
use crate::mitigate::neural::layers::values;

parameters! {
    lambda: Option<f64> = None, 0..=1000;
    learning_rate: f64 = 0.003, LEARNING_RATES;
    steps: usize = 3000, STEPS;
}

struct AdversarialModel {
    encoder: Mlp,
    head: Mlp,
    adversary: Adversary,
    constraint: Constraint,
    adam: Adam,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("adversarial", "Gradient reversal", Stage::Represent);
    Metadata { product: OutputKind::Code, constraint: true, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let constraint = task.constraint();
    let learning_rate = parameters.learning_rate;
    let encoder = Mlp::new(&[layout.width, HIDDEN_DIM, LATENT_DIM], rng)?;
    let head = Mlp::new(&[LATENT_DIM, 2], rng)?;
    let adversary_inputs = LATENT_DIM + if constraint == Constraint::Odds { 2 } else { 0 };
    let adversary = Mlp::new(&[adversary_inputs, HIDDEN_DIM, layout.groups], rng)?;
    let lambda = penalty_weight(task, parameters.lambda, 3.0);
    let model = AdversarialModel {
        adam: Adam::adversarial([encoder.weights(), head.weights()].concat(), learning_rate)?,
        // Faster, since an adversary that lags is fooled by a representation that only shifts.
        adversary: Adversary::new(adversary, lambda, 4.0 * learning_rate)?,
        encoder,
        head,
        constraint,
    };
    Ok((Box::new(model), parameters.steps))
}

impl Model for AdversarialModel {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(BATCH_SIZE)?;
        let code = self.output(&batch)?;
        let outcome_loss = cross_entropy(&self.head.forward(&code)?, &batch.outcomes)?;
        let (code, batch) = match batches.for_adversary(self.constraint)? {
            Some(positives) => (self.output(&positives)?, positives),
            None => (code, batch),
        };
        let outcomes = (self.constraint == Constraint::Odds).then_some(&batch.outcomes);
        let adversary_loss = self.adversary.step(
            (&code, outcomes),
            &batch.groups,
            (&outcome_loss, &mut self.adam),
            progress,
        )?;
        Ok(vec![("Outcome", outcome_loss), ("Adversary", adversary_loss)])
    }

    fn output(&self, batch: &Batch) -> Result<Tensor> {
        Ok(self.encoder.forward(&batch.rows)?.tanh()?)
    }

    fn head(&self) -> Result<Option<Vec<f64>>> {
        let weights = self.head.weights();
        let logits = [values(&weights[0])?, values(&weights[1])?].concat();
        Ok(Some(logits.as_chunks().0.iter().map(|[no, yes]| f64::from(yes - no)).collect()))
    }
}
