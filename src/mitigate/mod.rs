//! Trains a classifier with one of the methods that narrow a gap, and audits it on rows that it has not seen.

pub(crate) mod about;
pub(crate) mod aim;
pub(crate) mod cloud;
mod constrained;
mod contour;
pub(crate) mod encoding;
pub(crate) mod method;
pub(crate) mod methods;
mod moments;
mod options;
pub(crate) mod parameters;
pub(crate) mod people;
pub(crate) mod proxies;
pub(crate) mod run;
pub(crate) mod split;
pub(crate) mod summary;
pub(crate) mod twins;
mod warnings;
mod weights;

pub use about::About;
pub use method::Mechanism;
pub use methods::catalogue;
pub use options::{Constraint, MissCost, TrainingOptions};
pub(crate) use parameters::Parameter;
pub use proxies::{Proxies, find_proxies, probe_without};
pub use run::{Mitigation, TrainingScore, mitigate, mitigate_reporting};
pub use summary::{Performance, Spread};
