//! A synthetic table of loans for one student, with a planted bias or none.
//!
//! Base rates differ by gender and by region in every table, so parity fails even where nothing was planted. Without
//! a plant the score depends on the outcome alone, and separation holds for both columns.

use crate::error::{ErrorCode, Result, within};
use crate::stats::{Purpose, sigmoid, stream};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use tsify::Tsify;

const COLUMNS: [(&str, [&str; 2]); 2] = [("gender", ["Female", "Male"]), ("region", ["North", "South"])];
/// How far apart the scores of those who repay and those who do not lie, in standard deviations.
const STRENGTH: f64 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Plant {
    None,
    /// Everyone in one group is marked down.
    Penalty,
    /// Only those in it who would repay are.
    Overlooked,
    /// Its scores say less: those who would repay are marked down, and the others up.
    Blurred,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct AssignmentOptions {
    pub seed: u32,
    pub student: u32,
    pub rows: f64,
    /// One is drawn for each student.
    pub plants: Vec<Plant>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Assignment {
    pub csv: String,
    pub plant: Plant,
    /// The column and the group that the plant is in, if there is one.
    pub column: String,
    pub group: String,
    /// In standard deviations of the noise in the score.
    pub size: f64,
}

impl AssignmentOptions {
    pub fn run(&self) -> Result<Assignment> {
        let rows = within("rows", self.rows, 100.0, 20_000.0)? as usize;
        let rng = &mut stream(self.seed.into(), Purpose::Simulation, self.student.into());
        let &plant = self
            .plants
            .choose(rng)
            .ok_or_else(|| ErrorCode::BadOption.error("Choose at least one kind of table."))?;
        let column = usize::from(rng.random::<bool>());
        let level = usize::from(rng.random::<bool>());
        let size = if plant == Plant::None { 0.0 } else { f64::from(rng.random_range(50..=70_u8)) / 100.0 };
        let advantages = [(); 2].map(|()| rng.random_range(0.3..0.5) * if rng.random() { 1.0 } else { -1.0 });

        let mut csv = String::from("id,gender,region,repaid,score\n");
        for id in 1..=rows {
            let levels = [(); 2].map(|()| usize::from(rng.random::<bool>()));
            let log_odds: f64 =
                advantages.iter().zip(levels).map(|(advantage, level)| advantage * [-1.0, 1.0][level]).sum();
            let repaid = rng.random_bool(sigmoid(log_odds));
            let shift = match (plant, repaid) {
                _ if levels[column] != level => 0.0,
                (Plant::Overlooked, false) => 0.0,
                (Plant::Blurred, false) => size,
                _ => -size,
            };
            let cue = rng.sample::<f64, _>(StandardNormal)
                + shift
                + if repaid { STRENGTH } else { -STRENGTH } / 2.0;
            let [gender, region] = [0, 1].map(|at| COLUMNS[at].1[levels[at]]);
            writeln!(csv, "{id},{gender},{region},{},{:.3}", u8::from(repaid), sigmoid(STRENGTH * cue))
                .expect("writing to a string cannot fail");
        }
        let named = |name: &str| if plant == Plant::None { String::new() } else { name.to_owned() };
        Ok(Assignment {
            csv,
            plant,
            column: named(COLUMNS[column].0),
            group: named(COLUMNS[column].1[level]),
            size,
        })
    }
}
