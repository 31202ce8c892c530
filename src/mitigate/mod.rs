//! Trains a classifier with one of the methods that narrow a gap, and audits it on rows that it has not seen.

mod augmented_lagrangian;
mod constraints;
pub(crate) mod contrastive;
pub(crate) mod decision_policy;
pub(crate) mod metadata;
pub(crate) mod method;
pub(crate) mod methods;
#[cfg(feature = "nets")]
#[doc(hidden)]
pub mod neural;
mod options;
pub(crate) mod parameters;
pub(crate) mod proxies;
pub(crate) mod run;
mod sample_weights;
pub(crate) mod summary;
mod warnings;

pub use metadata::Metadata;
pub use method::Mechanism;
pub use methods::catalogue;
pub use options::{Constraint, MissCost, TrainingOptions};
pub(crate) use parameters::Parameter;
pub use proxies::{Proxies, find_proxies, probe_without};
pub use run::{Mitigation, TrainingScore, mitigate, mitigate_reporting};
pub use summary::{Performance, Spread};

#[cfg(test)]
mod tests;
