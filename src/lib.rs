//! The core of evenhand: tables, fairness metrics, the conditional permutation test and mitigation.
//!
//! Read a table, say which column plays which role, audit it, and test the gap:
//!
//! ```
//! use evenhand::analysis::{audit, permutation_test};
//! use evenhand::{cpt::Hypothesis, cpt::TestOptions, table::Columns, table::Table};
//!
//! let table = Table::parse("sex,hired,people\nF,yes,30\nF,no,70\nM,yes,55\nM,no,45")?;
//! let (group, prediction, count) = (vec!["sex".into()], "hired".into(), Some("people".into()));
//! let columns = Columns { group, prediction, count, ..Columns::default() };
//! let gap = audit(&table, &columns, None)?.criteria.parity.expect("there are two groups");
//! let options = TestOptions { hypothesis: Hypothesis::Independence, ..TestOptions::default() };
//! let p = permutation_test(&table, &columns, &options, 1)?.significance.p;
//! assert!((gap - 0.25).abs() < 1e-12 && p < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Only `wasm` knows about browsers; everything else runs under plain `cargo test`.

#![warn(missing_docs)]

pub mod analysis;
pub mod cpt;
pub mod metrics;
pub mod mitigate;
#[allow(missing_docs)]
pub mod models;
pub mod options;
#[allow(missing_docs)]
pub mod stats;
pub mod table;

// These serve the lecture, and are not a stable interface.
#[doc(hidden)]
pub mod plot;
#[doc(hidden)]
pub mod scenarios;

mod error;
mod limits;
#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod wording;

pub use error::{Error, ErrorCode, Notice, Result, Warning, WarningCode};
pub use models::Learner;
