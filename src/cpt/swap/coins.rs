//! Weighted coins for four copies at a time, from one look in a table.
//!
//! Heads with chance sigmoid(x) is L < x, for a logistic L. The table holds evenly spaced quantiles of L, and a toss
//! reads four neighbours from a random place. So each copy's coins are independent of one another, and their chance is
//! within 3.1e-5 of the sigmoid. The quantiles are in the order of a linear congruential generator, whose successive
//! values form a lattice: the chance that two of the four both come up heads is within 3e-4 of the product of theirs.

use bytemuck::{cast_slice, pod_read_unaligned};
use std::sync::OnceLock;
use wide::f32x4;

/// More would crowd the seats out of the processor's nearest cache.
const QUANTILES: usize = 1 << 14;
/// It gives the full period, and of such multipliers one of the most even lattices in two to four dimensions.
const MULTIPLIER: usize = 9469;

/// Makes 16 random bits a place in the table, in bytes: the start of any quantile.
pub const PLACE_MASK: u16 = ((QUANTILES - 1) * size_of::<f32>()) as u16;

/// The quantiles, and then the first four again, so that no toss can read past the end.
pub struct Coins([f32; QUANTILES + 4]);

impl Coins {
    /// The table, which is made on first use.
    pub fn shared() -> &'static Self {
        static COINS: OnceLock<Coins> = OnceLock::new();
        COINS.get_or_init(|| {
            let mut coins = Self([0.0; QUANTILES + 4]);
            let mut rank = 0;
            for quantile in &mut coins.0 {
                let below = rank as f32 + 0.5;
                *quantile = libm::logf(below / (QUANTILES as f32 - below));
                rank = (MULTIPLIER * rank + 1) % QUANTILES;
            }
            coins
        })
    }

    /// A mask of the lanes whose coin comes up heads, for random bits that have been through [`PLACE_MASK`].
    #[inline(always)]
    pub fn heads(&self, log_odds: f32x4, place: u16) -> f32x4 {
        let neighbours = &cast_slice(&self.0)[usize::from(place)..][..size_of::<f32x4>()];
        pod_read_unaligned::<f32x4>(neighbours).simd_lt(log_odds)
    }
}
