//! Terms that are each the product of two columns, or one column. With many conditions they are most of a fit's terms,
//! so they are never written out: a few rows at a time are multiplied where they are needed.

use super::block::{Block, Placed};
use super::moments::{self, Chunk, Moments, ROWS, multiply};
use super::tiles::{Entries, TILE_ROWS, Tile, sort_by_term, with_tile};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::f64x2;

/// The terms in a tile.
const STRIP: usize = 8;

#[derive(Clone, Copy)]
pub struct Term {
    /// Among all the terms of the regression.
    pub position: usize,
    /// The lower first. Column 0 holds ones.
    pub columns: [usize; 2],
}

pub struct Quadratic {
    pub terms: Vec<Term>,
    columns: usize,
    /// The columns in turn for the first rows, then for the next, and so on. Zeros fill the last rows.
    chunks: Vec<Chunk>,
}

impl Quadratic {
    /// The `factors` are the columns from 1 on.
    pub fn new(factors: &[Vec<f32>], terms: Vec<Term>) -> Self {
        let (columns, ones) = (factors.len() + 1, vec![1.0; factors[0].len()]);
        let mut chunks = vec![[f64x2::ZERO; ROWS / 2]; ones.len().div_ceil(ROWS) * columns];
        for (column, values) in [&ones].into_iter().chain(factors).enumerate() {
            for (chunk, values) in chunks[column..].iter_mut().step_by(columns).zip(values.chunks(ROWS)) {
                cast_slice_mut::<_, f64>(chunk)
                    .iter_mut()
                    .zip(values)
                    .for_each(|(to, &from)| *to = from.into());
            }
        }
        Self { terms, columns, chunks }
    }

    pub fn moments(&self, weights: &[f64]) -> Moments {
        Moments::new(&self.chunks, self.columns, weights)
    }

    /// Shows `add` each weighted product of a term of the `blocks` with one of these, in parts: both positions, and the
    /// part.
    pub fn with_blocks(&self, blocks: &[Placed], weights: &[f64], add: &mut dyn FnMut(usize, usize, f64)) {
        let (paired, single) = blocks.iter().partition(|(_, block)| block.is_paired);
        let strips = self.terms.len().div_ceil(STRIP);
        let (mut paired, mut single) =
            (BlockSums::<2>::new(paired, strips), BlockSums::<1>::new(single, strips));
        let mut tile: Tile<{ STRIP / 2 }> = [Default::default(); TILE_ROWS];
        let tiles = self.chunks.chunks(TILE_ROWS / ROWS * self.columns).zip(weights.chunks(TILE_ROWS));
        for (start, (chunks, weights)) in (0..).step_by(TILE_ROWS).zip(tiles) {
            paired.read(start, weights);
            single.read(start, weights);
            for (at, strip) in self.terms.chunks(STRIP).enumerate() {
                for (rows, columns) in tile.as_chunks_mut().0.iter_mut().zip(chunks.chunks(self.columns)) {
                    fill(rows, strip, columns);
                }
                with_tile(&paired.entries, &tile, &mut paired.sums[at]);
                with_tile(&single.entries, &tile, &mut single.sums[at]);
            }
        }
        paired.show(&self.terms, add);
        single.show(&self.terms, add);
    }

    /// Adds the products of a `column` with each term to the `sums` at the terms' positions.
    pub fn add_products(&self, column: &[f64], sums: &mut [f64]) {
        const HIGHS: usize = moments::STRIP;
        let lows = |strip: usize| (strip + 1) * HIGHS;
        let mut by_strip: Vec<_> =
            (0..self.columns.div_ceil(HIGHS)).map(|at| vec![[0.0; HIGHS]; lows(at)]).collect();
        let mut scaled = [padded(&[]); HIGHS];
        for (columns, values) in self.chunks.chunks_exact(self.columns).zip(column.chunks(ROWS)) {
            let values = padded(values);
            for (highs, sums) in columns.chunks(HIGHS).zip(&mut by_strip) {
                scaled.iter_mut().zip(highs).for_each(|(scaled, high)| multiply(&values, high, scaled));
                moments::add_products(columns, &scaled, sums);
            }
        }
        for &Term { position, columns: [low, high] } in &self.terms {
            sums[position] += by_strip[high / HIGHS][low][high % HIGHS];
        }
    }

