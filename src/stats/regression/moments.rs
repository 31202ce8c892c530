//! The weighted sums of every product of four columns.
//!
//! A Gram matrix of products of pairs holds each of them up to six times, since (ab)(cd) = (ac)(bd) = (ad)(bc). Here
//! each is summed once: as its two first columns times its two last.

use wide::f64x2;

/// So many rows of every pair's product stay in the L2 cache.
pub const ROWS: usize = 64;
/// The last pairs that share a pass, each with two first pairs at a time.
pub const STRIP: usize = 4;

/// One column in some rows.
pub type Chunk = [f64x2; ROWS / 2];

pub struct Moments {
    columns: usize,
    /// For each strip of last pairs, the sums with each first pair that can precede it.
    sums: Vec<Vec<[f64; STRIP]>>,
}

/// Every pair in which `low <= high`, in the order of `place`.
fn pairs(columns: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..columns).flat_map(|high| (0..=high).map(move |low| [low, high]))
}

fn place([low, high]: [usize; 2]) -> usize {
    high * (high + 1) / 2 + low
}

impl Moments {
    /// `chunks` holds the `columns` in turn for the first rows, then for the next, and so on.
    pub fn new(chunks: &[Chunk], columns: usize, weights: &[f64]) -> Self {
        let mut moments = Self { columns, sums: Vec::new() };
        let last_pairs: Vec<[usize; 2]> = pairs(columns).map(|pair| moments.mirrored(pair)).collect();
        let mut strips: Vec<[usize; STRIP]> = Vec::new();
        for strip in last_pairs.chunks(STRIP) {
            let first_pairs = place([strip[0][0]; 2]) + 1;
            moments.sums.push(vec![[0.0; STRIP]; first_pairs.next_multiple_of(2)]);
            strips.push(std::array::from_fn(|at| place(strip[at % strip.len()])));
        }
        let mut products = vec![[f64x2::ZERO; ROWS / 2]; last_pairs.len().next_multiple_of(2)];
        for (chunks, weights) in chunks.chunks_exact(columns).zip(weights.chunks(ROWS)) {
            multiply_pairs(chunks, weights, &mut products);
            for (strip, sums) in strips.iter().zip(&mut moments.sums) {
                add_products(&products, &strip.map(|at| products[at]), sums);
            }
        }
        moments
    }

    /// The sum for two pairs of columns, each with its lower one first.
    pub fn of(&self, [a, b]: [usize; 2], [c, d]: [usize; 2]) -> f64 {
        let (one, other) = (a.max(c), b.min(d));
        let [a, b, c, d] = [a.min(c), one.min(other), one.max(other), b.max(d)];
        let last = place(self.mirrored([c, d]));
        self.sums[last / STRIP][place([a, b])][last % STRIP]
    }

    /// Counts the columns from the other end, so that last pairs with the same lower column follow each other.
    fn mirrored(&self, [low, high]: [usize; 2]) -> [usize; 2] {
        [self.columns - 1 - high, self.columns - 1 - low]
    }
}

/// Each product takes the root of its row's weight.
#[inline(never)]
fn multiply_pairs(columns: &[Chunk], weights: &[f64], products: &mut [Chunk]) {
    let mut roots = [0.0; ROWS];
    roots.iter_mut().zip(weights).for_each(|(root, weight)| *root = weight.sqrt());
    let roots: Chunk = bytemuck::cast(roots);
    let mut weighted = roots;
    for (high, column) in columns.iter().enumerate() {
        multiply(column, &roots, &mut weighted);
        for (product, low) in products[place([0, high])..].iter_mut().zip(&columns[..=high]) {
            multiply(low, &weighted, product);
        }
    }
}

#[inline(never)]
pub fn multiply(first: &Chunk, second: &Chunk, product: &mut Chunk) {
    (0..ROWS / 2).for_each(|at| product[at] = first[at] * second[at]);
}

/// Adds the products of each of the `columns` with the `strip` to its `sums`, as far as both last in twos.
#[inline(never)]
pub fn add_products(columns: &[Chunk], strip: &[Chunk; STRIP], sums: &mut [[f64; STRIP]]) {
    for (firsts, sums) in columns.as_chunks::<2>().0.iter().zip(sums.as_chunks_mut::<2>().0) {
        let mut held = [[f64x2::ZERO; STRIP]; 2];
        for at in 0..ROWS / 2 {
            for (held, first) in held.iter_mut().zip(firsts) {
                held.iter_mut().zip(strip).for_each(|(sum, last)| *sum += first[at] * last[at]);
            }
        }
        for (sums, held) in sums.iter_mut().zip(held) {
            sums.iter_mut().zip(held).for_each(|(sum, held)| *sum += held.reduce_add());
        }
    }
}
