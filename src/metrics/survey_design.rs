//! Survey weights, clusters and missing outcomes: weighted means and their effective sample sizes.

use super::crossed_sizes::{resized_for_templates, resized_for_test};
use super::{Confusion, GroupCounts, Rate, Rates};
use crate::stats::regression::{MIN_CLUSTERS, by_cluster};
use crate::stats::{CrossedMean, CrossedRow, Mean, ResponseWeights, Scale, Variable, extent, student_975};
use crate::table::Sample;
use crate::table::disclosure::MIN_PEOPLE;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The first slide waits for the `page` module, so that has no code for probes. The lab asks the core about them.
const HAS_PROBES: bool = !cfg!(all(feature = "page", target_arch = "wasm32"));

/// How the rows of a sample count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    /// Frequency weights: how many people each row stands for.
    pub frequencies: Vec<f64>,
    /// The weight of each of a row's people, as a share of the largest, so that no unit overflows.
    weights: Option<Vec<f64>>,
    /// Each row's cluster.
    pub clusters: Option<Vec<u32>>,
    /// In a probe, each row's template. The clusters are then its terms.
    templates: Option<Vec<u32>>,
    /// Present if some outcomes are unknown.
    outcomes: Option<Box<KnownOutcomes>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct KnownOutcomes {
    is_known: Vec<bool>,
    /// If they are missing unevenly: the weights for that, and the design that includes them.
    weighted: Option<(ResponseWeights, Design)>,
}

impl Design {
    /// From each row's people, survey weight and cluster.
    pub fn new(frequencies: Vec<f64>, weight: Option<&Variable>, cluster: Option<&Variable>) -> Self {
        let relative = |weights: &[f64]| {
            let (_, largest) = extent(weights.iter().copied());
            weights.iter().map(|weight| (weight / largest).max(f64::MIN_POSITIVE)).collect()
        };
        Self {
            frequencies,
            weights: weight.and_then(Variable::numbers).map(relative),
            clusters: cluster.and_then(Variable::labels).map(|labels| labels.codes.clone()),
            templates: None,
            outcomes: None,
        }
    }

    /// The same, with the templates of a probe, if it is one.
    pub fn crossed_with(self, templates: Option<&Variable>) -> Self {
        Self { templates: templates.and_then(Variable::labels).map(|labels| labels.codes.clone()), ..self }
    }

    /// In a probe, how the mean of some rows' values varies with the terms and the templates.
    pub fn crossed(&self, rows: &[u32], values: &[f64]) -> Option<CrossedMean> {
        let (terms, templates) =
            self.clusters.as_ref().zip(self.templates.as_ref()).filter(|_| HAS_PROBES)?;
        let crossed = |(&row, &value): (&u32, &f64)| CrossedRow {
            term: terms[row as usize],
            template: templates[row as usize],
            weight: self.row_weight(row),
            value,
        };
        Some(CrossedMean::new(&Vec::from_iter(rows.iter().zip(values).map(crossed))))
    }

    /// From the sample's counts, weights and clusters, and any weights for its missing outcomes.
    pub fn of(sample: &Sample, outcome_weights: Option<ResponseWeights>) -> Self {
        let design = Self::new(sample.people.clone(), sample.weight.as_ref(), sample.cluster.as_ref())
            .crossed_with(sample.templates.as_ref());
        let weighted = outcome_weights.map(|response| {
            let weight = |row: u32| {
                design.weight(row)
                    * if response.represents(row) { response.of_row[row as usize] } else { 1.0 }
            };
            let weights = Some((0..sample.people.len() as u32).map(weight).collect());
            (response, Self { weights, ..design.clone() })
        });
        let known = |is_known: &[bool]| Box::new(KnownOutcomes { is_known: is_known.to_vec(), weighted });
        Self { outcomes: sample.known_outcomes().map(known), ..design }
    }

    /// For rows in clusters, which may stand for parts of people.
    pub fn clustered(frequencies: Vec<f64>, clusters: Vec<u32>) -> Self {
        Self { frequencies, weights: None, clusters: Some(clusters), templates: None, outcomes: None }
    }

    /// The design of the measures that need the outcome.
    pub fn of_outcomes(&self) -> &Self {
        self.weighted().map_or(self, |(_, design)| design)
    }

    fn weighted(&self) -> Option<&(ResponseWeights, Self)> {
        self.outcomes.as_ref()?.weighted.as_ref()
    }

    pub fn weights_outcomes(&self) -> bool {
        self.weighted().is_some()
    }

    pub fn lacks_outcomes(&self) -> bool {
        self.outcomes.is_some()
    }

    pub fn has_outcome(&self, row: u32) -> bool {
        self.outcomes.as_ref().is_none_or(|outcomes| outcomes.is_known[row as usize])
    }

