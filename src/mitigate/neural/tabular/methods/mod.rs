//! One file per method. A new one also needs a line in `ALL`.

mod adversarial;
mod contrastive_gan;
mod data_domain;
mod lfr;
mod projection;
mod vfae;

use super::model::NeuralMethod;
use crate::error::{ErrorCode, Result};
use crate::mitigate::Metadata;
use crate::wording::quoted;

const ALL: &[&dyn NeuralMethod] = &[
    &lfr::Lfr,
    &adversarial::Adversarial,
    &projection::Projection,
    &vfae::Vfae,
    &data_domain::DataDomain,
    &contrastive_gan::ContrastiveGan,
];

/// The methods, in the order in which the page lists them.
pub fn catalogue() -> Vec<Metadata> {
    ALL.iter().map(|method| method.metadata()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn NeuralMethod> {
    let found = ALL.iter().copied().find(|method| method.metadata().id == name);
    found.ok_or_else(|| ErrorCode::BadOption.error(format!("There is no neural method {}.", quoted(name))))
}

/// What every method's file uses.
mod prelude {
    pub use crate::error::Result;
    pub use crate::mitigate::Constraint;
    pub(crate) use crate::mitigate::metadata::{Metadata, OutputKind, Stage};
    pub use crate::mitigate::method::Task;
    pub use crate::mitigate::neural::layers::{Mlp, concat_columns};
    pub use crate::mitigate::neural::losses::cross_entropy;
    pub use crate::mitigate::neural::tabular::batches::{BATCH_SIZE, Batch, Batches};
    pub use crate::mitigate::neural::tabular::dense_layout::Layout;
    pub use crate::mitigate::neural::tabular::model::{
        HIDDEN_DIM, LATENT_DIM, LEARNING_RATES, Model, NeuralMethod, STEPS, Start, weight,
    };
    pub use crate::mitigate::neural::training::{Adam, Losses, ramp};
    pub(crate) use crate::mitigate::parameters::parameters;
    pub use crate::stats::SeededRng;
    pub use candle_core::Tensor;
}
