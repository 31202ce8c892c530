//! Columns to describe by group. They need no roles, and with no group everyone is in one.

use super::column::Column;
use super::dependence::{Dependence, Probe};
use super::disclosure::disclosable_cut;
use super::guess_roles::likely_positive;
use super::ordered_labels::{Ranks, evident_order};
use super::usable_rows::Selection;
use super::{Bands, Coding, Columns, RowCounts, Table, Treatment, groups, read_number, study_design_columns};
use crate::error::{Result, Warning};
use crate::stats::{Labels, Variable};

/// What is done with a group of numbers that has no bands, and with the names of bands.
#[derive(Clone, Copy, Default)]
pub struct Banding {
    /// Without these, each number is a group.
    pub default_count: Option<f64>,
    /// Whether no edge may be one person's value.
    pub is_rounded: bool,
}

pub struct Described {
    /// Labels are in the order in which they are to be shown. Ordered labels are numbers: their ranks.
    pub variable: Variable,
    pub coding: Coding,
    /// Whether its labels have an order of their own.
    pub is_ordered: bool,
    /// Of two labels, the one that seems to mean yes.
    pub likely_positive: Option<String>,
}

pub struct DescribedColumns {
    /// In the order asked for.
    pub columns: Vec<Described>,
    /// Always labels.
    pub group: Variable,
    /// Frequency weights: how many people each row stands for; never 0.
    pub people: Vec<f64>,
    pub weight: Option<Variable>,
    pub cluster: Option<Variable>,
    source_rows: Vec<u32>,
    pub rows: RowCounts,
    pub warnings: Vec<Warning>,
}

impl DescribedColumns {
    pub fn read(table: &Table, names: &[&str], options: &Columns, banding: Banding) -> Result<Self> {
        let named = |name: &str| Column::named(table, name, options);
        let columns = names.iter().map(|name| named(name)).collect::<Result<Vec<_>>>()?;
        let group = options.group.iter().map(|name| named(name)).collect::<Result<Vec<_>>>()?;
        let weight = options.weight.as_deref().map(named).transpose()?;
        let measured = columns.iter().chain(&weight).map(|column| (column, false));
        let used: Vec<_> = group.iter().map(|column| (column, true)).chain(measured).collect();
        let mut selection = Selection::of(table, options, &used, &[])?;
        if let Some(count) = &selection.likely_count {
            let (options, warning) = count.adopted(options)?;
            let mut read = Self::read(table, names, &options, banding)?;
            read.warnings.push(warning);
            return Ok(read);
        }
        let weight =
            weight.map(|weight| study_design_columns::weight(&weight, &mut selection)).transpose()?;
        let Selection { rows, frequencies: people, counts, mut warnings, .. } = selection;
        let cluster = options
            .cluster_column()
            .map(|name| study_design_columns::cluster(named(name)?, &rows))
            .transpose()?;

        let bands = |column: &Column| bands_of(column, &rows, &people, banding);
        let bands = group.iter().map(bands).collect::<Result<Vec<_>>>()?;
        let mut group = group;
        group.iter_mut().zip(&bands).for_each(|(column, bands)| column.bands = bands.as_ref());
        let group = match group.is_empty() {
            true => everyone(rows.len()),
            false => groups::intersect(&group, &rows, &people, &mut warnings)?,
        };
        let columns =
            columns.iter().map(|column| described(column, &rows, &mut warnings)).collect::<Result<_>>()?;
        Ok(Self { columns, group, people, weight, cluster, source_rows: rows, rows: counts, warnings })
    }

    /// The named clusters, or else copies and people with several rows.
    pub fn clusters(
        &self,
        table: &Table,
        options: &Columns,
        notes: &mut Vec<Warning>,
    ) -> Result<Option<Variable>> {
        if options.cluster.is_some() && !table.is_probe() {
            return Ok(self.cluster.clone());
        }
        let variables: Vec<&Variable> = self.columns.iter().map(|column| &column.variable).collect();
        let names = variables.iter().map(|variable| &variable.name).chain(&options.group);
        let names = names.chain(&options.count).chain(&options.weight);
        let dependence = Dependence {
            table,
            options,
            treatment: Treatment::Describe,
            rows: &self.source_rows,
            people: &self.people,
            used: names.filter_map(|name| table.find(name).ok()).collect(),
            // People are recognised by what stays the same in their rows.
            group: variables.first().copied().filter(|_| self.group.name.is_empty()).unwrap_or(&self.group),
            responses: variables.last().map(|variable| variable.contrasts()).unwrap_or_default(),
            conditions: Vec::new(),
            features: Vec::new(),
        };
        dependence.clusters(self.cluster.clone(), notes)
    }

    /// Each row's template, if `cluster` holds the terms of a probe.
    pub fn templates(
        &self,
        table: &Table,
        options: &Columns,
        cluster: Option<&Variable>,
    ) -> Option<Variable> {
        Probe::of(table)?.crossing(table, options, &self.source_rows, cluster)
    }
}

fn everyone(rows: usize) -> Variable {
    Variable::categorical("", Labels { codes: vec![0; rows], names: vec!["Everyone".into()] })
}

fn bands_of(column: &Column, rows: &[u32], people: &[f64], banding: Banding) -> Result<Option<Bands>> {
    let by_default = || banding.default_count.filter(|_| groups::is_numeric_group(column, rows));
    let bands = column.bands.cloned().or_else(|| by_default().map(Bands::Equal));
    let Some(exact) = bands.as_ref().filter(|_| banding.is_rounded) else { return Ok(bands) };
    let values = column.numbers(rows)?;
    let rounded = |cut: f64| disclosable_cut(cut, values.iter().copied().zip(people.iter().copied()));
    let cuts: Vec<f64> = exact.cuts(&values, people, &column.coding)?.into_iter().map(rounded).collect();
    Ok(if cuts.is_empty() { bands } else { Some(Bands::At(cuts)) })
}

fn described(column: &Column, rows: &[u32], warnings: &mut Vec<Warning>) -> Result<Described> {
    let coding = column.coding.clone();
    if column.is_numeric(rows, 2) {
        column.check_codes(rows, 1)?;
        let is_ordered = coding.order().is_some();
        return Ok(Described { variable: column.numeric(rows)?, coding, is_ordered, likely_positive: None });
    }
    let mut labels = column.labels(rows, warnings)?;
    labels.merge_synonyms();
    let order =
        coding.order().map(<[String]>::to_vec).or_else(|| evident_order(column.name(), &labels.names));
    let ranks = order.as_deref().map(Ranks::of);
    let place = |name: &String| match &ranks {
        Some(ranks) => ranks.get(name),
        None => coding.read(name).or_else(|| read_number(name)),
    };
    let places = labels.names.iter().map(place).collect::<Option<Vec<_>>>();
    let is_ordered = places.is_some();
    // Labels with no order go from the commonest down.
    let places = places.unwrap_or_else(|| {
        let mut sizes = vec![0.0; labels.names.len()];
        labels.codes.iter().for_each(|&code| sizes[code as usize] -= 1.0);
        sizes
    });
    labels.sort_by(places);
    let likely_positive =
        if is_ordered { labels.names.last().cloned() } else { likely_positive(&labels.names) };
    let variable = Variable::categorical(column.name(), labels);
    Ok(Described { variable, coding: Coding::Plain, is_ordered, likely_positive })
}
