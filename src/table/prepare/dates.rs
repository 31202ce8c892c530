//! Dates, with or without a time, as days.

use crate::error::{ErrorCode, Result};
use crate::table::column::Column;
use crate::wording::quoted;
use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

/// The ways to write a date under each order of day and month. Only slashes and dashes leave that open.
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const UNAMBIGUOUS: [&str; 6] = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d-%b-%Y", "%B %d, %Y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
/// A year of two digits does not say its century.
const FIRST_YEAR: i32 = 1000;
const SECONDS_A_DAY: f64 = 86_400.0;

fn days(cell: &str, order: &[&str]) -> Option<f64> {
    let read = |format: &&str| {
        NaiveDate::parse_and_remainder(cell, format).ok().filter(|(date, _)| date.year() >= FIRST_YEAR)
    };
    let (date, rest) = UNAMBIGUOUS.iter().chain(order).find_map(read)?;
    let time = match rest.trim_start_matches(['T', ' ']).trim_end_matches('Z') {
        "" => NaiveTime::MIN,
        time => TIMES.iter().find_map(|format| NaiveTime::parse_from_str(time, format).ok())?,
    };
    Some(f64::from(date.num_days_from_ce()) + f64::from(time.num_seconds_from_midnight()) / SECONDS_A_DAY)
}

/// The dates in some rows of two columns, which must agree on the order of day and month.
pub fn read(columns: &[Column; 2], rows: &[u32]) -> Result<[Vec<f64>; 2]> {
    // On failure, how far the reading came, and the cell that stopped it.
    let under = |order: &[&str]| {
        let mut read = [Vec::new(), Vec::new()];
        for (at, &row) in rows.iter().enumerate() {
            for (side, column) in columns.iter().enumerate() {
                read[side].push(days(column.cell(row as usize), order).ok_or((at, side))?);
            }
        }
        Ok(read)
    };
    match (under(&DAY_FIRST), under(&MONTH_FIRST)) {
        (Ok(first), Ok(second)) if first != second => ErrorCode::BadValue.fail(format!(
            "The dates in columns {} and {} may have the day first or the month first, and no cell shows which. \
             Write them as 2024-12-31.",
            quoted(columns[0].name()),
            quoted(columns[1].name())
        )),
        (Ok(dates), _) | (_, Ok(dates)) => Ok(dates),
        (Err(first), Err(second)) => {
            let (at, side): (usize, usize) = std::cmp::max(first, second);
            let problem = "but a difference needs two columns of numbers, or two of dates such as 2024-12-31, each \
                         with its whole year.";
            Err(columns[side].cell_notice(ErrorCode::BadValue, rows[at] as usize, problem))
        }
    }
}
