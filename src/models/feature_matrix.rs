//! The encoded feature matrix. It is sparse: a one-hot block stores one entry per row, however wide it is.

use nalgebra::DMatrix;

/// A feature: one of the table's columns.
#[derive(Clone, Debug)]
pub struct FeatureInfo {
    pub name: String,
    pub categorical: bool,
    /// Whether it is the group, or a part of it.
    pub sensitive: bool,
}

/// Each row has an entry for each feature, in rising columns, and then the intercept's 1 in the last column.
#[derive(Clone, Debug)]
pub struct FeatureMatrix {
    pub features: Vec<FeatureInfo>,
    pub width: usize,
    columns: Vec<u16>,
    values: Vec<f64>,
}

impl FeatureMatrix {
    /// `entry` gives the column and value for a row and a feature. `width` leaves out the intercept.
    pub fn new(
        features: Vec<FeatureInfo>,
        width: usize,
        rows: usize,
        entry: impl Fn(usize, usize) -> (u16, f64),
    ) -> Self {
        let size = rows * (features.len() + 1);
        let mut entries = (Vec::with_capacity(size), Vec::with_capacity(size));
        for row in 0..rows {
            entries
                .extend((0..features.len()).map(|feature| entry(row, feature)).chain([(width as u16, 1.0)]));
        }
        let (columns, values) = entries;
        Self { features, width: width + 1, columns, values }
    }

    fn stride(&self) -> usize {
        self.features.len() + 1
    }

    pub fn row_count(&self) -> usize {
        self.values.len() / self.stride()
    }

    /// The index of the feature with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.features.iter().position(|feature| feature.name == name)
    }

    pub fn entry(&self, row: usize, feature: usize) -> (u16, f64) {
        let at = row * self.stride() + feature;
        (self.columns[at], self.values[at])
    }

    fn rows(&self) -> impl Iterator<Item = (&[u16], &[f64])> {
        self.columns.chunks_exact(self.stride()).zip(self.values.chunks_exact(self.stride()))
    }

    /// The same columns with only some features filled. A linear model of these gives the others a weight of 0.
    pub fn select_features(&self, keep: impl Fn(usize, &FeatureInfo) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.features.len()).filter(|&at| keep(at, &self.features[at])).collect();
        let features = kept.iter().map(|&at| self.features[at].clone()).collect();
        Self::new(features, self.width - 1, self.row_count(), |row, feature| self.entry(row, kept[feature]))
    }

    /// Some rows, in the order given.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self::new(self.features.clone(), self.width - 1, rows.len(), |at, feature| {
            self.entry(rows[at] as usize, feature)
        })
    }

    /// With each row's entry in one feature replaced.
    pub fn with_feature(&self, feature: usize, entry: impl Fn(usize) -> (u16, f64)) -> Self {
        let mut changed = self.clone();
        changed.set_feature(feature, entry);
        changed
    }

    /// The same in place.
    pub fn set_feature(&mut self, feature: usize, entry: impl Fn(usize) -> (u16, f64)) {
        for row in 0..self.row_count() {
            let at = row * self.stride() + feature;
            (self.columns[at], self.values[at]) = entry(row);
        }
    }

    /// Adds rows that have the same features.
    pub fn append(&mut self, other: &Self) {
        self.columns.extend(&other.columns);
        self.values.extend(&other.values);
    }

    /// Without the group.
    pub fn without_sensitive(&self) -> Self {
        self.select_features(|_, feature| !feature.sensitive)
    }

    /// X·w.
    pub fn times(&self, weights: &[f64]) -> Vec<f64> {
        self.rows()
            .map(|(columns, values)| {
                columns.iter().zip(values).map(|(&at, v)| weights[at as usize] * v).sum()
            })
            .collect()
    }

    /// Xᵀ·r.
    pub fn transposed_times(&self, by_row: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for ((columns, values), factor) in self.rows().zip(by_row) {
            columns.iter().zip(values).for_each(|(&at, value)| sums[at as usize] += factor * value);
        }
        sums
    }

    /// The lower triangle of Xᵀ·diag(d)·X.
    pub fn gram(&self, by_row: &[f64]) -> DMatrix<f64> {
        let mut sums = vec![0.0; self.width * self.width];
        for ((columns, values), &factor) in self.rows().zip(by_row).filter(|(_, factor)| **factor != 0.0) {
            for (first, (&column, value)) in columns.iter().zip(values).enumerate() {
                let line = &mut sums[column as usize * self.width..][..self.width];
                let scaled = factor * value;
                for (&at, other) in columns[first..].iter().zip(&values[first..]) {
                    line[at as usize] += scaled * other;
                }
            }
        }
        DMatrix::from_vec(self.width, self.width, sums)
    }
}
