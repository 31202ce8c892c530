//! A probe of a language model: templates, each filled with the same terms. Both are samples.
//!
//! People measured in several waves have the same shape, but their waves are no sample. So the templates must show what
//! they are: by the `{}` in each, or by their column's name.

use super::{Dependence, Treatment};
use crate::error::{Warning, WarningCode};
use crate::stats::{Labels, Variable, sort_indexed};
use crate::table::{Columns, DecimalMark, Table, parse_number};
use crate::wording::{counted, quoted, quoted_list};
use std::collections::HashMap;

const SLOT: &str = "{}";
/// A table with more is something else.
const MAX_ROWS: usize = 200_000;
const MAX_TERMS: usize = 5000;
const MAX_TEMPLATES: usize = 1000;
/// A term may be tried in a template this often, as by several models.
const MAX_REPEATS: usize = 4;
/// Two groups with fewer terms each have too few permutations to reach 5%.
const MIN_TERMS: usize = 4;
/// The cut of 0.5 must leave this share of a probe's scores on each side.
const MIN_SIDE: f64 = 0.1;

/// The templates or the terms.
pub struct Factor {
    /// `None` if a step has dropped the column. The rows depend on each other all the same.
    column: Option<usize>,
    /// Empty if it was dropped.
    pub name: String,
    /// For every row of the table.
    codes: Vec<u32>,
}

pub struct Probe {
    pub templates: Factor,
    pub terms: Factor,
}

/// A column of the file, as the file has it, or else one that was added.
#[derive(Clone, Copy)]
struct Place<'a> {
    table: &'a Table,
    column: Option<usize>,
    in_file: Option<usize>,
}

impl<'a> Place<'a> {
    fn cell(self, row: usize) -> &'a str {
        match self.in_file {
            Some(position) => self.table.records.cell(self.table.record(row), position),
            None => self.column.map_or("", |column| self.table.cell(row, column)),
        }
    }

    fn name(self) -> &'a str {
        self.column.map_or("", |column| &self.table.layout.names[column])
    }

    fn is_named(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    fn read(self) -> Factor {
        let mut known: HashMap<&str, u32> = HashMap::new();
        let code = |row: usize| {
            let next = known.len() as u32;
            *known.entry(self.cell(row)).or_insert(next)
        };
        let codes = (0..self.table.row_count()).map(code).collect();
        Factor { column: self.column, name: self.name().to_owned(), codes }
    }
}

impl Factor {
    fn at(&self, rows: &[u32]) -> Labels {
        Labels::unnamed(rows.iter().map(|&row| self.codes[row as usize]).collect())
    }

    fn is_group(&self, table: &Table, options: &Columns) -> bool {
        self.column.is_some() && options.group.iter().any(|name| table.find(name).ok() == self.column)
    }
}

/// A label for each pair of labels that occurs.
fn pairs(first: &Labels, second: &Labels) -> Labels {
    let key = |(&own, &other): (&u32, &u32)| f64::from(own) * second.names.len() as f64 + f64::from(other);
    let sorted = sort_indexed(first.codes.iter().zip(&second.codes).map(key));
    let mut codes = vec![0; sorted.len()];
    for (same, code) in sorted.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        same.iter().for_each(|&(_, row)| codes[row as usize] = code);
    }
    Labels::unnamed(codes)
}

impl Probe {
    /// Filters are ignored, since they leave the rest of the rows as dependent as they were.
    pub fn of(table: &Table) -> Option<Self> {
        if table.row_count() > MAX_ROWS {
            return None;
        }
        let kept = &table.file_positions;
        let of_file = (0..table.file_columns).map(|at| Place {
            table,
            column: kept.binary_search(&at).ok(),
            in_file: Some(at),
        });
        let added =
            (kept.len()..table.layout.names.len()).map(|at| Place { table, column: Some(at), in_file: None });
        let mut places: Vec<Place> = of_file.chain(added).collect();
        let has_slots =
            |place: &Place| table.unfiltered_rows().all(|row| place.cell(row as usize).contains(SLOT));
        let has_terms = places.iter().any(|place| place.is_named("term"));
        let by_name = || places.iter().position(|place| has_terms && place.is_named("template"));
        let at = places.iter().position(has_slots).or_else(by_name)?;
        let templates = places.remove(at).read();

        let rows: Vec<u32> = table.unfiltered_rows().collect();
        let of_templates = templates.at(&rows);
        let is_fraction = |cell: &str| {
            parse_number::read(cell).is_some_and(|number| number.value(DecimalMark::Point).fract() != 0.0)
        };
        // The terms tell a template's rows apart best, with the fewest values. They come after their groups.
        let mut best: Option<((bool, usize, usize), Factor)> = None;
        for place in places {
            let is_named = place.is_named("term");
            if !is_named && rows.iter().any(|&row| is_fraction(place.cell(row as usize))) {
                continue;
            }
            let terms = place.read();
            let of_terms = terms.at(&rows);
            let (count, filled) = (of_terms.names.len(), pairs(&of_terms, &of_templates).names.len());
            let is_crossed = is_named || 2 * filled > count * of_templates.names.len();
            let rank = (is_named, filled, MAX_TERMS.saturating_sub(count));
            if is_crossed
                && (2..=MAX_TERMS).contains(&count)
                && MAX_REPEATS * filled >= rows.len()
                && best.as_ref().is_none_or(|best| rank >= best.0)
            {
                best = Some((rank, terms));
            }
        }
        let (_, terms) = best.filter(|_| of_templates.names.len() <= MAX_TEMPLATES)?;
        Some(Self { templates, terms })
    }

