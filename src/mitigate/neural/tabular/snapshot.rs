//! A snapshot of a run for its live figure, on a sample of the held-out rows.

use super::batches::Batch;
use super::model_trait::Arrows;
use super::row_changes::{self, FeatureChanges, ShownPerson};
use super::run::TableTraining;
use crate::error::Result;
use crate::mitigate::contrastive_examples::{Neighbours, other_groups};
use crate::mitigate::metadata::OutputKind;
use crate::mitigate::method::TrainingLog;
use crate::mitigate::neural::layers::one_hot;
use crate::mitigate::neural::training::LossCurves;
use crate::mitigate::proxies::fit_group_probe;
use crate::models::{Dataset, FeatureMatrix};
use crate::stats::{Purpose, linspace, sigmoid, stream};
use serde::Serialize;
use tsify::Tsify;

/// Rows in a picture: few while it must keep up with training.
const LIVE_ROWS: usize = 800;
const FINAL_ROWS: usize = 6_000;
const BINS: usize = 10;
const SCATTERED: usize = 500;
/// People shown from each cell of group and outcome.
const FROM_EACH_CELL: usize = 5;

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct TableSnapshot {
    losses: LossCurves,
    groups: Vec<String>,
    code: Option<RepresentationSnapshot>,
    chances: Option<ProbabilityHistograms>,
    arrows: Option<Arrows>,
    /// The features other than the group.
    columns: Vec<String>,
    features: Vec<FeatureChanges>,
    people: Vec<ShownPerson>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct RepresentationSnapshot {
    /// For some rows: the group, the score for the outcome, and a linear probe's log odds of the first group.
    group: Vec<u32>,
    score: Vec<f64>,
    tell: Vec<f64>,
    /// Each group's mean of each number in the code, and each number's weight in the score, with the intercept last.
    means: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

/// For each group, the share of its rows whose predicted probability lies between each two edges.
#[derive(Debug, Serialize, Tsify)]
pub struct ProbabilityHistograms {
    edges: Vec<f64>,
    shares: Vec<Vec<f64>>,
}

impl TableTraining {
    /// The same rows every time.
    pub(super) fn sample(&self, data: &Dataset, max: usize) -> Dataset {
        data.select(&data.sample(max, &mut stream(self.seed, Purpose::Demonstration, 0)))
    }

    pub fn picture(&self) -> Result<TableSnapshot> {
        let size = if self.training.is_finished() { FINAL_ROWS } else { LIVE_ROWS };
        let features = match self.product {
            OutputKind::Decision | OutputKind::Code => Vec::new(),
            OutputKind::Translation | OutputKind::Contrastive => {
                let shown = self.sample(&self.split.test, size);
                let rewritten = match self.product {
                    OutputKind::Contrastive => self.contrastives(&shown)?.rows,
                    _ => self.translate(&shown)?,
                };
                row_changes::by_feature(&self.layout, &shown, &rewritten)
            }
        };
        Ok(TableSnapshot {
            losses: self.training.curves(),
            groups: self.split.test.names.clone(),
            code: (self.product == OutputKind::Code)
                .then(|| self.representation_snapshot(size))
                .transpose()?,
            chances: (self.product == OutputKind::Decision)
                .then(|| self.probability_histograms(size))
                .transpose()?,
            columns: self.layout.blocks.iter().map(|block| block.name.clone()).collect(),
            arrows: self.model.arrows(),
            people: self.shown_people()?,
            features,
        })
    }

    fn probability_histograms(&self, size: usize) -> Result<ProbabilityHistograms> {
        let shown = self.represent(&self.sample(&self.split.test, size))?;
        let sizes = shown.sizes();
        let mut shares = vec![vec![0.0; BINS]; shown.names.len()];
        for (row, group) in shown.group.iter().map(|&group| group as usize).enumerate() {
            let bin = (sigmoid(shown.rows.entry(row, 0).1) * BINS as f64) as usize;
            shares[group][bin.min(BINS - 1)] += 1.0 / (sizes[group][0] + sizes[group][1]);
        }
        Ok(ProbabilityHistograms { edges: linspace(0.0, 1.0, BINS).collect(), shares })
    }

    fn representation_snapshot(&self, size: usize) -> Result<RepresentationSnapshot> {
        let represented = |data, max| self.represent(&self.sample(data, max));
        let training = represented(&self.split.training, size)?;
        let test = represented(&self.split.test, size)?;
        let predictor = self.classifier(&training, &mut TrainingLog::default())?;
        // Trees have no direction, and no figure asks for them.
        let weights = predictor
            .linear()
            .map_or_else(|| vec![0.0; training.rows.width], |linear| linear.weights.clone());
        let mean_of = |group: u32| {
            let is_member: Vec<f64> = test.group.iter().map(|&own| f64::from(own == group)).collect();
            let sums = test.rows.transposed_times(&is_member);
            let (size, sums) = sums.split_last().expect("the intercept's column counts the rows");
            sums.iter().map(|sum| sum / size.max(1.0)).collect()
        };
        let scattered = represented(&self.split.test, SCATTERED)?;
        Ok(RepresentationSnapshot {
            score: scattered.rows.times(&weights),
            tell: scattered.rows.times(&fit_group_probe(&training.rows, &training.group, 0).weights),
            means: (0..test.names.len() as u32).map(mean_of).collect(),
            group: scattered.group,
            weights,
        })
    }

    /// A few held-out people, each beside what the model makes of them, if that is a row.
    fn shown_people(&self) -> Result<Vec<ShownPerson>> {
        let test = &self.split.test;
        let mut taken = vec![0; 2 * test.names.len()];
        let has_room = |&row: &u32| {
            let count = &mut taken[test.cell(row as usize)];
            *count += 1;
            *count <= FROM_EACH_CELL
        };
        let shown = test.select(&(0..test.count() as u32).filter(has_room).collect::<Vec<_>>());
        let versions = match self.product {
            OutputKind::Translation => vec![self.translate(&shown)?],
            OutputKind::Contrastive => self.generated_and_nearest(&shown)?,
            OutputKind::Code | OutputKind::Decision => self.reconstruct(&shown)?,
        };
        // A decoding for another group is compared with the first, or errors that both share would hide the difference.
        let before =
            |at: usize| if self.product == OutputKind::Code && at > 0 { &versions[0] } else { &shown.rows };
        let versions: Vec<_> =
            versions.iter().enumerate().map(|(at, version)| [version, before(at)]).collect();
        let rows = if versions.is_empty() { 0..0 } else { 0..shown.count() };
        Ok(rows.map(|row| row_changes::person(&self.layout, &shown, &versions, row)).collect())
    }

    /// The model's contrastive examples, and then the nearest real rows of the same groups.
    fn generated_and_nearest(&self, shown: &Dataset) -> Result<Vec<FeatureMatrix>> {
        let contrastives = self.contrastives(shown)?;
        let training = &self.split.training;
        let distance_metric = self.options.distance_metric(&training.rows.features);
        let neighbours =
            Neighbours::new(training, &distance_metric, &mut stream(self.seed, Purpose::Training, 0));
        let nearest = training.rows.select(&neighbours.nearest(&shown.rows, &contrastives.group));
        Ok(vec![contrastives.rows, nearest])
    }

    /// The rows decoded for their own groups and for others, by a model that has a decoder.
    fn reconstruct(&self, shown: &Dataset) -> Result<Vec<FeatureMatrix>> {
        let rows: Vec<u32> = (0..shown.count() as u32).collect();
        let batch = Batch::of(&self.layout, shown, &rows, shown.group.clone())?;
        let others =
            other_groups(&shown.group, &self.row_index.present, &mut stream(self.seed, Purpose::Training, 1));
        let mut versions = Vec::new();
        for groups in [&batch.groups, &one_hot(&others, self.layout.groups)?] {
            if let Some(reconstruct) = self.model.reconstruct(&batch, groups)? {
                versions.push(self.layout.encode(&reconstruct, &shown.rows)?);
            }
        }
        Ok(versions)
    }
}
