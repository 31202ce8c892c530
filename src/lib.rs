//! The core of evenhand: tables, fairness metrics, the conditional permutation test and mitigation.
//!
//! Read a table, say which column plays which role, and audit it:
//!
//! ```
//! use evenhand::metrics::audit;
//! use evenhand::table::{Columns, Table};
//!
//! let table = Table::parse("sex,hired,people\nF,yes,30\nF,no,70\nM,yes,55\nM,no,45")?;
//! let columns = Columns {
//!     group: vec!["sex".into()],
//!     prediction: "hired".into(),
//!     count: Some("people".into()),
//!     ..Columns::default()
//! };
//! let gap = audit(&table, &columns, None)?.criteria.parity.expect("there are two groups");
//! assert!((gap - 0.25).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Only `wasm` knows about browsers; everything else runs under plain `cargo test`.

#![warn(missing_docs)]

pub mod cpt;
pub mod metrics;
pub mod mitigate;
#[allow(missing_docs)]
pub mod models;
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
