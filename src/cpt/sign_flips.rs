//! The sign-flipping test, for clusters and weights (after Hemerik, Goeman and Finos 2020).
//!
//! Rows that belong together, or that stand for different numbers of people, are not exchangeable. But under the null
//! each cluster's weighted sum of products of residuals has mean 0, so each draw gives each sum a random sign.

use super::BATCH;
use super::model::FittedModels;
use super::statistic::{Covariance, Covariances, nonlinear};
use crate::error::Result;
use crate::limits;
use crate::stats::regression::{Clusters, RegressionData};
use crate::stats::{Purpose, SeededRng, checked_div, stream};
use rand::{Rng, RngExt};

/// Trials that measure how much of the sums a fit absorbs.
const PROBES: u64 = 12;
/// A smaller residual is rounding, from a column that the conditions determine.
const MIN_RESIDUAL: f64 = 1e-6;

/// One column of products of residuals, summed for each cluster's rows in each band.
struct Products {
    /// In the order of `SignFlips::parts`, and widened to vary as much as the observed sum does.
    parts: Vec<f64>,
    /// The observed sum and its variance, band by band.
    bands: Vec<Covariance>,
}

/// The sums whose signs are flipped.
pub struct SignFlips {
    clusters: usize,
    /// The cluster and the band of each part.
    parts: Vec<(u32, u32)>,
    /// For each pair of columns, and then for each curve of a numeric permuted column with each of the response's.
    products: Vec<Products>,
    pairs: usize,
}

impl SignFlips {
    /// Sums the products of the residuals of `data`.
    #[inline(never)]
    pub fn new(data: &RegressionData, fits: &FittedModels, clusters: &Clusters) -> Result<Self> {
        let RegressionData { response, permuted, strata, people: weights, .. } = data;
        let pairs = response.width() * permuted.width();
        let what = "rows times pairs of labels";
        limits::check(
            weights.len() as f64 * pairs as f64,
            limits::MAX_MODEL_CELLS,
            what,
            "Merge rare labels.",
        )?;
        let band_of = |row: usize| strata.bands[strata.of(row)];
        let key = |row: usize| (clusters.of_row[row], band_of(row));
        let mut parts: Vec<(u32, u32)> = (0..weights.len()).map(key).collect();
        parts.sort_unstable();
        parts.dedup();
        let part_of: Vec<usize> =
            (0..weights.len()).map(|row| parts.partition_point(|&part| part < key(row))).collect();

        let residuals = |values: &[f64]| {
            let mut residuals = fits.residuals(data, values);
            residuals.iter_mut().filter(|value| value.abs() < MIN_RESIDUAL).for_each(|value| *value = 0.0);
            residuals
        };
        let responses: Vec<Vec<f64>> =
            (0..response.width()).map(|at| residuals(&response.column(at))).collect();
        let mut columns: Vec<Vec<f64>> =
            (0..permuted.width()).map(|at| residuals(&permuted.column(at))).collect();
        if permuted.levels.is_none() {
            let std_dev = mean_square(&columns[0], weights).sqrt().max(MIN_RESIDUAL);
            let curved: Vec<_> = columns[0].iter().map(|value| nonlinear::of(value / std_dev)).collect();
            columns.extend(
                (0..nonlinear::COUNT)
                    .map(|at| residuals(&curved.iter().map(|row| row[at]).collect::<Vec<_>>())),
            );
        }

        let products = |(response, column): (&Vec<f64>, usize)| {
            let permuted_residuals = &columns[column];
            let pooled = mean_square(permuted_residuals, weights);
            let mut sums = vec![0.0; parts.len()];
            let mut squares = vec![[0.0; 2]; strata.band_count()];
            for (row, weight) in weights.iter().enumerate() {
                let factor = weight * response[row];
                let variance =
                    permuted.levels.map_or(pooled, |_| fits.distribution.variance[strata.of(row)][column]);
                let [observed_squares, expected] = &mut squares[band_of(row) as usize];
                sums[part_of[row]] += factor * permuted_residuals[row];
                *observed_squares += (factor * permuted_residuals[row]).powi(2);
                *expected += factor * factor * variance;
            }
            let inflation = fit_inflation(data, fits, clusters, permuted_residuals, response);
            // A small group in which a rare response never occurs has products that are all small and of one sign.
            // Those that the null expects are then the better estimate.
            let scale_factor = |[observed_squares, expected]: [f64; 2]| {
                (inflation * checked_div(expected, observed_squares).unwrap_or(1.0).max(1.0)).sqrt()
            };
            let mut bands = vec![Covariance::default(); strata.band_count()];
            for (sum, &(_, band)) in sums.iter_mut().zip(&parts) {
                bands[band as usize].sum += *sum;
                *sum *= scale_factor(squares[band as usize]);
                bands[band as usize].variance += *sum * *sum;
            }
            Products { parts: sums, bands }
        };
        let with = |range: std::ops::Range<usize>| {
            responses.iter().flat_map(move |response| range.clone().map(move |column| (response, column)))
        };
        let products =
            with(0..permuted.width()).chain(with(permuted.width()..columns.len())).map(products).collect();
        Ok(Self { clusters: clusters.count, parts, products, pairs })
    }

