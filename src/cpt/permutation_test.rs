//! A prepared test: the fitted model, the sampler and the chain's start. Batches can be drawn in any order, by any
//! number of workers.

use super::exact::{Margins, StratifiedShuffle};
use super::model::FittedModels;
use super::sign_flips::SignFlips;
use super::statistic::nonlinear::NonlinearTerms;
use super::statistic::{Association, ConditionalStatistic, Covariances, Entry, Statistic, entries_of};
use super::swap::{Chain, ChainState, Pairings};
use super::term_shuffle::TermShuffle;
use super::{BATCH, Hypothesis, SamplerChoice, Settings, Significance, StatisticKind, TestInput, validation};
use crate::error::Result;
use crate::limits;
use crate::stats::regression::{Clusters, RegressionData, Standardised, Strata};
use crate::stats::{Purpose, Variable, normal_scores, skewness, stream};
use std::ops::Range;
use std::sync::OnceLock;

/// Statistics closer than this many standard errors are ties: what separates them is rounding.
const TIE_TOLERANCE: f64 = 1e-6;
/// A response is tested by its normal scores if it is more skewed than the first, and its residuals than the second.
const MAX_SKEWNESS: [f64; 2] = [2.0, 1.0];

pub(super) enum Sampler {
    Tables(Margins),
    StratifiedShuffle(StratifiedShuffle),
    Swap { chain: Chain, positions: Vec<u32>, hub: OnceLock<Vec<f32>> },
    SignFlips(SignFlips),
    Terms(TermShuffle),
}

/// A test that is ready to draw its permutations.
pub struct PermutationTest {
    pub(super) input: TestInput,
    pub(super) settings: Settings,
    pub(super) data: RegressionData,
    /// The response in its own units, if `data` has its normal scores.
    pub(super) amounts: Option<Standardised>,
    pub(super) fits: FittedModels,
    pub(super) sampler: Sampler,
    conditional: ConditionalStatistic,
    nonlinear: Option<NonlinearTerms>,
    r2: Association,
    correlation: Option<Association>,
}

/// For each permutation drawn.
#[derive(Debug, Default)]
pub struct Draws {
    /// Each permutation's statistic.
    pub statistic: Vec<f64>,
    /// NaN where signs are flipped or terms shuffled, since such a permutation is not a column.
    pub r2: Vec<f64>,
}

impl PermutationTest {
    /// Fits the model, and chooses the sampler.
    pub fn new(mut input: TestInput, settings: Settings) -> Result<Self> {
        validation::columns(&input, settings.statistic)?;
        let strata_of = |input: &TestInput| {
            let mut strata =
                Strata::new(&input.conditions, input.condition().is_some(), &input.fit_weights());
            if let Some(bands) = &input.bands {
                strata.bands =
                    (0..strata.count()).map(|stratum| bands.codes[strata.first_row(stratum)]).collect();
            }
            strata
        };
        let mut strata = strata_of(&input);
        validation::settings(&input, &settings, strata.are_discrete)?;
        let is_exact = strata.are_discrete && settings.sampler == SamplerChoice::Auto;
        let margins =
            (is_exact && input.has_plain_rows()).then(|| Margins::if_quicker(&input, &strata)).flatten();
        if margins.is_none() && input.people.iter().any(|&people| people > 1.0) {
            input = input.expand_counts()?;
            strata = strata_of(&input);
        }
        let people = input.fit_weights();
        let response = Standardised::new(&input.response, &people);
        let permuted = Standardised::for_permuting(&input.permuted, &people);
        let cells = response.width() as f64 * permuted.width() as f64 * strata.band_count() as f64;
        limits::check(cells, limits::MAX_TABLE_CELLS, "combinations of labels", "Merge rare labels.")?;
        let clusters = Clusters::of(input.cluster.as_ref())
            .or_else(|| input.weight.as_ref().map(|_| Clusters::singletons(people.len())));
        let mut data = RegressionData { response, permuted, strata, people, clusters };
        let fit = |data: &RegressionData| {
            FittedModels::new(data, &input.conditions, (!is_exact).then_some(settings.model))
        };
        let mut fits = fit(&data)?;
        let mut amounts = None;
        if settings.statistic == StatisticKind::Conditional && is_skewed(&data, &fits) {
            let scores = Variable::numeric("", normal_scores(&data.response.values, &data.people));
            amounts = Some(std::mem::replace(&mut data.response, Standardised::new(&scores, &data.people)));
            fits = fit(&data)?;
        }
        let sampler = match (margins, &data.clusters) {
            (_, Some(clusters)) => match TermShuffle::new(&input, &data, &fits) {
                Some(terms) => Sampler::Terms(terms),
                None => Sampler::SignFlips(SignFlips::new(&data, &fits, clusters)?),
            },
            (Some(margins), _) => Sampler::Tables(margins),
            _ if is_exact => {
                let RegressionData { permuted, strata, .. } = &data;
                let rows = (0..strata.count()).map(|stratum| &strata.order[strata.span(stratum)]);
                Sampler::StratifiedShuffle(StratifiedShuffle::new(&permuted.values, rows))
            }
            _ => {
                // The maximum-likelihood distribution then allows no other permutation, although a smoothed one would.
                let is_frozen = !fits.are_joint() && condition_fixes_labels(&data);
                let steps = if is_frozen { 0 } else { settings.steps };
                let pairings =
                    Pairings::new(data.people.len(), steps, &mut stream(settings.seed, Purpose::Pairings, 0));
                let natural = fits
                    .distribution
                    .natural(pairings.row_order.iter().map(|&row| data.strata.of(row as usize)));
                Sampler::Swap {
                    positions: pairings.positions(),
                    chain: Chain { pairings, natural },
                    hub: OnceLock::new(),
                }
            }
        };
        let RegressionData { response, permuted, people, .. } = &data;
        let response = amounts.as_ref().unwrap_or(response);
        Ok(Self {
            conditional: ConditionalStatistic::new(&data, &fits, is_exact),
            nonlinear: (settings.statistic == StatisticKind::Conditional)
                .then(|| NonlinearTerms::new(&data, &fits, is_exact))
                .flatten(),
            r2: Association::r2(response, permuted, people, settings.hypothesis != Hypothesis::Full),
            correlation: (settings.statistic == StatisticKind::Correlation)
                .then(|| Association::correlation(response, permuted, people)),
            input,
            settings,
            data,
            amounts,
            fits,
            sampler,
        })
    }

