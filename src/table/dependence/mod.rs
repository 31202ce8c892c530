//! Rows that are not independent people: copies, one person's several rows, people who share a place, and a probe's.
//!
//! Where only one analysis is valid, the rows are clustered, and a warning says so. Where the choice is the user's, an
//! error asks for it.

mod copies;
mod probe;
mod units;

pub use copies::CopySearch;
pub use probe::Probe;
pub use units::Units;

use super::column::Column;
use super::{Cluster, Columns, Table, name_hints, study_design_columns};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Intraclass, Labels, Variable};
use crate::wording::{counted, quoted, thousands};

/// Evidence is sought in at most this many rows, in runs that are spread over the table.
const EXAMINED_ROWS: usize = 20_000;
const RUN: usize = 500;
/// A first look at this many rows rules out a column of a few labels.
const SCREENED_ROWS: usize = 300;
/// With fewer values, or more rows to each, a column does not identify people.
const MIN_NAMED_PEOPLE: usize = 10;
const MIN_PEOPLE: usize = 20;
const MAX_ROWS_PER_PERSON: f64 = 100.0;
/// The same with no group, where a category that decides one feature could pass for a person.
const MAX_ROWS_PER_PERSON_IN_TRAINING: f64 = 20.0;
/// At least one row in this many must repeat a person for that to matter.
const ROWS_PER_REPEAT: usize = 20;
/// With a higher intraclass correlation, a column is the same in all of a person's rows, but for slips.
const FIXED: f64 = 0.95;
/// The z-scores that count as some evidence, and as strong evidence.
const SOME: f64 = 2.0;
const STRONG: f64 = 3.0;
/// Places that multiply a gap's variance by less keep a 5% test under 7.5%.
const MAX_DESIGN_EFFECT: f64 = 1.2;

/// What is done about a problem that the table shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// The valid analysis, or a question.
    Resolve,
    /// The same, but for a description of the table's own places, about which nothing need be asked.
    Describe,
    /// Only a warning, for a method that the user chose and that cannot allow for it.
    Warn,
    /// Nothing is looked for.
    Skip,
}

impl Treatment {
    /// Says what was found, and what was done about it.
    pub fn note(self, code: WarningCode, finding: &str, remedy: &str) -> Warning {
        let untreated =
            "The chosen method does not allow for that, so a small p may be false. The default method does.";
        code.warning(format!("{finding} {}", if self == Self::Warn { untreated } else { remedy }))
    }
}

/// The rows of an analysis, and what it compares.
pub struct Dependence<'a> {
    pub table: &'a Table,
    pub options: &'a Columns,
    pub treatment: Treatment,
    pub rows: &'a [u32],
    pub people: &'a [f64],
    /// The columns that have a role.
    pub used: Vec<usize>,
    pub group: &'a Variable,
    /// The prediction and the outcome, as `Variable::contrasts` gives them, and NaN where they are unknown.
    pub responses: Vec<Vec<f64>>,
    /// What is held fixed. A place that one of these decides is allowed for already.
    pub conditions: Vec<&'a Variable>,
    /// What a model learns from. With no group, a person is recognised by these.
    pub features: Vec<&'a Variable>,
}

enum Role {
    People,
    Places,
}

