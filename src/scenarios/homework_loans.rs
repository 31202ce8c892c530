//! A synthetic table of loans for one student's homework, with features to train on and a confounder.
//!
//! Women and men live in different regions, and incomes differ by region. In half of the tables that is the only path
//! from gender to the score; in the others the score also marks one gender down.

use crate::error::{Result, within};
use crate::stats::{Purpose, normal, sigmoid, stream};
use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

const GENDERS: [&str; 2] = ["Female", "Male"];
/// Each with its mean income, in standard deviations within a region.
const REGIONS: [(&str, f64); 3] = [("Country", -0.8), ("Town", 0.0), ("City", 0.8)];

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StudentTable {
    pub csv: String,
    /// The gender whose scores are lowered directly, or an empty string if the scores are unbiased.
    pub biased_against: String,
}

/// A homework's key makes its tables again, so a seed must go on giving the same one.
pub fn borrowers(seed: u32, rows: f64) -> Result<StudentTable> {
    let rows = within("rows", rows, 100.0, 20_000.0)? as usize;
    let rng = &mut stream(seed.into(), Purpose::Simulation, 0);

    let poorer = usize::from(rng.random::<bool>());
    let region_shift = rng.random_range(0.08..0.16);
    let penalty = if rng.random() { rng.random_range(0.3..0.6) } else { 0.0 };

    let mut csv = String::from("gender,region,income,debt,repaid,score\n");
    for _ in 0..rows {
        let gender = usize::from(rng.random::<bool>());
        let towards_city = if gender == poorer { 0.5 - region_shift } else { 0.5 + region_shift };
        let steps = (0..2).filter(|_| rng.random_bool(towards_city)).count();
        let (region, wealth) = REGIONS[steps];
        let (income, debt) = (wealth + normal(rng), normal(rng));
        let log_odds = 0.3 + 1.1 * income - 0.8 * debt;
        let repaid = rng.random_bool(sigmoid(log_odds));
        let score = sigmoid(log_odds + 0.5 * normal(rng) - if gender == poorer { penalty } else { 0.0 });
        let (income, debt) = ((45.0 + 9.0 * income).max(5.0), (20.0 + 5.0 * debt).max(0.0));
        csv +=
            &format!("{},{region},{income:.1},{debt:.1},{},{score:.3}\n", GENDERS[gender], u8::from(repaid));
    }
    Ok(StudentTable { csv, biased_against: if penalty > 0.0 { GENDERS[poorer] } else { "" }.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The score's mean excess over the log odds that income and debt give, for women less that for men.
    fn direct_effect(csv: &str) -> f64 {
        let mut sums = [(0.0, 0.0); 2];
        for line in csv.lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            let [income, debt, score] = [2, 3, 5].map(|at| cells[at].parse::<f64>().unwrap());
            let score = score.clamp(0.0005, 0.9995);
            let expected = 0.3 + 1.1 * (income - 45.0) / 9.0 - 0.8 * (debt - 20.0) / 5.0;
            let (sum, count) = &mut sums[usize::from(cells[0] == "Male")];
            *sum += (score / (1.0 - score)).ln() - expected;
            *count += 1.0;
        }
        sums[0].0 / sums[0].1 - sums[1].0 / sums[1].1
    }

    #[test]
    fn the_named_gender_is_the_one_whose_scores_are_lower() {
        let mut named = std::collections::BTreeSet::new();
        for seed in 0..30 {
            let table = borrowers(seed, 2000.0).unwrap();
            // The standard error is 0.02, and a bias is at least 0.3.
            let found = match direct_effect(&table.csv) {
                effect if effect < -0.15 => "Female",
                effect if effect > 0.15 => "Male",
                _ => "",
            };
            assert_eq!(table.biased_against, found, "seed {seed}");
            named.insert(found);
        }
        assert_eq!(named.len(), 3);
    }
}
