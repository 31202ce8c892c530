//! Helpers for writing errors and warnings.

const MAX_QUOTE: usize = 60;
const MAX_LIST: usize = 12;

/// A user's text in quotation marks for a message's template, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTE) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
    .replace('`', "``")
}

/// "a, b and c", or "a, b and 40 more".
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let total = items.len();
    let mut shown: Vec<String> = items.take(MAX_LIST).collect();
    if total > shown.len() {
        shown.push(format!("{} more", thousands(total - shown.len())));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

pub fn quoted_list<T: AsRef<str>>(items: &[T]) -> String {
    listed(items.iter().map(|item| quoted(item.as_ref())))
}

/// "1 row", "1,200 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// "line 4", "lines 4, 9 and 12".
pub fn lines(numbers: &[u32]) -> String {
    let plural = if numbers.len() == 1 { "" } else { "s" };
    format!("line{plural} {}", listed(numbers.iter().map(u32::to_string)))
}

pub fn thousands(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", thousands(count / 1000), count % 1000) }
}

/// A number to four significant digits, or as many as its whole part has.
pub fn rounded(value: f64) -> String {
    let magnitude = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    if !(-6..15).contains(&magnitude) {
        return format!("{value:.3e}");
    }
    let scale = 10f64.powi((3 - magnitude).max(0));
    ((value * scale).round() / scale).to_string()
}
