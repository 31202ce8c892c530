//! A step of the chain for any values, held as floats. Each copy works out its own odds.

use super::bits::Bits;
use super::coins::Coins;
use super::plan::{Plan, RUN};
use crate::cpt::BATCH;
use bytemuck::cast_slice;
use wide::{f32x4, u32x4};

/// The value in one seat, in each copy of a batch.
pub type Seat = [f32x4; BATCH / 4];
/// The random bits for one pair of seats.
type Tosses = [u16; BATCH / 4];

/// `odds_for` takes the parameters of two seats, and gives the log odds of swapping the values in them.
pub fn step<'a, P, Odds: Fn(f32x4, f32x4) -> f32x4>(
    plan: &Plan,
    cut: usize,
    seats: &mut [Seat],
    parameters: &'a [P],
    bits: &mut Bits,
    odds_for: impl Fn(&'a P, &'a P) -> Odds,
) {
    const PAIRS_PER_DRAW: usize = size_of::<u32x4>() / size_of::<Tosses>();
    let mut buffer = [u32x4::splat(0); RUN / PAIRS_PER_DRAW];
    for run in plan.runs(cut) {
        bits.fill(&mut buffer[..run.pairs().div_ceil(PAIRS_PER_DRAW)]);
        swap(run.sides_mut(seats), run.sides(parameters), cast_slice(&buffer), &odds_for);
    }
}

// Kept out of line: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<'a, P, Odds: Fn(f32x4, f32x4) -> f32x4>(
    [left, right]: [&mut [Seat]; 2],
    [of_left, of_right]: [&'a [P]; 2],
    tosses: &[Tosses],
    odds_for: impl Fn(&'a P, &'a P) -> Odds,
) {
    let coins = Coins::shared();
    // Cut to one length, so that the loop checks no bounds.
    let pairs = left.len();
    let (right, of_left, of_right) = (&mut right[..pairs], &of_left[..pairs], &of_right[..pairs]);
    let tosses = &tosses[..pairs];
    for i in 0..pairs {
        let j = pairs - 1 - i;
        let odds = odds_for(&of_left[i], &of_right[j]);
        for lanes in 0..BATCH / 4 {
            let (first, second) = (left[i][lanes], right[j][lanes]);
            let change = (first ^ second) & coins.heads(odds(first, second), tosses[i][lanes]);
            left[i][lanes] = first ^ change;
            right[j][lanes] = second ^ change;
        }
    }
}
