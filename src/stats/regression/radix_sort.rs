//! The order of many numbers, by a radix sort of their leading bits.

/// Three digits cover the sign, the exponent and six decimal places.
const DIGIT_BITS: usize = 11;
const DIGITS: usize = 3;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// With fewer values, clearing the buckets takes longer than comparing.
const MIN_VALUES: usize = 512;

/// The positions of the `values`, from the lowest to the highest. Equal ones keep their order.
pub fn ascending_order(values: &[f64]) -> Vec<u32> {
    // Whole numbers in the same order as the values.
    let bits = |value: f64| value.to_bits() ^ ((value.to_bits() as i64 >> 63) as u64 | 1 << 63);
    let position_bits = 64 - DIGITS * DIGIT_BITS;
    let position = |key: u64| (key % (1 << position_bits)) as u32;
    let mut keys: Vec<u64> = values
        .iter()
        .zip(0..)
        .map(|(&value, at)| bits(value) >> position_bits << position_bits | at)
        .collect();
    if values.len() < MIN_VALUES {
        keys.sort_unstable();
    } else {
        let mut spare = vec![0; keys.len()];
        for digit in 0..DIGITS {
            sort_by_digit(&keys, position_bits + digit * DIGIT_BITS, &mut spare);
            std::mem::swap(&mut keys, &mut spare);
        }
    }
    let mut order: Vec<u32> = keys.iter().map(|&key| position(key)).collect();
    let whole = |&at: &u32| bits(values[at as usize]);
    // Only values that share their leading bits can still be out of order.
    if !order.is_sorted_by_key(whole) {
        for close in order.chunk_by_mut(|a, b| (whole(a) ^ whole(b)) >> position_bits == 0) {
            close.sort_by_key(whole);
        }
    }
    order
}

#[inline(never)]
fn sort_by_digit(keys: &[u64], shift: usize, sorted: &mut [u64]) {
    let digit = |key: u64| (key >> shift) as usize % BUCKETS;
    let mut next = [0_u32; BUCKETS];
    keys.iter().for_each(|&key| next[digit(key)] += 1);
    next.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    for &key in keys {
        let place = &mut next[digit(key)];
        sorted[*place as usize] = key;
        *place += 1;
    }
}
