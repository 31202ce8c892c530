//! How the permuted variable and the response each depend on the conditions.

mod conditional_distribution;

pub use conditional_distribution::ConditionalDistribution;

use super::Model;
use crate::error::Result;
use crate::limits;
use crate::stats::Variable;
use crate::stats::gam::Shape;
use crate::stats::regression::{
    ByStratum, LeastSquares, LinearSpline, RegressionData, SelectedTerms, Standardised, discontinuities,
};

/// Further knots are needless if their F-ratio is under this many standard errors above 1, as it is 9 times in 10 for
/// noise.
const MAX_ROUGHNESS: f64 = 1.3;

pub struct FittedModels {
    pub distribution: ConditionalDistribution,
    /// The response's expected columns.
    pub response: ByStratum,
    /// A numeric response on the distribution's few knots, if neither variable needs more. Each knot carries noise from
    /// one group into the other's residuals, and that would hide a quiet group's gap.
    pub smooth_response: Option<ByStratum>,
    /// The positions of conditions in which both variables show a pattern that could not be fitted.
    pub lack_of_fit: Vec<usize>,
    /// How many terms the response is fitted on.
    pub terms: usize,
    basis: Basis,
}

/// What the response is fitted on.
enum Basis {
    Levels,
    Splines { intervals: usize, jumps: Vec<usize> },
    SelectedTerms(LeastSquares),
}

impl FittedModels {
    /// With no `model`, each stratum's own means and variances: all that the exact sampler needs.
    #[inline(never)]
    pub fn new(data: &RegressionData, conditions: &[Variable], model: Option<Model>) -> Result<Self> {
        let RegressionData { response, permuted, strata, people, clusters } = data;
        let advice = "Merge rare labels, or condition on a column with fewer distinct values.";
        let rows = if model.is_some() { people.len() } else { strata.count() };
        let cells = rows as f64 * response.width().max(permuted.width()) as f64;
        limits::check(cells, limits::MAX_MODEL_CELLS, "rows times labels for the model", advice)?;

        let on_spline = |distribution, response, spline: &LinearSpline, basis| {
            let terms = spline.knots;
            Self { distribution, response, smooth_response: None, lack_of_fit: Vec::new(), terms, basis }
        };
        let Some(model) = model.filter(|_| !strata.are_discrete) else {
            let levels = LinearSpline::at_every(strata);
            let distribution = match model {
                None => ConditionalDistribution::empirical(data, &levels),
                Some(Model::Flexible) => ConditionalDistribution::flexible(data, &levels),
                Some(Model::Gam | Model::Linear) => {
                    ConditionalDistribution::flexible(data, &levels).with_pooled_variance(data)
                }
            };
            let means = levels.least_squares(&strata.sums_of(response, people));
            return Ok(on_spline(distribution, means, &levels, Basis::Levels));
        };
        if conditions.len() > 1 || clusters.is_some() {
            return Ok(Self::joint(data, SelectedTerms::new(data, conditions)?));
        }
        let total = strata.total();
        // Found from the response alone: under the null they say nothing of how the permuted values are arranged.
        let jumps = discontinuities::find(response, strata);
        let coarse = LinearSpline::spaced(strata, (libm::cbrt(total) - 1e-9).ceil() as usize, &jumps);
        let distribution = match model {
            Model::Flexible => ConditionalDistribution::flexible(data, &coarse),
            Model::Gam => ConditionalDistribution::additive(data, Shape::Spline)?,
            Model::Linear => ConditionalDistribution::additive(data, Shape::Line)?,
        };
        let intervals = (2.0 * total.sqrt()).ceil() as usize;
        let spline = LinearSpline::spaced(strata, intervals, &jumps);
        let is_studentised = response.is_amount() && permuted.levels.is_some();
        let splines = [&coarse, &spline];
        let sums = strata.sums_of(response, people);
        let means = spline.least_squares(&sums);
        let smooth_response = is_studentised.then(|| coarse.least_squares(&sums)).filter(|smooth| {
            is_smooth(data, response, splines, [smooth, &means]) && {
                let sums = strata.sums_of(permuted, people);
                is_smooth(
                    data,
                    permuted,
                    splines,
                    splines.map(|spline| spline.least_squares(&sums)).each_ref(),
                )
            }
        });
        let basis = Basis::Splines { intervals, jumps };
        Ok(Self { smooth_response, ..on_spline(distribution, means, &spline, basis) })
    }

    #[inline(never)]
    fn joint(data: &RegressionData, SelectedTerms { regression, lack_of_fit }: SelectedTerms) -> Self {
        let strata = &data.strata;
        let means = |variable: &Standardised| {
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
        // Flipped signs correct separately for the fit.
        let fitted_terms = if data.clusters.is_some() { 0 } else { terms };
        let distribution = ConditionalDistribution::shrunk(data, means(&data.permuted), fitted_terms);
        Self {
            distribution,
            response: means(&data.response),
            smooth_response: None,
            lack_of_fit,
            terms,
            basis: Basis::SelectedTerms(regression),
        }
    }

    /// Whether the fits are functions of several conditions, or of weighted rows, and so have no curve to show.
    pub fn are_joint(&self) -> bool {
        matches!(self.basis, Basis::SelectedTerms(_))
    }

    /// The residuals of any column on the response's terms.
    pub fn residuals(&self, data: &RegressionData, values: &[f64]) -> Vec<f64> {
        let strata = &data.strata;
        let spline = match &self.basis {
            Basis::Levels => LinearSpline::at_every(strata),
            Basis::Splines { intervals, jumps } => LinearSpline::spaced(strata, *intervals, jumps),
            Basis::SelectedTerms(regression) => return regression.residuals(values),
        };
        let means = spline.least_squares(&strata.sum(|row| data.people[row] * values[row]));
        values.iter().enumerate().map(|(row, value)| value - means[strata.of(row)][0]).collect()
    }

    /// The share of one person's noise that the response's fit absorbs; for a model, its average.
    pub fn leverage(&self, data: &RegressionData, row: usize) -> f64 {
        match self.basis {
            Basis::Levels => 1.0 / data.strata.people[data.strata.of(row)],
            _ => self.terms as f64 / data.people.len() as f64,
        }
    }
}

/// Whether the first spline fits a variable as well as the second, which has more knots. Each has given its `means`.
fn is_smooth(
    data: &RegressionData,
    variable: &Standardised,
    splines: [&LinearSpline; 2],
    means: [&ByStratum; 2],
) -> bool {
    let RegressionData { strata, people, .. } = data;
    let [coarse, fine] =
        means.map(|means| strata.squares_about(variable, means, people).values.iter().sum::<f64>());
    let added = splines[1].knots as f64 - splines[0].knots as f64;
    let noise = fine / (strata.total() - splines[1].knots as f64);
    added > 0.0 && coarse - fine < noise * (added + MAX_ROUGHNESS * (2.0 * added).sqrt())
}
