//! A column that is computed from others.

mod evaluate;
mod functions;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use super::Reading;
use crate::error::{Error, ErrorCode, Result, WarningCode};
use crate::limits;
use crate::table::changed_cells::{Cells, written};
use crate::table::{Table, position_of};
use crate::wording::{counted, lines, quoted};
use evaluate::Evaluation;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::sync::Arc;
use syntax::{Node, Term};
use tokens::{Kind, Token, tokens, written_name};
use tsify::Tsify;
use values::Values;

/// How a column is made from others. It has no value where one of them has none.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Formula {
    /// Such as `log(debt / income)`.
    Text(String),
    /// The first minus the second. Of dates, in days.
    Difference([String; 2]),
    /// The first divided by the second.
    Ratio([String; 2]),
}

/// The names of the columns that a formula uses, each once. The formula need not be complete.
pub fn formula_columns(formula: &str) -> Vec<String> {
    let (mut names, mut seen) = (Vec::new(), BTreeSet::new());
    for Token { kind, .. } in tokens(formula).flatten() {
        match kind {
            Kind::Column(name) if !is_truth(&name) && seen.insert(name.clone()) => names.push(name),
            _ => {}
        }
    }
    names
}

fn is_truth(name: &str) -> bool {
    name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false")
}

/// The formula with `new` wherever it uses the column `old`. All else stays as it was typed.
pub fn rename_in_formula(formula: &str, old: &str, new: &str) -> String {
    // As in a table, another letter case means the same column only if the exact name is not there.
    let names = formula_columns(formula);
    let is_exact = names.iter().any(|name| name == old);
    let is_old =
        |name: &str| if is_exact { name == old } else { position_of([old].into_iter(), name).is_some() };
    let mut renamed = String::new();
    let mut copied = 0;
    for Token { kind, span } in tokens(formula).flatten() {
        if matches!(&kind, Kind::Column(name) if is_old(name)) {
            let is_bare = !formula[span.start..].starts_with(['[', '`']);
            let touches = |letter: char| letter.is_alphanumeric();
            // In `not[a b]`, a bare name would run into its neighbour.
            let gap = |is_touching: bool| if is_touching && !is_bare { " " } else { "" };
            renamed += &formula[copied..span.start];
            renamed += gap(renamed.ends_with(touches));
            renamed += &written_name(new);
            renamed += gap(formula[span.end..].starts_with(touches));
            copied = span.end;
        }
    }
    renamed + &formula[copied..]
}

/// Says where in the formula an error is. `start` counts bytes, and a position counts as JavaScript does.
fn placed(formula: &str, start: usize, error: Error) -> Error {
    let position = formula[..start].encode_utf16().count() as u32;
    let error = error.after(&format!("In {}, at character {}:", quoted(formula), position + 1));
    Error { position: Some(position), ..error }
}

fn error_at(formula: &str, start: usize, message: &str) -> Error {
    placed(formula, start, ErrorCode::BadOption.error(message))
}

impl Table {
    pub(super) fn derive(&mut self, name: &str, formula: &Formula, reading: &Reading) -> Result<()> {
        let (tree, text) = match formula {
            Formula::Text(text) => (syntax::parse(text)?, Some(text.as_str())),
            Formula::Difference(pair) => (self.pair("-", pair), None),
            Formula::Ratio(pair) => (self.pair("/", pair), None),
        };
        let rows: Vec<u32> = self.data_rows().collect();
        let mut evaluation = Evaluation {
            table: self,
            reading,
            rows: &rows,
            text,
            undefined: Vec::new(),
            warnings: Vec::new(),
        };
        let mark = self.own_mark();
        let results = match evaluation.values(&tree)? {
            Values::Numbers(numbers) => numbers.into_iter().map(|value| written(value, mark)).collect(),
            other => other.labels(&rows),
        };
        let Evaluation { undefined, mut warnings, .. } = evaluation;
        for (cause, places) in undefined {
            // `missing` may have led to another value there.
            let places = places.into_iter().filter(|&at| results[at].is_empty());
            let places: Vec<u32> = places.map(|at| self.line(rows[at] as usize)).collect();
            let Some(&line) = places.first() else { continue };
            let message = format!(
                "Column {} has no value in {}, where {cause} ({}).",
                quoted(name),
                counted(places.len(), "row"),
                lines(&places)
            );
            warnings
                .push(WarningCode::MissingFeature.warning(message).option("derive").column(name).line(line));
        }
        let mut results = results.iter();
        let cell =
            |row: usize| self.is_data(row).then(|| results.next()).flatten().map_or("", String::as_str);
        let cells: Cells = (0..self.row_count()).map(cell).collect();
        let inputs = match formula {
            Formula::Text(text) => formula_columns(text),
            Formula::Difference(pair) | Formula::Ratio(pair) => pair.to_vec(),
        };
        let inputs = self.all_inputs(name, &inputs)?;
        self.set_column(name, cells)?;
        self.computed_from.insert(self.layout.names[self.find(name)?].clone(), Arc::new(inputs));
        self.layout.warnings.extend(warnings);
        Ok(())
    }

    /// A column follows from its formula's columns, and from all that those do.
    fn all_inputs(&self, name: &str, inputs: &[String]) -> Result<BTreeSet<String>> {
        let mut all = BTreeSet::new();
        for input in inputs.iter().filter_map(|input| Some(&self.layout.names[self.position(input)?])) {
            all.extend(
                self.computed_from.get(input).into_iter().flat_map(|further| further.iter()).chain([input]),
            );
        }
        if let Some(at) = self.position(name) {
            all.remove(&self.layout.names[at]);
        }
        let what =
            format!("columns that {} is computed from, directly or through other formulas", quoted(name));
        limits::check(
            all.len() as f64,
            limits::MAX_FORMULA_INPUTS,
            &what,
            "Compute it before you load the table.",
        )?;
        Ok(all.into_iter().cloned().collect())
    }

    /// Each computed column's name, with that of a column that it follows from.
    pub(in crate::table) fn formula_links(&self) -> Vec<[String; 2]> {
        let mut pairs = Vec::new();
        for (own, inputs) in &self.computed_from {
            pairs.extend(inputs.iter().map(|input| [own.clone(), input.clone()]));
        }
        pairs
    }

    /// The columns that would give this one away: its formula's inputs, and whatever was computed from it or from them.
    pub(crate) fn linked_by_formula(&self, name: &str) -> Vec<String> {
        let mut sources =
            self.computed_from.get(name).map_or_else(BTreeSet::new, |inputs| BTreeSet::clone(inputs));
        sources.insert(name.to_owned());
        let computed = self.computed_from.iter().filter(|(_, inputs)| !inputs.is_disjoint(&sources));
        let all: BTreeSet<&String> = computed.map(|(own, _)| own).chain(&sources).collect();
        all.into_iter().filter(|&other| other != name).cloned().collect()
    }

    /// Each of the two is a column's name, or else a number.
    fn pair(&self, sign: &str, names: &[String; 2]) -> Node {
        let node = |name: &String| {
            let number =
                name.trim().parse().ok().filter(|value: &f64| value.is_finite() && !self.has_name(name));
            Node { term: number.map_or_else(|| Term::Column(name.clone()), Term::Number), start: 0 }
        };
        Node::call(sign, names.iter().map(node).collect())
    }
}
