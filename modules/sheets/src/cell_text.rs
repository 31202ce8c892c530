//! A cell's value as a field of CSV.

use calamine::{Data, ExcelDateTime};

const DAY: f64 = 86_400_000.0;
/// Most numbers have no more decimals than this.
const DECIMALS: usize = 6;

/// Nothing is written for a missing value: a cell that looks empty, or an error such as `#DIV/0!`.
pub fn write_value(out: &mut String, value: &Data) {
    match value {
        Data::Empty | Data::Error(_) => (),
        Data::String(text) => write_text(out, text),
        Data::Int(whole) => out.push_str(&whole.to_string()),
        Data::Float(value) => write_number(out, *value),
        Data::Bool(truth) => out.push_str(&truth.to_string()),
        Data::DateTime(moment) => out.push_str(&date_or_time(moment)),
        Data::DateTimeIso(text) => write_text(out, text.trim_end_matches('Z').trim_end_matches("T00:00:00")),
        Data::DurationIso(text) => match milliseconds_in(text) {
            Some(milliseconds) => out.push_str(&clock(milliseconds)),
            None => write_text(out, text),
        },
    }
}

pub fn write_text(out: &mut String, text: &str) {
    let text = text.trim();
    if text.is_empty() {
        return;
    }
    for part in text.split('"') {
        out.extend(["\"", part, "\""]);
    }
}

/// As `number` gives it. A short one is written by whole-number arithmetic, which is several times as quick.
pub fn write_number(out: &mut String, value: f64) {
    const SCALE: u32 = 10_u32.pow(DECIMALS as u32);
    let scaled = (value.abs() * f64::from(SCALE)).round_ties_even();
    // No two numbers of up to 15 digits are the same float, so these digits are the shortest.
    if scaled >= 1e15 || scaled / f64::from(SCALE) != value.abs() {
        return out.push_str(&number(value));
    }
    let (whole, mut fraction) = (scaled as u64 / u64::from(SCALE), (scaled as u64 % u64::from(SCALE)) as u32);
    if value.is_sign_negative() {
        out.push('-');
    }
    write_digits(out, whole as u32, 1);
    if fraction > 0 {
        let mut decimals = DECIMALS;
        // Never down to three, as in `number`.
        while fraction % 10 == 0 && (decimals != 4 || fraction % 100 == 0) {
            (fraction, decimals) = (fraction / 10, decimals - 1);
        }
        out.push('.');
        write_digits(out, fraction, decimals);
    }
}

fn write_digits(out: &mut String, number: u32, least: usize) {
    if number >= 10 || least > 1 {
        write_digits(out, number / 10, least.saturating_sub(1));
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

fn number(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e21).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let mut text = value.to_string();
    // Three decimals could pass for thousands.
    if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
        text.push('0');
    }
    text
}

/// A time of day or a duration. A sheet holds a fraction of a day, which is seldom exact, so it is rounded.
fn clock(milliseconds: f64) -> String {
    let sign = if milliseconds < 0.0 { "-" } else { "" };
    let total = milliseconds.abs().round() as u64;
    let text = format!("{sign}{:02}:{:02}:{:02}", total / 3_600_000, total / 60_000 % 60, total / 1000 % 60);
    match total % 1000 {
        0 => text,
        fraction => format!("{text}.{fraction:03}"),
    }
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || (0.0..1.0).contains(&moment.as_f64()) {
        return clock(moment.as_f64() * DAY);
    }
    // calamine would give the first or the last day that it knows, for all such numbers alike.
    if !(0.0..2_958_466.0).contains(&moment.as_f64()) {
        return number(moment.as_f64());
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match ((u32::from(hour) * 60 + u32::from(minute)) * 60 + u32::from(second)) * 1000 + u32::from(milli) {
        0 => date,
        time => format!("{date}T{}", clock(time.into())),
    }
}

/// From a duration such as `PT10H30M00S`, which is how .ods holds a time of day too.
fn milliseconds_in(duration: &str) -> Option<f64> {
    let (sign, rest) = duration.strip_prefix('-').map_or((1.0, duration), |rest| (-1.0, rest));
    let mut total = 0.0;
    for part in rest.strip_prefix('P')?.split_inclusive(['D', 'T', 'H', 'M', 'S']).filter(|part| *part != "T")
    {
        let (amount, unit) = [('D', DAY), ('H', 3_600_000.0), ('M', 60_000.0), ('S', 1000.0)]
            .into_iter()
            .find_map(|(letter, unit)| Some((part.strip_suffix(letter)?, unit)))?;
        total += amount.parse::<f64>().ok()? * unit;
    }
    Some(sign * total)
}
