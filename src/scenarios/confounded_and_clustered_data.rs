//! Tables with two problems of real studies that a plain test cannot see: a confounder, and repeated rows.

use crate::error::{Result, within};
use crate::stats::{Purpose, normal, stream};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A firm whose pay follows grade, and whose grades follow experience and perhaps the group.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
pub struct FirmOptions {
    /// How many more years of experience the first group has.
    pub lead: f64,
    /// What the second group loses in pay, at equal experience, by being promoted less.
    pub bias: f64,
}

/// The same people as a table and as columns.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Firm {
    pub csv: String,
    /// 0 or 1.
    pub group: Vec<u8>,
    pub experience: Vec<f64>,
    pub grade: Vec<f64>,
    pub pay: Vec<f64>,
}

impl FirmOptions {
    const PEOPLE: usize = 400;
    const PAY_PER_GRADE: f64 = 4.0;
    const YEARS_PER_GRADE: f64 = 3.0;

    pub fn run(&self, seed: u64) -> Firm {
        let mut rng = stream(seed, Purpose::Simulation, 0);
        let mut firm = Firm { csv: "group,experience,grade,pay\n".to_owned(), ..Firm::default() };
        for group in [0, 1].into_iter().cycle().take(Self::PEOPLE) {
            let behind = f64::from(group);
            let experience = 15.0 + self.lead * (0.5 - behind) + 3.5 * normal(&mut rng);
            let earned = 2.0 + experience / Self::YEARS_PER_GRADE + 0.7 * normal(&mut rng);
            let grade = earned - behind * self.bias / Self::PAY_PER_GRADE;
            let pay = 20.0 + Self::PAY_PER_GRADE * grade + 2.0 * normal(&mut rng);
            firm.csv += &format!("{group},{experience},{grade},{pay}\n");
            firm.group.push(group);
            firm.experience.push(experience);
            firm.grade.push(grade);
            firm.pay.push(pay);
        }
        firm
    }
}

/// Patients who are scored at each of their visits, by a model with no bias.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
pub struct VisitOptions {
    pub people: usize,
    pub visits: usize,
    /// The intraclass correlation: the share of a score's variance that is the person's own, and so is the same at each
    /// visit.
    pub likeness: f64,
}

impl VisitOptions {
    pub fn to_csv(&self, seed: u64) -> Result<String> {
        within("people", self.people as f64, 2.0, 1000.0)?;
        within("visits", self.visits as f64, 1.0, 100.0)?;
        let icc = within("likeness", self.likeness, 0.0, 1.0)?;
        let mut rng = stream(seed, Purpose::Simulation, 0);
        let mut csv = String::from("patient,group,score\n");
        for patient in 0..self.people {
            let group = u8::from(rng.random::<bool>());
            let random_effect = icc.sqrt() * normal(&mut rng);
            for _ in 0..self.visits {
                let score = random_effect + (1.0 - icc).sqrt() * normal(&mut rng);
                csv += &format!("P{patient},{group},{score:.4}\n");
            }
        }
        Ok(csv)
    }
}
