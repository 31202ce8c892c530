//! Neural methods for images, on tinted digits. Colour is the group, and predicts the digit in training only.

mod data;
mod flow;
mod model_trait;
mod recolouring;
mod run;
mod translation;
mod vae;

pub use run::{DigitEvaluation, DigitMethod, DigitOptions, DigitSnapshot, DigitTraining};
