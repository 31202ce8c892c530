//! The slope of one column's residuals on the other's, with an interval that allows for unequal noise, for clusters,
//! and for the pair of labels having been picked from many.

use super::effect_size::MIN_VARIANCE;
use crate::cpt::PermutationTest;
use crate::cpt::permutation_test::Sampler;
use crate::cpt::sign_flips::fit_inflation;
use crate::cpt::term_shuffle::groups_of;
use crate::stats::regression::RegressionData;
use crate::stats::{Estimate, checked_div, student_quantile};
use std::collections::BTreeMap;

/// With fewer degrees of freedom, the rows' own squares may fall far short, so those that the null expects are a floor.
const FEW_DF: f64 = 10.0;
/// With more, Student's t is the normal for every purpose.
const MAX_DF: f64 = 2000.0;

/// The residuals of one column of each variable.
pub struct PartialRegression<'a> {
    test: &'a PermutationTest,
    response: Vec<f64>,
    /// The level of its intervals.
    pub alpha: f64,
    permuted: Vec<f64>,
    permuted_column: usize,
    /// With clusters or weights, how many times too small the fit makes their squares.
    inflation: f64,
}

/// The sums that a sandwich variance is made of.
#[derive(Default)]
struct Sandwich {
    /// The squares and fourth powers of each independent unit's sum of products.
    squares: f64,
    fourths: f64,
    /// The squares if each row were such a unit, and those that the null expects.
    row_squares: f64,
    expected: f64,
    /// For each cluster: its sum of products, and its leverage.
    by_cluster: BTreeMap<u32, [f64; 2]>,
}

impl Sandwich {
    fn add(&mut self, count: f64, sum: f64, leverage: f64) {
        let square = sum * sum / (1.0 - leverage).max(0.1);
        self.squares += count * square;
        self.fourths += count * square * square;
    }

    #[inline(never)]
    fn add_to_cluster(&mut self, cluster: u32, product: f64, leverage: f64) {
        let sums = self.by_cluster.entry(cluster).or_default();
        *sums = [sums[0] + product, sums[1] + leverage];
    }
}

impl<'a> PartialRegression<'a> {
    /// Both are taken from the response's terms, so that the slope is the one of a joint regression.
    pub fn new(test: &'a PermutationTest, response: &[f64], permuted_column: usize) -> Self {
        let PermutationTest { data, fits, .. } = test;
        let response = fits.residuals(data, response);
        let permuted = fits.residuals(data, &data.permuted.column(permuted_column));
        let inflation = data
            .clusters
            .as_ref()
            .map_or(1.0, |clusters| fit_inflation(data, fits, clusters, &permuted, &response));
        Self { test, response, alpha: 0.05, permuted, permuted_column, inflation }
    }

    /// The sum of products, and the sums of squares of the permuted column x and the response y; `None` if one is fixed.
    #[inline(never)]
    fn moments(&self, rows: &[u32]) -> Option<[f64; 3]> {
        let [mut sxy, mut sxx, mut syy, mut size] = [0.0; 4];
        for row in rows.iter().map(|&row| row as usize) {
            let people = self.test.data.people[row];
            sxy += people * self.permuted[row] * self.response[row];
            sxx += people * self.permuted[row].powi(2);
            syy += people * self.response[row].powi(2);
            size += people;
        }
        (sxx.min(syy) > MIN_VARIANCE * size).then_some([sxy, sxx, syy])
    }

    /// The partial correlation among some rows.
    pub fn correlation(&self, rows: &[u32]) -> Option<f64> {
        let [sxy, sxx, syy] = self.moments(rows)?;
        Some((sxy / (sxx * syy).sqrt()).clamp(-1.0, 1.0))
    }

