//! The samplers against distributions that can be enumerated. A scalar chain is the SIMD one's oracle.

use super::*;
use crate::cpt::exact::StratifiedShuffle;
use crate::stats::{Purpose, sigmoid, stream};
use crate::testing::assert_follows;
use crate::testing::seeded;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::collections::BTreeMap;

/// The values in each position, as bits.
type Arrangement = Vec<u32>;
type ConditionalDistribution = BTreeMap<Arrangement, f64>;

fn arrangement(values: &[f32]) -> Arrangement {
    values.iter().map(|value| value.to_bits()).collect()
}

/// Some values, and the log conditional density of a value in a position.
struct World {
    values: Vec<f32>,
    log_density: fn(usize, f64) -> f64,
    natural: fn(usize) -> NaturalParameters,
}

const MEANS: [f64; 6] = [-0.9, -0.3, 0.1, 0.4, 1.0, 0.2];
const VARIANCES: [f64; 6] = [0.6, 1.5, 0.9, 2.0, 0.7, 1.1];
const PROBS: [[f64; 3]; 6] =
    [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.1, 0.2, 0.7], [0.3, 0.4, 0.3], [0.5, 0.1, 0.4], [0.2, 0.7, 0.1]];

fn worlds() -> [World; 3] {
    [
        World {
            values: vec![-1.1, -0.4, 0.3, 0.5, 1.2],
            log_density: |position, value| -(value - MEANS[position]).powi(2) / (2.0 * 0.8),
            natural: |positions| NaturalParameters::linear(MEANS[..positions].iter().map(|mean| mean / 0.8)),
        },
        World {
            values: vec![-1.3, 0.2, 0.6, 1.4],
            log_density: |position, value| -(value - MEANS[position]).powi(2) / (2.0 * VARIANCES[position]),
            natural: |positions| {
                NaturalParameters::quadratic(
                    (0..positions)
                        .map(|position| [MEANS[position] / VARIANCES[position], -0.5 / VARIANCES[position]]),
                )
            },
        },
        World {
            values: vec![0.0, 0.0, 1.0, 1.0, 2.0, 2.0],
            log_density: |position, value| PROBS[position][value as usize].ln(),
            natural: |positions| {
                NaturalParameters::levels(3, PROBS[..positions].iter().flatten().map(|prob| prob.ln()))
            },
        },
    ]
}

impl World {
    /// Each arrangement's probability is in proportion to the product of its densities.
    fn distribution(&self) -> ConditionalDistribution {
        let mut all = vec![Vec::new()];
        for &value in &self.values {
            let insert = |shorter: &Vec<f32>| {
                (0..=shorter.len())
                    .map(|at| [&shorter[..at], &[value], &shorter[at..]].concat())
                    .collect::<Vec<_>>()
            };
            all = all.iter().flat_map(insert).collect();
        }
        let weight = |values: &[f32]| {
            values
                .iter()
                .enumerate()
                .map(|(position, &value)| (self.log_density)(position, value.into()))
                .sum::<f64>()
                .exp()
        };
        let distribution: ConditionalDistribution =
            all.iter().map(|values| (arrangement(values), weight(values))).collect();
        let total: f64 = distribution.values().sum();
        distribution.into_iter().map(|(key, weight)| (key, weight / total)).collect()
    }

    fn swap_prob(&self, state: &Arrangement, i: usize, j: usize) -> f64 {
        let density =
            |position: usize, from: usize| (self.log_density)(position, f32::from_bits(state[from]).into());
        sigmoid(density(i, j) + density(j, i) - density(i, i) - density(j, j))
    }

    fn chain(&self, steps: usize, seed: u64) -> Chain {
        Chain {
            pairings: Pairings::new(self.values.len(), steps, &mut seeded(seed)),
            natural: (self.natural)(self.values.len()),
        }
    }

