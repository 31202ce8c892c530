//! The stated limits. They keep every job inside WebAssembly's 4 GB of memory. A file's size is limited before it is
//! decoded, in `www/runtime/limits.ts`.

use crate::error::{ErrorCode, Result};
use crate::wording::thousands;

pub const MAX_ROWS: usize = 2_000_000;
pub const MAX_COLUMNS: usize = 20_000;
/// In the columns that steps and joins add.
pub const MAX_ADDED_CELLS: usize = 100_000_000;
/// The columns that one is computed from. A chain of formulas records each link with all those before it.
pub const MAX_FORMULA_INPUTS: usize = 1_000;
/// Distinct labels in one column, or groups in an intersection.
pub const MAX_LABELS: usize = 5_000;
/// The total of a `count` column.
pub const MAX_PEOPLE: usize = 1_000_000_000;
pub const MAX_PERMUTATIONS: usize = 1_000_000;
pub const MAX_STEPS: usize = 10_000;
/// Rows (or strata) times the labels of a tested column.
pub const MAX_MODEL_CELLS: usize = 20_000_000;
/// Groups times classes times strata.
pub const MAX_TABLE_CELLS: usize = 1_000_000;
/// Groups in an audit with controls. Each needs its own regressions.
pub const MAX_ADJUSTED_GROUPS: usize = 100;
/// Groups in a multinomial logit, whose cost is cubic in their number.
pub const MAX_LOGIT_LABELS: usize = 50;
/// Numbers and labels among the conditions of a test, besides the column with the most labels.
pub const MAX_CONTROL_TERMS: usize = 1_000;
/// Rows times conditions, in one fit on several.
pub const MAX_CONTROL_CELLS: usize = 15_000_000;
/// Words in each of WEAT's four lists.
pub const MAX_WEAT_WORDS: usize = 500;

/// Fails if an `amount` of `what` is over its limit, with `advice` on what to do.
pub fn check(amount: f64, limit: usize, what: &str, advice: &str) -> Result<()> {
    if amount <= limit as f64 {
        return Ok(());
    }
    ErrorCode::TooLarge.fail(format!("Too many {what}: the limit is {}. {advice}", thousands(limit)))
}
