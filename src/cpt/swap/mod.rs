//! The swap sampler: a Markov chain over permutations, with a batch of chains in SIMD lanes.
//!
//! Rows i and j swap with probability sigmoid((T(cⱼ) − T(cᵢ))·(ηᵢ − ηⱼ)), where c's conditional distribution is an
//! exponential family with statistic T and natural parameter η. So it needs no n×n matrix of densities. It is a
//! hub-and-spoke sampler (Besag and Clifford 1989): the chain runs from the observed data to a common start, the hub,
//! and from there to each permutation. That is valid after any number of steps.

mod bernoulli;
mod categorical_step;
mod numeric_step;
mod pairings;
mod simd_rng;
#[cfg(target_arch = "x86_64")]
mod wide_step;

pub use pairings::Pairings;

use super::{BATCH, label_code};
use crate::stats::SeededRng;
use bytemuck::cast;
use simd_rng::SimdRng;
use wide::f32x4;

/// η for each position.
pub enum NaturalParameters {
    /// T(c) = c: a normal of one variance.
    Linear(Vec<f32>),
    /// T(c) = (c, c²): a normal whose variance varies.
    Quadratic(Vec<[f32; 2]>),
    /// T(c) is the indicators of a few labels.
    FewLabels(categorical_step::Odds),
    /// The same for any number of labels.
    ManyLabels(Vec<Box<[f32]>>),
}

impl NaturalParameters {
    /// For a distribution with one natural parameter a row.
    pub fn linear(parameters: impl Iterator<Item = f64>) -> Self {
        Self::Linear(parameters.map(|parameter| parameter as f32).collect())
    }

    /// For a normal distribution whose variance differs from row to row.
    pub fn quadratic(parameters: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::Quadratic(parameters.map(|pair| pair.map(|parameter| parameter as f32)).collect())
    }

    /// From the log probability of each of two or more labels, position by position.
    pub fn levels(count: usize, log_probs: impl Iterator<Item = f64>) -> Self {
        let log_probs: Vec<f64> = log_probs.collect();
        if count <= categorical_step::MAX_LABELS {
            return Self::FewLabels(categorical_step::Odds::new(count, &log_probs));
        }
        let of_position = |logs: &[f64]| logs.iter().map(|&log| log as f32).collect();
        Self::ManyLabels(log_probs.chunks_exact(count).map(of_position).collect())
    }
}

/// The current state of a batch of chains.
pub struct ChainState {
    state: Values,
    bits: SimdRng,
}

enum Values {
    Numbers(Vec<numeric_step::Lanes>),
    Labels(Vec<categorical_step::Lanes>),
}

impl ChainState {
    /// The value in every permutation, for each of the `wanted` positions.
    #[inline(never)]
    pub fn permutations(&self, wanted: &[u32]) -> Vec<[f32; BATCH]> {
        let wanted = wanted.iter().map(|&at| at as usize);
        match &self.state {
            Values::Numbers(state) => wanted.map(|at| cast(state[at].0)).collect(),
            Values::Labels(state) => wanted.map(|at| categorical_step::values(state[at])).collect(),
        }
    }

    /// The values of the batch's first permutation.
    #[inline(never)]
    pub fn first_permutation(&self) -> Vec<f32> {
        match &self.state {
            Values::Numbers(state) => state.iter().map(|lanes| lanes.0[0].as_array()[0]).collect(),
            Values::Labels(state) => state.iter().map(|lanes| lanes.as_array()[0].into()).collect(),
        }
    }
}

/// The swap chain.
pub struct Chain {
    /// Who is paired with whom at each step.
    pub pairings: Pairings,
    /// Each row's natural parameters.
    pub natural: NaturalParameters,
}

impl Chain {
    /// Walks from the `observed` values, position by position, to the hub, and shows `watch` each step's cut and
    /// result.
    #[inline(never)]
    pub fn hub(
        &self,
        observed: &[f32],
        rng: &mut SeededRng,
        mut watch: impl FnMut(usize, &ChainState),
    ) -> Vec<f32> {
        let mut chains = self.start(observed, rng);
        for cut in self.pairings.inward() {
            self.step(&mut chains, cut);
            watch(cut, &chains);
        }
        chains.first_permutation()
    }

    /// Walks a batch of permutations from the hub.
    #[inline(never)]
    pub fn batch(&self, hub: &[f32], rng: &mut SeededRng) -> ChainState {
        let mut chains = self.start(hub, rng);
        self.pairings.outward().for_each(|cut| self.step(&mut chains, cut));
        chains
    }

    fn start(&self, values: &[f32], rng: &mut SeededRng) -> ChainState {
        let state = match self.natural {
            NaturalParameters::FewLabels(_) => Values::Labels(
                values.iter().map(|&value| categorical_step::Lanes::splat(label_code(value) as u8)).collect(),
            ),
            _ => Values::Numbers(
                values.iter().map(|&value| numeric_step::Lanes([f32x4::splat(value); BATCH / 4])).collect(),
            ),
        };
        ChainState { state, bits: SimdRng::new(rng) }
    }

    fn step(&self, chains: &mut ChainState, cut: usize) {
        #[cfg(target_arch = "x86_64")]
        if wide_step::Width::available().any(|width| self.wide_step(chains, cut, width)) {
            return;
        }
        self.portable_step(chains, cut);
    }

    /// Takes the step if the values are amounts, and says whether it did.
    #[cfg(target_arch = "x86_64")]
    fn wide_step(&self, chains: &mut ChainState, cut: usize, width: wide_step::Width) -> bool {
        let ChainState { state: Values::Numbers(state), bits } = chains else { return false };
        match &self.natural {
            NaturalParameters::Linear(slopes) => {
                width.step::<1>(&self.pairings, cut, state, slopes.as_chunks().0, bits)
            }
            NaturalParameters::Quadratic(pairs) => width.step(&self.pairings, cut, state, pairs, bits),
            _ => return false,
        }
        true
    }

    fn portable_step(&self, ChainState { state, bits }: &mut ChainState, cut: usize) {
        let pairings = &self.pairings;
        match (&self.natural, state) {
            (NaturalParameters::Linear(slopes), Values::Numbers(state)) => {
                numeric_step::step(pairings, cut, state, slopes, bits, |here, there| {
                    let slope = here - there;
                    move |first, second| (second - first) * slope
                });
            }
            (NaturalParameters::Quadratic(pairs), Values::Numbers(state)) => {
                numeric_step::step(pairings, cut, state, pairs, bits, |here, there| {
                    let [slope, curve] = [0, 1].map(|term| here[term] - there[term]);
                    move |first, second| (second - first) * (slope + (first + second) * curve)
                });
            }
            (NaturalParameters::ManyLabels(table), Values::Numbers(state)) => {
                numeric_step::step(pairings, cut, state, table, bits, |here, there| {
                    let there = &there[..here.len()];
                    let log_ratio = move |values: f32x4| {
                        f32x4::from(values.to_array().map(label_code).map(|label| here[label] - there[label]))
                    };
                    move |first, second| log_ratio(second) - log_ratio(first)
                });
            }
            (NaturalParameters::FewLabels(odds), Values::Labels(state)) => {
                odds.step(pairings, cut, state, bits)
            }
            _ => unreachable!("a walk starts with the values that its chain needs"),
        }
    }
}

#[cfg(test)]
mod tests;
