//! The terms that a fit gains where a column's residuals show a need for them.

use super::base_terms::{Builder, ROWS_PER_PRODUCT, ROWS_PER_TERM};
use super::covariate::Covariate;
use super::grid_scores::GridScores;
use super::interactions::Grid;
use super::oblique_splits::Directions;
use super::tree_splits::TreeSplit;
use super::{ScaledResiduals, interactions};
use crate::stats::Variable;
use crate::stats::regression::block::Block;

/// The bins that a surface is cut in once it has been found, if there is room.
const SURFACE_BINS: usize = 8;
const MAX_ROUNDS: usize = 10;
const MAX_OBLIQUE_SPLITS: usize = 2;
/// The χ² that marks a tree split, minus twice the log of the rows times the conditions. A false one costs a few terms.
const SPLIT_MARGIN: f64 = 2.0;
/// The z-score that marks nonlinearity in a fitted score, and the bins that the score is cut in.
const MIN_Z_FOR_NONLINEARITY: f64 = 1.5;
const SCORE_BINS: usize = 12;
/// The z-score at which a surface that was tried is kept.
const MIN_Z_TO_KEEP: f64 = 1.5;
/// A pattern with this z-score, in both columns, is warned of if it cannot be fitted.
const LACK_OF_FIT_Z: f64 = 3.5;

