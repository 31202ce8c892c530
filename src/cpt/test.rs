//! A test made ready: its model fitted, its sampler chosen and its hub reached. Batches can then be drawn in any
//! order, by any number of workers.

use super::clusters::Clusters;
use super::exact::{Margins, Shuffle};
use super::model::{Data, Fits};
use super::signs::Signs;
use super::standard::Standard;
use super::statistic::curves::Curves;
use super::statistic::{Classic, Conditional, Covariances, Entry, Statistic};
use super::strata::Strata;
use super::swap::{Chain, Plan, Walk};
use super::{BATCH, Hypothesis, Question, SamplerChoice, Settings, Significance, StatisticKind, checks};
use crate::error::Result;
use crate::limits;
use crate::random::{Purpose, stream};
use std::cell::OnceCell;
use std::ops::Range;

/// Statistics closer than this many standard errors are ties: what separates them is rounding.
const TIE_TOLERANCE: f64 = 1e-6;

pub(super) enum Sampler {
    Tables(Margins),
    Shuffle(Shuffle),
    Swap { chain: Chain, seats: Vec<u32>, hub: OnceCell<Vec<f32>> },
    Signs(Signs),
}

/// A test that is ready to draw its copies.
pub struct PermutationTest {
    pub(super) question: Question,
    pub(super) settings: Settings,
    pub(super) data: Data,
    pub(super) fits: Fits,
    pub(super) sampler: Sampler,
    conditional: Conditional,
    curves: Option<Curves>,
    r2: Classic,
    correlation: Option<Classic>,
}

/// For each copy drawn.
#[derive(Debug, Default)]
pub struct Draws {
    /// Each copy's statistic.
    pub statistic: Vec<f64>,
    /// NaN where signs are flipped, since such a copy is not a column.
    pub r2: Vec<f64>,
}

impl PermutationTest {
    /// Fits the model, and chooses the sampler.
    pub fn new(mut question: Question, settings: Settings) -> Result<Self> {
        checks::columns(&question, settings.statistic)?;
        let strata_of = |question: &Question| {
            Strata::new(&question.conditions, question.condition().is_some(), &question.masses())
        };
        let mut strata = strata_of(&question);
        checks::settings(&question, &settings, strata.are_discrete)?;
        let is_exact = strata.are_discrete && settings.sampler == SamplerChoice::Auto;
        let margins = (is_exact && question.has_plain_rows())
            .then(|| Margins::if_quicker(&question, &strata))
            .flatten();
        if margins.is_none() && question.people.iter().any(|&people| people > 1.0) {
            question = question.one_each()?;
            strata = strata_of(&question);
        }
        let people = question.masses();
        let response = Standard::new(&question.response, &people);
        let shuffled = Standard::for_shuffling(&question.shuffled, &people);
        let cells = response.width() as f64 * shuffled.width() as f64 * strata.band_count() as f64;
        limits::check(cells, limits::TABLE_CELLS, "combinations of labels", "Merge rare labels.")?;
        let data = Data { response, shuffled, strata, people, clusters: Clusters::of(&question) };
        let fits = Fits::new(&data, &question.conditions, (!is_exact).then_some(settings.model))?;
        let sampler = match (margins, &data.clusters) {
            (_, Some(clusters)) => Sampler::Signs(Signs::new(&data, &fits, clusters)?),
            (Some(margins), _) => Sampler::Tables(margins),
            _ if is_exact => {
                let Data { shuffled, strata, .. } = &data;
                let rows = (0..strata.count()).map(|stratum| &strata.order[strata.span(stratum)]);
                Sampler::Shuffle(Shuffle::new(&shuffled.values, rows))
            }
            _ => {
                // The likeliest q then allows no other arrangement, whatever a smoothed one would let through.
                let is_frozen = !fits.are_joint() && condition_fixes_labels(&data);
                let steps = if is_frozen { 0 } else { settings.steps };
                let plan = Plan::new(data.people.len(), steps, &mut stream(settings.seed, Purpose::Plan, 0));
                let natural = fits.law.natural(plan.seating.iter().map(|&row| data.strata.of(row as usize)));
                Sampler::Swap { seats: plan.seats(), chain: Chain { plan, natural }, hub: OnceCell::new() }
            }
        };
        let Data { response, shuffled, people, .. } = &data;
        Ok(Self {
            conditional: Conditional::new(&data, &fits, is_exact),
            curves: (settings.statistic == StatisticKind::Conditional)
                .then(|| Curves::new(&data, &fits, is_exact))
                .flatten(),
            r2: Classic::r2(response, shuffled, people, settings.hypothesis != Hypothesis::Full),
            correlation: (settings.statistic == StatisticKind::Correlation)
                .then(|| Classic::correlation(response, shuffled, people)),
            question,
            settings,
            data,
            fits,
            sampler,
        })
    }

    /// The observed shuffled values of the given rows.
    pub(super) fn values_at(&self, rows: &[u32]) -> Vec<f32> {
        rows.iter().map(|&row| self.data.shuffled.values[row as usize] as f32).collect()
    }

