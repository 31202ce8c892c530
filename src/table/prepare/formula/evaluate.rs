//! Computes a formula's tree for all rows at once. Where an input is missing, so is the result.

use super::syntax::{Node, Term};
use super::tokens::written_name;
use super::values::Values;
use super::{functions, placed};
use crate::error::{Error, ErrorCode, Result, Warning};
use crate::table::column::Column;
use crate::table::dates::Date;
use crate::table::diagnostics::MissingCodes;
use crate::table::ids::id_key;
use crate::table::labels::as_boolean;
use crate::table::prepare::distinct_cells::DistinctCells;
use crate::table::prepare::{Condition, Reading};
use crate::table::{Table, label_key};
use crate::wording::{counted, quoted};
use std::cmp::Ordering;
use std::collections::HashMap;

/// A larger number could not be read back from its cell.
const MAX_MAGNITUDE: f64 = 1e100;
/// A larger whole number may lose digits.
const MAX_EXACT: f64 = 1e15;

pub struct Evaluation<'a> {
    pub table: &'a Table,
    pub reading: &'a Reading<'a>,
    pub rows: &'a [u32],
    /// The formula's text, if it was given as text.
    pub text: Option<&'a str>,
    /// Each cause of an undefined result, and the positions in `rows` where it occurred.
    pub undefined: Vec<(String, Vec<usize>)>,
    pub warnings: Vec<Warning>,
}

