//! Gradient reversal (Ganin and others 2016; Edwards and Storkey 2016; Beutel and others 2017; Madras and others 2018).
//! From an encoder's representation one head predicts the outcome, and an adversary the group. The encoder minimises
//! the first loss minus λ times the second.

use super::prelude::*;
use crate::mitigate::neural::gradients::reverse_gradient;
use crate::mitigate::neural::layers::values;

parameters! {
    lambda: Option<f64> = None, 0..=1000;
    learning_rate: f64 = 0.003, LEARNING_RATES;
    steps: usize = 3000, STEPS;
}

struct AdversarialModel {
    encoder: Mlp,
    head: Mlp,
    adversary: Mlp,
    constraint: Constraint,
    lambda: f64,
    adam: Adam,
    adversary_adam: Adam,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("adversarial", "Gradient reversal", Stage::Represent);
    Metadata { product: OutputKind::Code, constraint: true, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let constraint = task.constraint();
    let rate = parameters.learning_rate;
    let encoder = Mlp::new(&[layout.width, HIDDEN_DIM, LATENT_DIM], rng)?;
    let head = Mlp::new(&[LATENT_DIM, 2], rng)?;
    let seen = LATENT_DIM + if constraint == Constraint::Odds { 2 } else { 0 };
    let adversary = Mlp::new(&[seen, HIDDEN_DIM, layout.groups], rng)?;
    let model = AdversarialModel {
        adam: Adam::adversarial([encoder.weights(), head.weights()].concat(), rate)?,
        // Faster, since an adversary that lags is fooled by a representation that only shifts.
        adversary_adam: Adam::adversarial(adversary.weights(), 4.0 * rate)?,
        lambda: weight(task, parameters.lambda, 3.0),
        encoder,
        head,
        adversary,
        constraint,
    };
    Ok((Box::new(model), parameters.steps))
}

impl Model for AdversarialModel {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(BATCH_SIZE)?;
        let code = self.output(&batch)?;
        let outcome = cross_entropy(&self.head.forward(&code)?, &batch.outcomes)?;
        let (code, batch) = match batches.for_adversary(self.constraint)? {
            Some(positives) => (self.output(&positives)?, positives),
            None => (code, batch),
        };
        let mut seen = reverse_gradient(&code, self.lambda * ramp(progress))?;
        if self.constraint == Constraint::Odds {
            seen = concat_columns(&seen, &batch.outcomes)?;
        }
        let group = cross_entropy(&self.adversary.forward(&seen)?, &batch.groups)?;
        let gradients = (&outcome + &group)?.backward()?;
        self.adam.step(&gradients, progress)?;
        self.adversary_adam.step(&gradients, progress)?;
        Ok(vec![("Outcome", outcome), ("Adversary", group)])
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