    /// The templates of some rows, if their `cluster` is the term.
    pub fn crossing(
        &self,
        table: &Table,
        options: &Columns,
        rows: &[u32],
        cluster: Option<&Variable>,
    ) -> Option<Variable> {
        (cluster?.name == self.terms.name && !self.templates.is_group(table, options))
            .then(|| Variable::categorical(&self.templates.name, self.templates.at(rows)))
    }

    /// Where scores are cut by default. Cosines, and the chances of a rare word, may all lie on one side of 0.5.
    pub fn threshold(scores: &[f64]) -> f64 {
        let sorted = sort_indexed(scores.iter().copied());
        let at = |share: f64| sorted[((share * sorted.len() as f64) as usize).min(sorted.len() - 1)].0;
        let (min, median, max) = (at(0.0), at(0.5), at(1.0));
        if min >= 0.0 && max <= 1.0 && at(MIN_SIDE) < 0.5 && at(1.0 - MIN_SIDE) >= 0.5 {
            0.5
        } else if median > min {
            median
        } else {
            (min + max) / 2.0
        }
    }
}

impl Table {
    /// Whether its rows are the templates and terms of a probe.
    pub(crate) fn is_probe(&self) -> bool {
        Probe::of(self).is_some()
    }
}

impl Dependence<'_> {
    /// A probe's clusters, unless another column is `named` for that. They are its terms, or the templates if single
    /// terms are compared.
    #[inline(never)]
    pub(super) fn probe(&self, named: Option<&Variable>, warnings: &mut Vec<Warning>) -> Option<Variable> {
        let Probe { templates, terms } = &Probe::of(self.table)?;
        let is_own = |name: &String| [&templates.name, &terms.name].contains(&name);
        let is_as_is = [templates, terms].iter().any(|factor| self.options.is_as_is(&factor.name));
        if is_as_is || named.is_some_and(|named| !is_own(&named.name)) {
            return None;
        }
        let (of_templates, of_terms) = (templates.at(self.rows), terms.at(self.rows));
        let finding = format!(
            "This table is a probe of {} and {}, so its rows are not independent.",
            counted(of_templates.names.len(), "template"),
            counted(of_terms.names.len(), "term")
        );
        let groups = self.group.labels();
        // A term that is in several groups counts once in each, which can only widen an interval.
        let nested = groups.map_or(of_terms.clone(), |groups| pairs(groups, &of_terms));
        let are_single = groups.is_some_and(|groups| groups.names.len() == nested.names.len());
        let mut shortage = None;
        let (factor, clusters, remedy) = if templates.is_group(self.table, self.options) {
            (terms, of_terms, "The terms count as a sample.")
        } else if are_single && terms.is_group(self.table, self.options) {
            (
                templates,
                of_templates,
                "The templates count as a sample, and a finding is about these terms alone.",
            )
        } else {
            shortage = groups.and_then(|groups| few_terms(groups, &nested, &terms.name));
            let remedy = match of_templates.names.len() {
                1 => "The terms count as a sample, and a finding is about this one wording alone.",
                _ => "Both count as samples, so a gap must hold for other terms and other wordings.",
            };
            (terms, nested, remedy)
        };
        if clusters.names.len() < 2 {
            return None;
        }
        let placed =
            |warning: Warning| if factor.name.is_empty() { warning } else { warning.column(&factor.name) };
        if named.is_none() {
            let remedy = format!("{remedy} If the rows are independent, set `cluster` to `cluster=false`.");
            let note = self.treatment.note(WarningCode::UnnamedCluster, &finding, &remedy);
            warnings.push(placed(note.option("cluster")));
        }
        let is_compared = self.treatment == Treatment::Resolve && !self.options.group.is_empty();
        warnings.extend(shortage.filter(|_| is_compared).map(placed));
        Some(Variable::categorical(&factor.name, clusters))
    }
}

fn few_terms(groups: &Labels, terms: &Labels, column: &str) -> Option<Warning> {
    let mut group_of = vec![0; terms.names.len()];
    terms.codes.iter().zip(&groups.codes).for_each(|(&term, &group)| group_of[term as usize] = group);
    let mut sizes = vec![0; groups.names.len()];
    group_of.iter().for_each(|&group| sizes[group as usize] += 1);
    let small: Vec<&String> =
        groups.names.iter().zip(&sizes).filter(|pair| *pair.1 < MIN_TERMS).map(|pair| pair.0).collect();
    let message = if sizes.iter().all(|&size| size == 1) {
        format!(
            "Each group has one term, so no gap between groups can be told from one between terms. Add terms. To \
             compare just these, choose column {} as the group.",
            quoted(column)
        )
    } else {
        format!(
            "There are fewer than {MIN_TERMS} terms in {}, so even a large gap may not be significant. Add terms; more \
             templates will not help.",
            quoted_list(&small)
        )
    };
    (!small.is_empty()).then(|| WarningCode::FewClusters.warning(message))
}
