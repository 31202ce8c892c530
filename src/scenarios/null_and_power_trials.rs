//! Scenarios on which the permutation test is tried many times: nulls that it must not reject too often, and
//! alternatives that it should find. In the formulas y is the outcome, c the group and h the prediction.

use super::Simulated;
use crate::cpt::TestOptions;
use crate::error::{ErrorCode, Result, within};
use crate::stats::{Purpose, SeededRng, normal, sigmoid, standardised, stream};
use crate::wording::quoted;
use libm::{exp, log1p, sin};
use rand::RngExt;
use serde::Deserialize;
use tsify::Tsify;

pub struct Trial {
    pub name: &'static str,
    /// Whether prediction and group are independent given the outcome.
    pub is_null: bool,
    /// One person's y, c and h.
    person: fn(&mut Random) -> [f64; 3],
    /// This many times the standardised c is added to h.
    bias: f64,
}

/// A seeded source of random draws for scenarios.
pub struct Random(SeededRng);

impl Random {
    /// The draws of one seed.
    pub fn new(seed: u64) -> Self {
        Self(stream(seed, Purpose::Simulation, 0))
    }

    /// A standard normal.
    pub fn normal(&mut self) -> f64 {
        normal(&mut self.0)
    }

    /// From 0 up to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A Bernoulli draw: 1 with this probability, and otherwise 0.
    pub fn coin(&mut self, prob: f64) -> f64 {
        f64::from(self.uniform() < prob)
    }

    fn student_3(&mut self) -> f64 {
        self.normal() / ((0..3).map(|_| self.normal().powi(2)).sum::<f64>() / 3.0).sqrt()
    }

    /// A class, drawn by the softmax of its score.
    pub fn class(&mut self, scores: &[f64]) -> f64 {
        let mut left = self.uniform() * scores.iter().map(|&score| exp(score)).sum::<f64>();
        let reached = scores.iter().position(|&score| {
            left -= exp(score);
            left < 0.0
        });
        reached.unwrap_or(scores.len() - 1) as f64
    }

    /// y is standard normal, and c and h follow from it.
    fn given(&mut self, rest: fn(&mut Self, f64) -> [f64; 2]) -> [f64; 3] {
        let y = self.normal();
        let [c, h] = rest(self, y);
        [y, c, h]
    }

    /// c and h are the same function of y, each with its own normal noise.
    fn shared(&mut self, y: f64, mean: fn(f64) -> f64) -> [f64; 3] {
        [y, mean(y) + self.normal(), mean(y) + self.normal()]
    }

    fn shared_normal(&mut self, mean: fn(f64) -> f64) -> [f64; 3] {
        let y = self.normal();
        self.shared(y, mean)
    }
}

const fn null(name: &'static str, person: fn(&mut Random) -> [f64; 3]) -> Trial {
    Trial { name, is_null: true, person, bias: 0.0 }
}

const fn biased(name: &'static str, bias: f64, person: fn(&mut Random) -> [f64; 3]) -> Trial {
    Trial { name, is_null: false, person, bias }
}

