//! Blue and green hiring: two equal groups with different base rates, and a test that says more or less.

use super::binormal::{Binormal, Densities, EXTREME_VALUE};
use crate::metrics::{Confusion, Criteria, Rate, Rates};
use crate::stats::{bisect, linspace};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const APPLICANTS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HiringRule {
    /// The logistic regression on test and colour, trained on unlimited data.
    Trained,
    /// The same on the test alone.
    Blind,
    /// By colour alone.
    Lazy,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HiringOptions {
    pub base_rates: [f64; 2],
    /// The test's d′.
    pub strength: f64,
    pub rule: HiringRule,
    /// The randomisation rate: the fraction of decisions made at random, with probability ½.
    pub coin: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct HiredGroup {
    pub table: Confusion,
    pub rates: Rates<Option<f64>>,
    pub threshold: f64,
    pub densities: Densities,
}

/// The best accuracy at each gap in selection rates.
#[derive(Debug, Serialize, Tsify)]
pub struct Frontier {
    pub gap: Vec<f64>,
    pub accuracy: Vec<f64>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Hiring {
    pub groups: Vec<HiredGroup>,
    pub accuracy: f64,
    pub criteria: Criteria,
    /// With this test, and for a rule that knows every label.
    pub frontier: Frontier,
    pub ceiling: Frontier,
}

fn accuracy(tables: &[Confusion; 2]) -> f64 {
    tables[0].plus(1.0, &tables[1]).rate(Rate::Accuracy).unwrap_or(0.0)
}

impl HiringOptions {
    fn models(&self) -> [Binormal; 2] {
        self.base_rates.map(|base_rate| Binormal { d_prime: self.strength, base_rate })
    }

    fn threshold(&self, model: Binormal) -> f64 {
        let pooled = (self.base_rates[0] + self.base_rates[1]) / 2.0;
        let best = match self.rule {
            HiringRule::Trained => model.threshold(0.5),
            HiringRule::Blind => Binormal { base_rate: pooled, ..model }.threshold(0.5),
            // Even at a tie it must not look at the test.
            HiringRule::Lazy if model.base_rate >= 0.5 => -EXTREME_VALUE,
            HiringRule::Lazy => EXTREME_VALUE,
        };
        // A column that rounds to no one must have no predictive value either.
        let table = model.table(best);
        match (APPLICANTS * (table.tp + table.fp)).round() {
            0.0 => EXTREME_VALUE,
            APPLICANTS => -EXTREME_VALUE,
            _ => best,
        }
    }

    pub fn run(&self) -> Hiring {
        let table = |model: Binormal| {
            let positives = model.base_rate / 2.0;
            let negatives = (1.0 - model.base_rate) / 2.0;
            let random = Confusion { tp: positives, fn_: positives, fp: negatives, tn: negatives };
            Confusion::default()
                .plus(APPLICANTS * (1.0 - self.coin), &model.table(self.threshold(model)))
                .plus(APPLICANTS * self.coin, &random)
        };
        let tables = self.models().map(table);
        let group = |(model, table): (Binormal, Confusion)| HiredGroup {
            table,
            rates: Rates::from_fn(|rate| table.rate(rate)),
            threshold: self.threshold(model),
            densities: model.densities(),
        };
        let difference = (self.base_rates[0] - self.base_rates[1]).abs();
        Hiring {
            groups: self.models().into_iter().zip(tables).map(group).collect(),
            accuracy: accuracy(&tables),
            criteria: Criteria::of(&tables, Confusion::rate),
            frontier: self.frontier(),
            ceiling: Frontier { gap: vec![0.0, difference], accuracy: vec![1.0 - difference / 2.0, 1.0] },
        }
    }

    /// The best rules lower one group's threshold and raise the other's by the same probability, until the gap is
    /// closed.
    fn frontier(&self) -> Frontier {
        let [low, high] = if self.base_rates[0] <= self.base_rates[1] { [0, 1] } else { [1, 0] }
            .map(|at| self.models()[at]);
        let tables =
            |offset: f64| [low.table(low.threshold(0.5 - offset)), high.table(high.threshold(0.5 + offset))];
        let gap = |offset: f64| {
            let [low, high] = tables(offset).map(|table| table.tp + table.fp);
            high - low
        };
        let (parity, _) = bisect(0.0, 0.5, |offset| gap(offset) > 0.0);
        let (gap, accuracy) =
            linspace(parity, 0.0, 60).map(|offset| (gap(offset), accuracy(&tables(offset)))).unzip();
        Frontier { gap, accuracy }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;

    fn cells(table: &Confusion) -> [f64; 4] {
        [table.tp, table.fn_, table.fp, table.tn].map(|people| (people * 1e6).round() / 1e6)
    }

    const HIRING: HiringOptions =
        HiringOptions { base_rates: [0.2, 0.8], strength: 1.0, rule: HiringRule::Trained, coin: 0.0 };

    #[test]
    fn the_lazy_the_perfect_and_the_random_classifier_have_their_tables() {
        let tables = |options: HiringOptions| {
            options.run().groups.iter().map(|group| cells(&group.table)).collect::<Vec<_>>()
        };
        let lazy = [[0.0, 200.0, 0.0, 800.0], [800.0, 0.0, 200.0, 0.0]];
        assert_eq!(tables(HiringOptions { rule: HiringRule::Lazy, ..HIRING }), lazy);
        assert_eq!(tables(HiringOptions { strength: 0.0, ..HIRING }), lazy);
        assert_eq!(
            tables(HiringOptions { strength: 30.0, ..HIRING }),
            [[200.0, 0.0, 0.0, 800.0], [800.0, 0.0, 0.0, 200.0]]
        );
        assert_eq!(
            tables(HiringOptions { coin: 1.0, ..HIRING }),
            [[100.0, 100.0, 400.0, 400.0], [400.0, 400.0, 100.0, 100.0]]
        );
        assert_eq!(HiringOptions { rule: HiringRule::Lazy, ..HIRING }.run().groups[0].rates.ppv, None);
    }

    #[test]
    fn a_rule_that_sees_only_colour_is_right_as_often_as_each_groups_majority() {
        for (base_rates, right) in [([0.5, 0.5], 0.5), ([0.5, 0.8], 0.65), ([0.3, 0.5], 0.6)] {
            near(HiringOptions { base_rates, rule: HiringRule::Lazy, ..HIRING }.run().accuracy, right, 1e-12);
        }
    }

    #[test]
    fn a_group_of_which_no_one_is_hired_has_no_ppv() {
        let groups = HiringOptions { strength: 0.2, ..HIRING }.run().groups;
        assert_eq!([groups[0].rates.ppv, groups[1].rates.npv], [None, None]);
    }

    #[test]
    fn a_coin_scales_every_gap_and_parity_caps_accuracy() {
        let pure = HIRING.run();
        let mixed = HiringOptions { coin: 0.3, ..HIRING }.run();
        near(mixed.criteria.parity.unwrap(), 0.7 * pure.criteria.parity.unwrap(), 1e-12);
        near(mixed.criteria.odds.unwrap(), 0.7 * pure.criteria.odds.unwrap(), 1e-12);
        near(pure.ceiling.accuracy[0], 0.7, 1e-12);
        near(pure.frontier.gap[0], 0.0, 1e-9);
        near(*pure.frontier.accuracy.last().unwrap(), pure.accuracy, 1e-12);
        assert!(pure.frontier.accuracy.is_sorted() && pure.frontier.accuracy[0] < 0.7);
    }
}
