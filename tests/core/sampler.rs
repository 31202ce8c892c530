//! The samplers against laws that can be enumerated. A plain scalar chain serves as the SIMD one's oracle.

use evenhand::cpt::BATCH;
use evenhand::internal::exact::{Shuffle, hypergeometric};
use evenhand::internal::numeric::sigmoid;
use evenhand::internal::random::{Generator, Purpose, stream};
use evenhand::internal::swap::bits::Bits;
use evenhand::internal::swap::coins::{Coins, PLACE_MASK};
use evenhand::internal::swap::{Chain, Natural, Plan};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::function::factorial::ln_binomial;
use std::collections::BTreeMap;
use wide::f32x4;

/// The values in each seat, as bits.
type Arrangement = Vec<u32>;
type Law = BTreeMap<Arrangement, f64>;

fn generator(seed: u64) -> Generator {
    stream(seed, Purpose::Simulation, 0)
}

fn arrangement(values: &[f32]) -> Arrangement {
    values.iter().map(|value| value.to_bits()).collect()
}

/// Some values, and log q of a value in a seat, written out as a density.
struct World {
    values: Vec<f32>,
    log_density: fn(usize, f64) -> f64,
    natural: fn(usize) -> Natural,
}

const MEANS: [f64; 6] = [-0.9, -0.3, 0.1, 0.4, 1.0, 0.2];
const VARIANCES: [f64; 6] = [0.6, 1.5, 0.9, 2.0, 0.7, 1.1];
const CHANCES: [[f64; 3]; 6] =
    [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.1, 0.2, 0.7], [0.3, 0.4, 0.3], [0.5, 0.1, 0.4], [0.2, 0.7, 0.1]];

fn worlds() -> [World; 3] {
    [
        World {
            values: vec![-1.1, -0.4, 0.3, 0.5, 1.2],
            log_density: |seat, value| -(value - MEANS[seat]).powi(2) / (2.0 * 0.8),
            natural: |seats| Natural::linear(MEANS[..seats].iter().map(|mean| mean / 0.8)),
        },
        World {
            values: vec![-1.3, 0.2, 0.6, 1.4],
            log_density: |seat, value| -(value - MEANS[seat]).powi(2) / (2.0 * VARIANCES[seat]),
            natural: |seats| {
                Natural::quadratic(
                    (0..seats).map(|seat| [MEANS[seat] / VARIANCES[seat], -0.5 / VARIANCES[seat]]),
                )
            },
        },
        World {
            values: vec![0.0, 0.0, 1.0, 1.0, 2.0, 2.0],
            log_density: |seat, value| CHANCES[seat][value as usize].ln(),
            natural: |seats| Natural::levels(3, CHANCES[..seats].iter().flatten().map(|chance| chance.ln())),
        },
    ]
}

impl World {
    /// Each arrangement's chance is in proportion to the product of its densities.
    fn law(&self) -> Law {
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
                .map(|(seat, &value)| (self.log_density)(seat, value.into()))
                .sum::<f64>()
                .exp()
        };
        let law: Law = all.iter().map(|values| (arrangement(values), weight(values))).collect();
        let total: f64 = law.values().sum();
        law.into_iter().map(|(key, weight)| (key, weight / total)).collect()
    }

    fn swap_chance(&self, state: &Arrangement, i: usize, j: usize) -> f64 {
        let density = |seat: usize, from: usize| (self.log_density)(seat, f32::from_bits(state[from]).into());
        sigmoid(density(i, j) + density(j, i) - density(i, i) - density(j, j))
    }

    fn chain(&self, steps: usize, seed: u64) -> Chain {
        Chain {
            plan: Plan::new(self.values.len(), steps, &mut generator(seed)),
            natural: (self.natural)(self.values.len()),
        }
    }

    /// The oracle: a fresh random pairing at each step, and one coin at a time.
    fn scalar_copy(&self, steps: usize, random: &mut Generator) -> Arrangement {
        let mut state = arrangement(&self.values);
        let mut seats = Vec::from_iter(0..self.values.len());
        for _ in 0..steps {
            seats.shuffle(random);
            for pair in seats.chunks_exact(2) {
                if random.random::<f64>() < self.swap_chance(&state, pair[0], pair[1]) {
                    state.swap(pair[0], pair[1]);
                }
            }
        }
        state
    }

    /// The exact law after some of a plan's steps.
    fn propagate(&self, start: &Arrangement, plan: &Plan, cuts: impl Iterator<Item = usize>) -> Law {
        let mut law = Law::from([(start.clone(), 1.0)]);
        for cut in cuts {
            plan.for_each_pair(cut, |i, j| {
                for (mut state, mass) in std::mem::take(&mut law) {
                    let chance = self.swap_chance(&state, i, j);
                    *law.entry(state.clone()).or_default() += mass * (1.0 - chance);
                    state.swap(i, j);
                    *law.entry(state).or_default() += mass * chance;
                }
            });
        }
        law
    }
}

