//! The exact sampler: within a stratum every arrangement is equally likely, so no model is needed.

mod hypergeometric;
mod shuffle;
mod tables;

pub use hypergeometric::hypergeometric;
pub use shuffle::Shuffle;
pub(super) use tables::Margins;
