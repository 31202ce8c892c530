//! Null-sampling with an invertible flow (Kehrenberg, Bartlett, Thomas and Quadrianto 2020). A learnt matrix mixes the
//! three channels; the first is z_u, and the other two, scaled and shifted by functions of z_u, are z_b.

use super::data::{CLASSES, Digits, IMAGE, PIXELS};
use super::model_trait::{HIDDEN_DIM, ImageModel};
use crate::error::Result;
use crate::mitigate::neural::adversary::Adversary;
use crate::mitigate::neural::layers::{Mlp, concat_columns, noise};
use crate::mitigate::neural::losses::batch_mean;
use crate::mitigate::neural::training::{Adam, Losses};
use crate::stats::SeededRng;
use candle_core::{DType, Device, Tensor, Var};

/// Pixels take few values, and their density would be unbounded without this much noise.
const DEQUANTISATION_NOISE: f64 = 0.05;

pub struct Flow {
    mixing: Var,
    coupling: Mlp,
}

/// Multiplies each pixel's three channels by a matrix.
fn mix(matrix: &Tensor, images: &Tensor) -> Result<Tensor> {
    let count = images.dim(0)?;
    let planes = images.reshape((count, 3, PIXELS))?.transpose(0, 1)?.reshape((3, count * PIXELS))?;
    Ok(matrix.matmul(&planes)?.reshape((3, count, PIXELS))?.transpose(0, 1)?.reshape((count, IMAGE))?)
}

fn split_columns(rows: &Tensor, first: usize) -> Result<(Tensor, Tensor)> {
    Ok((rows.narrow(1, 0, first)?.contiguous()?, rows.narrow(1, first, rows.dim(1)? - first)?.contiguous()?))
}

impl Flow {
    pub fn new(rng: &mut SeededRng) -> Result<Self> {
        let start = (Tensor::eye(3, DType::F32, &Device::Cpu)? + (noise(3, 3, rng)? * 0.1)?)?;
        let coupling = Mlp::new(&[PIXELS, HIDDEN_DIM, 4 * PIXELS], rng)?;
        Ok(Self { mixing: Var::from_tensor(&start)?, coupling })
    }

    /// The mixing matrix's cofactors and determinant, in terms that have gradients.
    fn cofactors(&self) -> Result<(Tensor, Tensor)> {
        let rolled = |down: i32, across: i32| self.mixing.roll(-down, 0)?.roll(-across, 1);
        let cofactors = ((rolled(1, 1)? * rolled(2, 2)?)? - (rolled(1, 2)? * rolled(2, 1)?)?)?;
        let determinant = ((&cofactors * self.mixing.as_tensor())?.sum_all()? / 3.0)?;
        Ok((cofactors, determinant))
    }

    fn log_scale_and_shift(&self, unbiased: &Tensor) -> Result<(Tensor, Tensor)> {
        let (scale, shift) = split_columns(&self.coupling.forward(unbiased)?, 2 * PIXELS)?;
        Ok((scale.tanh()?, shift))
    }

    /// z_u, z_b, and the mean over the images of log |det ∂f/∂x|.
    pub fn forward(&self, images: &Tensor) -> Result<[Tensor; 3]> {
        let (unbiased, rest) = split_columns(&mix(&self.mixing, images)?, PIXELS)?;
        let (log_scale, shift) = self.log_scale_and_shift(&unbiased)?;
        let log_det = ((self.cofactors()?.1.abs()?.log()? * PIXELS as f64)? + batch_mean(&log_scale)?)?;
        Ok([unbiased, ((rest * log_scale.exp()?)? + shift)?, log_det])
    }

    pub fn inverse(&self, unbiased: &Tensor, biased: &Tensor) -> Result<Tensor> {
        let (log_scale, shift) = self.log_scale_and_shift(unbiased)?;
        let (cofactors, determinant) = self.cofactors()?;
        let mixed = concat_columns(unbiased, &((biased - shift)? * log_scale.neg()?.exp()?)?)?;
        mix(&cofactors.t()?.broadcast_div(&determinant)?.contiguous()?, &mixed)
    }
}

pub struct FlowSampler {
    flow: Flow,
    adversary: Adversary,
    adam: Adam,
}

