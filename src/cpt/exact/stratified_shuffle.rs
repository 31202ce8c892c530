//! Permutes within strata. A stratum's most common value fills its rows, and only the other values are placed at
//! random.

use crate::cpt::BATCH;
use crate::stats::SeededRng;
use rand::RngExt;

/// A column's values, ready to permute.
pub struct StratifiedShuffle {
    /// For each row, the most common value in its stratum.
    modes: Vec<f32>,
    strata: Vec<Stratum>,
}

struct Stratum {
    rows: Vec<u32>,
    others: Vec<f32>,
}

impl StratifiedShuffle {
    /// From the value in each row, and the rows of each stratum.
    pub fn new<'a>(values: &[f64], strata: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut modes = vec![0.0; values.len()];
        let stratum = |rows: &[u32]| {
            let mut others: Vec<f32> = rows.iter().map(|&row| values[row as usize] as f32).collect();
            others.sort_unstable_by(f32::total_cmp);
            let mode = others.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0.0, |run| run[0]);
            others.retain(|&value| value != mode);
            rows.iter().for_each(|&row| modes[row as usize] = mode);
            Stratum { rows: rows.to_vec(), others }
        };
        let strata = strata.map(stratum).collect();
        Self { modes, strata }
    }

    /// Each row's value in every permutation of a batch.
    #[inline(never)]
    pub fn batch(&self, rng: &mut SeededRng) -> Vec<[f32; BATCH]> {
        let mut permutations: Vec<_> = self.modes.iter().map(|&value| [value; BATCH]).collect();
        let mut order = Vec::new();
        for Stratum { rows, others } in &self.strata {
            order.clone_from(rows);
            (0..BATCH).for_each(|lane| {
                partial_shuffle(&mut order, others.len(), rng);
                order.iter().zip(others).for_each(|(&row, &value)| permutations[row as usize][lane] = value);
            });
        }
        permutations
    }
}

/// Brings `count` random rows to the front, in random order: Fisher and Yates's shuffle, stopped early.
#[inline(never)]
fn partial_shuffle(rows: &mut [u32], count: usize, stream: &mut SeededRng) {
    // Copied out so that its state can stay in registers.
    let mut local = stream.clone();
    for at in 0..count {
        rows.swap(at, local.random_range(at as u32..rows.len() as u32) as usize);
    }
    *stream = local;
}
