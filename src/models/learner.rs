//! The base learners that a mitigation method can wrap. A model gives scores, not decisions.

use super::losses::SquaredHinge;
use super::trees::{Target, TreeSettings, Trees};
use super::{FeatureMatrix, Lbfgs, LinearModel, LogLoss};
use crate::stats::sigmoid;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Called with the fraction of the work that is done.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Learner {
    /// Summed log loss + |w|²/2, with a free intercept.
    #[default]
    Logistic,
    /// Summed squared hinge + (|w|² + b²)/2.
    Svm,
    /// Histogram gradient-boosted trees, on the log loss.
    Trees,
}

#[derive(Clone, Debug)]
pub enum Model {
    /// Its scores are log odds.
    Logistic(LinearModel),
    /// Its scores are margins.
    Svm(LinearModel),
    /// Its scores are log odds, or predictions in a regression.
    Trees(Trees),
    /// Its scores are predictions.
    Linear(LinearModel),
}

impl Learner {
    /// Trees take only the rows from `optimiser`, and only they are slow enough to report their progress.
    pub fn fit(
        self,
        optimiser: Lbfgs,
        labels: &[bool],
        weights: Option<&[f64]>,
        progress: Progress,
    ) -> Model {
        match self {
            Self::Logistic => Model::Logistic(optimiser.minimise(&LogLoss { labels, weights })),
            Self::Svm => Model::Svm(
                Lbfgs { free_intercept: false, ..optimiser }.minimise(&SquaredHinge { labels, weights }),
            ),
            Self::Trees => Model::Trees(Trees::fit(
                optimiser.rows,
                Target::Labels(labels),
                weights,
                TreeSettings::DEFAULT,
                progress,
            )),
        }
    }
}

/// The cost-minimising threshold in log odds, where a false negative costs `miss_cost` false positives.
pub fn optimal_log_odds(miss_cost: f64) -> f64 {
    0.0 - libm::log(miss_cost)
}

impl Model {
    pub fn linear(&self) -> Option<&LinearModel> {
        match self {
            Self::Logistic(linear) | Self::Svm(linear) | Self::Linear(linear) => Some(linear),
            Self::Trees(_) => None,
        }
    }

    pub fn has_converged(&self) -> bool {
        self.linear().is_none_or(|linear| linear.converged)
    }

    /// Higher means more likely positive, and 0 means even odds.
    pub fn scores(&self, rows: &FeatureMatrix) -> Vec<f64> {
        match self {
            Self::Logistic(linear) | Self::Svm(linear) | Self::Linear(linear) => rows.times(&linear.weights),
            Self::Trees(trees) => trees.scores(rows),
        }
    }

    /// The scores after each of some shuffles: a feature, and for each row the one whose value it gets there.
    pub(super) fn shuffled_scores(
        &self,
        rows: &FeatureMatrix,
        shuffles: &[(usize, Vec<u32>)],
        progress: Progress,
    ) -> Vec<Vec<f64>> {
        if let Self::Trees(trees) = self {
            return trees.shuffled_scores(rows, shuffles, progress);
        }
        let mut shuffled = rows.clone();
        let scores = |(at, (feature, sources)): (usize, &(usize, Vec<u32>))| {
            progress(at as f64 / shuffles.len() as f64);
            shuffled.set_feature(*feature, |row| rows.entry(sources[row] as usize, *feature));
            let scores = self.scores(&shuffled);
            shuffled.set_feature(*feature, |row| rows.entry(row, *feature));
            scores
        };
        shuffles.iter().enumerate().map(scores).collect()
    }

    /// The cost-minimising threshold on this model's scores. A squared hinge estimates 2p − 1.
    pub fn optimal_threshold(&self, miss_cost: f64) -> f64 {
        match self {
            Self::Svm(_) => 2.0 / (1.0 + miss_cost) - 1.0,
            _ => optimal_log_odds(miss_cost),
        }
    }

    /// A score as users see it: a probability, the SVM's margin, or a prediction.
    pub fn output_score(&self, score: f64) -> f64 {
        match self {
            Self::Logistic(_) | Self::Trees(Trees { is_regression: false, .. }) => sigmoid(score),
            _ => score,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;
    use crate::testing::one_column;

    #[test]
    fn learners_reach_closed_forms() {
        // With no feature, the free intercept is the weighted log odds.
        let labels = [true, false, false];
        let weights = [6.0, 1.0, 1.0];
        let blank = one_column(&[0.0; 3]);
        for learner in [Learner::Logistic, Learner::Trees] {
            near(
                learner.fit(Lbfgs::on(&blank), &labels, Some(&weights), &|_| {}).scores(&blank)[0],
                3f64.ln(),
                1e-4,
            );
        }
        // 2(1 − w)² + w²/2 is least at 4/5.
        let svm = Learner::Svm.fit(Lbfgs::on(&one_column(&[1.0, -1.0])), &[true, false], None, &|_| {});
        let weights = &svm.linear().unwrap().weights;
        near(weights[0], 0.8, 1e-9);
        near(weights[1], 0.0, 1e-9);
    }

    #[test]
    fn shuffled_scores_are_those_of_the_shuffled_rows() {
        use crate::models::FeatureInfo;
        use rand::{RngExt, seq::SliceRandom};
        let rng = &mut crate::testing::seeded(1);
        let values: Vec<[f64; 3]> = (0..200).map(|_| [(); 3].map(|()| rng.random_range(-1.0..1.0))).collect();
        let labels: Vec<bool> = values.iter().map(|[a, b, c]| a * b + c > 0.0).collect();
        let info = |name: &str| FeatureInfo { name: name.to_owned(), categorical: false, sensitive: false };
        let rows = FeatureMatrix::new(["a", "b", "c"].map(info).into(), 3, 200, |row, at| {
            (at as u16, values[row][at])
        });
        let shuffles = [0, 1, 1, 2].map(|feature| {
            let mut sources: Vec<u32> = (0..200).collect();
            sources.shuffle(rng);
            (feature, sources)
        });
        for learner in [Learner::Logistic, Learner::Trees] {
            let model = learner.fit(Lbfgs::on(&rows), &labels, None, &|_| {});
            for ((at, sources), scores) in
                shuffles.iter().zip(model.shuffled_scores(&rows, &shuffles, &|_| {}))
            {
                assert_eq!(
                    scores,
                    model.scores(&rows.with_feature(*at, |row| rows.entry(sources[row] as usize, *at)))
                );
            }
        }
    }

    #[test]
    fn trees_reach_the_log_odds_at_each_value() {
        let rates = [0.2, 0.7, 0.5, 0.1, 0.9];
        let values: Vec<f64> = (0..500).map(|row| f64::from(row / 100)).collect();
        let labels: Vec<bool> =
            (0..500).map(|row| ((row % 100) as f64) < 100.0 * rates[row / 100] - 0.5).collect();
        let trees = Learner::Trees.fit(Lbfgs::on(&one_column(&values)), &labels, None, &|_| {});
        for (score, rate) in trees.scores(&one_column(&[-3.0, 1.0, 2.4, 2.6, 9.0])).into_iter().zip(rates) {
            near(score, f64::ln(rate / (1.0 - rate)), 1e-3);
        }
    }
}
