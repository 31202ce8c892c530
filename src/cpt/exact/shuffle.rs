//! Shuffles within strata. A stratum's commonest value fills its rows, and only the others are dealt to random ones.

use crate::cpt::BATCH;
use crate::random::Generator;
use rand::RngExt;

/// A column's values, ready to deal.
pub struct Shuffle {
    /// For each row, the commonest value in its stratum.
    commonest: Vec<f32>,
    strata: Vec<Stratum>,
}

struct Stratum {
    rows: Vec<u32>,
    others: Vec<f32>,
}

impl Shuffle {
    /// From the value in each row, and the rows of each stratum.
    pub fn new<'a>(values: &[f64], strata: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut commonest = vec![0.0; values.len()];
        let stratum = |rows: &[u32]| {
            let mut others: Vec<f32> = rows.iter().map(|&row| values[row as usize] as f32).collect();
            others.sort_unstable_by(f32::total_cmp);
            let mode = others.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0.0, |run| run[0]);
            others.retain(|&value| value != mode);
            rows.iter().for_each(|&row| commonest[row as usize] = mode);
            Stratum { rows: rows.to_vec(), others }
        };
        let strata = strata.map(stratum).collect();
        Self { commonest, strata }
    }

    /// Each row's value in every copy of a batch.
    #[inline(never)]
    pub fn batch(&self, random: &mut Generator) -> Vec<[f32; BATCH]> {
        let mut copies: Vec<_> = self.commonest.iter().map(|&value| [value; BATCH]).collect();
        let mut order = Vec::new();
        for Stratum { rows, others } in &self.strata {
            order.clone_from(rows);
            (0..BATCH).for_each(|copy| {
                choose(&mut order, others.len(), random);
                order.iter().zip(others).for_each(|(&row, &value)| copies[row as usize][copy] = value);
            });
        }
        copies
    }
}

/// Brings `count` random rows to the front, in random order: Fisher and Yates's shuffle, stopped early.
#[inline(never)]
fn choose(rows: &mut [u32], count: usize, stream: &mut Generator) {
    // Copied out so that its state can stay in registers.
    let mut random = stream.clone();
    for at in 0..count {
        rows.swap(at, random.random_range(at as u32..rows.len() as u32) as usize);
    }
    *stream = random;
}
