//! A step of the chain for a few labels, held as bytes, so that one instruction serves a whole batch.
//!
//! Whichever way round two seats hold two labels, the first gets the higher with the same chance. So a pair of seats has
//! one chance for each pair of labels, and each copy looks up its own. A chance has sixteen bits. One random byte
//! settles the coin unless it equals the high eight, and only then is a second drawn.

use super::bits::Bits;
use super::plan::Plan;
use crate::cpt::BATCH;
use bytemuck::cast;
use std::array::from_fn;
use std::hint::black_box;
use wide::{f32x4, i8x16, i16x8, i32x4, i32x8, u8x16};

/// The label in one seat, in each copy of a batch.
pub type Seat = u8x16;

/// Six labels make fifteen pairs, and a look-up has room for sixteen.
pub const MOST: usize = 6;
/// Where the pairs of each label with those below it begin.
const FIRST_PAIR: [u8; 16] = [0, 0, 1, 3, 6, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// Keeps the odds of any two labels within the range of a float.
const LEAST_LOG_CHANCE: f64 = -80.0;
/// A chance added to this is rounded to sixteen binary places, which are then the float's lowest bits.
const ROUNDER: f32 = 128.0;

/// A seat's labels as floats.
#[inline(always)]
pub fn values(seat: Seat) -> [f32; BATCH] {
    let halves = [i16x8::from_u8x16_low(seat), i16x8::from_u8x16_high(seat)];
    cast(halves.map(|half| i32x8::from_i16x8(half).round_float()))
}

/// For each seat and each pair of labels, the odds of the higher against the lower.
pub struct Odds {
    count: usize,
    vectors: Vec<f32x4>,
}

impl Odds {
    /// From the log chance of each of `count` labels, seat by seat.
    pub fn new(count: usize, log_chances: &[f64]) -> Self {
        let vectors_per_seat = (count * (count - 1) / 2).div_ceil(4);
        let mut vectors = Vec::with_capacity(log_chances.len() / count * vectors_per_seat);
        for seat in log_chances.chunks_exact(count) {
            let mut chances = [0.0; MOST];
            chances.iter_mut().zip(seat).for_each(|(to, log)| *to = libm::exp(log.max(LEAST_LOG_CHANCE)));
            let mut odds = [1.0; 16];
            for (higher, &first_pair) in FIRST_PAIR[..count].iter().enumerate() {
                for lower in 0..higher {
                    odds[usize::from(first_pair) + lower] = (chances[higher] / chances[lower]) as f32;
                }
            }
            vectors.extend(&cast::<_, [f32x4; 4]>(odds)[..vectors_per_seat]);
        }
        Self { count, vectors }
    }

    /// Takes the step that cuts at `cut`.
    pub fn step(&self, plan: &Plan, cut: usize, seats: &mut [Seat], bits: &mut Bits) {
        let step = match self.count {
            2 => Self::step_with::<2, 1>,
            3 => Self::step_with::<3, 1>,
            4 => Self::step_with::<4, 2>,
            5 => Self::step_with::<5, 3>,
            _ => Self::step_with::<6, 4>,
        };
        step(self, plan, cut, seats, bits);
    }

    /// `V` vectors hold the odds of one seat.
    fn step_with<const LABELS: usize, const V: usize>(
        &self,
        plan: &Plan,
        cut: usize,
        seats: &mut [Seat],
        bits: &mut Bits,
    ) {
        let (odds, _) = self.vectors.as_chunks::<V>();
        plan.runs(cut).for_each(|run| swap::<LABELS, V>(run.sides_mut(seats), run.sides(odds), bits));
    }
}

// Kept out of line: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<const LABELS: usize, const V: usize>(
    [left, right]: [&mut [Seat]; 2],
    [of_left, of_right]: [&[[f32x4; V]]; 2],
    generator: &mut Bits,
) {
    // V8 rebuilds a vector constant from scalars at every use. Hidden from it, they stay in registers.
    let rounder = black_box(f32x4::splat(ROUNDER));
    let half = black_box(cast::<_, i32x4>(f32x4::splat(ROUNDER + 0.5)));
    let first_pair = black_box(u8x16::from(FIRST_PAIR));
    let mut bits = *generator;
    // Cut to one length, so that the loop checks no bounds.
    let pairs = left.len();
    let (right, of_left, of_right) = (&mut right[..pairs], &of_left[..pairs], &of_right[..pairs]);
    for i in 0..pairs {
        let j = pairs - 1 - i;
        // Each chance less a half, in 65,536ths.
        let chances: [i32x4; V] = from_fn(|at| {
            cast::<_, i32x4>(of_left[i][at] / (of_left[i][at] + of_right[j][at]) + rounder) - half
        });
        let narrow = |at: usize| i16x8::from_i32x8_saturate(cast([chances[at % V], chances[(at + 1) % V]]));
        let chances = [narrow(0), narrow(if V > 2 { 2 } else { 0 })];

        let (lower, higher) = (left[i].min(right[j]), left[i].max(right[j]));
        let pair = if LABELS == 2 { u8x16::splat(0) } else { first_pair.shuffle_zeroing(higher) + lower };
        let look_up = |bytes: [i16x8; 2]| i8x16::from_i16x16_saturate(cast(bytes)).shuffle_zeroing(pair);
        let high_byte = look_up([chances[0] >> 8, chances[1] >> 8]);
        let random: i8x16 = cast(bits.draw());
        let difference: i8x16 = cast(lower ^ higher);
        let mut change = difference & random.simd_lt(high_byte);
        let undecided = difference & random.simd_eq(high_byte);
        if undecided.is_positive().any() {
            let low_byte = look_up(chances.map(|chance| (chance & i16x8::splat(255)) - i16x8::splat(128)));
            change |= undecided & cast::<_, i8x16>(bits.draw()).simd_lt(low_byte);
        }
        let change: Seat = cast(change);
        left[i] = lower ^ change;
        right[j] = higher ^ change;
    }
    *generator = bits;
}
