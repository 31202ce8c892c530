//! Reads one column's cells as numbers or as labels.

use super::dates::is_missing_date;
use super::ids::{IdSigns, id_key};
use super::labels::{is_missing_code, is_missing_number, label_key};
use super::ordered_labels::Ranks;
use super::parse_number::DecimalMark;
use super::spellings::BySpelling;
use super::typed_column::Declared;
use super::{Bands, Coding, ColumnType, Columns, Named, Table, parse_number};
use crate::error::{ErrorCode, Notice, Result, Warning, WarningCode};
use crate::limits;
use crate::stats::{Labels, Variable};
use crate::wording::{quoted, quoted_list};
use std::collections::{BTreeSet, HashMap};

pub struct Column<'a> {
    table: &'a Table,
    index: usize,
    /// The type that the user asked for.
    pub forced: Option<ColumnType>,
    pub bands: Option<&'a Bands>,
    /// Whether the user said to detect nothing in it.
    pub is_as_is: bool,
    pub is_id: bool,
    pub coding: Coding,
    /// NaN where a cell is not a number.
    numbers: Vec<f64>,
    /// The first row that is neither a number nor missing.
    first_text: Option<usize>,
    /// The first row whose value depends on a decimal mark that the file does not show.
    first_ambiguous: Option<usize>,
    /// Whether only the separator suggests the decimal mark.
    is_mark_assumed: bool,
    mostly_numbers: bool,
    /// False if no cell is empty or a code for a missing value.
    may_have_blanks: bool,
    has_percent: bool,
    pub(super) id_signs: IdSigns,
}

impl<'a> Column<'a> {
    pub fn named(table: &'a Table, name: &str, options: &'a Columns) -> Result<Self> {
        let index = table.find(name)?;
        let mut column = Self::at(table, index, table.row_count(), options.decimal);
        column.set_type(setting_for(table, index, &options.types)?.copied(), options.is_as_is(column.name()));
        column.bands = setting_for(table, index, &options.bands)?;
        match setting_for(table, index, &options.order)?.map(Vec::as_slice).or(column.declared_order()) {
            Some(order) => column.set_order(order)?,
            None => column.count_days(),
        }
        Ok(column)
    }

    pub fn set_type(&mut self, forced: Option<ColumnType>, is_as_is: bool) {
        let is_categorical = matches!(self.table.declared(self.index), Declared::Categorical);
        let forced = forced.or(is_categorical.then_some(ColumnType::Categorical));
        (self.forced, self.is_as_is) = (forced, is_as_is);
        self.is_id = match forced {
            None | Some(ColumnType::Categorical) => !is_as_is && self.looks_like_ids(),
            Some(forced) => forced == ColumnType::Id,
        };
    }

