//! Neural methods, on candle. Those for tables and those for images share their layers, training loop and probe.

mod adversary;
pub mod digits;
mod discriminator;
mod gradients;
mod hsic_mmd;
mod layers;
mod losses;
mod probe;
pub mod tabular;
#[cfg(test)]
mod testing;
mod training;

use crate::error::{Error, ErrorCode};

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        ErrorCode::CannotCompute.error(format!("The network could not be computed: {error}"))
    }
}