impl<'a> Evaluation<'a> {
    pub fn values(&mut self, node: &Node) -> Result<Values<'a>> {
        let values = match &node.term {
            Term::Number(value) => Ok(Values::Numbers(vec![*value; self.rows.len()])),
            Term::Text(text) => Ok(Values::Labels(vec![text.trim().to_owned(); self.rows.len()])),
            Term::Column(name) => self.column(name, node),
            Term::Call(name, arguments) => self.call(&name.to_lowercase(), arguments),
        };
        values.map_err(|error| self.at(node, error))
    }

    /// Points an error at a node, unless it points at a part of it already.
    fn at(&self, node: &Node, error: Error) -> Error {
        match self.text {
            Some(text) if error.position.is_none() => placed(text, node.start, error),
            _ => error,
        }
    }

    fn column(&self, name: &str, node: &Node) -> Result<Values<'a>> {
        let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(name));
        if let Some(truth) = truth.filter(|_| !self.table.has_name(name)) {
            return Ok(Values::Numbers(vec![truth as f64; self.rows.len()]));
        }
        let error = match self.reading.column(self.table, name) {
            Ok(column) => return Ok(Values::Column(column)),
            Err(error) => error,
        };
        let rest = self.text.map_or("", |text| &text[node.start..]);
        let is_cut_short = |whole: &&String| whole.len() > name.len() && rest.starts_with(whole.as_str());
        match self.table.layout.names.iter().find(is_cut_short) {
            Some(whole) => ErrorCode::UnknownColumn.fail(format!(
                "Write this column’s name in square brackets: {}.",
                quoted(&written_name(whole))
            )),
            None => Err(error),
        }
    }

    fn numbers(&self, node: &Node, values: Values) -> Result<Vec<f64>> {
        values.column().map(|column| self.check_codes(column)).transpose()?;
        values.numbers(self.rows).map_err(|error| self.at(node, error))
    }

    /// A formula that names a code for "unknown" deals with it.
    fn check_codes(&self, column: &Column) -> Result<()> {
        let is_named = |code: &&str| self.text.is_some_and(|text| text.contains(id_key(code)));
        match MissingCodes::among(column, self.rows) {
            Some(codes) if !codes.spellings(column).iter().all(is_named) => Err(codes.question(column)),
            _ => Ok(()),
        }
    }

    fn dates(&self, node: &Node, values: Values) -> Result<Vec<Option<Date>>> {
        values.dates(self.rows).map_err(|error| self.at(node, error))
    }

    fn numbers_of(&mut self, node: &Node) -> Result<Vec<f64>> {
        let values = self.values(node)?;
        self.numbers(node, values)
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Result<Values<'a>> {
        match (name, arguments) {
            ("=" | "!=" | "<" | "<=" | ">" | ">=", [left, right]) => self.compare(name, left, right),
            ("+" | "-", [left, right]) => self.add(name, left, right),
            ("if", [condition, yes, no]) => self.choose(condition, yes, no),
            ("missing", [node]) => {
                let labels = self.values(node)?.labels(self.rows);
                Ok(Values::Numbers(labels.iter().map(|label| f64::from(label.is_empty())).collect()))
            }
            ("rank", [node]) => {
                let numbers = match self.values(node)? {
                    dates if dates.are_dates() => each_date(self.dates(node, dates)?, Date::days),
                    other => self.numbers(node, other)?,
                };
                Ok(Values::Numbers(functions::ranks(&numbers)))
            }
            _ => self.calculate(name, arguments).map(Values::Numbers),
        }
    }

    fn calculate(&mut self, name: &str, arguments: &[Node]) -> Result<Vec<f64>> {
        if let ([node], Some(part)) = (arguments, functions::of_a_date(name)) {
            let values = self.values(node)?;
            return Ok(each_date(self.dates(node, values)?, part));
        }
        if let ([node], Some(function)) = (arguments, functions::of_one_number(name)) {
            let numbers = self.numbers_of(node)?;
            return Ok(self.combine(
                &numbers,
                &numbers,
                &|value, _| function(value),
                why_undefined(name, node),
            ));
        }
        let takes_all = arguments.len() == 2 || (arguments.len() > 2 && matches!(name, "min" | "max"));
        let Some(function) = functions::of_two_numbers(name).filter(|_| takes_all) else {
            return Err(misused(name, arguments.len()));
        };
        let mut numbers = self.numbers_of(&arguments[0])?;
        for node in &arguments[1..] {
            let others = self.numbers_of(node)?;
            numbers = self.combine(&numbers, &others, &function, why_undefined(name, node));
        }
        Ok(numbers)
    }

    fn combine(
        &mut self,
        first: &[f64],
        second: &[f64],
        function: &dyn Fn(f64, f64) -> f64,
        cause: String,
    ) -> Vec<f64> {
        let mut undefined = Vec::new();
        let result = |(at, (&first, &second)): (usize, (&f64, &f64))| {
            if first.is_nan() || second.is_nan() {
                return f64::NAN;
            }
            let value = function(first, second);
            if value.abs() <= MAX_MAGNITUDE {
                return value;
            }
            undefined.push(at);
            f64::NAN
        };
        let results = first.iter().zip(second).enumerate().map(result).collect();
        self.undefined.push((cause, undefined));
        results
    }

    /// Adds or subtracts numbers; or days to a date; or gives the days between two dates.
    fn add(&mut self, sign: &str, left: &Node, right: &Node) -> Result<Values<'a>> {
        let (first, second) = (self.values(left)?, self.values(right)?);
        if sign == "-" && (second.are_dates() || (first.are_dates() && second.are_labels())) {
            let pairs = self.dates(left, first)?.into_iter().zip(self.dates(right, second)?);
            let days = pairs.map(|(first, second)| Some(first?.days_after(second?)));
            return Ok(Values::Numbers(days.map(|days| days.unwrap_or(f64::NAN)).collect()));
        }
        let (dates, days) = if first.are_dates() {
            (self.dates(left, first)?, self.numbers(right, second)?)
        } else if second.are_dates() {
            (self.dates(right, second)?, self.numbers(left, first)?)
        } else {
            let function = functions::of_two_numbers(sign).expect("it is + or -");
            let (first, second) = (self.numbers(left, first)?, self.numbers(right, second)?);
            return Ok(Values::Numbers(self.combine(&first, &second, &function, why_undefined(sign, right))));
        };
        let direction = if sign == "-" { -1.0 } else { 1.0 };
        let mut moved = Vec::new();
        for (date, days) in dates.into_iter().zip(days) {
            let later = date.filter(|_| !days.is_nan()).map(|date| date.plus_days(direction * days));
            let message =
                "This gives a date beyond the years 1000 to 9999. A number beside a date counts days.";
            moved.push(
                later.map(|later| later.ok_or_else(|| ErrorCode::BadOption.error(message))).transpose()?,
            );
        }
        Ok(Values::Dates(moved))
    }

    fn compare(&mut self, sign: &str, left: &Node, right: &Node) -> Result<Values<'a>> {
        let (first, second) = (self.values(left)?, self.values(right)?);
        let columns = || [&first, &second].into_iter().filter_map(Values::column);
        let are_ids = columns().any(|column| column.is_id);
        let ranking =
            columns().find(|column| column.coding.order().is_some()).map(|column| column.coding.clone());
        let is_long =
            |node: &&Node| matches!(node.term, Term::Number(value) if are_ids && value >= MAX_EXACT);
        if let Some(node) = [left, right].into_iter().find(is_long) {
            let message = "This id is too long for a number. Write it in quotation marks.";
            return Err(self.at(node, ErrorCode::BadOption.error(message)));
        }
        let orders: Vec<Option<Ordering>> = if first.are_dates() || second.are_dates() {
            let pairs = self.dates(left, first)?.into_iter().zip(self.dates(right, second)?);
            pairs.map(|(first, second)| Some(first?.compare(second?))).collect()
        } else if matches!(sign, "=" | "!=") && (first.are_labels() || second.are_labels()) {
            self.check_label(&first, right);
            self.check_label(&second, left);
            // Beside a number or `true`, a label such as Yes is 1.
            let by_truth = [&first, &second].iter().any(|values| matches!(values, Values::Numbers(_)));
            let [first, second] =
                [first, second].map(|values| keys(values.labels(self.rows), by_truth, are_ids));
            first.into_iter().zip(second).map(|(first, second)| Some(first?.cmp(&second?))).collect()
        } else if let Some(coding) = ranking {
            let ranks =
                |node, values: Values| values.ranks(self.rows, &coding).map_err(|error| self.at(node, error));
            let pairs = ranks(left, first)?.into_iter().zip(ranks(right, second)?);
            pairs.map(|(first, second)| first.partial_cmp(&second)).collect()
        } else {
            let pairs = self.numbers(left, first)?.into_iter().zip(self.numbers(right, second)?);
            pairs.map(|(first, second)| first.partial_cmp(&second)).collect()
        };
        let holds = |order: Ordering| match sign {
            "=" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        };
        Ok(Values::Numbers(
            orders.into_iter().map(|order| order.map_or(f64::NAN, |order| holds(order).into())).collect(),
        ))
    }

    fn check_label(&mut self, values: &Values, other: &Node) {
        if let (Values::Column(column), Term::Text(label)) = (values, &other.term) {
            let condition = Condition { among: Some(vec![label.clone()]), ..Condition::default() };
            let cells = DistinctCells::of(column, self.rows, &[&condition]);
            self.warnings.extend(condition.unknown_label_warning("derive", &cells));
        }
    }

    /// Only the chosen value need be known. The text "" is a missing value of any kind.
    fn choose(&mut self, condition: &Node, yes: &Node, no: &Node) -> Result<Values<'a>> {
        fn pick<T: Clone>(conditions: &[f64], yes: Vec<T>, no: Vec<T>, missing: &T) -> Vec<T> {
            let one = |(condition, (yes, no)): (&f64, (T, T))| match condition {
                _ if condition.is_nan() => missing.clone(),
                0.0 => no,
                _ => yes,
            };
            conditions.iter().zip(yes.into_iter().zip(no)).map(one).collect()
        }
        let conditions = self.numbers_of(condition)?;
        let mut branch = |node: &Node, is_yes: bool| {
            let earlier = self.undefined.len();
            let values = match &node.term {
                Term::Text(text) if text.is_empty() => Ok(Values::Numbers(vec![f64::NAN; conditions.len()])),
                _ => self.values(node),
            };
            // It does not matter what a branch gives where it is not chosen.
            for (_, places) in &mut self.undefined[earlier..] {
                places.retain(|&at| (conditions[at] != 0.0) == is_yes);
            }
            values
        };
        let (first, second) = (branch(yes, true)?, branch(no, false)?);
        Ok(if first.are_labels() || second.are_labels() {
            Values::Labels(pick(
                &conditions,
                first.labels(self.rows),
                second.labels(self.rows),
                &String::new(),
            ))
        } else if first.are_dates() || second.are_dates() {
            Values::Dates(pick(&conditions, self.dates(yes, first)?, self.dates(no, second)?, &None))
        } else {
            Values::Numbers(pick(
                &conditions,
                self.numbers(yes, first)?,
                self.numbers(no, second)?,
                &f64::NAN,
            ))
        })
    }
}

