//! The numeric step on x86's wider vectors, chosen at run time.
//!
//! It takes the same random bits and rounds after each operation as `numeric_step` does, so a seed gives the same
//! permutations on any processor. That rules out fused multiply-adds.

use super::bernoulli::{BernoulliTable, OFFSET_MASK};
use super::numeric_step::{Lanes, Offsets};
use super::pairings::Pairings;
use super::simd_rng::SimdRng;
use bytemuck::cast;
use std::arch::x86_64::*;
use std::array::from_fn;
use std::hint::black_box;
use std::mem::transmute;
use wide::{f32x4, u32x4};

/// The bits in a vector.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    Avx512,
    Avx2,
}

impl Width {
    /// Those that this processor has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Avx512, Self::Avx2].into_iter().filter(|width| width.is_available())
    }

    fn is_available(self) -> bool {
        match self {
            Self::Avx512 => is_x86_feature_detected!("avx512f"),
            Self::Avx2 => is_x86_feature_detected!("avx2"),
        }
    }

    /// Each position has a slope, and with two `TERMS` a curvature.
    pub fn step<const TERMS: usize>(
        self,
        pairings: &Pairings,
        cut: usize,
        positions: &mut [Lanes],
        parameters: &[[f32; TERMS]],
        bits: &mut SimdRng,
    ) {
        assert!(self.is_available());
        let swap = match self {
            Self::Avx512 => swap_by_16::<TERMS>,
            Self::Avx2 => swap_by_8::<TERMS>,
        };
        for run in pairings.runs(cut) {
            // SAFETY: the processor has the instructions.
            unsafe { swap(run.sides_mut(positions), run.sides(parameters), bits) }
        }
    }
}

/// Defines the loop over a run for one vector type, which holds `$quads` times four floats.
macro_rules! swap_by {
    ($name:ident, $feature:literal, $vector:ty, $quads:literal, [$splat:ident, $add:ident, $sub:ident, $mul:ident], $exchange:ident) => {
        #[target_feature(enable = $feature)]
        fn $name<const TERMS: usize>(
            [left, right]: [&mut [Lanes]; 2],
            [of_left, of_right]: [&[[f32; TERMS]]; 2],
            rng: &mut SimdRng,
        ) {
            // SAFETY: both types are the same floats in the same order.
            let join = |quads: [f32x4; $quads]| unsafe { transmute::<[f32x4; $quads], $vector>(quads) };
            let bernoulli = BernoulliTable::shared();
            let swap_pair = |left: &mut Lanes, right: &mut Lanes, offsets: &Offsets, terms: &[f32; TERMS]| {
                // SAFETY: likewise, and lanes are aligned for any vector. Joined by value, they would load in pieces.
                let [left, right] = [left, right]
                    .map(|lanes| unsafe { transmute::<&mut Lanes, &mut [$vector; 4 / $quads]>(lanes) });
                for (at, offsets) in offsets.as_chunks::<$quads>().0.iter().enumerate() {
                    let (first, second) = (left[at], right[at]);
                    let mut slope = $splat(terms[0]);
                    if let Some(&curve) = terms.get(1) {
                        slope = $add(slope, $mul($add(first, second), $splat(curve)));
                    }
                    let quantiles = join(from_fn(|quad| bernoulli.quantiles(offsets[quad])));
                    let log_odds = $mul($sub(second, first), slope);
                    [left[at], right[at]] = $exchange(first, second, quantiles, log_odds);
                }
            };
            let difference = |here: &[f32; TERMS], there: &[f32; TERMS]| from_fn(|at| here[at] - there[at]);
            let mask: u32x4 = cast([OFFSET_MASK; 8]);
            let mut bits = *rng;
            let ((left_fours, left), (right, right_fours)) =
                (left.as_chunks_mut::<4>(), right.as_rchunks_mut::<4>());
            let ((here_fours, here), (there, there_fours)) =
                (of_left.as_chunks::<4>(), of_right.as_rchunks::<4>());
            let mut parameters = here_fours.iter().zip(there_fours.iter().rev());
            let mut prepare = |to: &mut ([Offsets; 4], [[f32; TERMS]; 4])| {
                if let Some((here, there)) = parameters.next() {
                    let terms = from_fn(|at| difference(&here[at], &there[3 - at]));
                    *to = (cast([bits.draw() & mask, bits.draw() & mask]), terms);
                }
            };
            // Each four's bits are drawn a turn ahead, so that its look-ups need not wait for them.
            let mut ready = [([Offsets::default(); 4], [[0.0; TERMS]; 4]); 2];
            prepare(&mut ready[0]);
            for (i, (left, right)) in left_fours.iter_mut().zip(right_fours.iter_mut().rev()).enumerate() {
                prepare(&mut ready[(i + 1) % 2]);
                // Hidden from LLVM, these are read from memory, which leaves the vector units free.
                let (offsets, terms) = black_box(&ready[i % 2]);
                for at in 0..4 {
                    swap_pair(&mut left[at], &mut right[3 - at], &offsets[at], &terms[at]);
                }
            }
            let mut offsets = [Offsets::default(); 2];
            for (i, j) in (0..left.len()).zip((0..right.len()).rev()) {
                if i % 2 == 0 {
                    offsets = cast(bits.draw() & mask);
                }
                swap_pair(&mut left[i], &mut right[j], &offsets[i % 2], &difference(&here[i], &there[j]));
            }
            *rng = bits;
        }
    };
}

