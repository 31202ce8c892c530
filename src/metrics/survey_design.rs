//! Survey weights and clusters: weighted means and their effective sample sizes.

use super::{Confusion, GroupCounts, Rate, Rates};
use crate::stats::{Mean, Scale, Variable, extent, student_975};
use crate::table::Sample;
use serde::{Deserialize, Serialize};

/// How the rows of a sample count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    /// How many people each row stands for.
    pub people: Vec<f64>,
    /// The weight of each of a row's people, as a share of the largest, so that no unit overflows.
    weights: Option<Vec<f64>>,
    /// Each row's cluster.
    pub clusters: Option<Vec<u32>>,
}

impl Design {
    /// From the sample's counts, weights and clusters.
    pub fn of(sample: &Sample) -> Self {
        let relative = |weights: &[f64]| {
            let (_, largest) = extent(weights.iter().copied());
            weights.iter().map(|weight| (weight / largest).max(f64::MIN_POSITIVE)).collect()
        };
        Self {
            people: sample.people.clone(),
            weights: sample.weight.as_ref().and_then(Variable::numbers).map(relative),
            clusters: sample.cluster.as_ref().and_then(Variable::labels).map(|labels| labels.codes.clone()),
        }
    }

    /// Whether everyone is independent and unweighted.
    pub fn is_plain(&self) -> bool {
        self.weights.is_none() && self.clusters.is_none()
    }

    /// What one of a row's people weighs.
    pub fn weight(&self, row: u32) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row as usize])
    }

    /// What a whole row weighs.
    pub fn mass(&self, row: u32) -> f64 {
        self.people[row as usize] * self.weight(row)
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
                table.add(outcome, decision, self.people[row as usize]);
            }
            table
        };
        let average = |rate: Rate| {
            let own_rate = |row: u32| table_of(&[row]).rate(rate);
            let under: Vec<u32> = rows.iter().copied().filter(|&row| own_rate(row).is_some()).collect();
            (!under.is_empty()).then(|| self.average(&under, &|row| own_rate(row).unwrap_or_default()))
        };
        let averages = (!self.is_plain()).then(|| Rates::from_fn(average));
        GroupCounts { table: table_of(rows), has_outcome, has_decision, averages }
    }

    /// The weighted mean of a value over one or more rows.
    pub fn average(&self, rows: &[u32], value: &dyn Fn(u32) -> f64) -> Average {
        let values: Vec<f64> = rows.iter().map(|&row| value(row)).collect();
        let scale = Scale::weighted(&values, |at| self.mass(rows[at]));
        let varies = values.iter().any(|&value| value != values[0]);
        let mass: f64 = rows.iter().map(|&row| self.mass(row)).sum();
        let mut average = Average {
            value: scale.mean,
            std_dev: if varies { scale.std_dev } else { 0.0 },
            mass,
            size: mass,
            kish_size: mass,
            influences: Vec::new(),
        };
        if self.is_plain() {
            return average;
        }
        // A person's share of the weight, and their influence on the mean, in standard deviations.
        let person = |(&row, &value): (&u32, &f64)| {
            let share = self.weight(row) / mass;
            (row as usize, share, share * scale.standardise(value))
        };
        let persons = || rows.iter().zip(&values).map(person);
        let people = &self.people;
        average.kish_size = 1.0 / persons().map(|(row, share, _)| people[row] * share * share).sum::<f64>();
        let Some(clusters) = &self.clusters else {
            average.size =
                1.0 / persons().map(|(row, _, influence)| people[row] * influence * influence).sum::<f64>();
            return average;
        };
        let sums =
            by_cluster(persons().map(|(row, share, influence)| {
                (clusters[row], people[row] * share, people[row] * influence)
            }));
        let units = 1.0 / sums.iter().map(|(_, share, _)| share * share).sum::<f64>();
        // With no variation, nothing shows how alike a cluster's rows are, so each cluster counts once.
        if !varies || units < MIN_CLUSTERS {
            average.size = units;
            return average;
        }
        average.influences = sums
            .iter()
            .map(|&(cluster, share, influence)| (cluster, influence / (1.0 - share).sqrt()))
            .collect();
        let [of_people, of_clusters] =
            [average.kish_size, units].map(|size| student_975((size - 1.0).max(1.0)));
        average.size = (of_people / of_clusters).powi(2) / average.variance();
        average
    }
}

/// With fewer clusters of equal weight than this, their variance cannot be estimated.
pub const MIN_CLUSTERS: f64 = 1.5;

/// Each cluster's two sums, in the order of the clusters.
pub fn by_cluster(rows: impl Iterator<Item = (u32, f64, f64)>) -> Vec<(u32, f64, f64)> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| row.0);
    let sum = |rows: &[(u32, f64, f64)]| {
        (rows[0].0, rows.iter().map(|row| row.1).sum(), rows.iter().map(|row| row.2).sum())
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

/// A weighted mean, with its effective sample size (Korn and Graubard 1998).
#[derive(Clone, Debug)]
pub struct Average {
    value: f64,
    std_dev: f64,
    /// What its rows weigh together.
    pub mass: f64,
    /// The people who would give the variance that is seen, allowing for few clusters.
    size: f64,
    /// Kish's effective size, which is an upper bound on `size`.
    kish_size: f64,
    /// Each cluster's influence on the mean, in standard deviations, corrected for its leverage.
    influences: Vec<(u32, f64)>,
}

impl Average {
    /// With the effective number of people.
    pub fn effective(&self) -> Mean {
        self.resized(1.0)
    }

    /// This mean and another, sized for their difference.
    pub fn minus(&self, other: &Self) -> [Mean; 2] {
        self.sized_with(other, 1.0)
    }

    /// The same, sized for their ratio.
    pub fn over(&self, other: &Self) -> [Mean; 2] {
        self.sized_with(other, if other.value > 0.0 { self.value / other.value } else { 0.0 })
    }

    /// Clusters that span the two can make `self − factor × other` more certain than the two means suggest, or less.
    fn sized_with(&self, other: &Self, factor: f64) -> [Mean; 2] {
        let largest = self.std_dev.max(factor * other.std_dev).max(f64::MIN_POSITIVE);
        let own = self.std_dev / largest;
        let others = factor * other.std_dev / largest;
        let apart = own * own * self.variance() + others * others * other.variance();
        let together = apart - 2.0 * own * others * self.covariance(other);
        let gain = if apart > 0.0 { apart / together.max(f64::EPSILON * apart) } else { 1.0 };
        [self.resized(gain), other.resized(gain)]
    }

    fn resized(&self, gain: f64) -> Mean {
        Mean {
            value: self.value,
            std_dev: self.std_dev,
            people: (gain * self.size).min(self.kish_size).max(1.0),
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
