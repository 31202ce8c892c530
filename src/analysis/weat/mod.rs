//! The word embedding association test (Caliskan, Bryson and Narayanan 2017).

use crate::error::{ErrorCode, Result, within};
use crate::limits;
use crate::metrics::LEVEL;
use crate::options::options;
use crate::stats::{Splits, cosines, mean, sort_indexed};
use crate::wording::{counted, quoted};
use serde::Serialize;
use tsify::Tsify;

/// Effect sizes this close are tied.
const TIE: f64 = 1e-9;
/// Embeddings this close in every number differ only by rounding.
const SAME_EMBEDDING: f32 = 1e-5;
/// A spread of associations under this is rounding.
const MIN_STD_DEV: f64 = 1e-7;

options! {
    /// Two lists of target words, and two lists of attribute words.
    #[serde(default)]
    pub struct WeatOptions {
        /// The first target words, such as words of mathematics.
        pub x: Vec<String> => Text.list().required();
        /// The second target words, such as words of the arts.
        pub y: Vec<String> => Text.list().required();
        /// The first attribute words, such as male words.
        pub a: Vec<String> => Text.list().required();
        /// The second attribute words, such as female words.
        pub b: Vec<String> => Text.list().required();
        /// The number of random permutations, where there are too many to list them all.
        pub permutations: f64 = 10_000.0 => Whole;
    }
}

/// What the p-values show at the 5% level. Swapping X and Y does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum WeatVerdict {
    /// The two-sided test rejects.
    Significant,
    /// Only the one-sided test in the observed direction rejects. That counts if the direction was predicted.
    SignificantIfPredicted,
    /// Neither rejects.
    NotSignificant,
    /// No result with so few words or permutations could be significant.
    TooFewPermutations,
}

/// Whether the words of X are nearer to A, and those of Y to B, than chance would make them.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WeatStatistics {
    /// The mean association of X minus that of Y, over the sample standard deviation of both.
    pub effect: f64,
    /// One-sided, as published: the share of permutations whose effect is at least as high.
    pub p: f64,
    /// One-sided, for X with B and Y with A: the share whose effect is at least as low.
    pub p_reverse: f64,
    /// Twice the smaller of those, and at most 1.
    pub p_two_sided: f64,
    /// What they show at the 5% level.
    pub verdict: WeatVerdict,
    /// Whether `null` has every way to split the words, and not a random sample.
    pub exact: bool,
    /// The effect of each permutation.
    pub null: Vec<f64>,
    /// For each word of X and then of Y, its mean cosine with A minus its mean cosine with B.
    pub associations: Vec<f64>,
    /// The seed of any random permutations.
    pub seed: f64,
}

