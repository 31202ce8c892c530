//! A bank's model of its own biased decisions, explained by the lab's Shapley values and recourse.
//!
//! The two groups have the same finances. The postcode plays no part in past decisions, but is a proxy for the group.

use crate::error::{Result, within};
use crate::models::train::{ExplainOptions, ExplainedRow, ExplainedRows, TrainOptions, Trained};
use crate::stats::{Purpose, argmax, checked_div, normal, sigmoid, stream};
use crate::table::{Cluster, Columns, Examples, Table};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Applicants come in pairs: a Blue one, then a Green one with the same finances.
const PAST: usize = 2000;
const NEW: usize = 800;
const GROUPS: [&str; 2] = ["Blue", "Green"];
/// Each one's name, mean and standard deviation, and what a standard deviation adds to the log odds of past approvals.
const FINANCES: [(&str, f64, f64, f64); 3] =
    [("income", 50.0, 8.0, 1.3), ("debt", 20.0, 4.0, -1.0), ("years in job", 8.0, 2.0, 0.6)];
/// The finances are cut off at this many standard deviations.
const MAX_DEVIATION: f64 = 2.5;

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LoanOptions {
    /// How much lower Blue's log odds were in past decisions.
    pub bias: f64,
    /// The share of Blue who live in the South, and of Green in the North.
    pub proxy: f64,
    /// How many times as widely Blue's finances vary.
    pub spread: f64,
    pub sees_group: bool,
    pub changeable: Vec<String>,
}

