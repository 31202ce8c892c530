//! Small worlds whose truth is known, for teaching and for testing the tests.

mod admissions;
mod assignment;
mod borrowers;
mod confound;
mod cue;
mod data_bias;
mod hiring;
mod impossibility;
mod population;
mod proxy_label;
mod screens;
mod simulated;
mod studies;
mod trials;

pub use admissions::{AdmissionPolicy, Admissions, AdmissionsOptions, Applicants};
pub use assignment::{Assignment, AssignmentOptions, Plant};
pub use borrowers::borrowers;
pub use confound::{Link, SimulateOptions, SimulatedColumn};
pub use data_bias::{Amplification, WrongLabels};
pub use hiring::{Hiring, HiringOptions, HiringRule};
pub use impossibility::{Impossibility, ImpossibilityOptions};
pub use population::{Population, PopulationOptions};
pub use proxy_label::ProxyLabel;
pub use screens::Screens;
pub use simulated::Simulated;
pub use studies::{Firm, FirmOptions, VisitOptions};
pub use trials::{Dice, TRIALS, Trial, Trials};