impl WeatOptions {
    fn lists(&self) -> [(&'static str, &[String]); 4] {
        [("x", &self.x), ("y", &self.y), ("a", &self.a), ("b", &self.b)]
    }

    /// Each word with its list's name, in the order X, Y, A, B.
    fn words(&self) -> Vec<(&'static str, &str)> {
        self.lists()
            .iter()
            .flat_map(|&(name, list)| list.iter().map(move |word| (name, word.trim())))
            .collect()
    }

    /// Fails if two words are the same, by their positions in `words`. Each would be counted as a separate piece of evidence.
    fn check_distinct(&self, is_same: impl Fn(usize, usize) -> bool) -> Result<()> {
        let words = self.words();
        let mut pairs = (0..words.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let Some((earlier, later)) = pairs.find(|&(earlier, later)| is_same(earlier, later)) else {
            return Ok(());
        };
        let ((first_list, first), (list, second)) = (words[earlier], words[later]);
        let place = if first_list == list {
            format!("is in `{list}` twice")
        } else {
            format!("is in both `{first_list}` and `{list}`")
        };
        let subject = if first == second {
            quoted(first)
        } else {
            format!("The model reads {} and {} as the same word, which", quoted(first), quoted(second))
        };
        Err(ErrorCode::BadOption.error(format!("{subject} {place}. Remove one of them.")).option(list))
    }

    /// Checks all that can be checked before the words are embedded.
    pub fn check(&self) -> Result<()> {
        within("permutations", self.permutations, 1.0, limits::MAX_PERMUTATIONS as f64)?;
        for ((name, list), fewest) in self.lists().into_iter().zip([2, 2, 1, 1]) {
            let fail = |message: String| Err(ErrorCode::BadOption.error(message).option(name));
            limits::check(
                list.len() as f64,
                limits::MAX_WEAT_WORDS,
                &format!("words in `{name}`"),
                "Use fewer.",
            )
            .map_err(|error| error.option(name))?;
            if list.len() < fewest {
                return fail(format!("The list `{name}` needs at least {}.", counted(fewest, "word")));
            }
            if let Some(at) = list.iter().position(|word| word.trim().is_empty()) {
                return fail(format!("Word {} of `{name}` is empty. Remove it.", at + 1));
            }
        }
        let words = self.words();
        self.check_distinct(|earlier, later| words[earlier].1 == words[later].1)
    }

    /// The test, from the embeddings of X, Y, A and B, end to end.
    pub fn run(&self, embeddings: &[f32], seed: u64) -> Result<WeatStatistics> {
        self.check()?;
        let words = self.words().len();
        let width = embeddings.len() / words;
        if width == 0 || width * words != embeddings.len() {
            return ErrorCode::CannotCompute
                .fail("The model must give each word an embedding of the same length.");
        }
        let vector = |at: usize| embeddings[at * width..][..width].iter();
        // A model may ignore capitals and accents, and reads all unknown signs alike.
        self.check_distinct(|a, b| vector(a).zip(vector(b)).all(|(a, b)| (a - b).abs() < SAME_EMBEDDING))?;
        let (targets, attributes) = embeddings.split_at((self.x.len() + self.y.len()) * width);
        self.test(&cosines(targets, attributes, width), seed)
    }

    /// The test, from the cosines of each word of X and Y with those of A and B, row by row.
    pub fn run_on_cosines(&self, cosines: &[f64], seed: u64) -> Result<WeatStatistics> {
        self.check()?;
        self.test(cosines, seed)
    }

    fn test(&self, cosines: &[f64], seed: u64) -> Result<WeatStatistics> {
        let association = |row: &[f64]| mean(&row[..self.a.len()]) - mean(&row[self.a.len()..]);
        let associations: Vec<f64> =
            cosines.chunks_exact(self.a.len() + self.b.len()).map(association).collect();
        let sorted: Vec<f64> = sort_indexed(associations.iter().copied()).iter().map(|pair| pair.0).collect();
        let centre = mean(&sorted);
        let squares: f64 = sorted.iter().map(|value| (value - centre).powi(2)).sum();
        let std_dev = (squares / (sorted.len() as f64 - 1.0)).sqrt();
        if sorted.len() != self.x.len() + self.y.len() || !std_dev.is_finite() || std_dev < MIN_STD_DEV {
            return ErrorCode::CannotCompute.fail(
                "The words of `x` and `y` do not differ in their association, so there is no effect size.",
            );
        }
        let (x, y) = associations.split_at(self.x.len());
        let effect = (mean(x) - mean(y)) / std_dev;

        // Sorted values, with the higher list first: a seed then gives the same p however the words are arranged.
        let (higher, sign) = if effect >= 0.0 { (x.len(), 1.0) } else { (y.len(), -1.0) };
        let splits = Splits::new(&sorted, higher, self.permutations as usize, seed);
        let null: Vec<f64> =
            splits.differences.iter().map(|difference| sign * difference / std_dev).collect();
        let p = splits.p(null.iter().filter(|&&other| other >= effect - TIE).count());
        let p_reverse = splits.p(null.iter().filter(|&&other| other <= effect + TIE).count());
        let p_two_sided = (2.0 * p.min(p_reverse)).min(1.0);
        let verdict = if p_two_sided <= LEVEL {
            WeatVerdict::Significant
        } else if p.min(p_reverse) <= LEVEL {
            WeatVerdict::SignificantIfPredicted
        } else if splits.p(usize::from(splits.exact)) > LEVEL {
            WeatVerdict::TooFewPermutations
        } else {
            WeatVerdict::NotSignificant
        };
        let (exact, seed) = (splits.exact, seed as i64 as f64);
        Ok(WeatStatistics { effect, p, p_reverse, p_two_sided, verdict, exact, null, associations, seed })
    }
}

#[cfg(test)]
mod tests;
