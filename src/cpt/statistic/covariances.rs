//! From sums of products of residuals to the conditional statistic.
//!
//! Each band of the condition has a sum U, with variance V, for each pair of columns. The statistic sums, over those
//! pairs, (ΣU)²/ΣV + Σ U²/(V + 0.1·mean V)/max(bands − 1, 1). The second term finds gaps that cancel between bands.

const MIN_VARIANCE: f64 = 1e-12;
/// Keeps a band with almost no variance from dominating.
const BAND_SHRINKAGE: f64 = 0.1;

/// U and V for one pair of columns.
#[derive(Clone, Copy, Default)]
pub struct Covariance {
    pub sum: f64,
    pub variance: f64,
}

impl Covariance {
    /// U²/V.
    pub fn chi_square(&self) -> f64 {
        self.sum * self.sum / (self.variance + MIN_VARIANCE)
    }
}

impl std::iter::Sum for Covariance {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            sum: total.sum + part.sum,
            variance: total.variance + part.variance,
        })
    }
}

/// U and V for every band and pair.
pub struct Covariances {
    /// Columns of the response times columns of the permuted variable; the latter vary fastest.
    pub pairs: usize,
    cells: Vec<Covariance>,
}

impl Covariances {
    /// From `cells` in order of band, then pair.
    pub fn new(pairs: usize, cells: impl Iterator<Item = Covariance>) -> Self {
        let cells = cells.map(|cell| Covariance { variance: cell.variance + MIN_VARIANCE, ..cell }).collect();
        Self { pairs, cells }
    }

    /// One pair's evidence with all bands together, and that of each band alone.
    pub fn evidence(&self, pair: usize) -> (f64, impl Iterator<Item = f64>) {
        let bands = self.cells[pair..].iter().step_by(self.pairs).copied();
        let Covariance { sum, variance } = bands.clone().sum();
        let floor = BAND_SHRINKAGE * variance / bands.len() as f64;
        let df = (bands.len() - 1).max(1) as f64;
        (sum * sum / variance, bands.map(move |band| band.sum * band.sum / (band.variance + floor) / df))
    }

    /// One pair's part of the statistic.
    pub fn of_pair(&self, pair: usize) -> f64 {
        let (together, by_band) = self.evidence(pair);
        together + by_band.sum::<f64>()
    }

    /// The evidence of all pairs.
    pub fn statistic(&self) -> f64 {
        (0..self.pairs).map(|pair| self.of_pair(pair)).sum()
    }
}