    /// The slope among some rows, in the columns' own units.
    pub fn gap(&self, rows: &[u32]) -> Option<Estimate> {
        let (response, permuted) = (self.test.response(), &self.test.data.permuted);
        let [sxy, sxx, _] = self.moments(rows)?;
        let slope = sxy / sxx;
        let unit = response.scale.std_dev / permuted.scale.std_dev;
        let mut margin = self.margin(rows, slope, sxx) / sxx;
        if matches!(self.test.sampler, Sampler::Terms(_)) && rows.len() == self.response.len() {
            margin = self.crossed_margin(slope, sxx)?;
        }
        let Estimate { value, low, high } = Estimate::around(unit * slope, unit * margin);
        // A difference of two rates cannot pass 1.
        let bound = if response.levels.is_some() && permuted.levels.is_some() { 1.0 } else { f64::INFINITY };
        let [value, low, high] = [value, low, high].map(|end| end.clamp(-bound, bound));
        Some(Estimate { value, low, high })
    }

    /// Half the slope's interval in a probe. The slope is the gap in residuals, over the share of variance that is left.
    #[inline(never)]
    fn crossed_margin(&self, slope: f64, sxx: f64) -> Option<f64> {
        let PermutationTest { input, data, .. } = self.test;
        let errors = self.response.iter().zip(&self.permuted).map(|(y, x)| y - slope * x);
        let groups = groups_of(input, data, &Vec::from_iter(errors))?;
        let size = data.permuted.totals(&data.people)[self.permuted_column];
        let unexplained = sxx / (size * (1.0 - size / data.strata.total()));
        Some(groups.margin(self.permuted_column, self.corrected_alpha())? / unexplained)
    }

    /// Bonferroni's correction for having picked one label of several.
    fn corrected_alpha(&self) -> f64 {
        let choices = |width: usize| if width > 2 { width as f64 } else { 1.0 };
        self.alpha / (choices(self.test.data.response.width()) * choices(self.test.data.permuted.width()))
    }

    #[inline(never)]
    fn sandwich(&self, rows: &[u32], slope: f64, sxx: f64) -> Sandwich {
        let PermutationTest { data, fits, .. } = self.test;
        let RegressionData { strata, people, clusters, .. } = data;
        let mut sums = Sandwich::default();
        for row in rows.iter().map(|&row| row as usize) {
            let (residual, response, count) = (self.permuted[row], self.response[row], people[row]);
            let product = residual * (response - slope * residual);
            let variance = fits.distribution.variance[strata.of(row)][self.permuted_column];
            let inflation = match clusters {
                Some(clusters) => {
                    let leverage = count * residual * residual / sxx;
                    sums.add_to_cluster(clusters.of_row[row], count * product, leverage);
                    count
                }
                None => {
                    let inflation = checked_div(1.0, 1.0 - fits.leverage(data, row)).unwrap_or(0.0);
                    sums.add(count, product * inflation.sqrt(), residual * residual / sxx);
                    inflation
                }
            };
            sums.row_squares += count * inflation * product * product;
            sums.expected += count * inflation * variance * response.powi(2);
        }
        sums
    }

    /// Half the interval of the sum of products: a sandwich variance, with Satterthwaite's degrees of freedom.
    #[inline(never)]
    fn margin(&self, rows: &[u32], slope: f64, sxx: f64) -> f64 {
        let RegressionData { response, clusters, .. } = &self.test.data;
        let mut sandwich = self.sandwich(rows, slope, sxx);
        let sums = std::mem::take(&mut sandwich.by_cluster);
        sums.values().for_each(|&[sum, leverage]| sandwich.add(1.0, sum, leverage));
        let Sandwich { squares, fourths, row_squares, expected, .. } = sandwich;

        let max = clusters.as_ref().map_or(MAX_DF, |_| (sums.len() as f64 - 1.0).clamp(1.0, MAX_DF));
        // A rate's variance rises and falls with the rate itself, which halves its degrees of freedom.
        let per_ratio = if response.levels.is_some() { 1.0 } else { 2.0 };
        let df = checked_div(per_ratio * squares * squares, fourths).unwrap_or(0.0).clamp(1.0, max);
        let alpha = self.corrected_alpha();
        let margin = student_quantile(df, alpha) * (squares * self.inflation).sqrt();
        if response.levels.is_none() && df >= FEW_DF {
            return margin;
        }
        let design_effect = match clusters {
            Some(_) if row_squares > MIN_VARIANCE * sxx && sums.len() > 1 => squares / row_squares,
            _ => 1.0,
        };
        margin.max(student_quantile(max, alpha) * (expected * design_effect * self.inflation).sqrt())
    }
}