    /// Those of some rows whose outcome is known.
    pub fn with_outcomes<'a>(&self, rows: &'a [u32]) -> Cow<'a, [u32]> {
        match self.outcomes {
            Some(_) => rows.iter().copied().filter(|&row| self.has_outcome(row)).collect(),
            None => rows.into(),
        }
    }

    /// Whether the known outcomes can stand for nearly all of some rows.
    pub fn represents(&self, rows: impl Iterator<Item = u32>) -> bool {
        self.weighted()
            .is_none_or(|(response, _)| response.represent(rows.map(|row| (row, self.row_weight(row)))))
    }

    /// Whether everyone is independent and unweighted.
    pub fn is_simple_random_sample(&self) -> bool {
        self.weights.is_none() && self.clusters.is_none()
    }

    /// The people in some rows, whatever they weigh.
    #[inline(never)]
    pub fn people_in(&self, rows: &[u32]) -> f64 {
        rows.iter().fold(0.0, |sum, &row| sum + self.frequencies[row as usize])
    }

    /// Whether a file without rows may describe these. A cluster may be one person, and so counts once.
    pub fn has_enough(&self, rows: &[u32]) -> bool {
        let Some(clusters) = &self.clusters else { return self.people_in(rows) >= MIN_PEOPLE };
        let mut seen = Vec::new();
        rows.iter().map(|&row| clusters[row as usize]).any(|cluster| {
            if !seen.contains(&cluster) {
                seen.push(cluster);
            }
            seen.len() as f64 >= MIN_PEOPLE
        })
    }

    /// What one of a row's people weighs.
    pub fn weight(&self, row: u32) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row as usize])
    }

    /// What a whole row weighs.
    pub fn row_weight(&self, row: u32) -> f64 {
        self.frequencies[row as usize] * self.weight(row)
    }

    /// Each group's counts and then everyone's, from each row's outcome and decision. `known` says which of the two
    /// there are.
    pub fn counts(
        &self,
        members: &[Vec<u32>],
        cell: &dyn Fn(u32) -> (bool, bool),
        known: [bool; 2],
    ) -> (Vec<GroupCounts>, GroupCounts) {
        let count = |rows: &Vec<u32>| self.counts_of(rows, cell, known);
        (members.iter().map(count).collect(), count(&members.concat()))
    }

    /// The same for one set of rows.
    pub fn counts_of(
        &self,
        rows: &[u32],
        cell: &dyn Fn(u32) -> (bool, bool),
        [has_outcome, has_decision]: [bool; 2],
    ) -> GroupCounts {
        let table_of = |rows: &[u32]| {
            let mut table = Confusion::default();
            for &row in rows {
                let (outcome, decision) = cell(row);
                table.add(outcome, decision, self.frequencies[row as usize]);
            }
            table
        };
        let known = self.with_outcomes(rows);
        let average = |rate: Rate| {
            let (design, rows) =
                if rate == Rate::Selection { (self, rows) } else { (self.of_outcomes(), &known[..]) };
            if design.is_simple_random_sample() {
                return None;
            }
            let own_rate = |row: u32| table_of(&[row]).rate(rate);
            let denominator: Vec<u32> = rows.iter().copied().filter(|&row| own_rate(row).is_some()).collect();
            (!denominator.is_empty())
                .then(|| design.average(&denominator, &|row| own_rate(row).unwrap_or_default()))
        };
        let table = table_of(&known);
        let with_decision = |decisions: [bool; 2]| {
            rows.iter().copied().filter(move |&row| decisions[usize::from(cell(row).1)])
        };
        GroupCounts {
            table,
            everyone: if self.lacks_outcomes() { table_of(rows) } else { table },
            has_outcome,
            has_decision,
            is_identified: Rates::from_fn(|rate| {
                rate == Rate::Selection || self.represents(with_decision(rate.decisions()))
            }),
            averages: (!self.of_outcomes().is_simple_random_sample()).then(|| Rates::from_fn(average)),
            with_undecided: None,
        }
    }

    /// The weighted mean of a value over one or more rows.
    pub fn average(&self, rows: &[u32], value: &dyn Fn(u32) -> f64) -> Average {
        let values: Vec<f64> = rows.iter().map(|&row| value(row)).collect();
        let scale = Scale::weighted(&values, |at| self.row_weight(rows[at]));
        let varies = values.iter().any(|&value| value != values[0]);
        let total_weight: f64 = rows.iter().map(|&row| self.row_weight(row)).sum();
        let mut average = Average {
            value: scale.mean,
            std_dev: if varies { scale.std_dev } else { 0.0 },
            total_weight,
            effective_size: total_weight,
            kish_size: total_weight,
            influences: Vec::new(),
            crossed: self.crossed(rows, &values),
            is_rate: HAS_PROBES && values.iter().all(|&value| value == 0.0 || value == 1.0),
        };
        if self.is_simple_random_sample() {
            return average;
        }
        // A person's share of the weight, and their influence on the mean, in standard deviations.
        let person = |(&row, &value): (&u32, &f64)| {
            let share = self.weight(row) / total_weight;
            (row as usize, share, share * scale.standardise(value))
        };
        let persons = || rows.iter().zip(&values).map(person);
        let frequencies = &self.frequencies;
        average.kish_size =
            1.0 / persons().map(|(row, share, _)| frequencies[row] * share * share).sum::<f64>();
        let Some(clusters) = &self.clusters else {
            average.effective_size = 1.0
                / persons().map(|(row, _, influence)| frequencies[row] * influence * influence).sum::<f64>();
            return average;
        };
        let sums = by_cluster(persons().map(|(row, share, influence)| {
            (clusters[row], frequencies[row] * share, frequencies[row] * influence)
        }));
        let effective_clusters = 1.0 / sums.iter().map(|(_, share, _)| share * share).sum::<f64>();
        // With no variation, nothing shows how alike a cluster's rows are, so each cluster counts once.
        if !varies || effective_clusters < MIN_CLUSTERS {
            average.effective_size = effective_clusters;
            return average;
        }
        average.influences = sums
            .iter()
            .map(|&(cluster, share, influence)| (cluster, influence / (1.0 - share).sqrt()))
            .collect();
        let [t_of_rows, t_of_clusters] =
            [average.kish_size, effective_clusters].map(|size| student_975((size - 1.0).max(1.0)));
        average.effective_size = (t_of_rows / t_of_clusters).powi(2) / average.variance();
        average
    }
}