swap_by!(
    swap_by_8,
    "avx2",
    __m256,
    2,
    [_mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps],
    exchange_8
);
swap_by!(
    swap_by_16,
    "avx512f",
    __m512,
    4,
    [_mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps],
    exchange_16
);

/// Exchanges the lanes whose quantile is under their log odds. A blend would become a masked store, which is slow on AMD.
#[inline]
#[target_feature(enable = "avx2")]
fn exchange_8(first: __m256, second: __m256, quantiles: __m256, log_odds: __m256) -> [__m256; 2] {
    let change =
        _mm256_and_ps(_mm256_xor_ps(first, second), _mm256_cmp_ps::<_CMP_LT_OQ>(quantiles, log_odds));
    [_mm256_xor_ps(first, change), _mm256_xor_ps(second, change)]
}

#[inline]
#[target_feature(enable = "avx512f")]
fn exchange_16(first: __m512, second: __m512, quantiles: __m512, log_odds: __m512) -> [__m512; 2] {
    let is_swapped = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(quantiles, log_odds);
    [_mm512_mask_blend_ps(is_swapped, first, second), _mm512_mask_blend_ps(is_swapped, second, first)]
}

#[cfg(test)]
mod tests {
    use super::super::{Chain, NaturalParameters};
    use super::*;
    use crate::stats::normal;
    use crate::testing::seeded;

    #[test]
    fn every_width_gives_the_permutations_of_the_portable_step() {
        let rng = &mut seeded(1);
        for rows in (2..12).chain([1200]) {
            let values: Vec<f32> = (0..rows).map(|_| normal(rng) as f32).collect();
            let linear = NaturalParameters::linear((0..rows).map(|_| normal(rng)));
            let quadratic = NaturalParameters::quadratic((0..rows).map(|_| [normal(rng), normal(rng)]));
            for natural in [linear, quadratic] {
                let chain = Chain { pairings: Pairings::new(rows, 8, rng), natural };
                let walk = |width: Option<Width>| {
                    let mut state = chain.start(&values, &mut seeded(2));
                    for cut in chain.pairings.outward() {
                        match width {
                            Some(width) => assert!(chain.wide_step(&mut state, cut, width)),
                            None => chain.portable_step(&mut state, cut),
                        }
                    }
                    state.permutations(&chain.pairings.row_order)
                };
                Width::available().for_each(|width| assert_eq!(walk(Some(width)), walk(None), "{width:?}"));
            }
        }
    }
}
