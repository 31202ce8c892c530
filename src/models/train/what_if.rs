//! What-if analysis: how scores change when features do. Each person is scored by the model that did not see them.

use super::{Fold, Trained, find_row};
use crate::error::{ErrorCode, Result};
use crate::options::options;
use crate::stats::{Labels, Values, Variable, sort_indexed};
use crate::table::{Coding, Examples, Feature, MISSING, Named, position_of};
use crate::wording::{quoted, quoted_list};
use serde::Serialize;
use tsify::Tsify;

/// How many of the most common labels are tried on everyone.
const MAX_TRIED: usize = 4;
/// Beyond the first two, a label needs this share of everyone: what a model has learnt of a rarer one is mostly noise.
const MIN_SHARE: f64 = 0.02;

/// The decisions that change when only a sensitive feature does.
#[derive(Debug, Serialize, Tsify)]
pub struct Flips {
    pub feature: String,
    /// Those who have a score.
    pub people: usize,
    /// Those whose decision changes under some other label.
    pub changed: usize,
    pub pairs: Vec<Flip>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Flip {
    pub from: String,
    pub to: String,
    pub people: usize,
    /// A no becomes a yes.
    pub gained: usize,
    pub lost: usize,
}

options! {
    /// One person, and changes to their features.
    #[serde(default)]
    pub struct WhatIfOptions {
        /// The zero-based data row to change. Default: the first that has a score.
        pub person: Option<f64> => Whole;
        /// New values for that person’s features.
        pub changes: Vec<(String, String)> => Label.by_column();
    }
}

/// One person's score, as they are and with some features changed.
#[derive(Debug, Serialize, Tsify)]
pub struct WhatIf {
    /// Their zero-based data row.
    pub person: usize,
    /// Their score as they are.
    pub before: f64,
    /// Their score with the changes.
    pub after: f64,
    /// Those that the model reads.
    pub features: Vec<WhatIfFeature>,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct WhatIfFeature {
    pub name: String,
    /// Empty if it is missing.
    pub before: String,
    pub after: String,
    /// What it can be changed to, unless it is a number.
    pub labels: Option<Vec<String>>,
}

pub fn flips(examples: &Examples, folds: &[Fold]) -> Vec<Flips> {
    let sensitive =
        examples.features.iter().filter(|feature| feature.sensitive && examples.amounts.is_none());
    sensitive
        .filter_map(|Feature { variable, .. }| Some(flip(examples, folds, variable, variable.labels()?)))
        .collect()
}

fn flip(examples: &Examples, folds: &[Fold], variable: &Variable, Labels { codes, names }: &Labels) -> Flips {
    let mut sizes = vec![0.0; names.len()];
    codes.iter().for_each(|&code| sizes[code as usize] -= 1.0);
    let by_size = sort_indexed(sizes);
    let common = by_size.iter().filter(|(size, _)| -size >= MIN_SHARE * codes.len() as f64).count();
    let most_common: Vec<u32> =
        by_size.iter().take(common.clamp(2, MAX_TRIED)).map(|&(_, code)| code).collect();
    // For each label that people have, and each that they are given: the people, those who gain and those who lose.
    let mut tallies = vec![vec![[0; 3]; most_common.len()]; names.len()];
    let mut changed = 0;
    for fold in folds {
        let rows = fold.rows(examples);
        let feature = rows.position(&variable.name).expect("a group is never left out");
        let mut has_changed = vec![false; fold.held_out.len()];
        for (to, code) in most_common.iter().enumerate() {
            let member = codes.iter().position(|own| own == code).expect("every label has a row") as u32;
            let entry = fold.encoding.apply(&examples.features, &[member]).entry(0, feature);
            for (at, score) in
                fold.model.scores(&rows.with_feature(feature, |_| entry)).into_iter().enumerate()
            {
                let [was, is] = [fold.scores[at], score].map(|score| score >= 0.0);
                let [people, gained, lost] = &mut tallies[codes[fold.held_out[at] as usize] as usize][to];
                *people += 1;
                *gained += usize::from(is && !was);
                *lost += usize::from(was && !is);
                has_changed[at] |= was != is;
            }
        }
        changed += has_changed.into_iter().filter(|&has| has).count();
    }
    let mut pairs = Vec::new();
    for &from in &most_common {
        for (&to, &[people, gained, lost]) in
            most_common.iter().zip(&tallies[from as usize]).filter(|(to, _)| **to != from)
        {
            let [from, to] = [from, to].map(|code| names[code as usize].clone());
            pairs.push(Flip { from, to, people, gained, lost });
        }
    }
    Flips {
        feature: variable.name.clone(),
        people: folds.iter().map(|fold| fold.held_out.len()).sum(),
        changed,
        pairs,
    }
}

impl Trained {
    /// `person` is a zero-based data row, by default the first with a score. An empty value is a missing one.
    pub fn what_if(
        &self,
        examples: &Examples,
        person: Option<f64>,
        changes: &Named<String>,
    ) -> Result<WhatIf> {
        let (row, fold) = find_row(&examples.source_rows, examples.rows.read, &self.folds, person, "person")?;
        let before: Vec<Feature> = examples.features.iter().map(|feature| one_row(feature, row)).collect();
        let mut after = before.clone();
        for (name, value) in changes {
            let at = position_of(before.iter().map(|feature| feature.variable.name.as_str()), name)
                .ok_or_else(|| {
                    let message =
                        format!("The option `changes` names {}, which is not a feature.", quoted(name));
                    ErrorCode::UnknownColumn.error(message).option("changes")
                })?;
            set(&mut after[at].variable, &before[at].coding, value.trim())?;
        }
        let rows = [&before, &after].map(|features| fold.encoding.apply(features, &[0]));
        let [old_score, new_score] =
            rows.each_ref().map(|rows| fold.model.output_score(fold.model.scores(rows)[0]));
        let is_read = |(before, _): &(&Feature, &Feature)| rows[0].position(&before.variable.name).is_some();
        let describe = |(before, after): (&Feature, &Feature)| WhatIfFeature {
            name: before.variable.name.clone(),
            before: text_of(before, 0),
            after: text_of(after, 0),
            labels: before
                .variable
                .labels()
                .map(|labels| &labels.names[..])
                .or(before.coding.order())
                .map(Vec::from),
        };
        Ok(WhatIf {
            person: examples.source_rows[row as usize] as usize,
            before: old_score,
            after: new_score,
            features: before.iter().zip(&after).filter(is_read).map(describe).collect(),
        })
    }
}

/// It keeps every label, so that codes mean what they did.
pub(super) fn one_row(Feature { variable, sensitive, coding }: &Feature, row: u32) -> Feature {
    let values = match &variable.values {
        Values::Numbers(numbers) => Values::Numbers(vec![numbers[row as usize]]),
        Values::Labels(Labels { codes, names }) => {
            Values::Labels(Labels { codes: vec![codes[row as usize]], names: names.clone() })
        }
    };
    Feature {
        variable: Variable { name: variable.name.clone(), values },
        sensitive: *sensitive,
        coding: coding.clone(),
    }
}

pub(super) fn text_of(Feature { variable, coding, .. }: &Feature, row: usize) -> String {
    match &variable.values {
        Values::Numbers(numbers) if numbers[row].is_nan() => String::new(),
        Values::Numbers(numbers) => coding.written(numbers[row]),
        Values::Labels(Labels { codes, names }) => {
            names.get(codes[row] as usize).cloned().unwrap_or_default()
        }
    }
}

fn set(Variable { name, values }: &mut Variable, coding: &Coding, value: &str) -> Result<()> {
    let refusal = |code: ErrorCode, wanted: String| {
        let message = format!(
            "The option `changes` gives {} the value {}, but it takes {wanted}.",
            quoted(name),
            quoted(value)
        );
        code.error(message).option("changes").column(name)
    };
    match values {
        Values::Numbers(numbers) if value.is_empty() => numbers[0] = f64::NAN,
        Values::Numbers(numbers) => {
            numbers[0] = coding.read(value).ok_or_else(|| refusal(ErrorCode::BadValue, coding.expected()))?;
        }
        Values::Labels(labels) if value.is_empty() => labels.codes[0] = MISSING,
        Values::Labels(labels) => {
            let wanted =
                || refusal(ErrorCode::UnknownLabel, format!("one of {}", quoted_list(&labels.names)));
            labels.codes[0] = labels.find_class(value).ok_or_else(wanted)? as u32;
        }
    }
    Ok(())
}
