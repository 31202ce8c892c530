//! A plot of the fitted conditional distribution over the data, in the columns' own units.

use crate::cpt::PermutationTest;
use crate::stats::regression::RegressionData;
use crate::stats::{Z_95, linspace, sort_indexed};
use serde::Serialize;
use tsify::Tsify;

const CURVE_POINTS: usize = 120;
const MAX_ROWS_SHOWN: usize = 600;
pub const MAX_LABELS_SHOWN: usize = 5;
/// Labels are shown as their shares in this many runs of rows.
const SHARE_BINS: usize = 12;

#[derive(Debug, Default, Serialize, Tsify)]
pub struct FitCurve {
    pub at: Vec<f64>,
    pub mean: Vec<f64>,
    /// The band that should hold 95% of the rows; empty for a probability.
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl FitCurve {
    /// From points of the condition, each with its mean and standard deviation.
    pub fn normal(points: impl Iterator<Item = (f64, f64, f64)>) -> Self {
        let mut curve = Self::default();
        for (at, mean, std_dev) in points {
            curve.at.push(at);
            curve.mean.push(mean);
            curve.low.push(mean - Z_95 * std_dev);
            curve.high.push(mean + Z_95 * std_dev);
        }
        curve
    }
}

pub fn curve_points((low, high): (f64, f64)) -> impl Iterator<Item = f64> {
    linspace(low, high, CURVE_POINTS)
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct FitSeries {
    /// The label whose probability this is; `null` for a numeric column.
    pub label: Option<String>,
    pub curve: FitCurve,
    /// Some of the rows or, for a label, its share in runs of rows.
    pub condition: Vec<f64>,
    pub observed: Vec<f64>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct FitPlot {
    pub series: Vec<FitSeries>,
    /// For a categorical condition, the label at each position.
    pub condition_labels: Option<Vec<String>>,
}

impl FitPlot {
    #[inline(never)]
    pub fn of(test: &PermutationTest) -> Option<Self> {
        let condition = test.input.condition().filter(|_| test.input.controls().is_empty())?;
        let distribution = &test.fits.distribution;
        let RegressionData { permuted, strata, people, .. } = &test.data;
        let last = strata.count() - 1;
        let mut shown: Vec<usize> =
            curve_points((0.0, last as f64)).map(|stratum| stratum.round() as usize).collect();
        shown.dedup();
        let condition_at = |&row: &u32| condition.at(row as usize);
        let series = match test.input.permuted.labels() {
            None => {
                let point = |&at: &usize| {
                    (
                        strata.values[at],
                        permuted.scale.restore(distribution.mean[at][0]),
                        permuted.scale.std_dev * distribution.variance[at][0].sqrt(),
                    )
                };
                let rows = strata.order.iter().step_by(people.len().div_ceil(MAX_ROWS_SHOWN));
                let (condition, observed) =
                    rows.map(|row| (condition_at(row), test.input.permuted.at(*row as usize))).unzip();
                vec![FitSeries {
                    label: None,
                    curve: FitCurve::normal(shown.iter().map(point)),
                    condition,
                    observed,
                }]
            }
            Some(labels) => {
                let runs = runs_of_strata(test);
                let of_label = |code: usize| {
                    let mean = |rows: &[u32], value: &dyn Fn(&u32) -> f64| {
                        rows.iter().map(value).sum::<f64>() / rows.len() as f64
                    };
                    let point = |rows: &&[u32]| {
                        (mean(rows, &condition_at), mean(rows, &|&row| permuted.feature(row as usize, code)))
                    };
                    let (condition, observed) = runs.iter().map(point).unzip();
                    let (at, mean) =
                        shown.iter().map(|&at| (strata.values[at], distribution.mean[at][code])).unzip();
                    FitSeries {
                        label: Some(labels.names[code].clone()),
                        curve: FitCurve { at, mean, ..FitCurve::default() },
                        condition,
                        observed,
                    }
                };
                let by_size = sort_indexed(permuted.totals(people).iter().map(|size| -size));
                by_size.iter().take(MAX_LABELS_SHOWN).map(|&(_, code)| of_label(code as usize)).collect()
            }
        };
        Some(Self { series, condition_labels: condition.labels().map(|labels| labels.names.clone()) })
    }
}

/// The rows in runs of about equal size that never split a stratum.
fn runs_of_strata(test: &PermutationTest) -> Vec<&[u32]> {
    let strata = &test.data.strata;
    let run = |&row: &u32| {
        let stratum = strata.of(row as usize);
        if strata.are_discrete {
            stratum
        } else {
            strata.span(stratum).start / strata.order.len().div_ceil(SHARE_BINS)
        }
    };
    strata.order.chunk_by(|a, b| run(a) == run(b)).collect()
}
