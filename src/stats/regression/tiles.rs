//! Products of a block's terms with dense columns, a tile of rows at a time, with the sums held in registers.

use super::block::Block;
use wide::f64x2;

/// A tile stays in the L1 cache while every term passes over it. A byte numbers its rows.
pub const TILE_ROWS: usize = 256;

/// Twice `V` columns, row by row.
pub type Tile<const V: usize> = [[f64x2; V]; TILE_ROWS];

/// The rows of a tile that have a term, with the weighted values of `N` terms from that one on.
#[derive(Clone, Default)]
pub struct Entries<const N: usize> {
    rows: Vec<u8>,
    values: Vec<[f64; N]>,
}

// These are not inlined: an engine optimises a function between calls, never during one.

/// Lists the rows from `start` on, one for each of the `weights`. With an `N` of 2 the block must be paired.
#[inline(never)]
pub fn sort_by_term<const N: usize>(block: &Block, start: usize, weights: &[f64], terms: &mut [Entries<N>]) {
    for Entries { rows, values } in terms.iter_mut() {
        rows.clear();
        values.clear();
    }
    let values = block.values[start * block.per_row..].as_chunks::<N>().0;
    let weighted = |weight: f64, values: [f32; N]| values.map(|value| weight * f64::from(value));
    if block.is_dense() {
        terms[0].rows.extend((0..weights.len()).map(|row| row as u8));
        terms[0].values.extend(weights.iter().zip(values).map(|(&weight, &values)| weighted(weight, values)));
        return;
    }
    let of_value = block.of_value[start * block.per_row..].as_chunks::<N>().0;
    let per_row = block.per_row / N;
    for (row, &weight) in weights.iter().enumerate() {
        for at in row * per_row..(row + 1) * per_row {
            let entries = &mut terms[of_value[at][0] as usize];
            entries.rows.push(row as u8);
            entries.values.push(weighted(weight, values[at]));
        }
    }
}

/// Adds to each term's sums, in the order of the rows. With more than 8 sums V8 would run out of registers.
#[inline(never)]
pub fn with_tile<const N: usize, const V: usize>(
    terms: &[Entries<N>],
    tile: &Tile<V>,
    sums: &mut [[[f64x2; V]; N]],
) {
    for (Entries { rows, values }, sums) in terms.iter().zip(sums).filter(|(own, _)| !own.rows.is_empty()) {
        let mut held = *sums;
        for (&row, values) in rows.iter().zip(values) {
            let others = &tile[usize::from(row)];
            for (held, &value) in held.iter_mut().zip(values) {
                held.iter_mut().zip(others).for_each(|(sum, &other)| *sum += f64x2::splat(value) * other);
            }
        }
        *sums = held;
    }
}
