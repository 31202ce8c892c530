//! A test's plot and bands for a file that holds no rows.

use super::effect_size::{self, Driver};
use super::fit_plot::{FitCurve, FitPlot, FitSeries, MAX_LABELS_SHOWN};
use crate::cpt::PermutationTest;
use crate::cpt::permutation_test::Sampler;
use crate::stats::regression::RegressionData;
use crate::stats::sort_indexed;
use crate::table::disclosure::{Grid, MIN_PEOPLE, between, is_small, pooled};
use serde::Serialize;
use std::ops::Range;
use tsify::Tsify;

/// What replaces the parts of a report that hold people's own values.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct PooledDiagnostics {
    /// Its points are means in pooled bins, and its curves lie on an even grid.
    pub fit: Option<FitPlot>,
    /// Those that may be given.
    pub drivers: Vec<Driver>,
}

impl PermutationTest {
    /// The table's small groups must be suppressed.
    pub fn pooled_diagnostics(&self) -> PooledDiagnostics {
        let has_fit = matches!(self.sampler, Sampler::Swap { .. }) && self.input.controls().is_empty();
        PooledDiagnostics { fit: has_fit.then(|| fit(self)).flatten(), drivers: drivers(self) }
    }
}

fn fit(test: &PermutationTest) -> Option<FitPlot> {
    let RegressionData { permuted, strata, .. } = &test.data;
    let distribution = &test.fits.distribution;
    let people = &test.input.people;
    let condition = test.input.condition()?.numbers()?;
    let values: Vec<(f64, f64)> = condition.iter().copied().zip(people.iter().copied()).collect();
    let grid = Grid::over(&values, &[]);
    let bins: Vec<usize> = condition.iter().map(|&value| grid.bin_of(value)).collect();
    let tally = |is_counted: &dyn Fn(usize) -> bool| {
        grid.tally((0..values.len()).filter(|&row| is_counted(row)).map(|row| values[row]))
    };
    // Each run that holds anyone, as its centre and the mean of a value over its people.
    let means = |runs: &[Range<usize>], value: &dyn Fn(usize) -> f64| -> (Vec<f64>, Vec<f64>) {
        let mean = |run: &Range<usize>| {
            let rows = || (0..bins.len()).filter(|&row| run.contains(&bins[row]));
            let size: f64 = rows().map(|row| people[row]).sum();
            let sum: f64 = rows().map(|row| people[row] * value(row)).sum();
            (size >= MIN_PEOPLE).then(|| (grid.centre(run), sum / size))
        };
        runs.iter().filter_map(mean).unzip()
    };
    let at: Vec<f64> = (0..grid.count()).map(|bin| grid.centre(&(bin..bin + 1))).collect();
    // A flexible model can almost pass through a lone row, so it too is averaged in runs.
    let curve = |runs: &[Range<usize>], value: &dyn Fn(usize) -> f64| -> Vec<f64> {
        let (centres, means) = means(runs, &|row| value(strata.of(row)));
        at.iter().map(|&at| interpolate(&centres, &means, at)).collect()
    };
    let series = match test.input.permuted.labels() {
        None => {
            let runs = pooled(&[tally(&|_| true)], &[]);
            let mean = curve(&runs, &|stratum| permuted.scale.restore(distribution.mean[stratum][0]));
            let std_dev =
                curve(&runs, &|stratum| permuted.scale.std_dev * distribution.variance[stratum][0].sqrt());
            let (condition, observed) = means(&runs, &|row| test.input.permuted.at(row));
            let curve = FitCurve::normal((0..at.len()).map(|bin| (at[bin], mean[bin], std_dev[bin])));
            vec![FitSeries { label: None, curve, condition, observed }]
        }
        Some(labels) => {
            let of_label = |&(_, code): &(f64, u32)| {
                let has_label = |row: usize| labels.codes[row] == code;
                let runs = pooled(&[tally(&has_label), tally(&|row| !has_label(row))], &[]);
                let (condition, shares) = means(&runs, &|row| has_label(row).into());
                let mean = curve(&runs, &|stratum| distribution.mean[stratum][code as usize]);
                FitSeries {
                    label: Some(labels.names[code as usize].clone()),
                    curve: FitCurve { at: at.clone(), mean, ..FitCurve::default() },
                    condition,
                    // In full, a share would give its counts, to be compared with those of another plot.
                    observed: shares.iter().map(|share| (100.0 * share).round() / 100.0).collect(),
                }
            };
            let by_size = sort_indexed(permuted.totals(people).iter().map(|size| -size));
            by_size.iter().take(MAX_LABELS_SHOWN).map(of_label).collect()
        }
    };
    series
        .iter()
        .all(|series| !series.condition.is_empty())
        .then_some(FitPlot { series, condition_labels: None })
}

/// Along straight lines between the points, and level beyond them.
fn interpolate(x: &[f64], y: &[f64], at: f64) -> f64 {
    match x.partition_point(|&x| x < at) {
        0 => y.first().copied().unwrap_or(f64::NAN),
        next if next == x.len() => y[next - 1],
        next => y[next - 1] + (y[next] - y[next - 1]) * (at - x[next - 1]) / (x[next] - x[next - 1]),
    }
}

fn drivers(test: &PermutationTest) -> Vec<Driver> {
    let (_, mut drivers) = effect_size::measure(test);
    if test.input.condition().is_some_and(|condition| condition.numbers().is_some()) {
        name_by_cuts(test, &mut drivers);
    }
    // The total minus the other bands would give back a small one, so the next smallest goes with it.
    let mut withheld = 0.0;
    let mut is_shown = vec![true; drivers.len()];
    for (people, at) in sort_indexed(drivers.iter().map(|driver| driver.n)) {
        if is_small(people) || is_small(withheld) {
            withheld += people;
            is_shown[at as usize] = false;
        }
    }
    drivers.into_iter().zip(is_shown).filter_map(|(driver, is_shown)| is_shown.then_some(driver)).collect()
}

/// A band is named by its least and greatest value, which stays only if enough people have each.
fn name_by_cuts(test: &PermutationTest, drivers: &mut [Driver]) {
    let strata = &test.data.strata;
    let starts = (1..strata.count()).filter(|&at| strata.bands[at] != strata.bands[at - 1]);
    let starts: Vec<usize> = starts.collect();
    let people_with_value = |at: usize| {
        let same = (0..strata.count()).filter(|&other| strata.values[other] == strata.values[at]);
        same.map(|other| strata.people[other]).sum::<f64>()
    };
    let mut ends = starts.iter().flat_map(|&at| [at - 1, at]).chain([0, strata.count() - 1]);
    if !ends.any(|at| is_small(people_with_value(at))) {
        return;
    }
    let cut = |&at: &usize| between(strata.values[at - 1], strata.values[at]).to_string().replace('-', "−");
    let cuts: Vec<String> = starts.iter().map(cut).collect();
    for (at, driver) in drivers.iter_mut().enumerate() {
        driver.band = match (at.checked_sub(1).map(|below| &cuts[below]), cuts.get(at)) {
            (Some(low), Some(high)) => format!("{low} to {high}"),
            (Some(low), None) => format!("over {low}"),
            (None, Some(high)) => format!("under {high}"),
            (None, None) => "any value".to_owned(),
        };
    }
}
