//! Random bits, 128 at a time.

use crate::stats::SeededRng;
use rand::Rng;
use wide::u32x4;

/// Four independent xoshiro128+ generators (Blackman and Vigna 2021), side by side.
#[derive(Clone, Copy)]
pub struct SimdRng([u32x4; 4]);

impl SimdRng {
    /// Seeds the lanes from a stream.
    pub fn new(rng: &mut SeededRng) -> Self {
        Self([(); 4].map(|()| u32x4::from([(); 4].map(|()| rng.next_u32()))))
    }

    /// The next word of each generator.
    #[inline(always)]
    pub fn draw(&mut self) -> u32x4 {
        let [a, b, c, d] = self.0;
        let words = a + d;
        let c = c ^ a;
        let d = d ^ b;
        self.0 = [a ^ d, b ^ c, c ^ (b << 9), (d << 11) | (d >> 21)];
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use rand::SeedableRng;

    #[test]
    fn the_vector_generator_is_xoshiro128_plus() {
        let mut bits = SimdRng::new(&mut seeded(5));
        let mut seeds = seeded(5);
        let words: Vec<u32> = (0..16).map(|_| seeds.next_u32()).collect();
        let state = |lane: usize| bytemuck::cast([0, 1, 2, 3].map(|word| words[4 * word + lane].to_le()));
        let mut references = [0, 1, 2, 3].map(|lane| rand_xoshiro::Xoshiro128Plus::from_seed(state(lane)));
        for _ in 0..100 {
            assert_eq!(bits.draw().to_array(), references.each_mut().map(|reference| reference.next_u32()));
        }
    }
}
