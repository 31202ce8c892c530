//! A column's values as possible units, such as people or places, and the shape that they have.

use crate::stats::{Intraclass, Labels, Observation, Variable, sort_indexed};
use crate::table::labels::is_missing_code;
use crate::table::{DecimalMark, Table, name_hints, parse_number};
use std::collections::HashMap;

/// Fewer values have no shape that tells places from a trait, and so need a place's name.
const MIN_PLACES: usize = 8;
const MIN_NAMED_PLACES: usize = 3;
/// Places are of similar size if their effective number is this share of their number.
const SIMILAR: f64 = 0.8;
const MIN_SIMILAR_PLACES: usize = 10;
/// A trait rarely has this many common values, each with this many rows.
const MANY_PLACES: f64 = 15.0;
const MIN_ROWS_PER_PLACE: usize = 10;

/// The units of some of an analysis's rows.
pub struct Units {
    /// Each row that has a value, as its position in the analysis, with its unit.
    members: Vec<(u32, u32)>,
    sizes: Vec<f64>,
    /// Whether every value starts with a number, as amounts, ranges and dates do. Units are then in that order.
    pub are_ordered: bool,
    have_digits: bool,
}

/// What counts as one observation within a unit: a row, or the rows that share a cluster.
pub struct Cells<'a> {
    units: &'a Units,
    people: &'a [f64],
    /// With clusters: each member's cell, and each cell's unit.
    merged: Option<(Vec<u32>, Vec<u32>)>,
}

impl Units {
    pub const MIN_EFFECTIVE_PLACES: f64 = 6.0;

    /// Reads the `rows` at some `positions`. `None` for fractions, which are amounts unless the column `is_id`.
    pub fn read(
        table: &Table,
        column: usize,
        rows: &[u32],
        positions: Vec<u32>,
        is_id: bool,
    ) -> Option<Self> {
        let mut codes = table.by_spelling(column);
        let mut values: Vec<(f64, &str)> = Vec::new();
        let mut members = Vec::with_capacity(positions.len());
        for position in positions {
            let code = codes.get_or_insert_with(rows[position as usize] as usize, |cell| {
                (!cell.is_empty() && !is_missing_code(cell)).then(|| {
                    values.push((leading_number(cell), cell));
                    values.len() as u32 - 1
                })
            });
            if !is_id && code.is_some_and(|code| values[code as usize].0.fract().abs() > 0.0) {
                return None;
            }
            members.extend(code.map(|code| (position, code)));
        }
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| values[a].0.total_cmp(&values[b].0).then(values[a].1.cmp(values[b].1)));
        let ranks = sort_indexed(order.iter().map(|&code| code as f64));
        let mut sizes = vec![0.0; values.len()];
        for (_, unit) in &mut members {
            *unit = ranks[*unit as usize].1;
            sizes[*unit as usize] += 1.0;
        }
        (!members.is_empty()).then(|| Self {
            members,
            sizes,
            are_ordered: values.iter().all(|value| !value.0.is_nan()),
            have_digits: values.iter().all(|value| value.1.contains(|letter: char| letter.is_ascii_digit())),
        })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The rows that have a value.
    pub fn row_count(&self) -> usize {
        self.members.len()
    }

    /// The size of the unit that the average row is in.
    pub fn typical_size(&self) -> f64 {
        typical_size(&self.sizes)
    }

    /// How many units of that size the rows would fill.
    pub fn effective_count(&self) -> f64 {
        self.row_count() as f64 / self.typical_size()
    }

    /// Whether no label of a variable spans two units.
    pub fn follow_from(&self, variable: &Variable) -> bool {
        let Some(labels) = variable.labels() else { return false };
        let mut unit_of = HashMap::new();
        self.members
            .iter()
            .all(|&(at, unit)| *unit_of.entry(labels.codes[at as usize]).or_insert(unit) == unit)
    }

    /// Places are named or numbered as such, stored one after another, of similar size, or many. Traits seldom are.
    pub fn look_like_places(&self, name: &str) -> bool {
        let (count, effective) = (self.count(), self.effective_count());
        let runs = self.members.chunk_by(|a, b| a.1 == b.1).count();
        let has_shape = self.have_digits
            || runs <= 2 * count
            || (count >= MIN_SIMILAR_PLACES && effective >= SIMILAR * count as f64)
            || (effective >= MANY_PLACES && self.row_count() >= MIN_ROWS_PER_PLACE * count);
        let are_many = count >= MIN_PLACES && effective >= Self::MIN_EFFECTIVE_PLACES;
        (are_many && (has_shape || name_hints::suggests(name, name_hints::PLACE)))
            || (count >= MIN_NAMED_PLACES && name_hints::is_id_of(name, name_hints::INSTITUTION))
    }

    /// The position of the first row whose unit has occurred before.
    pub fn first_repeat(&self) -> usize {
        let mut is_seen = vec![false; self.count()];
        let repeat =
            self.members.iter().find(|member| std::mem::replace(&mut is_seen[member.1 as usize], true));
        repeat.map_or(0, |member| member.0 as usize)
    }

    pub fn cells<'a>(&'a self, clusters: Option<&Labels>, people: &'a [f64]) -> Cells<'a> {
        let merged = clusters.map(|clusters| {
            let mut cells = HashMap::new();
            let mut units = Vec::new();
            let cell = |&(at, unit): &(u32, u32)| {
                *cells.entry((unit, clusters.codes[at as usize])).or_insert_with(|| {
                    units.push(unit);
                    units.len() as u32 - 1
                })
            };
            (self.members.iter().map(cell).collect(), units)
        });
        Cells { units: self, people, merged }
    }
}

impl Cells<'_> {
    fn observations(&self, value: impl Fn(usize) -> f64) -> Vec<Observation> {
        let rows =
            self.units.members.iter().map(|&(at, unit)| (unit, value(at as usize), self.people[at as usize]));
        let Some((cell_of, units)) = &self.merged else { return rows.collect() };
        let mut sums = vec![[0.0; 2]; units.len()];
        for ((_, value, people), &cell) in rows.zip(cell_of).filter(|(row, _)| !row.1.is_nan()) {
            let [sum, size] = &mut sums[cell as usize];
            (*sum, *size) = (*sum + people * value, *size + people);
        }
        units.iter().zip(sums).map(|(&unit, [sum, size])| (unit, sum / size, 1.0)).collect()
    }

    /// Of a value for each of the analysis's rows.
    pub fn intraclass(&self, values: &[f64]) -> Intraclass {
        Intraclass::of(&self.observations(|at| values[at]), self.units.count())
    }

    /// The observations in the unit that the average one is in.
    pub fn typical_size(&self) -> f64 {
        let mut sizes = vec![0.0; self.units.count()];
        self.observations(|_| 0.0).iter().for_each(|&(unit, _, people)| sizes[unit as usize] += people);
        typical_size(&sizes)
    }
}

fn typical_size(sizes: &[f64]) -> f64 {
    sizes.iter().map(|size| size * size).sum::<f64>() / sizes.iter().sum::<f64>()
}

/// A cell's number, or else the whole number that it starts with, or NaN.
fn leading_number(cell: &str) -> f64 {
    let digits = cell.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
    parse_number::read(cell)
        .map_or_else(|| digits.parse().unwrap_or(f64::NAN), |number| number.value(DecimalMark::Point))
}
