//! Synthetic data with a known amount of bias, after the simulations of Spisak (2022).
//!
//! With g the link and e noise: outcome = N; group = w·g(outcome) + e; prediction = w·g(outcome) + w·g(group) + e.
//! Group and prediction are each standardised.

use super::Simulated;
use crate::error::{Result, within};
use crate::limits;
use crate::options::{Kind, options};
use crate::stats::{Purpose, SeededRng, normal, standardised, stream};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Link {
    Identity,
    Tanh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SimulatedColumn {
    Outcome,
    Group,
    Prediction,
}

options! {
    /// A model of an outcome, a group and a prediction.
    #[serde(default)]
    pub struct SimulateOptions {
        /// The number of rows.
        pub rows: f64 = 500.0 => Whole;
        /// The effect of the outcome on the group.
        pub outcome_to_group: f64 = 0.66 => Number;
        /// The effect of the outcome on the prediction.
        pub outcome_to_prediction: f64 = 0.66 => Number;
        /// The bias: the effect of the group on the prediction. At 0, they are independent given the outcome.
        pub group_to_prediction: f64 = 0.0 => Number;
        /// The skewness of the noise. Above 0, the long tail is on the left.
        pub skew: f64 = 0.0 => Number;
        /// The tail weight of the noise. Above 1, the tails are heavier than a normal distribution’s.
        pub tails: f64 = 1.0 => Number;
        /// The link function, through which one column affects another.
        pub link: Link = Link::Identity => Kind::of::<Link>();
        /// The columns to turn into 0 and 1, with a threshold at 0.
        pub binarise: Vec<SimulatedColumn> => Kind::of::<SimulatedColumn>().list();
    }
}

impl SimulateOptions {
    pub fn run(&self, seed: u64) -> Result<Simulated> {
        let rows = within("rows", self.rows, 2.0, limits::MAX_ROWS as f64)? as usize;
        within("outcomeToGroup", self.outcome_to_group, -1000.0, 1000.0)?;
        within("outcomeToPrediction", self.outcome_to_prediction, -1000.0, 1000.0)?;
        within("groupToPrediction", self.group_to_prediction, -1000.0, 1000.0)?;
        within("skew", self.skew, -20.0, 20.0)?;
        within("tails", self.tails, 0.01, 20.0)?;

        let rng = &mut stream(seed, Purpose::Simulation, 0);
        let link = |value: f64| if self.link == Link::Tanh { libm::tanh(value) } else { value };
        let outcome: Vec<f64> = (0..rows).map(|_| normal(rng)).collect();
        let group = standardised(
            outcome.iter().map(|&y| self.outcome_to_group * link(y) + self.noise(rng)).collect(),
        );
        let signal = |(&y, &c): (&f64, &f64)| {
            self.outcome_to_prediction * link(y) + self.group_to_prediction * link(c)
        };
        let prediction =
            standardised(outcome.iter().zip(&group).map(|pair| signal(pair) + self.noise(rng)).collect());
        let finish = |column: SimulatedColumn, values: Vec<f64>| match self.binarise.contains(&column) {
            true => values.into_iter().map(|value| f64::from(value > 0.0)).collect(),
            false => values,
        };
        Ok(Simulated {
            outcome: finish(SimulatedColumn::Outcome, outcome),
            group: finish(SimulatedColumn::Group, group),
            prediction: finish(SimulatedColumn::Prediction, prediction),
        })
    }

    /// The sinh-arcsinh family of Jones and Pewsey (2009).
    fn noise(&self, rng: &mut SeededRng) -> f64 {
        libm::sinh(self.tails * libm::asinh(normal(rng)) - self.skew)
    }
}
