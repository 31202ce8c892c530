//! The lecture's models and data: synthetic scenarios whose truth is known, lending, and causal models.

mod admissions;
mod binormal;
pub mod causal;
mod confounding;
mod data_bias;
pub mod decision_boundary;
mod hiring;
mod homework_loans;
mod impossibility;
pub mod lending;
mod proxy_label;
mod scored_population;
mod simulated_sample;
mod study_designs;
mod test_calibration;
mod two_stage_screening;

pub use admissions::{AdmissionPolicy, Admissions, AdmissionsOptions, Applicants};
pub use confounding::{Link, SimulateOptions, SimulatedColumn};
pub use data_bias::{Amplification, WrongLabels};
pub use hiring::{Hiring, HiringOptions, HiringRule};
pub use homework_loans::{StudentTable, borrowers};
pub use impossibility::{Impossibility, ImpossibilityOptions};
pub use proxy_label::ProxyLabel;
pub use scored_population::{Population, PopulationOptions};
pub use simulated_sample::Simulated;
pub use study_designs::{Firm, FirmOptions, VisitOptions};
pub use test_calibration::{Random, TRIALS, Trial, Trials};
pub use two_stage_screening::Screens;
