//! Which rows belong together. With weights alone, each row is a cluster of its own.

use super::Question;

/// The units that are independent of each other.
pub struct Clusters {
    pub count: usize,
    /// Each row's cluster.
    pub of_row: Vec<u32>,
}

impl Clusters {
    /// Nothing for a question with neither clusters nor weights. Each of its rows must be one person.
    #[inline(never)]
    pub fn of(question: &Question) -> Option<Self> {
        let rows = question.people.len();
        match question.cluster.as_ref().and_then(|cluster| cluster.labels()) {
            Some(labels) => Some(Self { count: labels.names.len(), of_row: labels.codes.clone() }),
            None => {
                question.weight.as_ref().map(|_| Self { count: rows, of_row: (0..rows as u32).collect() })
            }
        }
    }

    /// Each cluster's sum of some rows' values.
    pub fn sums(&self, values: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; self.count];
        values.for_each(|(row, value)| sums[self.of_row[row] as usize] += value);
        sums
    }

    /// Whether a value is the same in all the rows of each cluster.
    pub fn fix(&self, value: impl Fn(usize) -> f64) -> bool {
        let mut seen = vec![None; self.count];
        let agrees =
            |(row, &cluster): (usize, &u32)| *seen[cluster as usize].get_or_insert(value(row)) == value(row);
        self.of_row.iter().enumerate().all(agrees)
    }
}