impl Dependence<'_> {
    /// The clusters to allow for: those that were `named`, or else any that are found.
    pub fn clusters(
        mut self,
        named: Option<Variable>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Variable>> {
        if self.treatment == Treatment::Skip || self.options.cluster == Some(Cluster::Detect(false)) {
            return Ok(named);
        }
        let is_named = named.is_some();
        if let Some(terms) = self.probe(named.as_ref(), warnings) {
            return Ok(Some(terms).filter(|_| is_named || self.treatment != Treatment::Warn));
        }
        self.remove_group_means();
        let copies = if is_named { None } else { self.copies()? };
        let (mut cluster, mut note) =
            copies.map_or((named, None), |(copies, note)| (Some(copies), Some(note)));
        let count = |cluster: &Variable| cluster.labels().map_or(0, |labels| labels.names.len());
        let columns = 0..self.table.layout.names.len();
        let found = columns.filter_map(|at| Some((at, self.role(at, cluster.as_ref())?)));
        let (mut people, mut places) = (Vec::new(), Vec::new());
        for (at, (role, units)) in found {
            (if matches!(role, Role::People) { &mut people } else { &mut places }).push((at, units));
        }
        // The widest holds the others, as a household does its members.
        let widest = people.into_iter().min_by_key(|(_, units)| units.count()).filter(|(_, units)| {
            !is_named && cluster.as_ref().is_none_or(|copies| units.count() < count(copies))
        });
        if let Some((at, units)) = widest {
            let name = &self.table.layout.names[at];
            note = Some(self.people_note(name, &units));
            cluster = Some(study_design_columns::cluster(
                Column::named(self.table, name, self.options)?,
                self.rows,
            )?);
            places.retain(|&(at, _)| self.role(at, cluster.as_ref()).is_some());
        }
        let question = places.first().map(|(at, units)| self.place_finding(*at, units, cluster.as_ref()));
        if let Some((finding, column)) = question.filter(|_| self.treatment != Treatment::Describe) {
            if self.treatment == Treatment::Resolve {
                return Err(ErrorCode::ClusterNeeded
                    .error(finding)
                    .adding(&self.choices())
                    .option("cluster")
                    .column(column));
            }
            note = Some(
                self.treatment
                    .note(WarningCode::UnnamedCluster, &finding, "")
                    .option("cluster")
                    .column(column),
            );
        }
        warnings.extend(note);
        Ok(cluster.filter(|_| is_named || self.treatment != Treatment::Warn))
    }

    /// A real gap makes a response alike wherever the group is, and that is no sign of dependence.
    #[inline(never)]
    fn remove_group_means(&mut self) {
        let Some(Labels { codes, names }) = self.group.labels() else { return };
        for response in &mut self.responses {
            let mut sums = vec![[0.0; 2]; names.len()];
            for ((&code, value), people) in codes.iter().zip(&*response).zip(self.people) {
                let [sum, size] = &mut sums[code as usize];
                if !value.is_nan() {
                    (*sum, *size) = (*sum + people * value, *size + people);
                }
            }
            for (&code, value) in codes.iter().zip(response) {
                *value -= sums[code as usize][0] / sums[code as usize][1];
            }
        }
    }

    /// What a column's values seem to stand for, if they make rows dependent beyond their `cluster`.
    #[inline(never)]
    fn role(&self, at: usize, cluster: Option<&Variable>) -> Option<(Role, Units)> {
        let name = &self.table.layout.names[at];
        let names_people = name_hints::names_people(name);
        let is_trait = name_hints::names_amount(name) || name_hints::suggests(name, name_hints::KIND);
        if self.used.contains(&at) || self.options.is_as_is(name) || (is_trait && !names_people) {
            return None;
        }
        let read = |positions: Vec<u32>| Units::read(self.table, at, self.rows, positions, names_people);
        let all = 0..self.rows.len() as u32;
        // Even steps could fall on the same few values of a column that cycles.
        let step = self.rows.len().div_ceil(SCREENED_ROWS) as u32;
        let is_screened = |at: &u32| (at.wrapping_mul(0x9e37_79b9) >> 16).is_multiple_of(step);
        let screened = read(all.clone().filter(is_screened).collect())?;
        if screened.effective_count() < Units::MIN_EFFECTIVE_PLACES / 2.0 && !screened.look_like_places(name)
        {
            return None;
        }
        let runs_apart = self.rows.len().div_ceil(EXAMINED_ROWS);
        let examined =
            read(all.clone().filter(|&at| (at as usize / RUN).is_multiple_of(runs_apart)).collect())?;
        if self.conditions.iter().any(|condition| examined.follow_from(condition))
            || examined.follow_from(self.group)
        {
            return None;
        }
        let cells = examined.cells(cluster.and_then(Variable::labels), self.people);
        let likeness = |contrasts: &[Vec<f64>]| {
            Intraclass::strongest(contrasts.iter().map(|values| cells.intraclass(values)))
        };
        let response = likeness(&self.responses);
        let is_coded = !examined.are_ordered
            || response.roughness > SOME
            || name_hints::is_id_of(name, name_hints::PLACE);
        if !names_people && (response.z < SOME || !is_coded) {
            return None;
        }
        let other_features = self.features.iter().filter(|feature| feature.name != *name);
        let (exposures, max_rows): (Vec<Intraclass>, _) = if self.group.is_constant() {
            (
                other_features.map(|feature| likeness(&feature.contrasts())).collect(),
                MAX_ROWS_PER_PERSON_IN_TRAINING,
            )
        } else {
            (vec![likeness(&self.group.contrasts())], MAX_ROWS_PER_PERSON)
        };
        let exposure = Intraclass::strongest(exposures.iter().copied());
        let is_personal = exposures.iter().any(|own| own.correlation > FIXED && own.z > STRONG)
            || (self.group.is_constant()
                && 2 * exposures.iter().filter(|own| own.z > STRONG).count() > exposures.len());

        let units = read(all.collect())?;
        let repeats = units.row_count() - units.count();
        let are_people = match names_people {
            true => {
                units.count() >= MIN_NAMED_PEOPLE
                    && units.row_count() as f64 <= MAX_ROWS_PER_PERSON * units.count() as f64
            }
            false => units.count() >= MIN_PEOPLE && is_personal && units.typical_size() <= max_rows,
        };
        if are_people && self.options.cluster_column().is_none() {
            return (repeats * ROWS_PER_REPEAT >= self.rows.len()).then_some((Role::People, units));
        }
        let size = units.cells(cluster.and_then(Variable::labels), self.people).typical_size();
        let design_effect = 1.0 + (size - 1.0) * exposure.correlation * response.correlation;
        let is_feature =
            self.features.iter().any(|feature| feature.name == *name || examined.follow_from(feature));
        let matters = exposure.z > SOME
            && response.z > SOME
            && exposure.z.max(response.z) > STRONG
            && design_effect > MAX_DESIGN_EFFECT;
        (matters && is_coded && !is_feature && units.look_like_places(name)).then_some((Role::Places, units))
    }

    fn people_note(&self, name: &str, units: &Units) -> Warning {
        let finding = format!(
            "Column {} has only {} in {}, so rows with the same value seem to belong together.",
            quoted(name),
            counted(units.count(), "value"),
            counted(self.rows.len(), "row")
        );
        let remedy =
            "They count as one cluster. If the rows are independent, set `cluster` to `cluster=false`.";
        let line = self.table.line(self.rows[units.first_repeat()] as usize);
        self.treatment
            .note(WarningCode::UnnamedCluster, &finding, remedy)
            .option("cluster")
            .column(name)
            .line(line)
    }

    fn place_finding(&self, at: usize, units: &Units, cluster: Option<&Variable>) -> (String, &String) {
        let name = &self.table.layout.names[at];
        let within = match cluster.filter(|cluster| !cluster.name.is_empty()) {
            Some(cluster) => format!("The clusters of {} are alike within", quoted(&cluster.name)),
            None => "Rows are alike within".to_owned(),
        };
        let finding = format!(
            "{within} each of the {} values of column {}, as in schools or hospitals: each has its own mix of people and \
             its own level of results. That alone can look like a gap.",
            thousands(units.count()),
            quoted(name)
        );
        (finding, name)
    }

    fn choices(&self) -> String {
        let within = match self.features.is_empty() {
            true => "To compare people within each one, control for it.",
            false => "To let the model use it, add it to `features`.",
        };
        format!(
            "To draw conclusions about such places in general, set `cluster` to that column. {within} If it is not a \
             place, list it in `asIs`."
        )
    }
}