impl Builder<'_> {
    /// The fitted values. Rows that are alike in every condition get the very same score.
    fn score(&self, values: &[f64], residuals: &[f64]) -> Vec<f64> {
        let strata = &self.data.strata;
        let fitted = |row: usize| {
            let first = strata.first_row(strata.of(row));
            f64::from((values[first] - residuals[first]) as f32)
        };
        (0..values.len()).map(fitted).collect()
    }

    /// The χ² that marks a split.
    fn min_gain(&self) -> f64 {
        2.0 * libm::log((self.data.people.len() * self.covariates.len()) as f64) + SPLIT_MARGIN
    }

    /// The oblique splits that the linear terms leave. None is added yet.
    pub fn find_oblique_splits(&mut self) -> Vec<Block> {
        if self.conditions < 2 {
            return Vec::new();
        }
        let score = |(values, _): &(Vec<f64>, bool)| self.score(values, &self.regression.residuals(values));
        let scores: Vec<Vec<f64>> = self.targets.iter().map(score).collect();
        let directions = Directions::new(&self.covariates, scores);
        let mut found = Vec::new();
        while found.len() < MAX_OBLIQUE_SPLITS && self.term_budget(ROWS_PER_TERM) > 0 {
            let residual_sets = self.target_residuals();
            let split_in = |scaled| directions.best_split(scaled, self.min_gain());
            let splits = residual_sets.iter().filter_map(split_in);
            let Some(split) = splits.max_by(|a, b| a.gain.total_cmp(&b.gain)) else { break };
            found.push(split.block());
            self.regression.add(split.block());
        }
        found.iter().for_each(|_| self.regression.undo());
        found
    }

    /// Splines of each column's own fitted score, if it is nonlinear in it: a probability levels off toward 0 and 1.
    pub fn add_scores(&mut self) {
        for target in 0..self.targets.len() {
            if self.conditions < 2 || self.term_budget(ROWS_PER_TERM) < SCORE_BINS {
                return;
            }
            let (values, is_response) = &self.targets[target];
            let residuals = self.regression.residuals(values);
            let score = Covariate::new(&Variable::numeric("", self.score(values, &residuals)));
            let Some(scaled) = self.scale_residuals(residuals, *is_response) else { continue };
            let bins = score.row_strata().map(|stratum| score.cell(stratum, SCORE_BINS));
            let nonlinearity = interactions::z_score(&Block::indicators(SCORE_BINS, bins), &scaled);
            if nonlinearity > MIN_Z_FOR_NONLINEARITY {
                self.regression.add(score.splines(SCORE_BINS, &[]));
                self.covariates.push(score);
            }
        }
    }

    /// The products of three conditions, where either column shows them.
    pub fn add_triples(&mut self) {
        if self.term_budget(ROWS_PER_PRODUCT) == 0 {
            return;
        }
        let mut triples = Grid::all(&self.covariates[..self.conditions]);
        triples.retain(|grid| grid.covariates.len() == 3);
        triples.dedup_by(|grid, other| grid.covariates == other.covariates);
        let min = z_threshold(triples.len());
        let residual_sets = self.target_residuals();
        for triples in triples.chunk_by(|grid, next| grid.covariates[..2] == next.covariates[..2]) {
            let linear = |triple: &Grid, at: usize| self.covariates[triple.covariates[at]].linear();
            let pair = linear(&triples[0], 0).times(linear(&triples[0], 1));
            for triple in triples {
                let block = pair.times(linear(triple, 2));
                let shows = residual_sets.iter().any(|scaled| interactions::z_score(&block, scaled) > min);
                if shows && block.terms <= self.term_budget(ROWS_PER_PRODUCT) {
                    self.regression.add(block);
                }
            }
        }
    }

    /// Adds tree splits until no more are found.
    pub fn add_tree_splits(&mut self) {
        for _ in 0..MAX_ROUNDS {
            if !self.add_tree_split(&self.target_residuals()) {
                break;
            }
        }
    }

    fn add_tree_split(&mut self, residual_sets: &[ScaledResiduals]) -> bool {
        if self.term_budget(ROWS_PER_TERM) == 0 {
            return false;
        }
        let min = self.min_gain();
        let splits = residual_sets.iter().map(|scaled| TreeSplit::best(&self.covariates, scaled));
        let best = splits.filter(|split| split.gain > min).max_by(|a, b| a.gain.total_cmp(&b.gain));
        let Some(split) = best else { return false };
        self.regression.add(split.block(&self.covariates));
        self.split_pairs.extend(split.pairs());
        true
    }

    /// Tree splits may have stood in for a smooth surface, and left too little of it for a grid to show.
    pub fn smooth_tree_splits(&mut self) {
        for pair in std::mem::take(&mut self.split_pairs) {
            let mut sizes = (2..=SURFACE_BINS).rev().map(|bins| Grid { covariates: pair.to_vec(), bins });
            let budget = self.term_budget(ROWS_PER_TERM) / 2;
            if let Some(grid) = sizes.find(|grid| grid.terms(&self.covariates) <= budget) {
                self.add_if_it_helps(grid.block(&self.covariates));
            }
        }
    }

    /// Keeps some terms if they take more from a column's sum of squares than chance would.
    fn add_if_it_helps(&mut self, block: Block) {
        let residual_sets = self.target_residuals();
        let rank = self.regression.rank();
        self.regression.add(block);
        let added = (self.regression.rank() - rank) as f64;
        let weights = &self.data.people;
        let squares =
            |values: &[f64]| values.iter().zip(weights).map(|(value, w)| w * value * value).sum::<f64>();
        let helps = |scaled: &ScaledResiduals| {
            let before: Vec<f64> = scaled.values.iter().zip(weights).map(|(value, w)| value / w).collect();
            let explained = 1.0 - squares(&self.regression.residuals(&before)) / squares(&before);
            let chi_square = explained * (weights.len() - rank) as f64 / scaled.design_effect;
            interactions::chi_square_to_z(chi_square, added) > MIN_Z_TO_KEEP
        };
        if added == 0.0 || !residual_sets.iter().any(helps) {
            self.regression.undo();
        }
    }

    /// Fits the strongest remaining pattern, repeatedly. Returns the conditions of one that it could not.
    pub fn add_patterns(&mut self) -> Vec<usize> {
        let mut grids = Grid::all(&self.covariates);
        let min = z_threshold(grids.len());
        let mut scores = GridScores::default();
        let mut lack_of_fit = Vec::new();
        for round in 0..=MAX_ROUNDS {
            let residual_sets = self.target_residuals();
            let budget = self.term_budget(ROWS_PER_TERM);
            let mut best = (min, None);
            let mut worst = (LACK_OF_FIT_Z, Vec::new());
            let z_scores = scores.of(&grids, &self.covariates, &residual_sets);
            for (at, (grid, [response, permuted])) in grids.iter().zip(z_scores).enumerate() {
                let evidence = response.hypot(permuted);
                if evidence > best.0 && grid.terms(&self.covariates) <= budget {
                    best = (evidence, Some(at));
                }
                if response.min(permuted) > worst.0 {
                    worst = (response.min(permuted), grid.covariates.clone());
                }
            }
            lack_of_fit = worst.1;
            let (_, Some(at)) = best else { break };
            if round == MAX_ROUNDS {
                break;
            }
            self.add_tree_split(&residual_sets);
            // What shows on one grid mostly has finer detail that is too faint to show.
            let grid = grids.remove(at);
            let finer =
                [if grid.covariates.len() == 2 { SURFACE_BINS } else { 0 }, grid.bins * 3 / 2, grid.bins]
                    .map(|bins| Grid { bins: bins.max(grid.bins), ..grid.clone() });
            let fitting = finer.into_iter().filter(|finer| finer.terms(&self.covariates) <= budget);
            let chosen = fitting.max_by_key(|finer| finer.bins).unwrap_or(grid);
            self.regression.add(chosen.block(&self.covariates));
        }
        // A fitted score is made of all the conditions.
        if lack_of_fit.iter().any(|&at| at >= self.conditions) {
            (0..self.conditions).collect()
        } else {
            lack_of_fit
        }
    }
}

/// The z-score that the largest of `count` rarely exceeds by chance.
fn z_threshold(count: usize) -> f64 {
    (2.0 * libm::log(count.max(8) as f64)).sqrt()
}