    /// The oracle: a fresh random pairing at each step, and one Bernoulli draw at a time.
    fn scalar_permutation(&self, steps: usize, rng: &mut SeededRng) -> Arrangement {
        let mut state = arrangement(&self.values);
        let mut positions = Vec::from_iter(0..self.values.len());
        for _ in 0..steps {
            positions.shuffle(rng);
            for pair in positions.chunks_exact(2) {
                if rng.random::<f64>() < self.swap_prob(&state, pair[0], pair[1]) {
                    state.swap(pair[0], pair[1]);
                }
            }
        }
        state
    }

    /// The exact distribution after some of a plan's steps.
    fn propagate(
        &self,
        start: &Arrangement,
        pairings: &Pairings,
        cuts: impl Iterator<Item = usize>,
    ) -> ConditionalDistribution {
        let mut distribution = ConditionalDistribution::from([(start.clone(), 1.0)]);
        for cut in cuts {
            pairings.for_each_pair(cut, |i, j| {
                for (mut state, mass) in std::mem::take(&mut distribution) {
                    let prob = self.swap_prob(&state, i, j);
                    *distribution.entry(state.clone()).or_default() += mass * (1.0 - prob);
                    state.swap(i, j);
                    *distribution.entry(state).or_default() += mass * prob;
                }
            });
        }
        distribution
    }
}

fn simd_permutations(chain: &Chain, start: &[f32], batches: u64) -> Vec<Arrangement> {
    let in_order: Vec<u32> = (0..start.len() as u32).collect();
    let of_batch = |batch: u64| {
        let positions =
            chain.batch(start, &mut stream(0, Purpose::Permutations, batch)).permutations(&in_order);
        (0..BATCH).map(move |lane| positions.iter().map(|position| position[lane].to_bits()).collect())
    };
    (0..batches).flat_map(of_batch).collect()
}

#[test]
fn the_scalar_oracle_reaches_the_exact_distribution() {
    for world in worlds() {
        let rng = &mut seeded(1);
        assert_follows(
            &(0..30_000).map(|_| world.scalar_permutation(60, rng)).collect::<Vec<_>>(),
            &world.distribution(),
        );
    }
}

#[test]
fn the_simd_chain_reaches_the_exact_distribution() {
    for world in worlds() {
        assert_follows(
            &simd_permutations(&world.chain(100, 2), &world.values, 10_000),
            &world.distribution(),
        );
    }
}

#[test]
fn a_short_simd_chain_has_the_scalar_distribution_of_its_pairings() {
    for world in worlds() {
        let chain = world.chain(4, 3);
        let start = arrangement(&world.values);
        assert_follows(
            &simd_permutations(&chain, &world.values, 10_000),
            &world.propagate(&start, &chain.pairings, chain.pairings.outward()),
        );
        let hubs: Vec<_> = (0..40_000)
            .map(|seed| arrangement(&chain.hub(&world.values, &mut seeded(seed), |_, _| ())))
            .collect();
        assert_follows(&hubs, &world.propagate(&start, &chain.pairings, chain.pairings.inward()));
    }
}

/// The exact probability of p ≤ 0.05 under the null, with 19 permutations, for the least kind of several statistics.
fn worst_size(world: &World, pairings: &Pairings, to_hub: &Pairings, reversed: bool) -> f64 {
    let distribution = world.distribution();
    let outward: BTreeMap<_, _> =
        distribution.keys().map(|hub| (hub, world.propagate(hub, pairings, pairings.outward()))).collect();
    let to_hub = |start| {
        if reversed {
            world.propagate(start, to_hub, to_hub.inward())
        } else {
            world.propagate(start, to_hub, to_hub.outward())
        }
    };
    let inward: BTreeMap<_, _> = distribution.keys().map(|start| (start, to_hub(start))).collect();
    let rng = &mut seeded(4);
    let size = |_| {
        let response: Vec<f64> = world.values.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
        let statistic = |state: &Arrangement| {
            state.iter().zip(&response).map(|(&bits, h)| f64::from(f32::from_bits(bits)) * h).sum::<f64>()
        };
        let rejection = |observed: &Arrangement, hub: &Arrangement| {
            outward[hub]
                .iter()
                .filter(|(lane, _)| statistic(lane) < statistic(observed))
                .map(|(_, mass)| mass)
                .sum::<f64>()
                .powi(19)
        };
        distribution
            .iter()
            .map(|(observed, mass)| {
                mass * inward[observed].iter().map(|(hub, way)| way * rejection(observed, hub)).sum::<f64>()
            })
            .sum::<f64>()
    };
    (0..12).map(size).fold(0.0, f64::max)
}