impl FlowSampler {
    pub fn new(lambda: f64, learning_rate: f64, rng: &mut SeededRng) -> Result<Self> {
        let flow = Flow::new(rng)?;
        let adam =
            Adam::adversarial([flow.coupling.weights(), vec![flow.mixing.clone()]].concat(), learning_rate)?;
        let network = Mlp::new(&[PIXELS, HIDDEN_DIM, CLASSES], rng)?;
        Ok(Self { adversary: Adversary::new(network, lambda, learning_rate)?, flow, adam })
    }
}

impl ImageModel for FlowSampler {
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses> {
        let (images, colours) = digits.draw_representative(rng)?;
        let jitter = (noise(images.dim(0)?, IMAGE, rng)? * DEQUANTISATION_NOISE)?;
        let [unbiased, biased, log_det] = self.flow.forward(&(images + jitter)?)?;
        let energy = ((batch_mean(&unbiased.sqr()?)? + batch_mean(&biased.sqr()?)?)? * 0.5)?;
        let nll = ((energy - log_det)? / IMAGE as f64)?;
        // Centred and rescaled, or the flow could win by shrinking z_u until the adversary's units are inactive.
        let centred = unbiased.broadcast_sub(&unbiased.mean_keepdim(0)?)?;
        let normalised = centred.broadcast_div(&centred.sqr()?.mean_all()?.sqrt()?)?;
        let adversary_loss =
            self.adversary.step((&normalised, None), &colours, (&nll, &mut self.adam), progress)?;
        Ok(vec![("−log p(x)", nll), ("Adversary", adversary_loss)])
    }

    fn output(&self, images: &Tensor, _colours: &Tensor) -> Result<Tensor> {
        let [unbiased, biased, _] = self.flow.forward(images)?;
        self.flow.inverse(&unbiased, &biased.zeros_like()?)
    }

    fn removed(&self, images: &Tensor, _colours: &Tensor) -> Result<Tensor> {
        let [unbiased, biased, _] = self.flow.forward(images)?;
        self.flow.inverse(&unbiased.zeros_like()?, &biased)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mitigate::neural::testing::{cells, differences, draws, numerical_gradient};
    use crate::stats::{Purpose, stream};
    use crate::testing::{all_near, near};
    use nalgebra::DMatrix;

    /// Its mixing matrix is far from the identity at which training starts.
    fn flow(seed: u64) -> Flow {
        let flow = Flow::new(&mut stream(seed, Purpose::Training, 0)).unwrap();
        flow.mixing.set(&(flow.mixing.as_tensor() + (draws(3, 3, seed) * 0.3).unwrap()).unwrap()).unwrap();
        flow
    }

    #[test]
    fn the_inverse_gives_the_image_back() {
        for seed in 1..=5 {
            let flow = flow(seed);
            let images = draws(4, IMAGE, seed);
            let [unbiased, biased, _] = flow.forward(&images).unwrap();
            all_near(&cells(&flow.inverse(&unbiased, &biased).unwrap()), &cells(&images), 1e-4);
        }
    }

    #[test]
    fn the_log_determinant_is_that_of_the_measured_jacobian() {
        let flow = flow(1);
        let image = draws(1, IMAGE, 2);
        let code = |image: &Tensor| Tensor::cat(&flow.forward(image).unwrap()[..2], 1).unwrap();
        let jacobian = DMatrix::from_vec(IMAGE, IMAGE, differences(&image, 0.002, code).concat());
        let volume = cells(&flow.forward(&image).unwrap()[2])[0];
        assert!(volume.abs() > 1.0);
        near(volume, jacobian.determinant().abs().ln(), 0.05);
    }

    #[test]
    fn the_log_determinants_gradient_agrees_with_finite_differences() {
        let flow = flow(3);
        let images = draws(2, IMAGE, 4);
        let volume = || flow.forward(&images).unwrap()[2].clone();
        let computed = cells(volume().backward().unwrap().get(&flow.mixing).unwrap());
        let measured = numerical_gradient(&flow.mixing.detach().copy().unwrap(), 0.001, |matrix| {
            flow.mixing.set(matrix)?;
            Ok(volume())
        });
        let largest = computed.iter().fold(0.0, |max: f64, slope| max.max(slope.abs()));
        all_near(&computed, &measured, 0.01 * largest);
    }
}
