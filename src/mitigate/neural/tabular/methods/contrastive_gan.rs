//! Contrastive examples from a GAN (Sharmanska, Hendricks, Darrell and Quadrianto 2020). A generator moves a row to
//! another group; a discriminator says whether a row is real, and of which group.

use super::prelude::*;
use crate::mitigate::neural::discriminator::Discriminator;
use crate::mitigate::neural::losses::absolute_distance;
use crate::mitigate::neural::tabular::RowOutput;

parameters! {
    lambda: f64 = 0.02, 0..=1000;
    learning_rate: f64 = 0.002, LEARNING_RATES;
    steps: usize = 1000, STEPS;
}

struct Gan {
    generator: Mlp,
    discriminator: Discriminator,
    row_output: RowOutput,
    lambda: f64,
    adam: Adam,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("contrastive-gan", "Contrastive GAN", Stage::Represent);
    Metadata { product: OutputKind::Contrastive, learner: true, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let learning_rate = parameters.learning_rate;
    let generator = Mlp::new(&[layout.width + layout.groups, HIDDEN_DIM, layout.width], rng)?;
    let model = Gan {
        adam: Adam::adversarial(generator.weights(), learning_rate)?,
        discriminator: Discriminator::new([layout.width, HIDDEN_DIM, layout.groups], learning_rate, rng)?,
        row_output: layout.row_output()?,
        lambda: parameters.lambda,
        generator,
    };
    Ok((Box::new(model), parameters.steps))
}

impl Gan {
    fn generate(&self, rows: &Tensor, groups: &Tensor) -> Result<Tensor> {
        Ok(self.row_output.shift(rows, &self.generator.forward(&concat_columns(rows, groups)?)?)?)
    }
}

impl Model for Gan {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(BATCH_SIZE)?;
        let target_groups = batches.other_groups(&batch)?;
        // Soft labels would let the discriminator spot a generated row at once.
        let contrastives =
            self.row_output.straight_through_argmax(&self.generate(&batch.rows, &target_groups)?)?;
        let discriminator_loss =
            self.discriminator.learn(&batch.rows, &batch.groups, &contrastives, progress)?;
        let generator_loss = self.discriminator.generator_loss(&contrastives, &target_groups)?;
        let cycle_loss = absolute_distance(&self.generate(&contrastives, &batch.groups)?, &batch.rows)?;
        let distance = ((cycle_loss + absolute_distance(&contrastives, &batch.rows)?)? * self.lambda)?;
        self.adam.step(&(&generator_loss + &distance)?.backward()?, progress)?;
        Ok(vec![("Generator", generator_loss), ("Discriminator", discriminator_loss), ("Distance", distance)])
    }

    fn output(&self, batch: &Batch) -> Result<Tensor> {
        self.generate(&batch.rows, &batch.groups)
    }
}
