//! Networks and their inputs. All randomness comes from a seeded stream, since candle's own generator takes no seed.

use crate::stats::SeededRng;
use candle_core::{Device, Result, Tensor, Var};
use rand::RngExt;
use rand_distr::StandardNormal;

pub fn matrix(values: Vec<f32>, width: usize) -> Result<Tensor> {
    let rows = values.len() / width;
    Tensor::from_vec(values, (rows, width), &Device::Cpu)
}

/// Row by row.
pub fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

pub fn one_hot(labels: &[u32], classes: usize) -> Result<Tensor> {
    let row = |&label: &u32| (0..classes).map(move |class| f32::from(class == label as usize));
    matrix(labels.iter().flat_map(row).collect(), classes)
}

/// Standard normal draws.
pub fn noise(rows: usize, width: usize, rng: &mut SeededRng) -> Result<Tensor> {
    matrix((0..rows * width).map(|_| rng.sample(StandardNormal)).collect(), width)
}

pub fn concat_columns(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    Tensor::cat(&[left, right], 1)
}

/// Dense layers with ReLU between them.
pub struct Mlp(Vec<[Var; 2]>);

impl Mlp {
    /// `sizes` run from the input's to the output's. Weights start uniform within ±1/√inputs.
    pub fn new(sizes: &[usize], rng: &mut SeededRng) -> Result<Self> {
        let mut layer = |pair: &[usize]| {
            let bound = (pair[0] as f32).sqrt().recip();
            let mut draw = |rows: usize| {
                let draws = (0..rows * pair[1]).map(|_| rng.random_range(-bound..bound));
                Var::from_tensor(&matrix(draws.collect(), pair[1])?)
            };
            Ok([draw(pair[0])?, draw(1)?])
        };
        sizes.windows(2).map(&mut layer).collect::<Result<_>>().map(Self)
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.0.iter().enumerate().try_fold(input.clone(), |signal, (depth, [weights, bias])| {
            (if depth == 0 { signal } else { signal.relu()? }).matmul(weights)?.broadcast_add(bias)
        })
    }

    pub fn weights(&self) -> Vec<Var> {
        self.0.concat()
    }
}

/// A diagonal Gaussian for each row.
pub struct Gaussian {
    pub mean: Tensor,
    pub log_variance: Tensor,
}

impl Gaussian {
    /// From a network's output: the means, then the log variances.
    pub fn new(output: &Tensor) -> Result<Self> {
        let width = output.dim(1)? / 2;
        let half = |start: usize| output.narrow(1, start, width)?.contiguous();
        Ok(Self { mean: half(0)?, log_variance: half(width)? })
    }

    /// A sample by the reparameterisation trick.
    pub fn sample(&self, rng: &mut SeededRng) -> Result<Tensor> {
        let (rows, width) = self.mean.dims2()?;
        &self.mean + ((&self.log_variance * 0.5)?.exp()? * noise(rows, width, rng)?)?
    }

    /// KL(self ‖ other), averaged over the rows.
    pub fn kl_from(&self, other: &Self) -> Result<Tensor> {
        let log_ratio = (&self.log_variance - &other.log_variance)?;
        let distance = ((&self.mean - &other.mean)?.sqr()? * other.log_variance.neg()?.exp()?)?;
        (((log_ratio.exp()? - log_ratio)? + distance)? - 1.0)?.sum_all()? / (2 * self.mean.dim(0)?) as f64
    }

    /// KL(self ‖ N(0, I)), averaged over the rows.
    pub fn kl_from_standard(&self) -> Result<Tensor> {
        self.kl_from(&Self { mean: self.mean.zeros_like()?, log_variance: self.mean.zeros_like()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mitigate::neural::testing::{double, draws, number};
    use crate::testing::near;

    #[test]
    fn kl_is_never_negative_and_has_its_closed_form() {
        let distribution = |seed| Gaussian::new(&double(draws(1, 4, seed))).unwrap();
        for seed in 0..50 {
            assert!(number(distribution(seed).kl_from(&distribution(seed + 100))) > 0.0);
            near(number(distribution(seed).kl_from(&distribution(seed))), 0.0, 1e-15);
        }
        // N(1, 4) from N(0, 1).
        let wide = Gaussian::new(&Tensor::new(&[[1.0, 4f64.ln()]], &Device::Cpu).unwrap()).unwrap();
        near(number(wide.kl_from_standard()), 2.0 - 2f64.ln(), 1e-12);
    }
}