    pub(super) fn observed_entries(&self) -> impl Iterator<Item = Entry<1>> {
        self.data
            .shuffled
            .values
            .iter()
            .zip(&self.data.people)
            .zip(0..)
            .map(|((&value, &people), row)| (row, [value as f32], people))
    }

    /// The chosen statistic and R², of `L` copies.
    fn measure<const L: usize, I: Iterator<Item = Entry<L>>>(
        &self,
        entries: impl Fn() -> I,
    ) -> [[f64; L]; 2] {
        let r2 = self.r2.of(entries());
        let statistic = match &self.correlation {
            Some(correlation) => correlation.of(entries()),
            None if self.settings.statistic == StatisticKind::R2 => r2,
            None => {
                let straight = self.conditional.of(entries());
                let curved = self.curves.as_ref().map_or([0.0; L], |curves| curves.of(entries()));
                std::array::from_fn(|copy| straight[copy] + curved[copy])
            }
        };
        [statistic, r2]
    }

    /// The same for a batch, from each row's value in every copy.
    pub(super) fn measure_batch(&self, copies: &[[f32; BATCH]]) -> [[f64; BATCH]; 2] {
        self.measure(|| copies.iter().enumerate().map(|(row, &values)| (row as u32, values, 1.0)))
    }

    /// The observed statistic and R².
    pub fn observed(&self) -> [f64; 2] {
        let [[statistic], [r2]] = self.measure(|| self.observed_entries());
        let Sampler::Signs(signs) = &self.sampler else { return [statistic, r2] };
        let (covariances, curved) = signs.observed();
        [covariances.statistic() + curved, r2]
    }

    /// The observed sums of each pair of columns, and the evidence of a curve.
    pub(super) fn observed_evidence(&self) -> (Covariances, f64) {
        if let Sampler::Signs(signs) = &self.sampler {
            return signs.observed();
        }
        let [sums] = self.conditional.tally().gather(self.observed_entries());
        let [curved] = self.curves.as_ref().map_or([0.0], |curves| curves.of(self.observed_entries()));
        (self.conditional.covariances(&sums), curved)
    }

    /// The least statistic that counts as reaching the observed one.
    pub fn cutoff(&self) -> f64 {
        let [observed, _] = self.observed();
        let on_r_scale = TIE_TOLERANCE / self.data.strata.total().sqrt();
        let squared = |tolerance: f64| 2.0 * observed.sqrt() * tolerance + tolerance * tolerance;
        let slack = match self.settings.statistic {
            StatisticKind::Correlation => on_r_scale,
            StatisticKind::R2 => squared(on_r_scale),
            StatisticKind::Conditional => squared(TIE_TOLERANCE),
        };
        observed - slack - 1e-14 - 1e-12 * observed.abs()
    }

    /// The copies of some batches. A copy is the same however many others are drawn.
    pub fn draw(&self, batches: Range<usize>) -> Draws {
        let mut draws = Draws::default();
        let wanted = self.settings.permutations.saturating_sub(batches.start * BATCH);
        for batch in batches {
            let random = &mut stream(self.settings.seed, Purpose::Copies, batch as u64);
            match &self.sampler {
                Sampler::Tables(margins) => (0..BATCH).for_each(|_| {
                    let cells = margins.draw(random);
                    let values = &self.data.shuffled.values;
                    draws.push(self.measure(|| {
                        cells.iter().map(|&(row, source, n)| (row, [values[source as usize] as f32], n))
                    }));
                }),
                Sampler::Shuffle(shuffle) => draws.push(self.measure_batch(&shuffle.batch(random))),
                Sampler::Signs(signs) => draws.push([signs.draw(random), [f64::NAN; BATCH]]),
                Sampler::Swap { chain, seats, hub } => {
                    let walk = chain.batch(hub.get_or_init(|| self.walk_to_hub(chain, |_, _| ())), random);
                    draws.push(self.measure_batch(&walk.copies(seats)));
                }
            }
        }
        draws.statistic.truncate(wanted);
        draws.r2.truncate(wanted);
        draws
    }

    /// Draws every copy on this thread.
    pub fn p_value(&self) -> f64 {
        Significance::of(self.cutoff(), &self.draw(0..self.settings.batches()).statistic).p
    }

    pub(super) fn walk_to_hub(&self, chain: &Chain, watch: impl FnMut(usize, &Walk)) -> Vec<f32> {
        chain.hub(
            &self.values_at(&chain.plan.seating),
            &mut stream(self.settings.seed, Purpose::Hub, 0),
            watch,
        )
    }
}

impl Draws {
    fn push<const L: usize>(&mut self, [statistic, r2]: [[f64; L]; 2]) {
        self.statistic.extend(statistic);
        self.r2.extend(r2);
    }
}

/// Whether each label has a stretch of the condition to itself.
fn condition_fixes_labels(Data { shuffled, strata, .. }: &Data) -> bool {
    let mut stretches = 1;
    for rows in strata.order.windows(2) {
        let previous = rows[0] as usize;
        let next = rows[1] as usize;
        if shuffled.values[previous] != shuffled.values[next] {
            stretches += 1;
            if stretches > shuffled.width() || strata.of(previous) == strata.of(next) {
                return false;
            }
        }
    }
    true
}
