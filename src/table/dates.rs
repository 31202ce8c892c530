//! Dates as people write them, with or without a time and an offset from UTC.

use super::column::Column;
use super::labels::is_missing_number;
use super::{ColumnType, Table, name_hints, read_number};
use crate::error::{Error, ErrorCode, Result};
use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// The ways to write a date under each order of day and month. Only slashes and dashes leave that open.
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
/// A space stands for any number of spaces, and `%B` for a month's name or its first three letters.
const UNAMBIGUOUS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d. %m. %Y",
    "%Y. %m. %d",
    "%d %B %Y",
    "%d-%B-%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%Y年%m月%d日",
];
const TIMES: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H%M%S"];
/// A year of two digits does not say its century.
const YEARS: RangeInclusive<i32> = 1000..=9999;
/// Those of them that are also written with a year of two digits.
const SHORT_YEARS: [&str; 3] = ["%d. %m. %y", "%d %B %y", "%d-%B-%y"];
/// Outside these years, eight digits are taken for a number.
const COMPACT_YEARS: RangeInclusive<i32> = 1900..=2100;
/// From 1927 to 2119. A smaller number may be a year.
const SERIALS: RangeInclusive<f64> = 10_000.0..=80_000.0;
const SERIAL_OF_EPOCH: f64 = 25_569.0;
/// How many of a column's cells are read to tell whether it holds dates.
const EVIDENCE_CELLS: usize = 50;
/// As in 1 May 99.
const MIN_DIGITS: usize = 3;
const SECONDS_A_DAY: f64 = 86_400.0;
/// 1 January 1970, in days of the common era.
const EPOCH: i32 = 719_163;

/// A day, or an instant of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    /// Since 1970, by the local clock.
    seconds: f64,
    /// How many seconds that clock is ahead of UTC, if the text says.
    offset: Option<i32>,
    has_time: bool,
}

impl Date {
    /// A date that was typed on its own, and so must show its order of day and month.
    pub fn typed(text: &str) -> Option<Self> {
        match [DAY_FIRST, MONTH_FIRST].map(|order| Self::read(text.trim(), order)) {
            [Some(first), Some(second)] if first != second => None,
            [first, second] => first.or(second),
        }
    }

    /// The inverse of `days`, to the second.
    pub fn from_days(days: f64) -> Option<Self> {
        Self { seconds: 0.0, offset: None, has_time: false }.plus_days(days)
    }

    fn read(cell: &str, order: [&str; 2]) -> Option<Self> {
        let written = |format: &&str| {
            NaiveDate::parse_and_remainder(cell, format).ok().filter(|(day, _)| YEARS.contains(&day.year()))
        };
        let (day, rest) = compact(cell).or_else(|| UNAMBIGUOUS.iter().chain(&order).find_map(written))?;
        Self::at(day, rest)
    }

    /// A spreadsheet's number for a date.
    pub fn from_serial(cell: &str) -> Option<Self> {
        let serial = read_number(cell).filter(|serial| SERIALS.contains(serial))?;
        Self::from_days(serial - SERIAL_OF_EPOCH)
    }

    /// As POSIX has it, the years 69 to 99 are of the last century, and the others of this one.
    fn with_short_year(cell: &str, order: [&str; 2]) -> Option<Self> {
        let mut formats = order.into_iter().chain(SHORT_YEARS).map(|format| format.replace('Y', "y"));
        let (day, rest) = formats.find_map(|format| NaiveDate::parse_and_remainder(cell, &format).ok())?;
        let has_two_digits =
            cell[..cell.len() - rest.len()].bytes().rev().take_while(u8::is_ascii_digit).count() == 2;
        Self::at(day, rest).filter(|_| has_two_digits && (rest.is_empty() || rest.starts_with([' ', ','])))
    }

    fn with_any_year(cell: &str, order: [&str; 2]) -> Option<Self> {
        Self::read(cell, order).or_else(|| Self::with_short_year(cell, order))
    }