#[test]
fn only_reversed_pairings_keep_the_level() {
    let [world, ..] = worlds();
    let sizes = |seed: u64| {
        let pairings = world.chain(3, seed).pairings;
        let other = world.chain(3, seed + 100).pairings;
        [
            worst_size(&world, &pairings, &pairings, true),
            worst_size(&world, &pairings, &pairings, false),
            worst_size(&world, &pairings, &other, true),
        ]
    };
    let [reversed, same_order, unrelated] =
        (0..8).map(sizes).fold([0.0; 3], |worst, next| [0, 1, 2].map(|at| next[at].max(worst[at])));
    assert!(reversed <= 0.05 + 1e-12, "{reversed}");
    assert!(same_order > 0.06 && unrelated > 0.06, "{same_order}, {unrelated}");
}

#[test]
fn every_step_is_a_pairing_and_every_pair_is_as_likely() {
    let first_rows_meet = |seed: u64| {
        let pairings = Pairings::new(7, 1, &mut seeded(seed));
        let mut seen = [false; 7];
        let mut partner = 0;
        pairings.for_each_pair(pairings.cuts[0], |i, j| {
            assert!(!std::mem::replace(&mut seen[i], true) && !std::mem::replace(&mut seen[j], true));
            if pairings.row_order[i].min(pairings.row_order[j]) == 0 {
                partner = pairings.row_order[i].max(pairings.row_order[j]);
            }
        });
        partner
    };
    assert_follows(
        &(0..20_000).map(first_rows_meet).collect::<Vec<_>>(),
        &(0..7).map(|row| (row, 1.0 / 7.0)).collect(),
    );
}

#[test]
fn lanes_and_steps_draw_independently() {
    // With two rows and an even probability, a permutation's arrangement is one Bernoulli draw.
    let chain = |steps| Chain {
        pairings: Pairings { row_order: vec![0, 1], cuts: vec![0; steps] },
        natural: NaturalParameters::linear([0.0; 2].into_iter()),
    };
    for steps in [1, 2] {
        let permutations = simd_permutations(&chain(steps), &[0.0, 1.0], 20_000);
        for (first, second) in (0..BATCH).flat_map(|first| (0..first).map(move |second| (first, second))) {
            let agree = permutations.chunks(BATCH).filter(|batch| batch[first] == batch[second]).count()
                as f64
                / 20_000.0;
            assert!(
                (agree - 0.5).abs() < 4.5 * 0.5 / 20_000f64.sqrt(),
                "copies {first} and {second} agree {agree} of the time"
            );
        }
    }
}

#[test]
fn any_number_of_labels_swaps_each_pair_with_its_probability() {
    for count in 2..=8 {
        let rng = &mut seeded(count as u64);
        let log_probs: Vec<f64> = (0..2 * count).map(|_| rng.random_range(-3.0..0.0)).collect();
        let chain = Chain {
            pairings: Pairings { row_order: vec![0, 1], cuts: vec![0] },
            natural: NaturalParameters::levels(count, log_probs.iter().copied()),
        };
        let log_ratio = |label: usize| log_probs[label] - log_probs[count + label];
        for (first, second) in (0..count * count).map(|at| (at / count, at % count)).filter(|(a, b)| a != b) {
            let prob = sigmoid(log_ratio(second) - log_ratio(first));
            let [kept, swapped] =
                [[first, second], [second, first]].map(|pair| pair.map(|label| label as f32));
            let distribution = ConditionalDistribution::from([
                (arrangement(&kept), 1.0 - prob),
                (arrangement(&swapped), prob),
            ]);
            assert_follows(&simd_permutations(&chain, &kept, 2000), &distribution);
        }
    }
}