/// A weighted mean, with its effective sample size (Korn and Graubard 1998).
#[derive(Clone, Debug)]
pub struct Average {
    value: f64,
    std_dev: f64,
    /// What its rows weigh together.
    pub total_weight: f64,
    /// The size of a simple random sample with the same variance, allowing for few clusters.
    effective_size: f64,
    /// Kish's effective size, which is an upper bound on `effective_size`.
    kish_size: f64,
    /// Each cluster's influence on the mean, in standard deviations, corrected for its leverage.
    influences: Vec<(u32, f64)>,
    /// In a probe, where `effective_size` allows only for the terms.
    crossed: Option<CrossedMean>,
    is_rate: bool,
}

impl Average {
    /// With the effective sample size.
    pub fn effective(&self) -> Mean {
        let mut mean = [self.resized(1.0)];
        if let Some(crossed) = self.crossed.as_ref().filter(|_| HAS_PROBES) {
            resized_for_templates(&mut mean, &[(crossed, 1.0)]);
        }
        mean[0]
    }

    /// This mean and another, sized for their difference.
    pub fn sized_for_difference(&self, other: &Self) -> [Mean; 2] {
        self.sized_with(other, 1.0)
    }

    /// The same, sized for their ratio.
    pub fn sized_for_ratio(&self, other: &Self) -> [Mean; 2] {
        self.sized_with(other, if other.value > 0.0 { self.value / other.value } else { 0.0 })
    }

    /// Clusters that span the two can make `self − factor × other` more certain than the two means suggest, or less.
    fn sized_with(&self, other: &Self, factor: f64) -> [Mean; 2] {
        let largest = self.std_dev.max(factor * other.std_dev).max(f64::MIN_POSITIVE);
        let own = self.std_dev / largest;
        let others = factor * other.std_dev / largest;
        let if_independent = own * own * self.variance() + others * others * other.variance();
        let with_covariance = if_independent - 2.0 * own * others * self.covariance(other);
        let gain = if if_independent > 0.0 {
            if_independent / with_covariance.max(f64::EPSILON * if_independent)
        } else {
            1.0
        };
        let mut means = [self.resized(gain), other.resized(gain)];
        if let Some((own, others)) = self.crossed.as_ref().zip(other.crossed.as_ref()).filter(|_| HAS_PROBES)
        {
            resized_for_templates(&mut means, &[(own, 1.0), (others, -factor)]);
            resized_for_test(&mut means, [own, others], self.is_rate && other.is_rate);
        }
        means
    }

    fn resized(&self, gain: f64) -> Mean {
        Mean {
            value: self.value,
            std_dev: self.std_dev,
            sample_size: (gain * self.effective_size).min(self.kish_size).max(1.0),
        }
    }

    fn variance(&self) -> f64 {
        self.influences.iter().map(|(_, influence)| influence * influence).sum()
    }

    fn covariance(&self, other: &Self) -> f64 {
        let shared = |&(cluster, influence): &(u32, f64)| {
            let at = other.influences.binary_search_by_key(&cluster, |&(cluster, _)| cluster).ok()?;
            Some(influence * other.influences[at].1)
        };
        self.influences.iter().filter_map(shared).sum()
    }
}