fn simd_copies(chain: &Chain, start: &[f32], batches: u64) -> Vec<Arrangement> {
    let in_order: Vec<u32> = (0..start.len() as u32).collect();
    let of_batch = |batch: u64| {
        let seats = chain.batch(start, &mut stream(0, Purpose::Copies, batch)).copies(&in_order);
        (0..BATCH).map(move |copy| seats.iter().map(|seat| seat[copy].to_bits()).collect())
    };
    (0..batches).flat_map(of_batch).collect()
}

/// Pearson's test, with rare outcomes pooled.
fn assert_follows<K: Ord>(draws: &[K], law: &BTreeMap<K, f64>) {
    let mut counts: BTreeMap<&K, f64> = law.keys().map(|key| (key, 0.0)).collect();
    draws.iter().for_each(|draw| *counts.get_mut(draw).expect("a draw outside the law") += 1.0);
    let cells = law.iter().map(|(key, chance)| (counts[key], chance * draws.len() as f64));
    let (mut common, rare): (Vec<_>, Vec<_>) = cells.partition(|cell| cell.1 >= 10.0);
    let last = common.len() - 1;
    common[last] = rare.iter().fold(common[last], |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
    let statistic: f64 = common.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    let p = ChiSquared::new(last.max(1) as f64).unwrap().sf(statistic);
    assert!(p > 1e-4, "χ² = {statistic} on {last} degrees of freedom");
}

#[test]
fn the_scalar_oracle_reaches_the_enumerated_law() {
    for world in worlds() {
        let random = &mut generator(1);
        assert_follows(&(0..30_000).map(|_| world.scalar_copy(60, random)).collect::<Vec<_>>(), &world.law());
    }
}

#[test]
fn the_simd_chain_reaches_the_enumerated_law() {
    for world in worlds() {
        assert_follows(&simd_copies(&world.chain(100, 2), &world.values, 10_000), &world.law());
    }
}

#[test]
fn a_short_simd_walk_has_exactly_the_scalar_law_of_its_plan() {
    for world in worlds() {
        let chain = world.chain(4, 3);
        let start = arrangement(&world.values);
        assert_follows(
            &simd_copies(&chain, &world.values, 10_000),
            &world.propagate(&start, &chain.plan, chain.plan.outward()),
        );
        let hubs: Vec<_> = (0..40_000)
            .map(|seed| arrangement(&chain.hub(&world.values, &mut generator(seed), |_, _| ())))
            .collect();
        assert_follows(&hubs, &world.propagate(&start, &chain.plan, chain.plan.inward()));
    }
}

/// The exact chance of p ≤ 0.05 under the null, with 19 copies, for the least kind of several statistics.
fn worst_size(world: &World, plan: &Plan, to_hub: &Plan, reversed: bool) -> f64 {
    let law = world.law();
    let outward: BTreeMap<_, _> =
        law.keys().map(|hub| (hub, world.propagate(hub, plan, plan.outward()))).collect();
    let to_hub = |start| {
        if reversed {
            world.propagate(start, to_hub, to_hub.inward())
        } else {
            world.propagate(start, to_hub, to_hub.outward())
        }
    };
    let inward: BTreeMap<_, _> = law.keys().map(|start| (start, to_hub(start))).collect();
    let random = &mut generator(4);
    let size = |_| {
        let response: Vec<f64> = world.values.iter().map(|_| random.random_range(-1.0..1.0)).collect();
        let statistic = |state: &Arrangement| {
            state.iter().zip(&response).map(|(&bits, h)| f64::from(f32::from_bits(bits)) * h).sum::<f64>()
        };
        let rejection = |observed: &Arrangement, hub: &Arrangement| {
            outward[hub]
                .iter()
                .filter(|(copy, _)| statistic(copy) < statistic(observed))
                .map(|(_, mass)| mass)
                .sum::<f64>()
                .powi(19)
        };
        law.iter()
            .map(|(observed, mass)| {
                mass * inward[observed].iter().map(|(hub, way)| way * rejection(observed, hub)).sum::<f64>()
            })
            .sum::<f64>()
    };
    (0..12).map(size).fold(0.0, f64::max)
}

#[test]
fn only_the_reversed_plan_keeps_the_level() {
    let [world, ..] = worlds();
    let sizes = |seed: u64| {
        let plan = world.chain(3, seed).plan;
        let other = world.chain(3, seed + 100).plan;
        [
            worst_size(&world, &plan, &plan, true),
            worst_size(&world, &plan, &plan, false),
            worst_size(&world, &plan, &other, true),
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
        let plan = Plan::new(7, 1, &mut generator(seed));
        let mut seen = [false; 7];
        let mut partner = 0;
        plan.for_each_pair(plan.cuts[0], |i, j| {
            assert!(!std::mem::replace(&mut seen[i], true) && !std::mem::replace(&mut seen[j], true));
            if plan.seating[i].min(plan.seating[j]) == 0 {
                partner = plan.seating[i].max(plan.seating[j]);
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
fn each_copy_and_each_step_has_its_own_coin() {
    // With two rows and an even chance, a copy's arrangement is its coin.
    let chain = |steps| Chain {
        plan: Plan { seating: vec![0, 1], cuts: vec![0; steps] },
        natural: Natural::linear([0.0; 2].into_iter()),
    };
    for steps in [1, 2] {
        let copies = simd_copies(&chain(steps), &[0.0, 1.0], 20_000);
        for (first, second) in (0..BATCH).flat_map(|first| (0..first).map(move |second| (first, second))) {
            let agree =
                copies.chunks(BATCH).filter(|batch| batch[first] == batch[second]).count() as f64 / 20_000.0;
            assert!(
                (agree - 0.5).abs() < 4.5 * 0.5 / 20_000f64.sqrt(),
                "copies {first} and {second} agree {agree} of the time"
            );
        }
    }
}

/// For each of four copies, the share of all random numbers at which it and the `other` both come up heads.
fn chances_with(other: usize, log_odds: [f64; 4]) -> [f64; 4] {
    let log_odds = f32x4::from(log_odds.map(|log_odds| log_odds as f32));
    let mut counts = [0; 4];
    for random in 0..=u16::MAX {
        let heads = Coins::shared().heads(log_odds, random & PLACE_MASK).to_bitmask();
        counts
            .iter_mut()
            .enumerate()
            .for_each(|(copy, count)| *count += (heads >> copy) & (heads >> other) & 1);
    }
    counts.map(|count| f64::from(count) / 65_536.0)
}

#[test]
fn a_coin_is_within_its_stated_error_of_the_sigmoid() {
    for log_odds in (-1500..=1500).map(|step| f64::from(step) / 100.0).chain([-1e4, -100.0, 100.0, 1e4]) {
        for copy in 0..4 {
            let chance = chances_with(copy, [log_odds; 4])[copy];
            assert!((chance - sigmoid(log_odds)).abs() < 3.1e-5, "at log odds {log_odds}");
        }
    }
}

#[test]
fn coins_tossed_together_are_within_their_stated_error_of_independence() {
    let random = &mut generator(6);
    for first in (0..3).cycle().take(3000) {
        let log_odds = [(); 4].map(|()| random.random_range(-4.0..4.0));
        let together = chances_with(first, log_odds);
        for second in first + 1..4 {
            let apart = sigmoid(log_odds[first]) * sigmoid(log_odds[second]);
            assert!((together[second] - apart).abs() < 3e-4, "at log odds {log_odds:?}");
        }
    }
}

#[test]
fn any_number_of_labels_swaps_each_pair_with_its_chance() {
    for count in 2..=8 {
        let random = &mut generator(count as u64);
        let log_chances: Vec<f64> = (0..2 * count).map(|_| random.random_range(-3.0..0.0)).collect();
        let chain = Chain {
            plan: Plan { seating: vec![0, 1], cuts: vec![0] },
            natural: Natural::levels(count, log_chances.iter().copied()),
        };
        let lean = |label: usize| log_chances[label] - log_chances[count + label];
        for (first, second) in (0..count * count).map(|at| (at / count, at % count)).filter(|(a, b)| a != b) {
            let chance = sigmoid(lean(second) - lean(first));
            let [kept, swapped] =
                [[first, second], [second, first]].map(|pair| pair.map(|label| label as f32));
            let law = Law::from([(arrangement(&kept), 1.0 - chance), (arrangement(&swapped), chance)]);
            assert_follows(&simd_copies(&chain, &kept, 2000), &law);
        }
    }
}

#[test]
fn a_chance_too_small_for_one_random_byte_is_kept() {
    for chance in [0.001_f64, 0.9985] {
        let chain = Chain {
            plan: Plan { seating: vec![0, 1], cuts: vec![0] },
            natural: Natural::levels(2, [1.0 - chance, chance, 0.5, 0.5].map(f64::ln).into_iter()),
        };
        let law = Law::from([(arrangement(&[0.0, 1.0]), 1.0 - chance), (arrangement(&[1.0, 0.0]), chance)]);
        assert_follows(&simd_copies(&chain, &[0.0, 1.0], 20_000), &law);
    }
}

#[test]
fn a_long_step_swaps_the_seats_that_its_plan_pairs() {
    // Each pair holds the labels 0 and 1, and the 1 is all but sure to leave its seat.
    const SEATS: usize = 1501;
    for count in [2, 5, 7] {
        let plan = Plan { seating: (0..SEATS as u32).collect(), cuts: vec![600] };
        let (mut start, mut end) = (vec![0.0; SEATS], vec![0.0; SEATS]);
        let mut log_chances = vec![0.0; SEATS * count];
        let mut pairs = 0;
        plan.for_each_pair(600, |i, j| {
            assert_eq!((i + j + 1) % SEATS, 600);
            pairs += 1;
            let (from, to) = if i % 3 == 0 { (i, j) } else { (j, i) };
            (start[from], end[to], log_chances[from * count + 1]) = (1.0, 1.0, -30.0);
        });
        assert_eq!(pairs, SEATS / 2);
        let chain = Chain { plan, natural: Natural::levels(count, log_chances.into_iter()) };
        for copy in simd_copies(&chain, &start, 1) {
            let astray = copy.iter().zip(arrangement(&end)).filter(|&(&found, meant)| found != meant).count();
            assert!(astray <= 2, "{astray} seats, with {count} labels");
        }
    }
}

#[test]
fn a_shuffle_makes_every_arrangement_within_strata_as_likely() {
    let values = [0.0, 5.0, 1.0, 0.0, 6.0, 2.0, 7.0];
    let strata: [&[u32]; 2] = [&[0, 2, 3, 5], &[1, 4, 6]];
    let shuffle = Shuffle::new(&values, strata.into_iter());
    let batches: Vec<_> = (0..20_000).map(|seed| shuffle.batch(&mut generator(seed))).collect();
    let copy = |batch: &[[f32; BATCH]], copy: usize| batch.iter().map(|row| row[copy].to_bits()).collect();
    let log_density =
        |row: usize, value: f64| if [1, 4, 6].contains(&row) == (value > 4.0) { 0.0 } else { f64::MIN };
    let mut law =
        World { values: values.map(|value| value as f32).to_vec(), log_density, natural: |_| unreachable!() }
            .law();
    law.retain(|_, chance| *chance > 0.0);
    let copies: Vec<Arrangement> =
        batches.iter().flat_map(|batch| (0..BATCH).map(|at| copy(batch, at))).collect();
    assert_follows(&copies, &law);
    // Each copy starts from the order that the last one left, and must not show it.
    let both =
        law.iter().flat_map(|(a, p)| law.iter().map(move |(b, q)| (vec![a.clone(), b.clone()], p * q)));
    let neighbours: Vec<_> = batches
        .iter()
        .flat_map(|batch| (1..BATCH).step_by(2).map(|at| vec![copy(batch, at - 1), copy(batch, at)]))
        .collect();
    assert_follows(&neighbours, &both.collect());
}

#[test]
fn the_vector_generator_is_xoshiro128_plus() {
    let mut bits = Bits::new(&mut generator(5));
    let mut seeds = generator(5);
    let words: Vec<u32> = (0..16).map(|_| seeds.next_u32()).collect();
    let state = |lane: usize| bytemuck::cast([0, 1, 2, 3].map(|word| words[4 * word + lane].to_le()));
    let mut references = [0, 1, 2, 3].map(|lane| rand_xoshiro::Xoshiro128Plus::from_seed(state(lane)));
    for _ in 0..100 {
        assert_eq!(bits.draw().to_array(), references.each_mut().map(|reference| reference.next_u32()));
    }
}

#[test]
fn hypergeometric_draws_follow_their_mass_function() {
    let small = (2..=9_u64).flat_map(|total| {
        (1..total).flat_map(move |marked| (1..total).map(move |drawn| (total, marked, drawn)))
    });
    for (total, marked, drawn) in
        small.step_by(3).chain([(1000, 3, 400), (1000, 990, 980), (5000, 2100, 900), (1_000_000, 500, 2000)])
    {
        let support = (marked + drawn).saturating_sub(total)..=marked.min(drawn);
        let mass = |hits: u64| {
            (ln_binomial(marked, hits) + ln_binomial(total - marked, drawn - hits)
                - ln_binomial(total, drawn))
            .exp()
        };
        let random = &mut generator(total * 1000 + marked * 10 + drawn);
        let draws: Vec<u64> = (0..20_000)
            .map(|_| hypergeometric(total as f64, marked as f64, drawn as f64, random) as u64)
            .collect();
        assert_follows(&draws, &support.map(|hits| (hits, mass(hits))).collect());
    }
}