    /// `rest` is what follows the day.
    fn at(day: NaiveDate, rest: &str) -> Option<Self> {
        let midnight = f64::from(day.num_days_from_ce() - EPOCH) * SECONDS_A_DAY;
        let rest = rest.trim_start_matches(['T', ' ', ',', '.', ':']);
        if rest.is_empty() {
            return Some(Self { seconds: midnight, offset: None, has_time: false });
        }
        let (clock, offset) = split_offset(rest)?;
        let time = TIMES.iter().find_map(|format| NaiveTime::parse_from_str(clock, format).ok())?;
        let seconds = f64::from(time.num_seconds_from_midnight()) + f64::from(time.nanosecond()) / 1e9;
        Some(Self { seconds: midnight + seconds, offset, has_time: true })
    }

    /// Since 1970, in UTC if the offset is known.
    pub fn days(self) -> f64 {
        (self.seconds - f64::from(self.offset.unwrap_or(0))) / SECONDS_A_DAY
    }

    /// Offsets count only if both have one. Otherwise the two are taken to be on the same clock.
    pub fn days_after(self, other: Self) -> f64 {
        let shift = self.offset.zip(other.offset).map_or(0, |(own, others)| own - others);
        (self.seconds - other.seconds - f64::from(shift)) / SECONDS_A_DAY
    }

    /// A date with no time is its whole day, and so equals every instant of that day.
    pub fn compare(self, other: Self) -> Ordering {
        let gap = if self.has_time && other.has_time {
            self.days_after(other)
        } else {
            (self.seconds / SECONDS_A_DAY).floor() - (other.seconds / SECONDS_A_DAY).floor()
        };
        (gap + 0.0).total_cmp(&0.0)
    }

    /// `None` beyond the years that have four digits.
    pub fn plus_days(self, days: f64) -> Option<Self> {
        let seconds = self.seconds + (days * SECONDS_A_DAY).round();
        let later = Self { seconds, has_time: self.has_time || days.fract() != 0.0, ..self };
        (days.abs() < 1e7 && YEARS.contains(&later.day().year())).then_some(later)
    }

    /// By the local clock, as is `hour`.
    pub fn day(self) -> NaiveDate {
        let days = (self.seconds / SECONDS_A_DAY).floor() as i32;
        NaiveDate::from_num_days_from_ce_opt(days.saturating_add(EPOCH)).unwrap_or(NaiveDate::MAX)
    }

    /// Without its time.
    pub fn whole_day(self) -> Self {
        Self {
            seconds: (self.seconds / SECONDS_A_DAY).floor() * SECONDS_A_DAY,
            offset: None,
            has_time: false,
        }
    }

    pub fn hour(self) -> f64 {
        (self.seconds.rem_euclid(SECONDS_A_DAY) / 3600.0).floor()
    }

