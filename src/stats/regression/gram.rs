//! New rows of a Gram matrix: the weighted products of new terms with all the terms up to them.
//!
//! Every sum runs over the rows in their order, so the blocking changes no digit.

use super::block::Placed;
use super::tiles::{Entries, TILE_ROWS, Tile, sort_by_term, with_tile};
use bytemuck::{cast, cast_slice_mut};
use wide::f64x2;

/// So many dense terms make a tile. V8 loads a whole row before it multiplies, so a wider one would spill.
const TILE_TERMS: usize = 12;
/// The rows of the sparse blocks that are read at once.
const SPARSE_ROWS: usize = 384;

/// The `blocks` from `first_new` on are new. Returns `width` products for each new term: those with the blocks' terms,
/// up to the diagonal.
pub fn new_rows(blocks: &[Placed], first_new: usize, width: usize, weights: &[f64]) -> Vec<f64> {
    let new = &blocks[first_new..];
    let mut products = vec![0.0; (width - new[0].0) * width];
    let (dense, sparse): (Vec<_>, Vec<_>) = blocks.iter().partition(|(_, block)| block.is_dense());
    with_sparse(new, &sparse, weights, &mut products, width);
    if !dense.is_empty() {
        with_dense(new, &dense, weights, &mut products, width);
    }
    products
}

fn with_dense(new: &[Placed], dense: &[&Placed], weights: &[f64], products: &mut [f64], width: usize) {
    let first = new[0].0;
    let strips = || dense.chunks(TILE_TERMS);
    let mut tile: Tile<{ TILE_TERMS / 2 }> = [Default::default(); TILE_ROWS];
    let mut sums = vec![vec![[tile[0]]; width - first]; strips().len()];
    let mut terms = vec![Entries::<1>::default(); width - first];
    for (start, weights) in (0..).step_by(TILE_ROWS).zip(weights.chunks(TILE_ROWS)) {
        for (position, block) in new {
            sort_by_term(block, start, weights, &mut terms[position - first..][..block.terms]);
        }
        for (strip, sums) in strips().zip(&mut sums) {
            fill(cast_slice_mut(&mut tile[..weights.len()]), strip, start);
            let on_diagonal = strip[0].0.saturating_sub(first);
            with_tile(&terms[on_diagonal..], &tile, &mut sums[on_diagonal..]);
        }
    }
    for (strip, sums) in strips().zip(sums) {
        for (products, sums) in products.chunks_exact_mut(width).zip(sums) {
            let sums: [f64; TILE_TERMS] = cast(sums);
            strip.iter().zip(sums).for_each(|((position, _), sum)| products[*position] = sum);
        }
    }
}

#[inline(never)]
fn fill(tile: &mut [[f64; TILE_TERMS]], strip: &[&Placed], start: usize) {
    for (term, (_, block)) in (0..TILE_TERMS).zip(strip) {
        tile.iter_mut().zip(&block.values[start..]).for_each(|(row, &value)| row[term] = value.into());
    }
}

fn with_sparse(new: &[Placed], sparse: &[&Placed], weights: &[f64], products: &mut [f64], width: usize) {
    let (paired, single) = sparse.iter().partition(|(_, block)| block.is_paired);
    let (mut paired, mut single) = (SparseRows::<2>::new(paired), SparseRows::<1>::new(single));
    for (start, weights) in (0..).step_by(SPARSE_ROWS).zip(weights.chunks(SPARSE_ROWS)) {
        paired.read(start, weights.len());
        single.read(start, weights.len());
        for placed @ (position, block) in new {
            let products = &mut products[(position - new[0].0) * width..];
            if block.is_paired {
                paired.scatter::<2>(placed, start, weights, products, width);
                single.scatter::<2>(placed, start, weights, products, width);
            } else {
                paired.scatter::<1>(placed, start, weights, products, width);
                single.scatter::<1>(placed, start, weights, products, width);
            }
        }
    }
}

/// Some rows of several sparse blocks, side by side. Sums that follow each other are then far apart, and need not wait.
struct SparseRows<'a, const N: usize> {
    blocks: Vec<&'a Placed>,
    per_row: usize,
    /// A term's position, and the values of `N` terms from that one on.
    entries: Vec<(usize, [f64; N])>,
}

impl<'a, const N: usize> SparseRows<'a, N> {
    fn new(blocks: Vec<&'a Placed>) -> Self {
        let per_row = blocks.iter().map(|(_, block)| block.per_row / N).sum();
        Self { blocks, per_row, entries: vec![(0, [0.0; N]); SPARSE_ROWS * per_row] }
    }

    #[inline(never)]
    fn read(&mut self, start: usize, rows: usize) {
        let mut slot = 0;
        for (position, block) in &self.blocks {
            for first in (0..block.per_row).step_by(N) {
                for row in 0..rows {
                    let at = (start + row) * block.per_row + first;
                    let values = std::array::from_fn(|next| block.values[at + next].into());
                    self.entries[row * self.per_row + slot] =
                        (position + block.of_value[at] as usize, values);
                }
                slot += 1;
            }
        }
    }

    /// Adds a block's products with the blocks up to itself, to `M` of its lines at a time.
    #[inline(never)]
    fn scatter<const M: usize>(
        &self,
        (position, block): &Placed,
        start: usize,
        weights: &[f64],
        products: &mut [f64],
        width: usize,
    ) {
        let earlier = self.blocks.iter().take_while(|(offset, _)| offset <= position);
        let count: usize = earlier.map(|(_, block)| block.per_row / N).sum();
        if count == 0 {
            return;
        }
        for ((row, weight), entries) in (start..).zip(weights).zip(self.entries.chunks_exact(self.per_row)) {
            for at in (0..block.per_row / M).map(|slot| row * block.per_row + slot * M) {
                let values: [f64; M] =
                    std::array::from_fn(|next| weight * f64::from(block.values[at + next]));
                let (line, next) = products[block.term(at) * width..][..M * width].split_at_mut(width);
                for (term, factors) in &entries[..count] {
                    add_multiple(&mut line[*term..][..N], factors, values[0]);
                    if M == 2 {
                        add_multiple(&mut next[*term..][..N], factors, values[M - 1]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_multiple<const N: usize>(sums: &mut [f64], factors: &[f64; N], value: f64) {
    if let ([first, second], &[a, b]) = (&mut *sums, &factors[..]) {
        [*first, *second] = (f64x2::from([*first, *second]) + f64x2::from([a, b]) * value).to_array();
    } else {
        sums[0] += factors[0] * value;
    }
}
