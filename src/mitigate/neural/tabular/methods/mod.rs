//! One file per method, with the functions `metadata` and `start`. A new one also needs a line in `ALL`.

mod adversarial;
mod contrastive_gan;
mod data_domain;
mod lfr;
mod projection;
mod vfae;

use crate::mitigate::metadata::{Method, find};
use prelude::*;

type Start = fn(&Task, &Layout, &mut SeededRng) -> Result<Untrained>;

const ALL: &[Method<Start>] = &[
    (lfr::metadata, lfr::start),
    (adversarial::metadata, adversarial::start),
    (projection::metadata, projection::start),
    (vfae::metadata, vfae::start),
    (data_domain::metadata, data_domain::start),
    (contrastive_gan::metadata, contrastive_gan::start),
];

/// The methods, in the order in which the page lists them.
pub fn catalogue() -> Vec<Metadata> {
    ALL.iter().map(|(metadata, _)| metadata()).collect()
}

pub fn named(id: &str) -> Result<(Metadata, Start)> {
    find(ALL, id)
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
    pub use crate::mitigate::neural::tabular::model_trait::{
        HIDDEN_DIM, LATENT_DIM, LEARNING_RATES, Model, STEPS, Untrained, penalty_weight,
    };
    pub use crate::mitigate::neural::training::{Adam, Losses};
    pub(crate) use crate::mitigate::parameters::parameters;
    pub use crate::stats::SeededRng;
    pub use candle_core::Tensor;
}
