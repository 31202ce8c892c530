//! The swap sampler: a Markov chain over permutations, with the copies of a batch as SIMD lanes.
//!
//! Rows i and j swap with chance sigmoid((T(cⱼ) − T(cᵢ))·(ηᵢ − ηⱼ)), where q is an exponential family with statistic
//! T and natural parameter η. So it needs no n×n matrix of densities. The chain walks from the observed data to a
//! hub, and from there to each copy (Besag and Clifford 1989), which is valid after any number of steps.

pub mod bits;
pub mod coins;
mod labels;
mod numbers;
mod plan;

pub use plan::Plan;

use super::BATCH;
use super::standard::code;
use crate::random::Generator;
use bits::Bits;
use bytemuck::cast;
use wide::f32x4;

/// η for each seat.
pub enum Natural {
    /// T(c) = c: a normal of one variance.
    Linear(Vec<f32>),
    /// T(c) = (c, c²): a normal whose variance varies.
    Quadratic(Vec<[f32; 2]>),
    /// T(c) is the indicators of a few labels.
    FewLabels(labels::Odds),
    /// The same for any number of labels.
    ManyLabels(Vec<Box<[f32]>>),
}

impl Natural {
    /// For a law with one natural parameter a row.
    pub fn linear(parameters: impl Iterator<Item = f64>) -> Self {
        Self::Linear(parameters.map(|parameter| parameter as f32).collect())
    }

    /// For a normal law whose variance differs from row to row.
    pub fn quadratic(parameters: impl Iterator<Item = [f64; 2]>) -> Self {
        Self::Quadratic(parameters.map(|pair| pair.map(|parameter| parameter as f32)).collect())
    }

    /// From the log chance of each of two or more labels, seat by seat.
    pub fn levels(count: usize, log_chances: impl Iterator<Item = f64>) -> Self {
        let log_chances: Vec<f64> = log_chances.collect();
        if count <= labels::MOST {
            return Self::FewLabels(labels::Odds::new(count, &log_chances));
        }
        let of_seat = |seat: &[f64]| seat.iter().map(|&log| log as f32).collect();
        Self::ManyLabels(log_chances.chunks_exact(count).map(of_seat).collect())
    }
}

/// A batch of arrangements on their way.
pub struct Walk {
    seats: Seats,
    bits: Bits,
}

enum Seats {
    Numbers(Vec<numbers::Seat>),
    Labels(Vec<labels::Seat>),
}

impl Walk {
    /// The value in every copy, for each of the `wanted` seats.
    #[inline(never)]
    pub fn copies(&self, wanted: &[u32]) -> Vec<[f32; BATCH]> {
        let wanted = wanted.iter().map(|&seat| seat as usize);
        match &self.seats {
            Seats::Numbers(seats) => wanted.map(|seat| cast(seats[seat])).collect(),
            Seats::Labels(seats) => wanted.map(|seat| labels::values(seats[seat])).collect(),
        }
    }

    /// The values of the batch's first copy.
    pub fn first_copy(&self) -> Vec<f32> {
        match &self.seats {
            Seats::Numbers(seats) => seats.iter().map(|seat| seat[0].as_array()[0]).collect(),
            Seats::Labels(seats) => seats.iter().map(|seat| seat.as_array()[0].into()).collect(),
        }
    }
}

/// The swap chain.
pub struct Chain {
    /// Who is paired with whom at each step.
    pub plan: Plan,
    /// Each row's natural parameters.
    pub natural: Natural,
}

impl Chain {
    /// Walks from the `observed` values, seat by seat, to the hub, and shows `watch` each step's cut and result.
    pub fn hub(
        &self,
        observed: &[f32],
        random: &mut Generator,
        mut watch: impl FnMut(usize, &Walk),
    ) -> Vec<f32> {
        let mut walk = self.start(observed, random);
        for cut in self.plan.inward() {
            self.step(&mut walk, cut);
            watch(cut, &walk);
        }
        walk.first_copy()
    }

    /// Walks a batch of copies from the hub.
    pub fn batch(&self, hub: &[f32], random: &mut Generator) -> Walk {
        let mut walk = self.start(hub, random);
        self.plan.outward().for_each(|cut| self.step(&mut walk, cut));
        walk
    }

    fn start(&self, values: &[f32], random: &mut Generator) -> Walk {
        let seats = match self.natural {
            Natural::FewLabels(_) => {
                Seats::Labels(values.iter().map(|&value| labels::Seat::splat(code(value) as u8)).collect())
            }
            _ => Seats::Numbers(values.iter().map(|&value| [f32x4::splat(value); BATCH / 4]).collect()),
        };
        Walk { seats, bits: Bits::new(random) }
    }

    fn step(&self, Walk { seats, bits }: &mut Walk, cut: usize) {
        let plan = &self.plan;
        match (&self.natural, seats) {
            (Natural::Linear(slopes), Seats::Numbers(seats)) => {
                numbers::step(plan, cut, seats, slopes, bits, |here, there| {
                    let slope = here - there;
                    move |first, second| (second - first) * slope
                });
            }
            (Natural::Quadratic(pairs), Seats::Numbers(seats)) => {
                numbers::step(plan, cut, seats, pairs, bits, |here, there| {
                    let [slope, curve] = [0, 1].map(|term| here[term] - there[term]);
                    move |first, second| (second - first) * (slope + (first + second) * curve)
                });
            }
            (Natural::ManyLabels(table), Seats::Numbers(seats)) => {
                numbers::step(plan, cut, seats, table, bits, |here, there| {
                    let there = &there[..here.len()];
                    let lean = move |values: f32x4| {
                        f32x4::from(values.to_array().map(code).map(|label| here[label] - there[label]))
                    };
                    move |first, second| lean(second) - lean(first)
                });
            }
            (Natural::FewLabels(odds), Seats::Labels(seats)) => odds.step(plan, cut, seats, bits),
            _ => unreachable!("a walk starts with the seats that its chain needs"),
        }
    }
}
