//! The conditional permutation test (Berrett, Wang, Barber and Samworth 2020; Spisak 2022).
//!
//! The null hypothesis is that a *response* is independent of a *shuffled* variable given some *conditions*. Copies of
//! the shuffled variable are drawn that respect its law given them, q, and the observed statistic is
//! ranked among theirs.
//!
//! The stages of a test are kept out of line. V8 optimises any function with a busy loop, whole, and a few huge ones
//! would keep a core from the first test for longer than the test takes.

mod checks;
mod clusters;
mod demonstration;
pub(crate) mod exact;
mod model;
mod question;
mod report;
mod settings;
mod significance;
mod signs;
mod standard;
mod statistic;
mod strata;
pub(crate) mod swap;
mod test;

pub(crate) use checks::are_equivalent;
pub use demonstration::Demonstration;
pub(crate) use model::{HeldEqual, Leftovers};
pub use question::{Question, Request, Source};
pub use report::{PooledDiagnostics, TestReport};
pub use settings::{Hypothesis, Model, SamplerChoice, Settings, StatisticKind, TestOptions};
pub use significance::{Significance, holm, null_range};
pub use test::{Draws, PermutationTest};

/// Copies drawn together, from one random stream. A batch is the unit of work that workers share.
pub const BATCH: usize = 16;
