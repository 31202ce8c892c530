//! Searches for tree splits: a rule such as "over 40 and under 30,000", which no spline can follow.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::stats::regression::least_squares::Block;

const MAX_CUTS: usize = 3;
const MIN_SIDE_ROWS: f64 = 8.0;
/// With more conditions, only this many are tried as a tree split's first.
const MAX_STARTS: usize = 20;

/// The rows on one side of a number, or those with or without one label.
#[derive(Clone, Copy)]
struct Cut {
    covariate: usize,
    stratum: usize,
    side: bool,
}

impl Cut {
    fn holds(&self, covariates: &[Covariate], row: usize) -> bool {
        let covariate = &covariates[self.covariate];
        let stratum = covariate.strata.of(row);
        self.side == if covariate.is_numeric { stratum <= self.stratum } else { stratum == self.stratum }
    }

    fn opposite(self) -> Self {
        Self { side: !self.side, ..self }
    }
}

/// Some cuts, of which the last divides the rows that the others leave.
#[derive(Clone, Default)]
pub struct TreeSplit {
    cuts: Vec<Cut>,
    /// The χ² of the last cut.
    pub gain: f64,
}

impl TreeSplit {
    /// The best that is found by starting from no cut, and from each half of each condition.
    pub fn best(covariates: &[Covariate], scaled: &ScaledResiduals) -> Self {
        let search = Search { covariates, scaled };
        let mut best = search.extended(&[]);
        let mut pair = Self::default();
        let halves =
            covariates.iter().enumerate().take(MAX_STARTS).map(|(covariate, Covariate { strata, .. })| Cut {
                covariate,
                stratum: strata.of(strata.order[strata.order.len() / 2] as usize),
                side: true,
            });
        for start in halves.chain(best.cuts.clone()).flat_map(|cut| [cut, cut.opposite()]) {
            pair = pair.or_better(search.extended(&[start]));
        }
        pair = search.refined(pair);
        while let Some((&last, others)) = pair.cuts.split_last() {
            best = best.or_better(pair.clone());
            if pair.cuts.len() == MAX_CUTS {
                break;
            }
            let [first, second] =
                [last, last.opposite()].map(|cut| search.extended(&[others, &[cut]].concat()));
            pair = search.refined(first.or_better(second));
        }
        best
    }

    fn or_better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }

    /// The pairs of conditions that it cuts together.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let covariates = || self.cuts.iter().map(|cut| cut.covariate);
        covariates()
            .flat_map(move |first| covariates().map(move |second| [first, second]))
            .filter(|[a, b]| a < b)
    }

    /// An indicator for each combination of sides.
    pub fn block(&self, covariates: &[Covariate]) -> Block {
        let cell = |row: usize| {
            self.cuts.iter().fold(0, |cell, cut| 2 * cell + usize::from(cut.holds(covariates, row)))
        };
        Block::indicators(1 << self.cuts.len(), (0..covariates[0].strata.order.len()).map(cell))
    }
}

struct Search<'a> {
    covariates: &'a [Covariate],
    scaled: &'a ScaledResiduals,
}

impl Search<'_> {
    /// These cuts and the best further one.
    fn extended(&self, cuts: &[Cut]) -> TreeSplit {
        let inside = self.inside(cuts);
        (0..self.covariates.len())
            .map(|covariate| self.split(cuts, &inside, covariate))
            .fold(TreeSplit::default(), TreeSplit::or_better)
    }

    /// Moves each cut in turn to its best place, given the others.
    fn refined(&self, mut split: TreeSplit) -> TreeSplit {
        for _ in 0..2 * split.cuts.len() {
            let [first, between @ .., last] = &split.cuts[..] else { break };
            let [one, other] = [*last, last.opposite()].map(|last| {
                let cuts = [between, &[last]].concat();
                self.split(&cuts, &self.inside(&cuts), first.covariate)
            });
            let moved = one.or_better(other);
            if moved.cuts.is_empty() {
                break;
            }
            split = moved;
        }
        split
    }

    /// 1 for each row that all the cuts leave, and otherwise 0.
    fn inside(&self, cuts: &[Cut]) -> Vec<f64> {
        let holds = |row: usize| cuts.iter().all(|cut| cut.holds(self.covariates, row));
        (0..self.scaled.values.len()).map(|row| f64::from(u8::from(holds(row)))).collect()
    }

    /// These cuts and the best one along `covariate`, among the rows `inside` them.
    fn split(&self, cuts: &[Cut], inside: &[f64], covariate: usize) -> TreeSplit {
        let Covariate { strata, is_numeric } = &self.covariates[covariate];
        let values = &self.scaled.values;
        let [mut total, mut squares, mut rows] = [0.0; 3];
        for (value, inside) in values.iter().zip(inside) {
            total += inside * value;
            squares += inside * value * value;
            rows += inside;
        }
        let mean = total / rows;
        let mut best = (0.0, None);
        let [mut sum, mut count] = [0.0; 2];
        for stratum in 0..strata.count() {
            if !is_numeric {
                [sum, count] = [0.0; 2];
            }
            for &row in &strata.order[strata.span(stratum)] {
                sum += inside[row as usize] * (values[row as usize] - mean);
                count += inside[row as usize];
            }
            let balance = count * (rows - count);
            if sum * sum > best.0 * balance && count.min(rows - count) >= MIN_SIDE_ROWS {
                best = (sum * sum / balance, Some(stratum));
            }
        }
        let (gain, Some(stratum)) = best else { return TreeSplit::default() };
        let variance = (squares / rows).max(1.0) * self.scaled.design_effect;
        TreeSplit {
            cuts: [cuts, &[Cut { covariate, stratum, side: true }]].concat(),
            gain: gain * rows / variance,
        }
    }
}
