//! A graph that a user drew over a table's columns, and the path effects that follow from it.

use super::{Arrow, CausalModel, Graph, Moments, PathEffects};
use crate::error::{ErrorCode, Result, Warning};
use crate::stats::{Labels, Purpose, Variable, sort_indexed, stream};
use crate::table::{Columns, CompleteCases, RowCounts, Table};
use crate::wording::quoted;
use rand::RngExt;
use rand_distr::Binomial;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// People are split at random into this many blocks, and the jackknife leaves out each in turn.
const BLOCKS: usize = 40;
/// The 97.5% point of Student's t with one degree of freedom fewer than there are blocks.
const T_QUANTILE: f64 = 2.022_690_9;

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct PathQuestion {
    pub columns: Vec<String>,
    pub arrows: Vec<Arrow>,
    pub unfair: Vec<Arrow>,
    pub source: usize,
    pub target: usize,
    /// Labels of the source. One that is left out, or that the source lacks, is the most common still free.
    #[tsify(optional)]
    pub reference: Option<String>,
    #[tsify(optional)]
    pub compared: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Contrast {
    pub reference: String,
    pub compared: String,
    /// All of the source's, the most common first.
    pub labels: Vec<String>,
}

/// Half the width of each 95% interval.
#[derive(Debug, Serialize, Tsify)]
pub struct Margins {
    pub paths: Vec<f64>,
    pub total: f64,
    pub unfair: f64,
    pub allowed: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct PathReport {
    pub effects: PathEffects,
    /// `null` if people are too few, or the fit depends on only a few of them.
    pub margins: Option<Margins>,
    /// The plain gap or slope in the table, whatever causes it.
    pub observed: f64,
    /// `null` for a numeric source, whose effects are per unit.
    pub contrast: Option<Contrast>,
    /// For each column of two labels, the one whose probability is modelled.
    #[tsify(type = "(string | null)[]")]
    pub counted: Vec<Option<String>>,
    pub rows: RowCounts,
    pub warnings: Vec<Warning>,
}

impl PathQuestion {
    pub fn answer(&self, table: &Table, options: &Columns) -> Result<PathReport> {
        let Self { source, target, .. } = *self;
        let graph = Graph::new(&self.columns, &self.arrows)?;
        if source == target || source.max(target) >= self.columns.len() {
            return ErrorCode::BadOption
                .fail("Choose two different columns of the graph as cause and effect.");
        }
        let CompleteCases { mut variables, people, rows, warnings } =
            CompleteCases::read(table, &self.columns, options)?;
        count_positive(&mut variables[target], options.positive.as_deref())?;
        let blocks = jackknife_blocks(&variables, &people)?;
        let everyone = blocks[1..].iter().fold(blocks[0].clone(), |sum, block| sum.plus(1.0, block));
        let (change, contrast) = self.contrast(&variables[source], &people);
        let effects_in = |graph: &Graph, moments: &Moments| {
            CausalModel::fit(graph.clone(), moments)
                .map(|fit| fit.path_effects(source, change, target, &self.unfair))
        };

        let effects = effects_in(&graph, &everyone)?;
        let refits = blocks.iter().map(|block| effects_in(&graph, &everyone.plus(-1.0, block)).ok());
        let refits = refits.collect::<Option<Vec<_>>>().filter(|_| everyone.people() >= BLOCKS as f64);
        let counted = |variable: &Variable| {
            variable.labels().filter(|labels| labels.names.len() == 2).map(|labels| labels.names[1].clone())
        };
        Ok(PathReport {
            effects,
            margins: refits.map(|refits| Margins::of(&refits)),
            observed: effects_in(&Graph::new(&self.columns, &[(source, target)])?, &everyone)?.total,
            contrast,
            counted: variables.iter().map(counted).collect(),
            rows,
            warnings,
        })
    }

    /// The source's value before and after.
    fn contrast(&self, source: &Variable, people: &[f64]) -> ((f64, f64), Option<Contrast>) {
        let Some(labels) = source.labels() else { return ((0.0, 1.0), None) };
        let mut sizes = vec![0.0; labels.names.len()];
        labels.codes.iter().zip(people).for_each(|(&code, people)| sizes[code as usize] += people);
        let by_size: Vec<usize> =
            sort_indexed(sizes.iter().map(|size| -size)).iter().map(|at| at.1 as usize).collect();
        let find = |label: &Option<String>| label.as_deref().and_then(|label| labels.find(label));
        let reference = find(&self.reference).unwrap_or(by_size[0]);
        let next_largest = by_size[usize::from(by_size[0] == reference)];
        let compared = find(&self.compared).filter(|&code| code != reference).unwrap_or(next_largest);
        let name = |&code: &usize| labels.names[code].clone();
        let contrast = Contrast {
            reference: name(&reference),
            compared: name(&compared),
            labels: by_size.iter().map(name).collect(),
        };
        ((reference as f64, compared as f64), Some(contrast))
    }
}

/// Makes a categorical target binary.
fn count_positive(target: &mut Variable, positive: Option<&str>) -> Result<()> {
    let Some(labels) = target.labels() else { return Ok(()) };
    match positive.and_then(|positive| labels.find_class(positive)) {
        Some(code) => {
            let names = [String::new(), labels.names[code].clone()];
            let flags = labels.codes.iter().map(|&other| other as usize == code);
            *target = Variable::categorical(&target.name, Labels::binary(flags, names));
            Ok(())
        }
        None if labels.names.len() <= 2 => Ok(()),
        None => ErrorCode::PositiveNeeded.fail(format!(
            "Column {} has {} labels, so an effect on it is not one number. Choose a column of numbers or of two labels.",
            quoted(&target.name),
            labels.names.len()
        )),
    }
}

/// The people of one row may fall into different blocks.
fn jackknife_blocks(variables: &[Variable], people: &[f64]) -> Result<Vec<Moments>> {
    let mut blocks = vec![Moments::empty(variables)?; BLOCKS];
    let mut rng = stream(0, Purpose::Split, 0);
    for (row, &people) in people.iter().enumerate() {
        let mut left = people as u64;
        if left <= BLOCKS as u64 {
            (0..left)
                .for_each(|_| blocks[rng.random_range(0..BLOCKS as u32) as usize].add(variables, row, 1.0));
            continue;
        }
        for (at, block) in blocks.iter_mut().enumerate() {
            let taken =
                Binomial::new(left, 1.0 / (BLOCKS - at) as f64).map_or(left, |binomial| rng.sample(binomial));
            block.add(variables, row, taken as f64);
            left -= taken;
        }
    }
    Ok(blocks)
}

impl Margins {
    fn of(refits: &[PathEffects]) -> Self {
        let margin = |value: &dyn Fn(&PathEffects) -> f64| {
            let mean = refits.iter().map(value).sum::<f64>() / BLOCKS as f64;
            let squares: f64 = refits.iter().map(|refit| (value(refit) - mean).powi(2)).sum();
            T_QUANTILE * (squares * (BLOCKS - 1) as f64 / BLOCKS as f64).sqrt()
        };
        Self {
            paths: (0..refits[0].paths.len()).map(|at| margin(&|refit| refit.paths[at].effect)).collect(),
            total: margin(&|refit| refit.total),
            unfair: margin(&|refit| refit.unfair),
            allowed: margin(&|refit| refit.allowed),
        }
    }
}
