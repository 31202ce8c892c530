//! The exact sampler: within a stratum every arrangement is equally likely, so no model is needed.

mod hypergeometric;
mod stratified_shuffle;
mod table_sampler;

pub use hypergeometric::hypergeometric;
pub use stratified_shuffle::StratifiedShuffle;
pub(super) use table_sampler::Margins;
