//! One file per method. A new one also needs a line in `ALL`.

mod contrastive_neighbour;
mod fair_gp;
pub(super) mod hardt;
mod lagrange;
pub(crate) mod lipschitz;
mod majority;
mod neighbour_flip;
mod plain;
mod random;
mod reduction;
mod resampling;
mod reweighing;
mod target_labels;
mod unaware;
mod zafar;

use super::metadata::{Metadata, OutputKind, Stage};
use super::method::{Method, Predictor, Task, TrainingLog};
use super::parameters::parameters;
use crate::error::{ErrorCode, Result};
use crate::wording::quoted;

const ALL: &[&dyn Method] = &[
    &majority::Majority,
    &random::Random,
    &plain::Plain,
    &unaware::Unaware,
    &reweighing::Reweighing,
    &resampling::Resampling,
    &neighbour_flip::NeighbourFlip,
    &lipschitz::Lipschitz,
    &zafar::Zafar,
    &lagrange::Lagrange,
    &target_labels::TargetLabels,
    &fair_gp::FairGp,
    &reduction::Reduction,
    &hardt::Hardt,
    &contrastive_neighbour::ContrastiveNeighbour,
];

/// The methods, in the order in which the page lists them.
pub fn catalogue() -> Vec<Metadata> {
    ALL.iter().map(|method| method.metadata()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn Method> {
    let found = ALL.iter().copied().find(|method| method.metadata().id == name);
    found.ok_or_else(|| ErrorCode::BadOption.error(format!("There is no method {}.", quoted(name))))
}