    /// The order that it came with, unless its type is set to something other than labels.
    pub fn declared_order(&self) -> Option<&'a [String]> {
        match (self.table.declared(self.index), self.forced) {
            (Declared::Ordered(order), None | Some(ColumnType::Categorical)) => Some(order),
            _ => None,
        }
    }

    /// Makes its numbers the ranks of its labels.
    pub fn set_order(&mut self, order: &[String]) -> Result<()> {
        let ranks = Ranks::of(order);
        let is_repeat = |&(at, label): &(usize, &String)| ranks.get(label) != Some((at + 1) as f64);
        let problem = match order.iter().enumerate().find(is_repeat) {
            Some((_, label)) => format!("has {} twice", quoted(label)),
            None if order.len() < 2 => "needs two labels or more".to_owned(),
            None => {
                self.recode(Coding::Ranks(order.to_vec()), &|cell| ranks.get(cell));
                return Ok(());
            }
        };
        let message = format!("The `order` of column {} {problem}.", quoted(self.name()));
        Err(ErrorCode::BadOption.error(message).option("order").column(self.name()))
    }

    /// Whether an order has most of its labels.
    pub fn fits_order(&self, order: &[String]) -> bool {
        let cells =
            self.unfiltered_cells().filter(|cell| !is_missing_number(cell)).take(super::EVIDENCE_ROWS);
        let ranks = Ranks::of(order);
        cells.map(|cell| if ranks.get(cell).is_some() { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// If it holds dates, makes its numbers their days.
    pub fn count_days(&mut self) {
        if self.forced != Some(ColumnType::Categorical) && self.holds_dates() {
            let format = self.date_format();
            self.recode(Coding::Days, &|cell| Some(format.read(cell)?.days()));
        }
    }

    fn recode(&mut self, coding: Coding, number_of: &dyn Fn(&str) -> Option<f64>) {
        self.renumber(self.by_spelling(), number_of);
        (self.coding, self.is_id, self.first_ambiguous) = (coding, false, None);
    }

    #[inline(never)]
    fn renumber(&mut self, mut known: BySpelling<f64>, number_of: &dyn Fn(&str) -> Option<f64>) {
        for row in (0..self.numbers.len()).filter(|&row| self.table.is_data(row)) {
            self.numbers[row] = known.get_or_insert_with(row, |cell| number_of(cell).unwrap_or(f64::NAN));
        }
    }

    pub fn by_spelling<T: Copy>(&self) -> BySpelling<'a, T> {
        self.table.by_spelling(self.index)
    }

    /// A filter does not hide what these show about the column's spelling.
    pub fn unfiltered_cells(&self) -> impl Iterator<Item = &'a str> {
        let rows = self.table.unfiltered_rows().take_while(|&row| (row as usize) < self.numbers.len());
        rows.map(|row| self.cell(row as usize))
    }

    /// What the spellings of one of its labels share.
    pub fn key_of(&self, label: &str) -> String {
        if self.is_id { id_key(label.trim()).to_owned() } else { label_key(label) }
    }

    /// The same for a row. In a column of numbers, the column says what `1,234` is.
    pub fn key(&self, row: usize) -> String {
        let (cell, number) = (self.cell(row), self.numbers[row]);
        let is_number = match self.coding {
            Coding::Plain => self.all_numbers() && cell.len() < 15 && !self.is_id,
            Coding::Days => true,
            Coding::Ranks(_) => false,
        };
        if is_number && !number.is_nan() { number.to_string() } else { self.key_of(cell) }
    }

    /// Reads the first `rows` rows of the column at `index`.
    pub fn at(table: &'a Table, index: usize, rows: usize, decimal: Option<DecimalMark>) -> Self {
        let mut numbers = vec![f64::NAN; rows];
        let mut first_text = None;
        let mut first_ambiguous = None;
        let mut seen_mark = None;
        let mut numbers_minus_text = 0;
        let (mut has_percent, mut id_signs) = (false, IdSigns::in_left_out_rows(table, index, rows));
        let typed = table.typed_numbers(index);
        let mut known = table.by_spelling::<(f64, i32)>(index).if_coded();
        for row in (0..rows).filter(|&row| table.is_data(row)) {
            let (number, vote) = match typed {
                Some(typed) => (typed[row], i32::from(!typed[row].is_nan())),
                None => known.get_or_insert_with(row, |cell| {
                    has_percent |= cell.ends_with('%');
                    id_signs.note(cell);
                    match parse_number::read(cell) {
                        Some(reading) => {
                            seen_mark = seen_mark.or(reading.mark());
                            first_ambiguous = first_ambiguous.or(reading.is_ambiguous().then_some(row));
                            (reading.value(DecimalMark::Point), 1)
                        }
                        None if is_missing_number(cell) => (f64::NAN, 0),
                        None => {
                            first_text = first_text.or(Some(row));
                            (f64::NAN, -1)
                        }
                    }
                }),
            };
            numbers[row] = number;
            numbers_minus_text += vote;
        }
        let mut column = Self {
            table,
            index,
            forced: None,
            bands: None,
            is_as_is: false,
            is_id: false,
            coding: Coding::Plain,
            numbers,
            first_text,
            first_ambiguous: None,
            is_mark_assumed: false,
            mostly_numbers: numbers_minus_text > 0,
            may_have_blanks: table.spellings(index).may_have(is_blank),
            has_percent,
            id_signs,
        };
        if let Some(row) = first_ambiguous {
            column.settle_mark(row, decimal.or(seen_mark));
        }
        column
    }

    /// Chooses the decimal mark, which the value in `row` is the first to depend on.
    #[inline(never)]
    fn settle_mark(&mut self, row: usize, own: Option<DecimalMark>) {
        let cell = self.cell(row);
        let shown = own.or_else(|| mark_shown_in(self.table, cell));
        self.is_mark_assumed = shown.is_none();
        match shown.or(default_mark(self.table.separator.0, cell)) {
            Some(DecimalMark::Point) => {}
            Some(mark) => {
                self.renumber(self.by_spelling().if_coded(), &|cell| {
                    Some(parse_number::read(cell)?.value(mark))
                });
            }
            None => self.first_ambiguous = Some(row),
        }
    }

    /// People are whole, so beside a bare `300`, a `1.000` whose mark is otherwise unknown is a thousand.
    pub fn of_counts(mut self) -> Self {
        let rows = 0..self.numbers.len();
        let has_integer = rows.clone().any(|row| self.cell(row).parse::<u32>().is_ok());
        if self.is_mark_assumed && has_integer {
            for row in rows {
                if let Some(reading) = parse_number::read(self.cell(row)) {
                    self.numbers[row] =
                        reading.value(DecimalMark::Point).max(reading.value(DecimalMark::Comma));
                }
            }
            self.first_ambiguous = None;
        }
        self
    }

    pub fn name(&self) -> &'a str {
        &self.table.layout.names[self.index]
    }

    pub fn table(&self) -> &'a Table {
        self.table
    }

    /// Whether a merge has put this label in the column.
    pub fn is_merged(&self, label: &str) -> bool {
        self.table.sources[self.index].merged().binary_search_by(|merged| merged.as_str().cmp(label)).is_ok()
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn line(&self, row: usize) -> u32 {
        self.table.line(row)
    }

    /// NaN where the cell is not a number.
    pub fn number(&self, row: usize) -> f64 {
        self.numbers[row]
    }

    pub fn mostly_numbers(&self) -> bool {
        self.mostly_numbers
    }

    pub fn cell(&self, row: usize) -> &'a str {
        self.table.cell(row, self.index)
    }

    pub fn all_numbers(&self) -> bool {
        self.mostly_numbers && self.first_text.is_none()
    }

    /// Whether a row has no value here. `NA` may be a label of its own, but only in a column of text.
    #[inline(always)]
    pub fn is_missing(&self, row: usize, codes_are_labels: bool) -> bool {
        match self.coding {
            Coding::Plain if self.all_numbers() => self.numbers[row].is_nan(),
            Coding::Plain if !self.may_have_blanks => false,
            _ => self.is_spelt_as_missing(row, codes_are_labels),
        }
    }

    #[inline(never)]
    fn is_spelt_as_missing(&self, row: usize, codes_are_labels: bool) -> bool {
        let cell = self.cell(row);
        match self.coding {
            Coding::Days => is_missing_date(cell),
            Coding::Ranks(_) => self.numbers[row].is_nan() && is_missing_number(cell),
            Coding::Plain => cell.is_empty() || (!codes_are_labels && is_missing_code(cell)),
        }
    }

    /// Those of some rows that have a value.
    #[inline(never)]
    pub fn known_rows(&self, rows: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut known = Vec::with_capacity(rows.size_hint().1.unwrap_or(0));
        known.extend(rows.filter(|&row| !self.is_missing(row as usize, false)));
        known
    }

    /// Whether the rows hold more than `max_distinct` distinct numbers, and little else. Any text is then an error.
    pub fn has_many_numbers(&self, rows: &[u32], max_distinct: usize) -> bool {
        if self.coding == Coding::Plain && (!self.mostly_numbers || self.is_id) {
            return false;
        }
        let (mut spellings, mut seen) = (self.by_spelling().if_coded(), BTreeSet::new());
        let is_new = |&row: &usize| {
            let number = self.numbers[row];
            !number.is_nan() && spellings.entry(row).replace(()).is_none() && seen.insert(number.to_bits())
        };
        rows.iter().map(|&row| row as usize).filter(is_new).nth(max_distinct).is_some()
    }

    #[inline(never)]
    pub fn all_whole(&self) -> bool {
        self.numbers.iter().all(|value| value.is_nan() || value.fract() == 0.0)
    }

    /// The type asked for, or else numeric with more than `max_distinct` distinct numbers.
    pub fn is_numeric(&self, rows: &[u32], max_distinct: usize) -> bool {
        let is_unread =
            |&row: &u32| self.numbers[row as usize].is_nan() && !self.is_missing(row as usize, false);
        match (self.forced, &self.coding) {
            (Some(forced), _) => matches!(forced, ColumnType::Numeric | ColumnType::Date),
            (None, Coding::Ranks(order)) => order.len() > 2,
            // Dates that cannot be read are to get their message, and not to pass as labels.
            (None, Coding::Days) if rows.iter().any(is_unread) => {
                self.labels_up_to(max_distinct, rows, &mut Vec::new()).is_err()
            }
            (None, _) => self.has_many_numbers(rows, max_distinct),
        }
    }

    /// An error or a warning about the cell in `row`; `problem` finishes the sentence.
    pub fn cell_notice<Code>(&self, code: Code, row: usize, problem: &str) -> Notice<Code> {
        let name = quoted(self.name());
        let line = self.line(row);
        let cell = quoted(self.cell(row));
        Notice::new(code, format!("Column {name} has {cell} on line {line}, {problem}"))
            .column(self.name())
            .line(line)
    }

    /// The same as `numbers`, where no other type would do.
    pub fn numbers_for(&self, purpose: &str, rows: &[u32]) -> Result<Vec<f64>> {
        match rows.iter().find(|&&row| self.numbers[row as usize].is_nan()) {
            Some(&row) if self.coding == Coding::Plain => {
                let problem = format!(
                    "but {purpose} needs numbers. If it means a missing value, list it in `missing`."
                );
                Err(self.cell_notice(ErrorCode::BadValue, row as usize, &problem))
            }
            _ => self.numbers(rows),
        }
    }

    /// Refuses a row that has a date or a label, and yet no number for it.
    fn check_coded(&self, rows: &[u32]) -> Result<()> {
        let is_unread =
            |row: &&u32| self.numbers[**row as usize].is_nan() && !self.is_missing(**row as usize, false);
        match (&self.coding, rows.iter().find(is_unread)) {
            (Coding::Days, Some(&row)) => {
                let advice = "If the column holds labels, set its type to `types=categorical`.";
                self.dates(&[row]).map(|_| ()).map_err(|error| error.adding(advice))
            }
            (Coding::Ranks(order), Some(&row)) => {
                let problem = format!(
                    "which its `order` lacks: that has {}. Add it there, or to `missing`.",
                    quoted_list(order)
                );
                Err(self.cell_notice(ErrorCode::UnknownLabel, row as usize, &problem).option("order"))
            }
            _ => Ok(()),
        }
    }

    pub fn numbers(&self, rows: &[u32]) -> Result<Vec<f64>> {
        self.check_coded(rows)?;
        let rows = || rows.iter().map(|&row| row as usize);
        let bad = |row: usize, problem: &str| Err(self.cell_notice(ErrorCode::BadValue, row, problem));
        let is_text = |&row: &usize| self.numbers[row].is_nan() && !is_missing_number(self.cell(row));
        if let Some(first) = rows().find(|&row| self.numbers[row].is_nan()) {
            return bad(
                rows().find(is_text).unwrap_or(first),
                "which is not a usable number. Correct or empty that cell. If the column holds labels, set its \
                 type to `types=categorical`.",
            );
        }
        if let Some(row) = self.first_ambiguous {
            let problem =
                "where the comma may mark decimals or thousands. Say which with the option `decimal`.";
            return Err(self.cell_notice(ErrorCode::BadValue, row, problem).option("decimal"));
        }
        let is_percent = |row: usize| self.cell(row).ends_with('%');
        if self.has_percent
            && rows().any(is_percent)
            && let Some(row) = rows().find(|&row| !is_percent(row) && self.numbers[row].abs() > 1.0)
        {
            return bad(row, "though other cells have a percent sign. Write them all the same way.");
        }
        Ok(rows().map(|row| self.numbers[row]).collect())
    }

    /// The `numbers`, under the column's name.
    pub fn numeric(&self, rows: &[u32]) -> Result<Variable> {
        Ok(Variable::numeric(self.name(), self.numbers(rows)?))
    }

    /// Each row's band, if the column has bands.
    pub fn banded(&self, rows: &[u32], frequencies: &[f64]) -> Result<Option<Labels>> {
        let Some(bands) = self.bands else { return Ok(None) };
        self.check_codes(rows, 1)?;
        bands.cut_coded(self.name(), &self.numbers(rows)?, frequencies, &self.coding).map(Some)
    }

    /// In their order, if they have one. Rejects text that was decoded wrongly, since two labels may then have become one.
    pub fn labels(&self, rows: &[u32], warnings: &mut Vec<Warning>) -> Result<Labels> {
        let mut labels = self.labels_up_to(limits::MAX_LABELS, rows, warnings)?;
        if let Some(order) = self.coding.order() {
            self.check_coded(rows)?;
            let ranks = Ranks::of(order);
            labels.sort_by(Vec::from_iter(
                labels.names.iter().map(|name| ranks.get(name).unwrap_or(f64::INFINITY)),
            ));
        }
        let Some(code) = labels.names.iter().position(|name| name.contains(char::REPLACEMENT_CHARACTER))
        else {
            return Ok(labels);
        };
        let problem = "where some bytes could not be read as text. The file is in another encoding than it is read in, \
                     by default UTF-8: set `encoding`, such as to windows-1252, or save it as “CSV UTF-8”.";
        Err(self
            .cell_notice(ErrorCode::UnreadableFile, rows[labels.first_with(code)] as usize, problem)
            .option("encoding"))
    }

    /// The labels as decoded, unless there are more than `max`.
    pub fn labels_up_to(&self, max: usize, rows: &[u32], warnings: &mut Vec<Warning>) -> Result<Labels> {
        let mut labels = Labels { codes: Vec::with_capacity(rows.len()), names: Vec::new() };
        let mut by_spelling = self.by_spelling();
        let mut by_key: HashMap<String, u32> = HashMap::new();
        let mut full_stop_match = None;
        for &row in rows {
            let known = by_spelling.entry(row as usize);
            if let Some(code) = *known {
                labels.codes.push(code);
                continue;
            }
            let cell = self.cell(row as usize);
            let key = self.key(row as usize);
            let code = *by_key.entry(key).or_insert(labels.names.len() as u32);
            match labels.names.get(code as usize) {
                Some(name) if self.coding != Coding::Days && name.ends_with('.') != cell.ends_with('.') => {
                    full_stop_match = Some((cell, code))
                }
                Some(_) => {}
                None if labels.names.len() < max => labels.names.push(cell.to_owned()),
                None => {
                    let what = format!("different labels in column {}", quoted(self.name()));
                    let advice = "If it holds numbers, cut it into bands; if it identifies people, choose another column.";
                    limits::check(f64::INFINITY, max, &what, advice)
                        .map_err(|error| error.column(self.name()))?;
                }
            }
            *known = Some(code);
            labels.codes.push(code);
        }
        if let Some((spelling, code)) = full_stop_match {
            let message = format!(
                "In column {}, labels that differ only by a final full stop are treated as one, such as {} and {}.",
                quoted(self.name()),
                quoted(&labels.names[code as usize]),
                quoted(spelling)
            );
            warnings.push(WarningCode::MatchedLabels.warning(message).column(self.name()));
        }
        Ok(labels)
    }
}

