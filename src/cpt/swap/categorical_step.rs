//! A step of the chain for a few labels, held as bytes, so that one instruction serves a whole batch.
//!
//! Whichever way round two positions hold two labels, the first gets the higher with the same probability. So a pair of
//! positions has one probability for each pair of labels, and each permutation looks up its own. A probability has
//! sixteen bits. One random byte decides the swap unless it equals the high eight, and only then is a second drawn.

use super::pairings::{Pairings, RUN};
use super::simd_rng::SimdRng;
use crate::cpt::BATCH;
use bytemuck::cast;
use std::array::from_fn;
use std::hint::black_box;
use wide::{f32x4, i8x16, i16x8, i32x4, i32x8, u8x16};

/// The label in one position, in each permutation of a batch.
pub type Lanes = u8x16;

/// Six labels make fifteen pairs, and a look-up has room for sixteen.
pub const MAX_LABELS: usize = 6;
/// Where the pairs of each label with those below it begin.
const FIRST_PAIR: [u8; 16] = [0, 0, 1, 3, 6, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// Keeps the odds of any two labels within the range of a float.
const MIN_LOG_PROB: f64 = -80.0;
/// A probability added to this is rounded to sixteen binary places, which are then the float's lowest bits.
const ROUNDER: f32 = 128.0;

/// A position's labels as floats.
#[inline(always)]
pub fn values(position: Lanes) -> [f32; BATCH] {
    let halves = [i16x8::from_u8x16_low(position), i16x8::from_u8x16_high(position)];
    cast(halves.map(|half| i32x8::from_i16x8(half).round_float()))
}

/// For each position and each pair of labels, the odds of the higher against the lower.
pub struct Odds {
    count: usize,
    /// A position's one number if there are two labels, and otherwise padded to whole vectors.
    odds: Vec<f32>,
}

impl Odds {
    /// From the log probability of each of `count` labels, position by position.
    pub fn new(count: usize, log_probs: &[f64]) -> Self {
        let per_position = if count == 2 { 1 } else { (count * (count - 1) / 2).next_multiple_of(4) };
        let mut all = Vec::with_capacity(log_probs.len() / count * per_position);
        for position in log_probs.chunks_exact(count) {
            let mut probs = [0.0; MAX_LABELS];
            probs.iter_mut().zip(position).for_each(|(to, log)| *to = libm::exp(log.max(MIN_LOG_PROB)));
            let mut odds = [1.0; 16];
            for (higher, &first_pair) in FIRST_PAIR[..count].iter().enumerate() {
                for lower in 0..higher {
                    odds[usize::from(first_pair) + lower] = (probs[higher] / probs[lower]) as f32;
                }
            }
            all.extend(&odds[..per_position]);
        }
        Self { count, odds: all }
    }

    /// Takes the step that cuts at `cut`.
    #[inline(never)]
    pub fn step(&self, pairings: &Pairings, cut: usize, positions: &mut [Lanes], bits: &mut SimdRng) {
        let step = match self.count {
            2 => Self::step_with_two,
            3 => Self::step_with::<1>,
            4 => Self::step_with::<2>,
            5 => Self::step_with::<3>,
            _ => Self::step_with::<4>,
        };
        step(self, pairings, cut, positions, bits);
    }

    fn step_with_two(&self, pairings: &Pairings, cut: usize, positions: &mut [Lanes], bits: &mut SimdRng) {
        pairings.runs(cut).for_each(|run| swap_two(run.sides_mut(positions), run.sides(&self.odds), bits));
    }

    /// `V` vectors hold the odds of one position.
    fn step_with<const V: usize>(
        &self,
        pairings: &Pairings,
        cut: usize,
        positions: &mut [Lanes],
        bits: &mut SimdRng,
    ) {
        let (odds, _) = self.odds.as_chunks::<4>().0.as_chunks::<V>();
        pairings.runs(cut).for_each(|run| swap(run.sides_mut(positions), run.sides(odds), bits));
    }
}

/// With two labels a pair of positions has one probability, so a run's are computed first, several at a time.
#[inline(never)]
fn swap_two([left, right]: [&mut [Lanes]; 2], [of_left, of_right]: [&[f32]; 2], rng: &mut SimdRng) {
    let pairs = left.len();
    let (of_left, of_right) = (&of_left[..pairs], &of_right[..pairs]);
    // Each probability minus a half, in 65,536ths; and its high byte four times over, which is quicker to spread.
    let mut room = [[0; RUN]; 2];
    let [probs, high_bytes] = room.each_mut().map(|room| &mut room[..pairs]);
    for i in 0..pairs {
        let rounded = of_left[i] / (of_left[i] + of_right[pairs - 1 - i]) + ROUNDER;
        probs[i] = (rounded.to_bits() as i32 - (ROUNDER + 0.5).to_bits() as i32).min(i16::MAX.into());
        high_bytes[i] = ((probs[i] >> 8) & 255).wrapping_mul(0x0101_0101);
    }
    let mut bits = *rng;
    let mut swap = |left: &mut Lanes, right: &mut Lanes, high_bytes: i32, i: usize| {
        let low_byte = || i8x16::splat(probs[i] as i8 ^ i8::MIN);
        swap_pair([left, right], &mut bits, cast(i32x4::splat(high_bytes)), low_byte);
    };
    // Four pairs share each turn of the loop, as in the numeric step.
    let fours = pairs / 4;
    let positions = (left.as_chunks_mut::<4>().0, &mut right.as_rchunks_mut::<4>().1[..fours]);
    for (i, high_bytes) in high_bytes.as_chunks::<4>().0.iter().enumerate() {
        let (left, right) = (&mut positions.0[i], &mut positions.1[fours - 1 - i]);
        swap(&mut left[0], &mut right[3], high_bytes[0], 4 * i);
        swap(&mut left[1], &mut right[2], high_bytes[1], 4 * i + 1);
        swap(&mut left[2], &mut right[1], high_bytes[2], 4 * i + 2);
        swap(&mut left[3], &mut right[0], high_bytes[3], 4 * i + 3);
    }
    for i in 4 * fours..pairs {
        swap(&mut left[i], &mut right[pairs - 1 - i], high_bytes[i], i);
    }
    *rng = bits;
}

// Not inlined: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<const V: usize>(
    [left, right]: [&mut [Lanes]; 2],
    [of_left, of_right]: [&[[[f32; 4]; V]]; 2],
    rng: &mut SimdRng,
) {
    // V8 rebuilds a vector constant from scalars at every use. Hidden from it, they stay in registers.
    let rounder = black_box(f32x4::splat(ROUNDER));
    let half = black_box(cast::<_, i32x4>(f32x4::splat(ROUNDER + 0.5)));
    let first_pair = black_box(u8x16::from(FIRST_PAIR));
    let mut bits = *rng;
    // Cut to one length, so that the loop checks no bounds.
    let pairs = left.len();
    let (right, of_left, of_right) = (&mut right[..pairs], &of_left[..pairs], &of_right[..pairs]);
    for i in 0..pairs {
        let j = pairs - 1 - i;
        // Each probability minus a half, in 65,536ths.
        let probs: [i32x4; V] = from_fn(|at| {
            let [here, there] = [of_left[i][at], of_right[j][at]].map(f32x4::from);
            cast::<_, i32x4>(here / (here + there) + rounder) - half
        });
        let narrow = |at: usize| i16x8::from_i32x8_saturate(cast([probs[at % V], probs[(at + 1) % V]]));
        let probs = [narrow(0), narrow(if V > 2 { 2 } else { 0 })];

        let pair = first_pair.shuffle_zeroing(left[i].max(right[j])) + left[i].min(right[j]);
        let look_up = |bytes: [i16x8; 2]| i8x16::from_i16x16_saturate(cast(bytes)).shuffle_zeroing(pair);
        let high_byte = look_up([probs[0] >> 8, probs[1] >> 8]);
        let low_byte = || look_up(probs.map(|prob| (prob & i16x8::splat(255)) - i16x8::splat(128)));
        swap_pair([&mut left[i], &mut right[j]], &mut bits, high_byte, low_byte);
    }
    *rng = bits;
}

/// Gives the left position the higher label, with each permutation's probability. Both bytes of a probability are
/// offset by −128.
#[inline(always)]
fn swap_pair(
    [left, right]: [&mut Lanes; 2],
    bits: &mut SimdRng,
    high_byte: i8x16,
    low_byte: impl Fn() -> i8x16,
) {
    let (lower, higher) = ((*left).min(*right), (*left).max(*right));
    let rng: i8x16 = cast(bits.draw());
    let difference: i8x16 = cast(lower ^ higher);
    let mut change = difference & rng.simd_lt(high_byte);
    let undecided = difference & rng.simd_eq(high_byte);
    if undecided.is_positive().any() {
        change |= undecided & cast::<_, i8x16>(bits.draw()).simd_lt(low_byte());
    }
    let change: Lanes = cast(change);
    *left = lower ^ change;
    *right = higher ^ change;
}