    /// The observed sums of each pair of columns, and the evidence of a curve.
    pub fn observed(&self) -> (Covariances, f64) {
        self.evidence(|column, band| self.products[column].bands[band].sum)
    }

    /// The statistic of each permutation of a batch.
    #[inline(never)]
    pub fn draw(&self, rng: &mut SeededRng) -> [f64; BATCH] {
        let bits: Vec<u32> = (0..self.clusters).map(|_| rng.next_u32()).collect();
        let flipped = |products: &Products| {
            let mut sums = vec![[0.0; BATCH]; products.bands.len()];
            for (&(cluster, band), part) in self.parts.iter().zip(&products.parts) {
                let bits = u64::from(bits[cluster as usize]);
                for (lane, sum) in sums[band as usize].iter_mut().enumerate() {
                    *sum += f64::from_bits(part.to_bits() ^ (bits >> lane << 63));
                }
            }
            sums
        };
        let sums: Vec<_> = self.products.iter().map(flipped).collect();
        std::array::from_fn(|lane| {
            let (covariances, curved) = self.evidence(|column, band| sums[column][band][lane]);
            covariances.statistic() + curved
        })
    }

    fn evidence(&self, sum: impl Fn(usize, usize) -> f64) -> (Covariances, f64) {
        let bands = self.products[0].bands.len();
        let cell = |column: usize, band: usize| Covariance {
            sum: sum(column, band),
            ..self.products[column].bands[band]
        };
        let cells = (0..bands * self.pairs).map(|at| cell(at % self.pairs, at / self.pairs));
        let curved = (self.pairs..self.products.len())
            .map(|column| nonlinear::evidence((0..bands).map(|band| cell(column, band)).sum()));
        (Covariances::new(self.pairs, cells), curved.sum())
    }
}

fn mean_square(values: &[f64], weights: &[f64]) -> f64 {
    values.iter().zip(weights).map(|(value, weight)| weight * value * value).sum::<f64>()
        / values.len() as f64
}

/// How many times too small the fit makes the clusters' squared sums of products of two columns of residuals.
/// One column is given random signs and fitted again, which shrinks it as the first fit did.
pub fn fit_inflation(
    data: &RegressionData,
    fits: &FittedModels,
    clusters: &Clusters,
    first: &[f64],
    second: &[f64],
) -> f64 {
    let squares = |first: &[f64]| {
        let products = (0..first.len()).map(|row| (row, data.people[row] * first[row] * second[row]));
        clusters.sums(products).iter().map(|sum| sum * sum).sum::<f64>()
    };
    let probe = |index: u64| {
        // The same signs whatever the seed, so that an effect's interval does not depend on it.
        let rng = &mut stream(0, Purpose::Probe, index);
        let signs: Vec<f64> = (0..clusters.count).map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
        let flipped: Vec<f64> = first
            .iter()
            .zip(&clusters.of_row)
            .map(|(value, &cluster)| value * signs[cluster as usize])
            .collect();
        squares(&fits.residuals(data, &flipped))
    };
    let refitted = (0..PROBES).map(probe).sum::<f64>() / PROBES as f64;
    checked_div(squares(first), refitted).unwrap_or(1.0).max(1.0)
}
