//! The GAN discriminator of contrastive examples, which says both whether an example is real and which group it is from
//! (Choi and others 2018).

use super::layers::{Mlp, one_hot};
use super::losses::cross_entropy;
use super::training::Adam;
use crate::error::Result;
use crate::stats::SeededRng;
use candle_core::Tensor;

pub struct Discriminator {
    /// Its outputs are the logits of fake and real, and then of the groups.
    network: Mlp,
    groups: usize,
    adam: Adam,
}

impl Discriminator {
    pub fn new([width, hidden, groups]: [usize; 3], learning_rate: f64, rng: &mut SeededRng) -> Result<Self> {
        let network = Mlp::new(&[width, hidden, 2 + groups], rng)?;
        Ok(Self { adam: Adam::adversarial(network.weights(), learning_rate)?, network, groups })
    }

    fn real_or_fake_loss(logits: &Tensor, is_real: bool) -> Result<Tensor> {
        Ok(cross_entropy(&logits.narrow(1, 0, 2)?, &one_hot(&vec![is_real.into(); logits.dim(0)?], 2)?)?)
    }

    /// The generator's loss: the discriminator's loss if the examples were real and from these groups.
    pub fn generator_loss(&self, examples: &Tensor, groups: &Tensor) -> Result<Tensor> {
        let logits = self.network.forward(examples)?;
        Ok((Self::real_or_fake_loss(&logits, true)?
            + cross_entropy(&logits.narrow(1, 2, self.groups)?, groups)?)?)
    }

    /// Takes a step, and gives its loss. Groups are learnt from real examples alone.
    pub fn learn(&mut self, real: &Tensor, groups: &Tensor, fake: &Tensor, progress: f64) -> Result<Tensor> {
        let loss = (self.generator_loss(real, groups)?
            + Self::real_or_fake_loss(&self.network.forward(&fake.detach())?, false)?)?;
        self.adam.step(&loss.backward()?, progress)?;
        Ok(loss)
    }
}