    /// The response in its own units.
    pub(super) fn response(&self) -> &Standardised {
        self.amounts.as_ref().unwrap_or(&self.data.response)
    }

    /// The observed permuted values of the given rows.
    pub(super) fn values_at(&self, rows: &[u32]) -> Vec<f32> {
        rows.iter().map(|&row| self.data.permuted.values[row as usize] as f32).collect()
    }

    pub(super) fn observed_entries(&self) -> impl Iterator<Item = Entry<1>> {
        entries_of(&self.data.permuted.values, &self.data.people)
    }

    /// The chosen statistic and R², of `L` permutations.
    fn measure<const L: usize, I: Iterator<Item = Entry<L>>>(
        &self,
        entries: impl Fn() -> I,
    ) -> [[f64; L]; 2] {
        let r2 = self.r2.of(entries());
        let statistic = match &self.correlation {
            Some(correlation) => correlation.of(entries()),
            None if self.settings.statistic == StatisticKind::R2 => r2,
            None => {
                let linear = self.conditional.covariances(&entries);
                let nonlinear_part =
                    self.nonlinear.as_ref().map_or([0.0; L], |nonlinear| nonlinear.of(entries()));
                std::array::from_fn(|lane| linear[lane].statistic() + nonlinear_part[lane])
            }
        };
        [statistic, r2]
    }

    /// The same for a batch, from each row's value in every permutation.
    pub(super) fn measure_batch(&self, permutations: &[[f32; BATCH]]) -> [[f64; BATCH]; 2] {
        self.measure(|| permutations.iter().enumerate().map(|(row, &values)| (row as u32, values, 1.0)))
    }

    /// The same for one table, from each cell's row, the row whose value it holds, and its count.
    #[inline(never)]
    fn measure_table(&self, cells: &[(u32, u32, f64)]) -> [[f64; 1]; 2] {
        let values = &self.data.permuted.values;
        self.measure(|| cells.iter().map(|&(row, source, n)| (row, [values[source as usize] as f32], n)))
    }

    /// The observed statistic and R².
    pub fn observed(&self) -> [f64; 2] {
        let [[statistic], [r2]] = self.measure(|| self.observed_entries());
        let signs = match &self.sampler {
            Sampler::SignFlips(signs) => signs,
            Sampler::Terms(terms) => return [terms.observed(), r2],
            _ => return [statistic, r2],
        };
        let (covariances, nonlinear_part) = signs.observed();
        [covariances.statistic() + nonlinear_part, r2]
    }