fn each_date(dates: Vec<Option<Date>>, part: fn(Date) -> f64) -> Vec<f64> {
    dates.into_iter().map(|date| date.map_or(f64::NAN, part)).collect()
}

/// What each label is compared by, with `None` for a missing one.
fn keys(labels: Vec<String>, by_truth: bool, are_ids: bool) -> Vec<Option<String>> {
    let key_of = |label: &String| match as_boolean(label).filter(|_| by_truth) {
        _ if are_ids => (!label.is_empty()).then(|| id_key(label).to_owned()),
        Some(truth) => Some(u8::from(truth).to_string()),
        None => (!label.is_empty()).then(|| label_key(label)),
    };
    let mut known = HashMap::new();
    labels.into_iter().map(|label| known.entry(label).or_insert_with_key(key_of).clone()).collect()
}

/// `last` is the call's last argument.
fn why_undefined(name: &str, last: &Node) -> String {
    match (name, &last.term) {
        ("/", Term::Column(divisor)) => format!("{} is 0", quoted(divisor)),
        ("/", _) => "it divides by 0".to_owned(),
        ("log" | "ln" | "log2" | "log10", _) => "it takes the log of 0 or less".to_owned(),
        ("sqrt", _) => "it takes the root of a negative number".to_owned(),
        _ => format!("the result of {} is undefined or too large", quoted(name)),
    }
}

fn misused(name: &str, given: usize) -> Error {
    let takes = match name {
        "if" => "a condition, a value for yes and a value for no",
        "min" | "max" => "two or more values",
        "round" => "a value, and perhaps a number of decimal places",
        "missing" | "rank" => "one value",
        _ if functions::of_one_number(name).is_some() || functions::of_a_date(name).is_some() => "one value",
        _ => {
            let message =
                format!("There is no function {}. The functions are {}.", quoted(name), functions::NAMES);
            return ErrorCode::BadOption.error(message);
        }
    };
    ErrorCode::BadOption.error(format!(
        "{} takes {takes}, but is given {}.",
        quoted(name),
        counted(given, "value")
    ))
}
