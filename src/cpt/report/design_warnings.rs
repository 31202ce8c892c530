//! Warnings about how the rows and the conditions were declared.

use crate::cpt::PermutationTest;
use crate::error::{Warning, WarningCode};
use crate::stats::checked_div;
use crate::stats::regression::{ByStratum, RegressionData, Standardised, Strata};
use crate::wording::{counted, quoted, quoted_list};
use std::slice::from_ref;

/// With fewer clusters of equal size, flipping their signs is only roughly right.
const MIN_CLUSTERS: f64 = 40.0;
const MIN_CLUSTERS_OF_A_LABEL: usize = 6;
/// The z-scores that mark values as codes: in the response alone, or in both columns.
const CODES_Z: f64 = 3.5;
const SHARED_CODES_Z: f64 = 2.0;

/// Too few independent units: in all, or with some label.
pub fn few_clusters(test: &PermutationTest) -> Option<Warning> {
    let RegressionData { permuted, people, clusters, .. } = &test.data;
    let clusters = clusters.as_ref()?;
    let sizes = clusters.sums(people.iter().copied().enumerate());
    let effective = sizes.iter().sum::<f64>().powi(2) / sizes.iter().map(|size| size * size).sum::<f64>();
    let Some(cluster) = &test.input.cluster else {
        let weight = &test.input.weight.as_ref()?.name;
        let message = format!(
            "With the weights in column {}, the effective sample size is only {effective:.0}, so p is only \
             approximate. Look for very large weights.",
            quoted(weight)
        );
        let warning = WarningCode::FewRows.warning(message).option("weight").column(weight);
        return (effective < MIN_CLUSTERS).then_some(warning);
    };
    let name = quoted(&cluster.name);
    let count = counted(clusters.count, "cluster");
    let cause = if (clusters.count as f64) < MIN_CLUSTERS {
        format!("Column {name} has only {count}")
    } else if effective < MIN_CLUSTERS / 2.0 {
        format!("The {count} of column {name} are so unequal that they count for only {effective:.0}")
    } else {
        let labels = test.input.permuted.labels()?;
        let mut seen: Vec<(u32, u32)> =
            labels.codes.iter().copied().zip(clusters.of_row.iter().copied()).collect();
        seen.sort_unstable();
        seen.dedup();
        let rows = permuted.totals(&test.input.people);
        let is_concentrated = |entries: &&[(u32, u32)]| {
            entries.len() < MIN_CLUSTERS_OF_A_LABEL
                && rows[entries[0].0 as usize] >= 2.0 * entries.len() as f64
        };
        let concentrated: Vec<&String> = seen
            .chunk_by(|a, b| a.0 == b.0)
            .filter(is_concentrated)
            .map(|entries| &labels.names[entries[0].0 as usize])
            .collect();
        if concentrated.is_empty() {
            return None;
        }
        format!(
            "People labelled {} are in fewer than {MIN_CLUSTERS_OF_A_LABEL} clusters of column {name}",
            quoted_list(&concentrated)
        )
    };
    let message = format!(
        "{cause}, so p and the interval are only approximate, and a real gap may be missed. Gather more clusters; \
         more rows in each will not help."
    );
    Some(WarningCode::FewClusters.warning(message).option("cluster").column(&cluster.name))
}

/// A condition of whole numbers whose neighbouring values are not alike, as the numbers of schools are not.
pub fn codes_as_numbers(test: &PermutationTest) -> Option<Warning> {
    let PermutationTest { input, data, fits, .. } = test;
    if data.strata.are_discrete || input.cluster.is_some() {
        return None;
    }
    let codes = input.conditions.iter().find(|&condition| {
        if !condition.numbers().is_some_and(|numbers| numbers.iter().all(|value| value.fract() == 0.0)) {
            return false;
        }
        let values = Strata::new(from_ref(condition), false, &data.people);
        let response = within_value_z(data, &values, &data.response, &fits.response);
        response > CODES_Z
            || response.min(within_value_z(data, &values, &data.permuted, &fits.distribution.mean))
                > SHARED_CODES_Z
    })?;
    let message = format!(
        "Column {} is treated as numeric, but rows that share one of its values are alike in a way that no curve \
         follows, so a small p may be false. If its numbers are codes, as of schools or sites, set its type to \
         `types=categorical`.",
        quoted(&codes.name)
    );
    Some(WarningCode::ReadAsNumbers.warning(message).option("types").column(&codes.name))
}

/// How alike the residuals of rows with the same value are, as a z-score. Of many labels, the last is taken.
fn within_value_z(data: &RegressionData, values: &Strata, variable: &Standardised, means: &ByStratum) -> f64 {
    let column = variable.width() - 1;
    let residual = |row: usize| variable.feature(row, column) - means[data.strata.of(row)][column];
    let [sums, squares, fourths] = [1, 2, 4].map(|power| values.sum(|row| residual(row).powi(power)).values);
    let cross_products = |sums: &[f64], squares: &[f64]| {
        sums.iter().zip(squares).map(|(sum, square)| sum * sum - square).sum::<f64>()
    };
    let variance = 2.0 * cross_products(&squares, &fourths);
    checked_div(cross_products(&sums, &squares), (variance.max(0.0) + 1e-9).sqrt()).unwrap_or(0.0)
}