/// The setting whose name means the column at `index`. Every name must mean some column, or a dropped one.
fn setting_for<'a, T>(table: &Table, index: usize, settings: &'a Named<T>) -> Result<Option<&'a T>> {
    let mut found = None;
    for (name, setting) in settings {
        // A step may have needed the setting, before another dropped its column.
        let is_dropped = |&at: &usize| table.later_names[at].is_none() && table.former_names[at] == *name;
        if (table.has_name(name) || !table.former_names.matching(name).iter().any(is_dropped))
            && table.find(name)? == index
        {
            found = Some(setting);
        }
    }
    Ok(found)
}

fn is_blank(cell: &str) -> bool {
    cell.is_empty() || is_missing_code(cell)
}

/// The decimal mark that other columns prove.
fn mark_shown_in(table: &Table, ambiguous: &str) -> Option<DecimalMark> {
    // Few people group thousands with a point, and only where cells are not separated by commas.
    if ambiguous.contains('.') && table.separator.0 == ',' {
        return Some(DecimalMark::Point);
    }
    table.shown_mark()
}

fn default_mark(separator: char, ambiguous: &str) -> Option<DecimalMark> {
    match separator {
        _ if ambiguous.contains('.') => Some(DecimalMark::Point),
        ',' => Some(DecimalMark::Point),
        ';' => Some(DecimalMark::Comma),
        _ => None,
    }
}
