//! Numbers the distinct values among some keys, in linear time.

const VACANT: u32 = u32::MAX;

/// Codes count from 0, in the order in which their keys first occur.
pub struct DistinctKeys {
    /// For each key.
    pub codes: Vec<u32>,
    /// For each code, the position of its first key.
    pub firsts: Vec<u32>,
    /// For each code, how many keys have it.
    pub sizes: Vec<u32>,
}

impl DistinctKeys {
    #[inline(never)]
    pub fn of(keys: &[u64]) -> Self {
        // A hash table of codes, with linear probing.
        let mut slots = vec![VACANT; (2 * keys.len()).next_power_of_two()];
        let last_slot = slots.len() - 1;
        let (mut firsts, mut sizes) = (Vec::new(), Vec::new());
        let code_of = |(&key, position): (&u64, u32)| {
            let mut slot = mixed(key) as usize & last_slot;
            while slots[slot] != VACANT && keys[firsts[slots[slot] as usize] as usize] != key {
                slot = (slot + 1) & last_slot;
            }
            if slots[slot] == VACANT {
                slots[slot] = firsts.len() as u32;
                firsts.push(position);
                sizes.push(0);
            }
            sizes[slots[slot] as usize] += 1;
            slots[slot]
        };
        let codes = keys.iter().zip(0..keys.len() as u32).map(code_of).collect();
        Self { codes, firsts, sizes }
    }

    /// The distinct pairs of its keys and another's.
    pub fn crossed(&self, other: &Self) -> Self {
        let pair = |(&own, &other): (&u32, &u32)| u64::from(own) << 32 | u64::from(other);
        Self::of(&Vec::from_iter(self.codes.iter().zip(&other.codes).map(pair)))
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }
}

/// SplitMix64's last step: different keys stay different, and each bit depends on all of the key's.
#[inline(always)]
pub fn mixed(key: u64) -> u64 {
    let key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ (key >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_follow_first_occurrence() {
        let keys = DistinctKeys::of(&[u64::MAX, 0, u64::MAX, 7, 0, u64::MAX]);
        assert_eq!(
            [&keys.codes[..], &keys.firsts, &keys.sizes],
            [&[0, 1, 0, 2, 1, 0][..], &[0, 1, 3], &[3, 2, 1]]
        );
        assert_eq!(keys.crossed(&DistinctKeys::of(&[5, 5, 6, 5, 5, 5])).codes, [0, 1, 2, 3, 1, 0]);
        assert_eq!(DistinctKeys::of(&[]).count(), 0);
    }
}
