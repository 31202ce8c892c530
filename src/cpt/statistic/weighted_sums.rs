//! Sums of the permuted variable's columns times fixed weights of the rows.

use crate::cpt::{BATCH, label_code};
use wide::f32x4;

/// A row, the permuted value that it holds in each of `L` permutations, and how many people hold it there.
pub type Entry<const L: usize> = (u32, [f32; L], f64);

/// Some values in their observed order.
pub fn entries_of(values: &[f64], people: &[f64]) -> impl Iterator<Item = Entry<1>> {
    (0..).zip(values).zip(people).map(|((row, &value), &people)| (row, [value as f32], people))
}

/// How the permuted value enters the sums.
pub enum Form {
    /// As a number, minus each row's centre; and whether the squares of the terms are summed too.
    Number { centres: Vec<f64>, squares: bool },
    /// As the indicators of this many labels.
    Levels(usize),
}

/// Each row adds to `width` neighbouring slots, starting at its own offset.
pub struct Accumulator {
    pub form: Form,
    pub slots: usize,
    pub width: usize,
    pub offsets: Vec<u32>,
    pub weights: Vec<f64>,
}

/// One sum for each slot and column of the permuted variable, slot by slot.
pub struct Sums {
    pub terms: Vec<f64>,
    /// Empty unless they were asked for.
    pub squares: Vec<f64>,
}

/// A batch falls into sets of permutations, one in each lane of a vector.
const SETS: usize = 4;
/// The labels of a set make one pattern, with this many digits.
const DIGITS: usize = BATCH / SETS;

impl Accumulator {
    pub fn gather<const L: usize>(&self, entries: impl Iterator<Item = Entry<L>>) -> [Sums; L] {
        let [terms, squares] = match &self.form {
            Form::Number { centres, squares: false } if self.slots == 1 => {
                [vec![self.one_sum(entries, centres)], Vec::new()]
            }
            Form::Number { centres, squares } => self.of_numbers(entries, centres, *squares),
            &Form::Levels(levels) if L == BATCH && self.has_rows_for_patterns(levels) => {
                [self.of_patterns(entries, levels), Vec::new()]
            }
            &Form::Levels(levels) => [self.of_labels(entries, levels), Vec::new()],
        };
        let of_lane = |sums: &[[f64; L]], lane: usize| sums.iter().map(|slot| slot[lane]).collect();
        std::array::from_fn(|lane| Sums { terms: of_lane(&terms, lane), squares: of_lane(&squares, lane) })
    }

    /// The slots that a row adds to, each with its weight.
    #[inline(always)]
    fn slots_of(&self, row: u32, people: f64) -> impl Iterator<Item = (usize, f64)> {
        let first = self.offsets[row as usize] as usize;
        let weights = &self.weights[row as usize * self.width..][..self.width];
        weights.iter().enumerate().map(move |(at, weight)| (first + at, weight * people))
    }

    #[inline(never)]
    fn of_numbers<const L: usize>(
        &self,
        entries: impl Iterator<Item = Entry<L>>,
        centres: &[f64],
        with_squares: bool,
    ) -> [Vec<[f64; L]>; 2] {
        let mut terms = vec![[0.0; L]; self.slots];
        let mut squares = vec![[0.0; L]; if with_squares { self.slots } else { 0 }];
        for (row, values, people) in entries {
            let centre = centres[row as usize];
            for (slot, weight) in self.slots_of(row, people) {
                let products = values.map(|value| (f64::from(value) - centre) * weight);
                terms[slot].iter_mut().zip(&products).for_each(|(sum, product)| *sum += product);
                if let Some(sums) = squares.get_mut(slot) {
                    let per_person = 1.0 / people.max(1.0);
                    sums.iter_mut()
                        .zip(&products)
                        .for_each(|(sum, product)| *sum += product * product * per_person);
                }
            }
        }
        [terms, squares]
    }

    /// The same for one slot, as a correlation has. Its sums can stay in registers.
    #[inline(never)]
    fn one_sum<const L: usize>(&self, entries: impl Iterator<Item = Entry<L>>, centres: &[f64]) -> [f64; L] {
        let weights = &self.weights[..centres.len()];
        let mut sums = [0.0; L];
        for (row, values, people) in entries {
            let (centre, weight) = (centres[row as usize], weights[row as usize] * people);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += (f64::from(value) - centre) * weight);
        }
        sums
    }

    #[inline(never)]
    fn of_labels<const L: usize>(
        &self,
        entries: impl Iterator<Item = Entry<L>>,
        levels: usize,
    ) -> Vec<[f64; L]> {
        let mut terms = vec![[0.0; L]; self.slots * levels];
        for (row, values, people) in entries {
            let codes = values.map(label_code);
            for (slot, weight) in self.slots_of(row, people) {
                let sums = &mut terms[slot * levels..];
                codes.iter().enumerate().for_each(|(lane, &code)| sums[code][lane] += weight);
            }
        }
        terms
    }

    /// Whether taking the patterns apart costs less than they save.
    fn has_rows_for_patterns(&self, levels: usize) -> bool {
        let patterns = levels.saturating_pow(DIGITS as u32);
        patterns.saturating_mul(self.slots * SETS) <= self.weights.len()
    }

    /// The same sums as `of_labels`. A row adds once for several permutations, to the pattern that their labels spell
    /// as digits, and the patterns are taken apart at the end.
    #[inline(never)]
    fn of_patterns<const L: usize>(
        &self,
        entries: impl Iterator<Item = Entry<L>>,
        levels: usize,
    ) -> Vec<[f64; L]> {
        let patterns = levels.pow(DIGITS as u32);
        let base = f32x4::splat(levels as f32);
        let mut by_pattern = vec![[0.0; SETS]; self.slots * patterns];
        for (row, values, people) in entries {
            let digits = values.as_chunks::<SETS>().0.iter().map(|&digit| f32x4::from(digit));
            let spelt = digits.reduce(|pattern, digit| pattern * base + digit).unwrap_or_default();
            let spelt = spelt.to_array().map(label_code);
            for (slot, weight) in self.slots_of(row, people) {
                (0..SETS).for_each(|set| by_pattern[slot * patterns + spelt[set]][set] += weight);
            }
        }
        let mut terms = vec![[0.0; L]; self.slots * levels];
        for (terms, by_pattern) in terms.chunks_exact_mut(levels).zip(by_pattern.chunks_exact(patterns)) {
            for (mut pattern, sums) in by_pattern.iter().enumerate() {
                for digit in (0..DIGITS).rev() {
                    let permutations = &mut terms[pattern % levels][digit * SETS..];
                    permutations.iter_mut().zip(sums).for_each(|(term, sum)| *term += sum);
                    pattern /= levels;
                }
            }
        }
        terms
    }
}
