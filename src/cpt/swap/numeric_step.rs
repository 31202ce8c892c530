//! A step of the chain for any values, held as floats. Each permutation computes its own log odds.

use super::bernoulli::{BernoulliTable, OFFSET_MASK};
use super::pairings::Pairings;
use super::simd_rng::SimdRng;
use crate::cpt::BATCH;
use bytemuck::cast;
use std::hint::black_box;
use wide::{f32x4, u32x4};

/// The value in one position, in each permutation of a batch.
#[derive(Clone, Copy)]
// So that no wider vector straddles two cache lines.
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Lanes(pub [f32x4; BATCH / 4]);

/// The offsets in the Bernoulli table for one pair of positions. One draw of bits gives those of two pairs.
pub type Offsets = [u16; BATCH / 4];

/// `log_odds_for` takes the parameters of two positions, and gives the log odds of swapping the values in them.
#[inline(never)]
pub fn step<'a, P, LogOdds: Fn(f32x4, f32x4) -> f32x4 + Copy>(
    pairings: &Pairings,
    cut: usize,
    positions: &mut [Lanes],
    parameters: &'a [P],
    bits: &mut SimdRng,
    log_odds_for: impl Fn(&'a P, &'a P) -> LogOdds,
) {
    pairings
        .runs(cut)
        .for_each(|run| swap(run.sides_mut(positions), run.sides(parameters), bits, &log_odds_for));
}

// Not inlined: an engine optimises a function between calls, never during one.
#[inline(never)]
fn swap<'a, P, LogOdds: Fn(f32x4, f32x4) -> f32x4 + Copy>(
    [left, right]: [&mut [Lanes]; 2],
    [of_left, of_right]: [&'a [P]; 2],
    rng: &mut SimdRng,
    log_odds_for: impl Fn(&'a P, &'a P) -> LogOdds,
) {
    let bernoulli = BernoulliTable::shared();
    // V8 rebuilds a vector constant from scalars at every use. Hidden from it, the mask stays at hand.
    let mask: u32x4 = black_box(cast([OFFSET_MASK; 8]));
    let mut bits = *rng;
    let pairs = left.len();
    // Four pairs share each turn of the loop. Cut to one length, it checks no bounds.
    let fours = pairs / 4;
    let positions = (left.as_chunks_mut::<4>().0, &mut right.as_rchunks_mut::<4>().1[..fours]);
    let parameters = (&of_left.as_chunks::<4>().0[..fours], &of_right.as_rchunks::<4>().1[..fours]);
    let mut prepare = |i: usize| {
        let log_odds = |at: usize| log_odds_for(&parameters.0[i][at], &parameters.1[fours - 1 - i][3 - at]);
        let offsets: [Offsets; 4] = cast([bits.draw() & mask, bits.draw() & mask]);
        (offsets, [log_odds(0), log_odds(1), log_odds(2), log_odds(3)])
    };
    if fours > 0 {
        // Each four's bits are drawn a turn ahead, so that its look-ups need not wait for them.
        let mut ready = [prepare(0); 2];
        for i in 0..fours {
            if i + 1 < fours {
                ready[(i + 1) % 2] = prepare(i + 1);
            }
            // Hidden from LLVM, these are read at constant offsets. It would work out each address instead.
            let (left, right, (offsets, log_odds)) =
                black_box((&mut positions.0[i], &mut positions.1[fours - 1 - i], &ready[i % 2]));
            swap_pair(bernoulli, [&mut left[0], &mut right[3]], &offsets[0], log_odds[0]);
            swap_pair(bernoulli, [&mut left[1], &mut right[2]], &offsets[1], log_odds[1]);
            swap_pair(bernoulli, [&mut left[2], &mut right[1]], &offsets[2], log_odds[2]);
            swap_pair(bernoulli, [&mut left[3], &mut right[0]], &offsets[3], log_odds[3]);
        }
    }
    let mut offsets = [Offsets::default(); 2];
    for i in 4 * fours..pairs {
        let j = pairs - 1 - i;
        if i % 2 == 0 {
            offsets = cast(bits.draw() & mask);
        }
        swap_pair(
            bernoulli,
            [&mut left[i], &mut right[j]],
            &offsets[i % 2],
            log_odds_for(&of_left[i], &of_right[j]),
        );
    }
    *rng = bits;
}

#[inline(always)]
fn swap_pair(
    bernoulli: &BernoulliTable,
    [Lanes(left), Lanes(right)]: [&mut Lanes; 2],
    offsets: &Offsets,
    log_odds: impl Fn(f32x4, f32x4) -> f32x4,
) {
    // Two vectors at a time, since stores to neighbouring addresses are quicker in a row.
    for at in [0, 2] {
        let change = |at: usize| {
            let (first, second) = (left[at], right[at]);
            (first ^ second) & bernoulli.sample(log_odds(first, second), offsets[at])
        };
        let (one, other) = (change(at), change(at + 1));
        let swapped = |side: &[f32x4; 4]| (side[at] ^ one, side[at + 1] ^ other);
        ((left[at], left[at + 1]), (right[at], right[at + 1])) = (swapped(left), swapped(right));
    }
}
