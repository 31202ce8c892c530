//! The variational fair autoencoder (Louizos, Swersky, Li, Welling and Zemel 2016). The outcome and z₂ generate the
//! representation z₁, and z₁ and the group make the row. As the decoder is told the group, z₁ can omit it; an MMD
//! penalty enforces that.

use super::prelude::*;
use crate::mitigate::neural::hsic_mmd::squared_mmd;
use crate::mitigate::neural::layers::Gaussian;
use crate::mitigate::neural::tabular::RowOutput;

parameters! {
    alpha: f64 = 8.0, 0..=10_000;
    beta: Option<f64> = None, 0..=100_000;
    gamma: f64 = 0.3, 1e-4..=100.0;
    learning_rate: f64 = 0.005, LEARNING_RATES;
    steps: usize = 1500, STEPS;
}

struct Autoencoder {
    /// q(z₁ | row, group), q(z₂ | z₁, outcome), p(z₁ | z₂, outcome), p(row | z₁, group) and q(outcome | z₁).
    encoder: Mlp,
    inner_encoder: Mlp,
    prior: Mlp,
    decoder: Mlp,
    classifier: Mlp,
    row_output: RowOutput,
    alpha: f64,
    beta: f64,
    gamma: f64,
    adam: Adam,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("vfae", "Fair autoencoder", Stage::Represent);
    Metadata { product: OutputKind::Code, learner: true, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let encoder = Mlp::new(&[layout.width + layout.groups, HIDDEN_DIM, 2 * LATENT_DIM], rng)?;
    let inner_encoder = Mlp::new(&[LATENT_DIM + 2, HIDDEN_DIM, 2 * LATENT_DIM], rng)?;
    let prior = Mlp::new(&[LATENT_DIM + 2, HIDDEN_DIM, 2 * LATENT_DIM], rng)?;
    let decoder = Mlp::new(&[LATENT_DIM + layout.groups, HIDDEN_DIM, layout.width], rng)?;
    let classifier = Mlp::new(&[LATENT_DIM, 2], rng)?;
    let weights = [&encoder, &inner_encoder, &prior, &decoder, &classifier].map(Mlp::weights).concat();
    let model = Autoencoder {
        adam: Adam::new(weights, parameters.learning_rate)?,
        row_output: layout.row_output()?,
        alpha: parameters.alpha,
        beta: penalty_weight(task, parameters.beta, 150.0),
        gamma: parameters.gamma,
        encoder,
        inner_encoder,
        prior,
        decoder,
        classifier,
    };
    Ok((Box::new(model), parameters.steps))
}

fn gaussian(network: &Mlp, input: &Tensor, given: &Tensor) -> Result<Gaussian> {
    Ok(Gaussian::new(&network.forward(&concat_columns(input, given)?)?)?)
}

impl Model for Autoencoder {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(BATCH_SIZE)?;
        let posterior = gaussian(&self.encoder, &batch.rows, &batch.groups)?;
        let code = posterior.sample(batches.rng)?;
        let inner = gaussian(&self.inner_encoder, &code, &batch.outcomes)?;
        let prior = gaussian(&self.prior, &inner.sample(batches.rng)?, &batch.outcomes)?;
        let reconstruction = self
            .row_output
            .nll(&self.decoder.forward(&concat_columns(&code, &batch.groups)?)?, &batch.rows)?;
        let negative_elbo = ((reconstruction + inner.kl_from_standard()?)? + posterior.kl_from(&prior)?)?;
        let outcome = (cross_entropy(&self.classifier.forward(&code)?, &batch.outcomes)? * self.alpha)?;
        let discrepancy = (squared_mmd(&code, &batch.groups, self.gamma)? * self.beta)?;
        self.adam.step(&((&negative_elbo + &outcome)? + &discrepancy)?.backward()?, progress)?;
        Ok(vec![("Outcome", outcome), ("Reconstruction + KL", negative_elbo), ("MMD", discrepancy)])
    }

    fn output(&self, batch: &Batch) -> Result<Tensor> {
        Ok(gaussian(&self.encoder, &batch.rows, &batch.groups)?.mean)
    }

    /// A draw, as in training. The means could tell the groups apart by less than the noise, unseen by the penalty.
    fn sample_output(&self, batch: &Batch, rng: &mut SeededRng) -> Result<Tensor> {
        Ok(gaussian(&self.encoder, &batch.rows, &batch.groups)?.sample(rng)?)
    }

    fn reconstruct(&self, batch: &Batch, groups: &Tensor) -> Result<Option<Tensor>> {
        Ok(Some(self.decoder.forward(&concat_columns(&self.output(batch)?, groups)?)?))
    }
}