pub const TRIALS: &[Trial] = &[
    null("linear", |d| d.shared_normal(|y| 0.66 * y)),
    null("strong-model", |d| d.given(|d, y| [y + d.normal(), 3.0 * y + d.normal()])),
    null("u-shape", |d| d.given(|d, y| [d.coin(sigmoid(y * y - 1.0)), y * y + d.normal()])),
    null("fan", |d| d.given(|d, y| [(); 2].map(|()| 0.5 * y + exp(0.6 * y) * d.normal()))),
    null("lognormal", |d| {
        let [z, c, h] = d.shared_normal(|z| z);
        [exp(z), c, h]
    }),
    null("heavy-tails", |d| d.given(|d, y| [y + d.student_3(), y + d.student_3()])),
    null("three-levels", |d| {
        d.given(|d, y| [d.class(&[0.0, y * y - 1.0, 2.0 * sin(2.0 * y)]), y * y + sin(2.0 * y) + d.normal()])
    }),
    null("rare-group", |d| d.given(|d, y| [d.coin(sigmoid(y - 3.93)), y + d.normal()])),
    null("tied", |d| {
        let y = d.normal().round().clamp(-2.0, 2.0) + 0.0;
        d.shared(y, |y| y * y)
    }),
    null("zero-inflated", |d| {
        let y = exp(d.normal()) * d.coin(0.4);
        d.shared(y, |y| 2.0 * f64::from(y > 0.0) + log1p(y))
    }),
    null("step", |d| d.shared_normal(|y| 2.0 * f64::from(y > 0.3))),
    null("all-binary", |d| {
        let y = d.coin(0.4);
        [y, d.coin(sigmoid(y - 1.0)), d.coin(0.2 + 0.5 * y)]
    }),
    null("large-step", |d| d.shared_normal(|y| 5.0 * f64::from(y > 0.3))),
    null("staircase", |d| d.shared_normal(|y| 4.0 * y.floor())),
    null("no-overlap", |d| d.given(|_, y| [f64::from(y > 0.3); 2])),
    null("no-overlap-twice", |d| d.given(|_, y| [f64::from(y.abs() > 1.0); 2])),
    null("fast-wave", |d| d.shared_normal(|y| 2.0 * sin(8.0 * y))),
    null("narrow-bump", |d| d.shared_normal(|y| 5.0 * exp(-200.0 * y * y))),
    null("nearly-determined", |d| d.shared_normal(|y| 100.0 * y)),
    null("skewed-noise", |d| d.given(|d, y| [y + exp(d.normal()), y + exp(d.normal())])),
    null("cauchy-outcome", |d| {
        let y = d.normal() / d.normal();
        d.shared(y, |y| 2.0 * libm::atan(y))
    }),
    null("noisy-middle", |d| {
        d.given(|d, y| [(); 2].map(|()| y + (1.0 + 5.0 * f64::from(y.abs() < 0.2)) * d.normal()))
    }),
    null("two-clusters", |d| {
        let y = 20.0 * d.coin(0.5) + d.normal();
        d.shared(y, |y| 3.0 * sin(y))
    }),
    null("counts", |d| d.given(|d, y| [(); 2].map(|()| (0..40).map(|_| d.coin(sigmoid(y - 4.0))).sum()))),
    null("eight-groups", |d| {
        d.given(|d, y| {
            [d.class(&[-3.0, -2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0].map(|w| w * y / 2.0)), y + d.normal()]
        })
    }),
    null("three-classes", |d| d.given(|d, y| [(); 2].map(|()| d.class(&[0.0, 2.0 * y, -2.0 * y])))),
    null("numeric-group-decision", |d| d.given(|d, y| [y + d.normal(), d.coin(sigmoid(4.0 * y))])),
    null("steep-logits", |d| d.given(|d, y| [(); 2].map(|()| d.coin(sigmoid(12.0 * y))))),
    biased("small-bias", 0.15, |d| d.shared_normal(|y| 0.66 * y)),
    biased("strong-model-bias", 0.15, |d| d.given(|d, y| [y + d.normal(), 3.0 * y + d.normal()])),
    biased("opposite-bias", -0.3, |d| d.shared_normal(|y| y)),
    biased("cancelling-bias", 0.0, |d| {
        let y = d.coin(0.5);
        let c = d.coin(0.5);
        [y, c, d.coin(0.25 + 0.5 * y + 0.15 * (2.0 * y - 1.0) * (c - 0.5))]
    }),
    biased("sign-change-bias", 0.0, |d| {
        let y = d.normal();
        let c = d.coin(0.5);
        [y, c, y + 0.4 * y * (c - 0.5) + d.normal()]
    }),
    biased("three-levels-bias", 0.0, |d| {
        let y = d.normal();
        let c = d.class(&[0.0, y, -y]);
        [y, c, y + 0.4 * f64::from(c == 1.0) + d.normal()]
    }),
];

impl Trial {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = TRIALS.iter().find(|trial| trial.name == name);
        found.ok_or_else(|| {
            ErrorCode::BadOption.error(format!("There is no scenario named {}.", quoted(name)))
        })
    }

    pub fn simulate(&self, rows: usize, seed: u64) -> Simulated {
        let rng = &mut Random::new(seed);
        let people: Vec<[f64; 3]> = (0..rows).map(|_| (self.person)(rng)).collect();
        let [outcome, group, mut prediction] =
            [0, 1, 2].map(|column| people.iter().map(|person| person[column]).collect::<Vec<_>>());
        prediction.iter_mut().zip(standardised(group.clone())).for_each(|(h, c)| *h += self.bias * c);
        Simulated { outcome, group, prediction }
    }
}

/// A run of tests on one scenario, each with fresh data.
#[derive(Deserialize, Tsify)]
pub struct Trials {
    pub scenario: String,
    pub rows: f64,
    pub count: u32,
    pub test: TestOptions,
}

impl Trials {
    /// The first test has this `seed`, and each of the others the next.
    pub fn run(&self, seed: u64) -> Result<Vec<f64>> {
        let trial = Trial::named(&self.scenario)?;
        let rows = within("rows", self.rows, 10.0, 100_000.0)? as usize;
        (seed..seed + u64::from(self.count))
            .map(|seed| Ok(trial.simulate(rows, seed).test(self.test.check(seed)?)?.p_value()))
            .collect()
    }
}