#[test]
fn a_probability_too_small_for_one_random_byte_is_kept() {
    for prob in [0.001_f64, 0.9985] {
        let chain = Chain {
            pairings: Pairings { row_order: vec![0, 1], cuts: vec![0] },
            natural: NaturalParameters::levels(2, [1.0 - prob, prob, 0.5, 0.5].map(f64::ln).into_iter()),
        };
        let distribution = ConditionalDistribution::from([
            (arrangement(&[0.0, 1.0]), 1.0 - prob),
            (arrangement(&[1.0, 0.0]), prob),
        ]);
        assert_follows(&simd_permutations(&chain, &[0.0, 1.0], 20_000), &distribution);
    }
}

#[test]
fn a_long_step_swaps_the_paired_positions() {
    // Each pair holds the labels 0 and 1, and the 1 is almost sure to leave its position.
    const SEATS: usize = 1501;
    for count in [2, 5, 7] {
        let pairings = Pairings { row_order: (0..SEATS as u32).collect(), cuts: vec![600] };
        let (mut start, mut end) = (vec![0.0; SEATS], vec![0.0; SEATS]);
        let mut log_probs = vec![0.0; SEATS * count];
        let mut pairs = 0;
        pairings.for_each_pair(600, |i, j| {
            assert_eq!((i + j + 1) % SEATS, 600);
            pairs += 1;
            let (from, to) = if i % 3 == 0 { (i, j) } else { (j, i) };
            (start[from], end[to], log_probs[from * count + 1]) = (1.0, 1.0, -30.0);
        });
        assert_eq!(pairs, SEATS / 2);
        let chain = Chain { pairings, natural: NaturalParameters::levels(count, log_probs.into_iter()) };
        for lane in simd_permutations(&chain, &start, 1) {
            let astray = lane.iter().zip(arrangement(&end)).filter(|&(&found, meant)| found != meant).count();
            assert!(astray <= 2, "{astray} seats, with {count} labels");
        }
    }
}

#[test]
fn a_shuffle_makes_every_arrangement_within_strata_as_likely() {
    let values = [0.0, 5.0, 1.0, 0.0, 6.0, 2.0, 7.0];
    let strata: [&[u32]; 2] = [&[0, 2, 3, 5], &[1, 4, 6]];
    let shuffle = StratifiedShuffle::new(&values, strata.into_iter());
    let batches: Vec<_> = (0..20_000).map(|seed| shuffle.batch(&mut seeded(seed))).collect();
    let lane = |batch: &[[f32; BATCH]], lane: usize| batch.iter().map(|row| row[lane].to_bits()).collect();
    let log_density =
        |row: usize, value: f64| if [1, 4, 6].contains(&row) == (value > 4.0) { 0.0 } else { f64::MIN };
    let mut distribution =
        World { values: values.map(|value| value as f32).to_vec(), log_density, natural: |_| unreachable!() }
            .distribution();
    distribution.retain(|_, prob| *prob > 0.0);
    let permutations: Vec<Arrangement> =
        batches.iter().flat_map(|batch| (0..BATCH).map(|at| lane(batch, at))).collect();
    assert_follows(&permutations, &distribution);
    // Each permutation starts from the order that the last one left, and must not show it.
    let both = distribution
        .iter()
        .flat_map(|(a, p)| distribution.iter().map(move |(b, q)| (vec![a.clone(), b.clone()], p * q)));
    let neighbours: Vec<_> = batches
        .iter()
        .flat_map(|batch| (1..BATCH).step_by(2).map(|at| vec![lane(batch, at - 1), lane(batch, at)]))
        .collect();
    assert_follows(&neighbours, &both.collect());
}
