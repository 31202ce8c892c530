//! The exact sampler: within a stratum every arrangement is equally likely, so no model is needed.

mod contingency_tables;
mod hypergeometric;
mod stratified_shuffle;

pub(super) use contingency_tables::Margins;
pub use hypergeometric::hypergeometric;
pub use stratified_shuffle::StratifiedShuffle;