    /// As ISO 8601 has it, to the second.
    pub fn written(self) -> String {
        let day = self.day();
        let mut text = format!("{}-{:02}-{:02}", day.year(), day.month(), day.day());
        if self.has_time {
            let seconds = self.seconds.rem_euclid(SECONDS_A_DAY) as u32;
            text += &format!(" {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        }
        if let Some(offset) = self.offset {
            let sign = if offset < 0 { '-' } else { '+' };
            text += &format!("{sign}{:02}:{:02}", offset.abs() / 3600, offset.abs() / 60 % 60);
        }
        text
    }
}

/// A date such as 20230131, and what follows it. Beside a missing value, pandas writes it as 20230131.0.
fn compact(cell: &str) -> Option<(NaiveDate, &str)> {
    let (digits, rest) = cell.strip_suffix(".0").unwrap_or(cell).split_at_checked(8)?;
    let number: u32 = digits.parse().ok().filter(|_| rest.is_empty() || rest.starts_with(['T', ' ']))?;
    let day = NaiveDate::from_ymd_opt((number / 10_000) as i32, number / 100 % 100, number % 100)?;
    COMPACT_YEARS.contains(&day.year()).then_some((day, rest))
}

/// A time without its ending, such as `Z`, `UTC`, `+01`, `+0100` or `-03:30`, and that offset in seconds.
fn split_offset(time: &str) -> Option<(&str, Option<i32>)> {
    let (clock, signed) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let in_utc = ["Z", "UTC", "GMT"].iter().find_map(|name| clock.trim_end().strip_suffix(name));
    let clock = in_utc.unwrap_or(clock).trim_end();
    if signed.is_empty() {
        return Some((clock, in_utc.map(|_| 0)));
    }
    let digits = signed[1..].replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let (hours, minutes) = if digits.len() > 2 { (number / 100, number % 100) } else { (number, 0) };
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    (hours < 24 && minutes < 60).then_some((clock, Some(sign * (hours * 3600 + minutes * 60))))
}

/// pandas writes NaT for a missing date.
pub fn is_missing_date(cell: &str) -> bool {
    is_missing_number(cell) || cell == "NaT"
}

impl Table {
    /// The cells of a column that are not missing. A filter does not hide what they show about its spelling.
    fn date_cells(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self.unfiltered_rows().map(move |row| self.cell(row as usize, column));
        cells.filter(|cell| !is_missing_date(cell))
    }

    fn starts_with_dates(&self, column: usize) -> bool {
        let is_date = |cell: &str| {
            cell.bytes().filter(u8::is_ascii_digit).count() >= MIN_DIGITS
                && [DAY_FIRST, MONTH_FIRST].iter().any(|&order| Date::with_any_year(cell, order).is_some())
        };
        let votes =
            self.date_cells(column).take(EVIDENCE_CELLS).map(|cell| if is_date(cell) { 1 } else { -1 });
        votes.sum::<i32>() > 0
    }

    /// The order of day and month that the first cell to fit only one of them shows.
    fn order_shown_in(&self, column: usize) -> Option<[&'static str; 2]> {
        self.date_cells(column).filter(|cell| leaves_order_open(cell)).find_map(|cell| {
            match [DAY_FIRST, MONTH_FIRST].map(|order| Date::with_any_year(cell, order)) {
                [Some(_), None] => Some(DAY_FIRST),
                [None, Some(_)] => Some(MONTH_FIRST),
                _ => None,
            }
        })
    }

    /// A column's own order, or else the one that the other columns of dates agree on. None is sought if none is needed.
    fn order_for(&self, column: usize) -> Option<[&'static str; 2]> {
        self.date_cells(column).find(|cell| leaves_order_open(cell))?;
        let agreed = || {
            let dated = (0..self.layout.names.len()).filter(|&at| self.starts_with_dates(at));
            let mut orders = dated.filter_map(|at| self.order_shown_in(at));
            orders.next().filter(|first| orders.all(|order| order == *first))
        };
        self.order_shown_in(column).or_else(|| *self.date_order.get_or_init(agreed))
    }
}

/// How one column writes its dates.
#[derive(Clone, Copy)]
pub struct DateFormat {
    /// Of day and month, if the table shows it.
    order: Option<[&'static str; 2]>,
    /// Whether the user said that it holds dates. Years of two digits and serial numbers are then read too.
    is_declared: bool,
}

impl DateFormat {
    pub fn read(self, cell: &str) -> Option<Date> {
        if let Some(date) = Date::from_serial(cell).filter(|_| self.is_declared) {
            return Some(date);
        }
        let read = if self.is_declared { Date::with_any_year } else { Date::read };
        match self.order {
            Some(order) => read(cell, order),
            None if !leaves_order_open(cell) => read(cell, DAY_FIRST),
            None => read(cell, DAY_FIRST).filter(|date| read(cell, MONTH_FIRST) == Some(*date)),
        }
    }
}

/// Whether it starts as 01/02/2023 does.
fn leaves_order_open(cell: &str) -> bool {
    cell.bytes().take(3).any(|byte| matches!(byte, b'/' | b'-'))
}

impl Column<'_> {
    /// Whether it is meant to hold dates. Numbers are dates only if every one of them could be, and they are no ids.
    pub fn holds_dates(&self) -> bool {
        let table = self.table();
        match self.forced {
            Some(ColumnType::Date) => true,
            Some(ColumnType::Numeric) => false,
            _ if self.is_id || self.coding.order().is_some() => false,
            _ if !self.mostly_numbers() => table.starts_with_dates(self.index()),
            _ => {
                table.date_cells(self.index()).all(|cell| compact(cell).is_some())
                    && !name_hints::is_id_of(self.name(), name_hints::PLACE)
                    && !name_hints::names_people(self.name())
            }
        }
    }

    pub fn date_format(&self) -> DateFormat {
        let is_declared = self.forced == Some(ColumnType::Date);
        DateFormat { order: self.table().order_for(self.index()), is_declared }
    }

    /// The dates in some rows, with `None` for a missing one.
    pub fn dates(&self, rows: &[u32]) -> Result<Vec<Option<Date>>> {
        let format = self.date_format();
        let read = |&row: &u32| match self.cell(row as usize) {
            cell if is_missing_date(cell) => Ok(None),
            cell => format.read(cell).map(Some).ok_or_else(|| self.why_no_date(row as usize, format)),
        };
        rows.iter().map(read).collect()
    }

    fn why_no_date(&self, row: usize, format: DateFormat) -> Error {
        let cell = self.cell(row);
        let notice = |problem: &str| self.cell_notice(ErrorCode::BadValue, row, problem);
        if Date::from_serial(cell).is_some() {
            let problem = "which may be a spreadsheet's number for a date. If it is, set the column's type to \
                           `types=date`.";
            return notice(problem).option("types");
        }
        let if_declared = DateFormat { is_declared: true, ..format };
        if if_declared.read(cell).is_some() {
            let problem = "but a year of two digits does not say its century. Write each date with its whole year, such \
                           as 2024-12-31; or set the column's type to `types=date`, to read the years as 1969 to 2068.";
            return notice(problem).option("types");
        }
        let fits = |order| Date::with_any_year(cell, order).is_some();
        notice(match format.order {
            None if fits(DAY_FIRST) => {
                "which may have the day first or the month first, and no cell shows which. Write the dates as 2024-12-31."
            }
            Some(_) if fits(DAY_FIRST) || fits(MONTH_FIRST) => {
                "which has its day and month in another order than other dates have. Write the dates as 2024-12-31."
            }
            _ => {
                "which is not a date like the others. Write each with its whole year, such as 2024-12-31. If it means a \
                 missing value, list it in `missing`."
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_give_one_day() {
        let spellings = "2023-01-31|2023/1/31|31.01.2023|31. 1. 2023.|2023.01.31|31/01/2023|1/31/2023|31-01-2023|\
                         31 Jan 2023|31 January 2023|31JAN2023|31-Jan-2023|January 31, 2023|Jan 31 2023|20230131|\
                         20230131.0|2023年1月31日";
        for text in spellings.split('|') {
            // 53 years with 13 leap days, and 30 days.
            assert_eq!(Date::typed(text).map(Date::days), Some(53.0 * 365.0 + 13.0 + 30.0), "{text}");
        }
        for text in ["01/02/2023", "31/01/23", "2023-02-30", "20231331", "12345678", "202301311", "2023", ""]
        {
            assert_eq!(Date::typed(text), None, "{text}");
        }
    }

    #[test]
    fn offsets_give_one_instant() {
        let spellings = "2023-01-31T18:00Z|2023-01-31 18:00:00 UTC|2023-01-31 19:00:00+01|2023-01-31T23:30:00.000+0530|\
                         2023-01-31 2:30 PM -03:30|2023-02-01 03:00 GMT+9|20230131T180000Z";
        for text in spellings.split('|') {
            let date = Date::typed(text).expect(text);
            assert_eq!((date.days(), Date::typed(&date.written())), (19_388.75, Some(date)), "{text}");
        }
    }
}
