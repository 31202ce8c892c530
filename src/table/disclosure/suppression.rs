//! The rows that are left out, so that no group or label of too few people is in any result.

use super::{MIN_PEOPLE, disclosable_cut};
use crate::error::Result;
use crate::stats::{Labels, Variable};
use crate::table::{Bands, Columns, CompleteCases, Named, Requirements, Sample, Table};
use serde::Serialize;
use tsify::Tsify;

/// What one analysis reads.
pub struct Scope {
    /// As that analysis prepares it.
    pub table: Table,
    pub columns: Columns,
    /// For a comparison of models, their columns. Each column of the group is then taken alone.
    pub predictions: Vec<String>,
    /// For a causal graph, its columns, source and target first.
    pub graph: Vec<String>,
}

/// Some rows, divided by the labels under which results are given.
struct Partition {
    rows: Vec<u32>,
    frequencies: Vec<f64>,
    labels: Labels,
}

impl Partition {
    fn of(rows: &[u32], frequencies: &[f64], labels: &Labels) -> Self {
        Self { rows: rows.to_vec(), frequencies: frequencies.to_vec(), labels: labels.clone() }
    }

    /// By group, and by each class of the outcome and of the prediction.
    fn all_of(
        Sample { source_rows, people: frequencies, group, outcome, prediction, cluster, .. }: &Sample,
    ) -> Vec<Self> {
        let classes = outcome.iter().chain([prediction]).filter_map(Variable::labels);
        // However few the yeses are, the word names no one.
        let named = classes.filter(|labels| labels.booleans().is_none());
        let by_label =
            group.labels().into_iter().chain(named).map(|labels| Self::of(source_rows, frequencies, labels));
        let by_cluster = || Self::by_cluster(source_rows, group.labels()?, cluster.as_ref()?.labels()?);
        by_label.chain(by_cluster()).collect()
    }

    /// Where no cluster spans two groups, each may be one person with several rows, and so counts once.
    fn by_cluster(rows: &[u32], group: &Labels, clusters: &Labels) -> Option<Self> {
        let mut groups = vec![None; clusters.names.len()];
        let mut frequencies = Vec::new();
        for (&cluster, &own) in clusters.codes.iter().zip(&group.codes) {
            let earlier = groups[cluster as usize].replace(own);
            if earlier.is_some_and(|earlier| earlier != own) {
                return None;
            }
            frequencies.push(f64::from(earlier.is_none()));
        }
        Some(Self::of(rows, &frequencies, group))
    }
}

/// With no prediction, the outcome stands in for it.
fn sample(table: &Table, columns: &Columns, needs_outcome: bool) -> Result<Sample> {
    let prediction = match &columns.outcome {
        Some(outcome) if columns.prediction.is_empty() => outcome,
        _ => &columns.prediction,
    };
    let needs = Requirements { outcome: needs_outcome, group: false, ..Requirements::ALL };
    Sample::select(table, &Columns { prediction: prediction.clone(), ..columns.clone() }, needs)
}

impl Scope {
    fn partitions(&self) -> Result<Vec<Partition>> {
        let Self { table, columns, predictions, graph } = self;
        if !graph.is_empty() {
            return self.of_graph();
        }
        if !predictions.is_empty() {
            return self.of_comparison();
        }
        // A test that needs no outcome also takes the rows that lack one.
        let samples = [sample(table, columns, true)?].into_iter().chain(sample(table, columns, false).ok());
        Ok(samples.flat_map(|sample| Partition::all_of(&sample)).collect())
    }

    fn of_comparison(&self) -> Result<Vec<Partition>> {
        let Self { table, columns, predictions, .. } = self;
        let roles = [&columns.outcome, &columns.cluster, &columns.weight].into_iter().flatten();
        let (table, _) =
            table.complete_in(&columns.group, &roles.chain(predictions).collect::<Vec<_>>(), columns)?;
        let mut partitions = Vec::new();
        for group in &columns.group {
            let own =
                Columns { group: vec![group.clone()], prediction: predictions[0].clone(), ..columns.clone() };
            partitions.extend(Partition::all_of(&sample(&table, &own, true)?));
        }
        Ok(partitions)
    }