    /// Takes the terms, times each set of `coefficients`, from its one of the `targets`. Two cost little more than one.
    pub fn subtract(&self, coefficients: &[Vec<f64>], targets: &mut [Vec<f64>]) {
        for (coefficients, targets) in coefficients.chunks(2).zip(targets.chunks_mut(2)) {
            let mut slopes: Vec<Vec<[f64; 2]>> = (0..self.columns).map(|high| vec![[0.0; 2]; high]).collect();
            for &Term { position, columns: [low, high] } in &self.terms {
                slopes[high][low]
                    .iter_mut()
                    .zip(coefficients)
                    .for_each(|(slope, own)| *slope += own[position]);
            }
            for (start, columns) in (0..).step_by(ROWS).zip(self.chunks.chunks_exact(self.columns)) {
                for (target, fitted) in targets.iter_mut().zip(&quadratic_forms(&slopes, columns)) {
                    let fitted: &[f64] = cast_slice(fitted);
                    target[start..].iter_mut().zip(fitted).for_each(|(left, fitted)| *left -= fitted);
                }
            }
        }
    }
}

fn padded(values: &[f64]) -> Chunk {
    let mut chunk = [0.0; ROWS];
    chunk[..values.len()].copy_from_slice(values);
    cast(chunk)
}

/// Multiplies two rows of two terms at a time, and turns them from columns into rows.
#[inline(never)]
fn fill(rows: &mut [[f64x2; STRIP / 2]; ROWS], strip: &[Term], columns: &[Chunk]) {
    for (place, terms) in (0..STRIP / 2).zip(strip.chunks(2)) {
        let [[a, b], [c, d]] =
            [terms[0], terms[terms.len() - 1]].map(|term| term.columns.map(|at| &columns[at]));
        for (at, rows) in rows.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            [rows[0][place], rows[1][place]] = f64x2::transpose([a[at] * b[at], c[at] * d[at]]);
        }
    }
}

/// For two sets of `slopes`: the sum of each column times a weighted sum of the columns before it.
#[inline(never)]
fn quadratic_forms(slopes: &[Vec<[f64; 2]>], columns: &[Chunk]) -> [Chunk; 2] {
    let mut forms = [[f64x2::ZERO; ROWS / 2]; 2];
    for start in (0..ROWS / 8).map(|step| 4 * step) {
        for (slopes, high) in slopes.iter().zip(columns) {
            let mut held = [[f64x2::ZERO; 4]; 2];
            for (slopes, low) in slopes.iter().zip(columns) {
                for (held, &slope) in held.iter_mut().zip(slopes) {
                    (0..4).for_each(|at| held[at] += low[start + at] * slope);
                }
            }
            for (form, held) in forms.iter_mut().zip(held) {
                (0..4).for_each(|at| form[start + at] += high[start + at] * held[at]);
            }
        }
    }
    forms
}

/// The sums of some blocks' terms, `N` at a time, with each strip of products.
struct BlockSums<'a, const N: usize> {
    blocks: Vec<&'a Placed>,
    entries: Vec<Entries<N>>,
    sums: Vec<Vec<[[f64x2; STRIP / 2]; N]>>,
}

impl<'a, const N: usize> BlockSums<'a, N> {
    fn new(blocks: Vec<&'a Placed>, strips: usize) -> Self {
        let lists = blocks.iter().map(|(_, block)| Self::lists(block)).sum();
        let sums = vec![vec![[Default::default(); N]; lists]; strips];
        Self { blocks, entries: vec![Entries::default(); lists], sums }
    }

    /// How many of a block's terms can be the first of `N`.
    fn lists(block: &Block) -> usize {
        block.terms + 1 - N
    }

    fn read(&mut self, start: usize, weights: &[f64]) {
        let mut first = 0;
        for (_, block) in &self.blocks {
            sort_by_term(block, start, weights, &mut self.entries[first..][..Self::lists(block)]);
            first += Self::lists(block);
        }
    }

    fn show(&self, terms: &[Term], add: &mut dyn FnMut(usize, usize, f64)) {
        for (strip, sums) in terms.chunks(STRIP).zip(&self.sums) {
            let firsts =
                self.blocks.iter().flat_map(|(position, block)| *position..position + Self::lists(block));
            for (first, sums) in firsts.zip(sums) {
                for (position, sums) in (first..).zip(sums) {
                    strip
                        .iter()
                        .zip(cast_slice(sums))
                        .for_each(|(term, &sum)| add(position, term.position, sum));
                }
            }
        }
    }
}
