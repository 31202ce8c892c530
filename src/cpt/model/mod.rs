//! How the shuffled variable and the response each depend on the conditions.

mod hats;
mod held;
mod joint;
mod jumps;
mod law;

pub use held::{HeldEqual, Leftovers};
pub use law::Law;

use super::Model;
use super::clusters::Clusters;
use super::standard::Standard;
use super::strata::{ByStratum, Strata};
use crate::error::Result;
use crate::gam::Shape;
use crate::limits;
use crate::table::Variable;
use hats::Hats;
use joint::{Joint, Regression};

/// The variables of a question, ready for fitting.
pub struct Data {
    pub response: Standard,
    pub shuffled: Standard,
    pub strata: Strata,
    /// How much each row counts in a fit: its people, or its weight scaled to a mean of 1.
    pub people: Vec<f64>,
    /// There with clusters or weights.
    pub clusters: Option<Clusters>,
}

pub struct Fits {
    pub law: Law,
    /// The response's expected columns.
    pub response: ByStratum,
    /// The positions of conditions in which both variables show a pattern that could not be fitted.
    pub misfit: Vec<usize>,
    /// How many terms the response is fitted on.
    pub terms: usize,
    basis: Basis,
}

/// What the response is fitted on.
enum Basis {
    Levels,
    Splines { intervals: usize, jumps: Vec<usize> },
    Joint(Regression),
}

impl Fits {
    /// With no `model`, each stratum's own means and variances: all that the exact sampler needs.
    #[inline(never)]
    pub fn new(data: &Data, conditions: &[Variable], model: Option<Model>) -> Result<Self> {
        let Data { response, shuffled, strata, people, clusters } = data;
        let advice = "Merge rare labels, or condition on a column with fewer distinct values.";
        let rows = if model.is_some() { people.len() } else { strata.count() };
        let cells = rows as f64 * response.width().max(shuffled.width()) as f64;
        limits::check(cells, limits::MODEL_CELLS, "rows times labels for the model", advice)?;

        let sums = strata.sums_of(response, people);
        let Some(model) = model.filter(|_| !strata.are_discrete) else {
            let levels = Hats::at_every(strata);
            let law = match model {
                None => Law::empirical(data, &levels),
                Some(Model::Flexible) => Law::flexible(data, &levels),
                Some(Model::Gam | Model::Linear) => Law::flexible(data, &levels).with_pooled_variance(data),
            };
            let response = levels.least_squares(&sums);
            return Ok(Self {
                law,
                response,
                misfit: Vec::new(),
                terms: strata.count(),
                basis: Basis::Levels,
            });
        };
        if conditions.len() > 1 || clusters.is_some() {
            return Ok(Self::joint(data, Joint::new(data, conditions)?));
        }
        let total = strata.total();
        // Found from the response alone: under the null they say nothing of how the shuffled values are arranged.
        let jumps = jumps::find(response, strata);
        let law = match model {
            Model::Flexible => {
                Law::flexible(data, &Hats::spaced(strata, (libm::cbrt(total) - 1e-9).ceil() as usize, &jumps))
            }
            Model::Gam => Law::additive(data, Shape::Spline)?,
            Model::Linear => Law::additive(data, Shape::Line)?,
        };
        let intervals = (2.0 * total.sqrt()).ceil() as usize;
        let hats = Hats::spaced(strata, intervals, &jumps);
        let basis = Basis::Splines { intervals, jumps };
        Ok(Self { law, response: hats.least_squares(&sums), misfit: Vec::new(), terms: hats.knots, basis })
    }

    #[inline(never)]
    fn joint(data: &Data, Joint { regression, misfit }: Joint) -> Self {
        let strata = &data.strata;
        let means = |variable: &Standard| {
            let mut means = ByStratum::zeros(strata.count(), variable.width());
            for column in 0..variable.width() {
                let values = variable.column(column);
                let residuals = regression.residuals(&values);
                for stratum in 0..strata.count() {
                    let row = strata.first_row(stratum);
                    means[stratum][column] = values[row] - residuals[row];
                }
            }
            means
        };
        let terms = regression.rank();
        // Flipped signs make their own allowance for the fit.
        let law = Law::drawn_in(data, means(&data.shuffled), if data.clusters.is_some() { 0 } else { terms });
        Self { law, response: means(&data.response), misfit, terms, basis: Basis::Joint(regression) }
    }

    /// Whether the fits are functions of several conditions, or of weighted rows, and so have no curve to show.
    pub fn are_joint(&self) -> bool {
        matches!(self.basis, Basis::Joint(_))
    }

    /// What the response's terms leave of any column.
    pub fn residuals(&self, data: &Data, values: &[f64]) -> Vec<f64> {
        let strata = &data.strata;
        let hats = match &self.basis {
            Basis::Levels => Hats::at_every(strata),
            Basis::Splines { intervals, jumps } => Hats::spaced(strata, *intervals, jumps),
            Basis::Joint(regression) => return regression.residuals(values),
        };
        let means = hats.least_squares(&strata.sum(|row| data.people[row] * values[row]));
        values.iter().enumerate().map(|(row, value)| value - means[strata.of(row)][0]).collect()
    }

    /// The share of one person's noise that the response's fit absorbs; for a model, its average.
    pub fn leverage(&self, data: &Data, row: usize) -> f64 {
        match self.basis {
            Basis::Levels => 1.0 / data.strata.people[data.strata.of(row)],
            _ => self.terms as f64 / data.people.len() as f64,
        }
    }
}