/// A number's Shapley value is its weight times its distance from the mean.
#[derive(Debug, Serialize, Tsify)]
pub struct LinearTerm {
    pub weight: f64,
    pub mean: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct LoanGroup {
    /// The share of its new applicants.
    pub approved: f64,
    /// The cost of each rejected applicant's cheapest change, if they have one.
    pub costs: Vec<f64>,
    pub mean_cost: Option<f64>,
    pub without_recourse: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ExplainedLoans {
    /// Of the new applicants who are rejected, and of each group's new applicants. An even row is a Blue applicant.
    pub explained: ExplainedRows,
    pub income: LinearTerm,
    pub debt: LinearTerm,
    /// Blue, then Green.
    pub groups: [LoanGroup; 2],
}

impl LoanOptions {
    fn csv(&self, seed: u64) -> String {
        let rng = &mut stream(seed, Purpose::Simulation, 0);
        let mut csv = format!("group,{},postcode,approved\n", FINANCES.map(|(name, ..)| name).join(","));
        for _ in 0..(PAST + NEW) / 4 {
            let drawn = FINANCES.map(|_| normal(rng).clamp(-MAX_DEVIATION, MAX_DEVIATION));
            // Each pair has its mirror image, so that the finances are even about their means in every sample.
            for sign in [1.0, -1.0] {
                for (group, name) in GROUPS.iter().enumerate() {
                    let (spread, mut log_odds) =
                        [(self.spread, -self.bias / 2.0), (1.0, self.bias / 2.0)][group];
                    csv += name;
                    for ((_, mean, std_dev, weight), deviation) in FINANCES.iter().zip(drawn) {
                        log_odds += weight * sign * spread * deviation;
                        csv += &format!(",{:.1}", mean + std_dev * sign * spread * deviation);
                    }
                    let is_south = (rng.random::<f64>() < self.proxy) == (group == 0);
                    let is_approved = rng.random::<f64>() < sigmoid(log_odds);
                    csv +=
                        &format!(",{},{}\n", if is_south { "South" } else { "North" }, u8::from(is_approved));
                }
            }
        }
        csv
    }

    pub fn explain(&self, seed: u64) -> Result<ExplainedLoans> {
        within("bias", self.bias, 0.0, 3.0)?;
        within("proxy", self.proxy, 0.5, 1.0)?;
        // Any wider, and someone has been in a job for less than no time.
        within("spread", self.spread, 1.0, 1.6)?;
        let columns = Columns {
            group: vec!["group".to_owned()],
            outcome: Some("approved".to_owned()),
            cluster: Some(Cluster::Detect(false)),
            ..Columns::default()
        };
        let names = FINANCES
            .iter()
            .map(|finance| finance.0)
            .chain(["postcode"])
            .chain(self.sees_group.then_some("group"));
        let features: Vec<String> = names.map(str::to_owned).collect();
        let examples = Examples::for_folds(&Table::parse(&self.csv(seed))?, &columns, Some(&features))?;
        let new = (PAST..PAST + NEW).map(|row| row as f64);
        let options = TrainOptions { test_rows: Some(new.clone().collect()), ..TrainOptions::default() };
        let trained = Trained::new(&examples, &options, seed, &|_| {})?;
        let scores = trained.scores(&examples);
        let rejected = new.filter(|&row| scores[row as usize] < 0.5).collect();
        let asked = ExplainOptions { explain: rejected, changeable: self.changeable.clone() };
        let explained = trained.explain(&examples, None, &asked, true)?;

        let groups = [0, 1].map(|group| {
            let own = || explained.explanations.iter().filter(move |person| person.row % 2 == group);
            let costs: Vec<f64> =
                own().filter_map(|person| Some(person.recourse.as_ref()?.as_ref()?.cost)).collect();
            LoanGroup {
                approved: 1.0 - own().count() as f64 / (NEW / 2) as f64,
                mean_cost: checked_div(costs.iter().sum(), costs.len() as f64),
                without_recourse: own().count() - costs.len(),
                costs,
            }
        });
        let [income, debt] =
            ["income", "debt"].map(|name| linear_term(&examples, &explained.explanations, name));
        Ok(ExplainedLoans { explained, income, debt, groups })
    }
}

/// The line through two people's Shapley values.
fn linear_term(examples: &Examples, people: &[ExplainedRow], name: &str) -> LinearTerm {
    let feature =
        examples.features.iter().find(|feature| feature.variable.name == name).expect("it is a feature");
    let at = people[0].values.iter().position(|(other, _)| other == name).expect("the model reads it");
    let point = |person: usize| (feature.variable.at(people[person].row), people[person].values[at].1);
    let (x, value) = point(0);
    let (far_x, far_value) = point(argmax((0..people.len()).map(|person| (point(person).0 - x).abs())));
    let weight = (far_value - value) / (far_x - x);
    LinearTerm { weight, mean: x - value / weight }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::logit;
    use crate::testing::near;

    fn options(bias: f64, spread: f64, sees_group: bool, changeable: &[&str]) -> LoanOptions {
        let changeable = changeable.iter().map(|&name| name.to_owned()).collect();
        LoanOptions { bias, proxy: 0.9, spread, sees_group, changeable }
    }

    #[test]
    fn shapley_values_and_costs_follow_the_closed_forms_of_a_linear_model() {
        let loans = options(2.0, 1.0, true, &["income"]).explain(1).unwrap();
        let LinearTerm { weight, mean } = loans.income;
        near(mean, 50.0, 0.01);
        // The planted weight, within three standard errors.
        near(8.0 * weight, 1.3, 0.25);
        for person in &loans.explained.explanations {
            let at = person.values.iter().position(|(name, _)| name == "income").unwrap();
            near(person.values[at].1, weight * (person.features[at].1.parse::<f64>().unwrap() - mean), 1e-5);
            near(
                person.base + person.values.iter().map(|value| value.1).sum::<f64>(),
                logit(person.score),
                1e-5,
            );
            if let Some(Some(recourse)) = &person.recourse {
                let [from, to] =
                    [&recourse.changes[0].from, &recourse.changes[0].to].map(|text| text.parse::<f64>());
                near(to.unwrap() - from.unwrap(), -logit(person.score) / weight, 0.002);
            }
        }
    }

    #[test]
    fn the_proxy_keeps_the_gap_and_a_wider_spread_costs_more_at_equal_approval_rates() {
        for seed in 1..=3 {
            let [blue, green] = options(2.0, 1.0, false, &[]).explain(seed).unwrap().groups;
            assert!(green.approved - blue.approved > 0.15, "seed {seed}");
            let [blue, green] = options(0.0, 1.6, false, &["income", "debt"]).explain(seed).unwrap().groups;
            near(blue.approved, green.approved, 0.08);
            // The distance to the boundary grows with the spread.
            near(blue.mean_cost.unwrap() / green.mean_cost.unwrap(), 1.6, 0.2);
        }
    }
}
