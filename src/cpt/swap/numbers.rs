//! A step of the chain for any values, held as floats. Each copy works out its own odds.

use super::bits::Bits;
use super::coins::{Coins, PLACE_MASK};
use super::plan::Plan;
use crate::cpt::BATCH;
use bytemuck::cast;
use std::hint::black_box;
use wide::{f32x4, u32x4};

/// The value in one seat, in each copy of a batch.
pub type Seat = [f32x4; BATCH / 4];
/// The places in the table of coins for one pair of seats. One draw of bits gives those of two pairs.
type Tosses = [u16; BATCH / 4];

/// `odds_for` takes the parameters of two seats, and gives the log odds of swapping the values in them.
pub fn step<'a, P, Odds: Fn(f32x4, f32x4) -> f32x4 + Copy>(
    plan: &Plan,
    cut: usize,
    seats: &mut [Seat],
    parameters: &'a [P],
    bits: &mut Bits,
    odds_for: impl Fn(&'a P, &'a P) -> Odds,
) {
    plan.runs(cut).for_each(|run| swap(run.sides_mut(seats), run.sides(parameters), bits, &odds_for));
}

// Kept out of line: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<'a, P, Odds: Fn(f32x4, f32x4) -> f32x4 + Copy>(
    [left, right]: [&mut [Seat]; 2],
    [of_left, of_right]: [&'a [P]; 2],
    generator: &mut Bits,
    odds_for: impl Fn(&'a P, &'a P) -> Odds,
) {
    let coins = Coins::shared();
    // V8 rebuilds a vector constant from scalars at every use. Hidden from it, the mask stays at hand.
    let mask: u32x4 = black_box(cast([PLACE_MASK; 8]));
    let mut bits = *generator;
    let pairs = left.len();
    // Four pairs share each turn of the loop. Cut to one length, it checks no bounds.
    let fours = pairs / 4;
    let seats = (left.as_chunks_mut::<4>().0, &mut right.as_rchunks_mut::<4>().1[..fours]);
    let parameters = (&of_left.as_chunks::<4>().0[..fours], &of_right.as_rchunks::<4>().1[..fours]);
    for i in 0..fours {
        let j = fours - 1 - i;
        let odds = |at: usize| odds_for(&parameters.0[i][at], &parameters.1[j][3 - at]);
        let tosses: [Tosses; 4] = cast([bits.draw() & mask, bits.draw() & mask]);
        let ready = (tosses, [odds(0), odds(1), odds(2), odds(3)]);
        // Hidden from LLVM, these are read at constant offsets. It would work out each address and lane instead.
        let (left, right, (tosses, odds)) = black_box((&mut seats.0[i], &mut seats.1[j], &ready));
        swap_pair(coins, [&mut left[0], &mut right[3]], &tosses[0], odds[0]);
        swap_pair(coins, [&mut left[1], &mut right[2]], &tosses[1], odds[1]);
        swap_pair(coins, [&mut left[2], &mut right[1]], &tosses[2], odds[2]);
        swap_pair(coins, [&mut left[3], &mut right[0]], &tosses[3], odds[3]);
    }
    let mut tosses = [Tosses::default(); 2];
    for i in 4 * fours..pairs {
        let j = pairs - 1 - i;
        if i % 2 == 0 {
            tosses = cast(bits.draw() & mask);
        }
        swap_pair(coins, [&mut left[i], &mut right[j]], &tosses[i % 2], odds_for(&of_left[i], &of_right[j]));
    }
    *generator = bits;
}

#[inline(always)]
fn swap_pair(
    coins: &Coins,
    [left, right]: [&mut Seat; 2],
    tosses: &Tosses,
    odds: impl Fn(f32x4, f32x4) -> f32x4,
) {
    for lanes in 0..BATCH / 4 {
        let (first, second) = (left[lanes], right[lanes]);
        let change = (first ^ second) & coins.heads(odds(first, second), tosses[lanes]);
        left[lanes] = first ^ change;
        right[lanes] = second ^ change;
    }
}