    fn of_graph(&self) -> Result<Vec<Partition>> {
        let Self { table, columns, graph, .. } = self;
        let (groups, others): (Vec<&String>, Vec<&String>) =
            graph.iter().partition(|name| columns.group.contains(name));
        let (table, selection) =
            table.complete_in(&groups.into_iter().cloned().collect::<Vec<_>>(), &others, columns)?;
        let partition = |(at, variable): (usize, &Variable)| {
            // Between the ends, an arrow has a weight to show only where there are two labels.
            let labels = variable.labels().filter(|labels| at < 2 || labels.names.len() == 2)?;
            Some(Partition::of(&selection.rows, &selection.frequencies, labels))
        };
        let CompleteCases { variables, .. } = CompleteCases::read(&table, graph, columns)?;
        Ok(variables.iter().enumerate().filter_map(partition).collect())
    }
}

/// Who is left out of every result.
#[derive(Debug, Serialize, Tsify)]
pub struct Suppression {
    /// Zero-based data rows, rising.
    pub rows: Vec<u32>,
    /// Whether anyone is left in the first scope.
    #[serde(rename = "isAnyoneLeft")]
    pub is_anyone_left: bool,
}

impl Suppression {
    /// The same rows leave all the `scopes`, or one result minus another would give them back.
    pub fn of(scopes: &[Scope]) -> Result<Self> {
        let partitions = scopes.iter().map(Scope::partitions).collect::<Result<Vec<_>>>()?;
        let partitions: Vec<Partition> = partitions.into_iter().flatten().collect();
        let mut is_out = vec![false; scopes.first().map_or(0, |scope| scope.table.row_count())];
        // Leaving one label out may leave too few people with another.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Partition { rows, frequencies, labels } in &partitions {
                let mut sizes = vec![0.0; labels.names.len()];
                for (at, _) in rows.iter().enumerate().filter(|&(_, &row)| !is_out[row as usize]) {
                    sizes[labels.codes[at] as usize] += frequencies[at];
                }
                for (&row, _) in
                    rows.iter().zip(&labels.codes).filter(|pair| sizes[*pair.1 as usize] < MIN_PEOPLE)
                {
                    has_changed |= !std::mem::replace(&mut is_out[row as usize], true);
                }
            }
        }
        Ok(Self {
            is_anyone_left: partitions
                .first()
                .is_none_or(|first| first.rows.iter().any(|&row| !is_out[row as usize])),
            rows: (0..is_out.len() as u32).filter(|&row| is_out[row as usize]).collect(),
        })
    }
}

/// Bands as fixed cuts, since their names give their edges, and a quantile is someone's value.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PinnedBands {
    /// For each column that is cut.
    #[tsify(type = "[string, number[]][]")]
    pub cuts: Named<Vec<f64>>,
    /// Whether any cut has moved.
    pub are_rounded: bool,
    /// Each group's name, and its name under these cuts.
    #[tsify(type = "[string, string][]")]
    pub groups: Named<String>,
}

impl PinnedBands {
    /// They divide the rows in use exactly as the bands of `columns` do.
    pub fn of(table: &Table, columns: &Columns) -> Result<Self> {
        let before = sample(table, columns, true)?;
        let mut pinned = Self { cuts: Vec::new(), are_rounded: false, groups: Vec::new() };
        for (name, bands) in &columns.bands {
            let all = table.numbers_with_frequencies(name, columns)?;
            let used = before.source_rows.iter().map(|&row| all[row as usize]);
            let (values, frequencies): (Vec<f64>, Vec<f64>) = used.filter(|pair| !pair.0.is_nan()).unzip();
            let exact = match bands {
                Bands::At(cuts) => cuts.clone(),
                Bands::Equal(_) => {
                    let Labels { codes, names } = bands.cut(name, &values, &frequencies)?;
                    let mut starts = vec![f64::INFINITY; names.len()];
                    for (&code, &value) in codes.iter().zip(&values) {
                        starts[code as usize] = starts[code as usize].min(value);
                    }
                    starts.into_iter().skip(1).collect()
                }
            };
            let cuts: Vec<f64> = exact.iter().map(|&cut| disclosable_cut(cut, all.iter().copied())).collect();
            pinned.are_rounded |= cuts != exact;
            pinned.cuts.extend((!cuts.is_empty()).then(|| (name.clone(), cuts)));
        }
        let fixed = pinned.cuts.iter().map(|(name, cuts)| (name.clone(), Bands::At(cuts.clone())));
        let bands = columns.bands.iter().cloned().chain(fixed).collect();
        let after = sample(table, &Columns { bands, ..columns.clone() }, true)?;
        if let Some((old, new)) = before.group.labels().zip(after.group.labels()) {
            pinned.groups = old.names.iter().cloned().zip(new.names.iter().cloned()).collect();
        }
        Ok(pinned)
    }
}