    /// The observed sums of each pair of columns, and the evidence of a curve.
    pub(super) fn observed_evidence(&self) -> (Covariances, f64) {
        if let Sampler::SignFlips(signs) = &self.sampler {
            return signs.observed();
        }
        let [covariances] = self.conditional.covariances(|| self.observed_entries());
        let [nonlinear_part] =
            self.nonlinear.as_ref().map_or([0.0], |nonlinear| nonlinear.of(self.observed_entries()));
        (covariances, nonlinear_part)
    }

    /// The smallest statistic that counts as reaching the observed one.
    pub fn cutoff(&self) -> f64 {
        let [observed, _] = self.observed();
        let on_r_scale = TIE_TOLERANCE / self.data.strata.total().sqrt();
        let squared = |tolerance: f64| 2.0 * observed.sqrt() * tolerance + tolerance * tolerance;
        let allowance = match self.settings.statistic {
            StatisticKind::Correlation => on_r_scale,
            StatisticKind::R2 => squared(on_r_scale),
            StatisticKind::Conditional => squared(TIE_TOLERANCE),
        };
        observed - allowance - 1e-14 - 1e-12 * observed.abs()
    }

    /// How many batches hold the permutations.
    pub fn batches(&self) -> usize {
        self.settings.batches()
    }

    /// The permutations of some batches. A permutation is the same however many others are drawn.
    pub fn draw(&self, batches: Range<usize>) -> Draws {
        let mut draws = Draws::default();
        let wanted = self.settings.permutations.saturating_sub(batches.start * BATCH);
        for batch in batches {
            let rng = &mut stream(self.settings.seed, Purpose::Permutations, batch as u64);
            match &self.sampler {
                Sampler::Tables(margins) => {
                    (0..BATCH).for_each(|_| draws.push(self.measure_table(&margins.draw(rng))))
                }
                Sampler::StratifiedShuffle(shuffle) => draws.push(self.measure_batch(&shuffle.batch(rng))),
                Sampler::SignFlips(signs) => draws.push([signs.draw(rng), [f64::NAN; BATCH]]),
                Sampler::Terms(terms) => draws.push([terms.draw(rng), [f64::NAN; BATCH]]),
                Sampler::Swap { chain, positions, hub } => {
                    let walk = chain.batch(hub.get_or_init(|| self.walk_to_hub(chain, |_, _| ())), rng);
                    draws.push(self.measure_batch(&walk.permutations(positions)));
                }
            }
        }
        draws.statistic.truncate(wanted);
        draws.r2.truncate(wanted);
        draws
    }

    /// Draws every permutation on this thread.
    pub fn p_value(&self) -> f64 {
        Significance::of(self.cutoff(), &self.draw(0..self.settings.batches()).statistic).p
    }

    pub(super) fn walk_to_hub(&self, chain: &Chain, watch: impl FnMut(usize, &ChainState)) -> Vec<f32> {
        chain.hub(
            &self.values_at(&chain.pairings.row_order),
            &mut stream(self.settings.seed, Purpose::Hub, 0),
            watch,
        )
    }
}

impl Draws {
    #[inline(never)]
    fn push<const L: usize>(&mut self, [statistic, r2]: [[f64; L]; 2]) {
        self.statistic.extend(statistic);
        self.r2.extend(r2);
    }
}

/// A long tail would drown a gap. The permuted column has no say in this, so the choice keeps the test's level.
fn is_skewed(data: &RegressionData, fits: &FittedModels) -> bool {
    let RegressionData { response, people, .. } = data;
    let is_over = |values: &[f64], max: f64| skewness(values, people).abs() > max;
    // What a fit leaves of a response that the conditions determine is rounding, which has no shape.
    let without_rounding = |residual: f64| if residual.abs() < TIE_TOLERANCE { 0.0 } else { residual };
    let residuals =
        || fits.residuals(data, &response.values).into_iter().map(without_rounding).collect::<Vec<_>>();
    response.is_amount()
        && is_over(&response.values, MAX_SKEWNESS[0])
        && is_over(&residuals(), MAX_SKEWNESS[1])
}

/// Whether each label has its own range of the condition.
fn condition_fixes_labels(RegressionData { permuted, strata, .. }: &RegressionData) -> bool {
    let mut runs = 1;
    for rows in strata.order.windows(2) {
        let previous = rows[0] as usize;
        let next = rows[1] as usize;
        if permuted.values[previous] != permuted.values[next] {
            runs += 1;
            if runs > permuted.width() || strata.of(previous) == strata.of(next) {
                return false;
            }
        }
    }
    true
}
