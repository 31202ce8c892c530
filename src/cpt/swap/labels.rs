//! A step of the chain for a few labels, held as bytes, so that one instruction serves a whole batch.
//!
//! Whichever way round two seats hold two labels, the first gets the higher with the same chance. So a pair of seats has
//! one chance for each pair of labels, and each copy looks up its own. A chance has sixteen bits. One random byte
//! settles the coin unless it equals the high eight, and only then is a second drawn.

use super::bits::Bits;
use super::plan::{Plan, RUN};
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
    /// A seat's one number if there are two labels, and otherwise padded to whole vectors.
    odds: Vec<f32>,
}

impl Odds {
    /// From the log chance of each of `count` labels, seat by seat.
    pub fn new(count: usize, log_chances: &[f64]) -> Self {
        let per_seat = if count == 2 { 1 } else { (count * (count - 1) / 2).next_multiple_of(4) };
        let mut all = Vec::with_capacity(log_chances.len() / count * per_seat);
        for seat in log_chances.chunks_exact(count) {
            let mut chances = [0.0; MOST];
            chances.iter_mut().zip(seat).for_each(|(to, log)| *to = libm::exp(log.max(LEAST_LOG_CHANCE)));
            let mut odds = [1.0; 16];
            for (higher, &first_pair) in FIRST_PAIR[..count].iter().enumerate() {
                for lower in 0..higher {
                    odds[usize::from(first_pair) + lower] = (chances[higher] / chances[lower]) as f32;
                }
            }
            all.extend(&odds[..per_seat]);
        }
        Self { count, odds: all }
    }

    /// Takes the step that cuts at `cut`.
    pub fn step(&self, plan: &Plan, cut: usize, seats: &mut [Seat], bits: &mut Bits) {
        let step = match self.count {
            2 => Self::step_with_two,
            3 => Self::step_with::<1>,
            4 => Self::step_with::<2>,
            5 => Self::step_with::<3>,
            _ => Self::step_with::<4>,
        };
        step(self, plan, cut, seats, bits);
    }

    fn step_with_two(&self, plan: &Plan, cut: usize, seats: &mut [Seat], bits: &mut Bits) {
        plan.runs(cut).for_each(|run| swap_two(run.sides_mut(seats), run.sides(&self.odds), bits));
    }

    /// `V` vectors hold the odds of one seat.
    fn step_with<const V: usize>(&self, plan: &Plan, cut: usize, seats: &mut [Seat], bits: &mut Bits) {
        let (odds, _) = self.odds.as_chunks::<4>().0.as_chunks::<V>();
        plan.runs(cut).for_each(|run| swap(run.sides_mut(seats), run.sides(odds), bits));
    }
}

/// With two labels a pair of seats has one chance, so a run's are worked out first, several at a time.
#[inline(never)]
fn swap_two([left, right]: [&mut [Seat]; 2], [of_left, of_right]: [&[f32]; 2], generator: &mut Bits) {
    let pairs = left.len();
    let (right, of_left, of_right) = (&mut right[..pairs], &of_left[..pairs], &of_right[..pairs]);
    // Each chance less a half, in 65,536ths.
    let chances = &mut [[0; 4]; RUN][..pairs];
    for i in 0..pairs {
        let rounded = of_left[i] / (of_left[i] + of_right[pairs - 1 - i]) + ROUNDER;
        let chance = rounded.to_bits() as i32 - (ROUNDER + 0.5).to_bits() as i32;
        chances[i] = chance.min(i16::MAX.into()).to_le_bytes();
    }
    let mut bits = *generator;
    for (i, chance) in chances.iter().enumerate() {
        let low_byte = || i8x16::splat(chance[0] as i8 ^ i8::MIN);
        swap_pair(
            [&mut left[i], &mut right[pairs - 1 - i]],
            &mut bits,
            i8x16::splat(chance[1] as i8),
            low_byte,
        );
    }
    *generator = bits;
}

// Kept out of line: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<const V: usize>(
    [left, right]: [&mut [Seat]; 2],
    [of_left, of_right]: [&[[[f32; 4]; V]]; 2],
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
            let [here, there] = [of_left[i][at], of_right[j][at]].map(f32x4::from);
            cast::<_, i32x4>(here / (here + there) + rounder) - half
        });
        let narrow = |at: usize| i16x8::from_i32x8_saturate(cast([chances[at % V], chances[(at + 1) % V]]));
        let chances = [narrow(0), narrow(if V > 2 { 2 } else { 0 })];

        let pair = first_pair.shuffle_zeroing(left[i].max(right[j])) + left[i].min(right[j]);
        let look_up = |bytes: [i16x8; 2]| i8x16::from_i16x16_saturate(cast(bytes)).shuffle_zeroing(pair);
        let high_byte = look_up([chances[0] >> 8, chances[1] >> 8]);
        let low_byte = || look_up(chances.map(|chance| (chance & i16x8::splat(255)) - i16x8::splat(128)));
        swap_pair([&mut left[i], &mut right[j]], &mut bits, high_byte, low_byte);
    }
    *generator = bits;
}

/// Gives the left seat the higher label, with each copy's chance. Both bytes of a chance are less 128.
#[inline(always)]
fn swap_pair([left, right]: [&mut Seat; 2], bits: &mut Bits, high_byte: i8x16, low_byte: impl Fn() -> i8x16) {
    let (lower, higher) = ((*left).min(*right), (*left).max(*right));
    let random: i8x16 = cast(bits.draw());
    let difference: i8x16 = cast(lower ^ higher);
    let mut change = difference & random.simd_lt(high_byte);
    let undecided = difference & random.simd_eq(high_byte);
    if undecided.is_positive().any() {
        change |= undecided & cast::<_, i8x16>(bits.draw()).simd_lt(low_byte());
    }
    let change: Seat = cast(change);
    *left = lower ^ change;
    *right = higher ^ change;
}
