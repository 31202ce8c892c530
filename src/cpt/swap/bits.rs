//! Random bits, 128 at a time.

use crate::random::Generator;
use rand::Rng;
use wide::u32x4;

/// Four independent xoshiro128+ generators (Blackman and Vigna 2021), side by side.
#[derive(Clone, Copy)]
pub struct Bits([u32x4; 4]);

impl Bits {
    /// Seeds the lanes from a stream.
    pub fn new(random: &mut Generator) -> Self {
        Self([(); 4].map(|()| u32x4::from([(); 4].map(|()| random.next_u32()))))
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
