//! Recourse (Ustun and others 2019): the cheapest change to some features that flips a decision.
//!
//! A number costs 1 for each standard deviation that it moves, and a new label costs 1. Every value stays among those
//! of the training rows, or for a linear model within their range. The search is branch and bound.

use super::Fold;
use super::what_if::{one_row, text_of};
use crate::models::trees::{Leaves, Trees};
use crate::models::{FeatureMatrix, Model};
use crate::stats::{Values, sort_indexed};
use crate::table::{Coding, Examples, Feature, MISSING};
use serde::Serialize;
use tsify::Tsify;

/// The search ends after this many partial changes.
const MAX_NODES: usize = 300_000;
/// In a linear model, a number with more values than this may take any between them.
const MAX_STEPS: usize = 64;
/// How far a score must pass the threshold, so that rounding cannot undo it.
const MARGIN: f64 = 1e-9;

/// A change that flips a decision.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Recourse {
    pub changes: Vec<Change>,
    /// The standard deviations that numbers move, plus 1 for each new label.
    pub cost: f64,
    /// The score after it.
    pub score: f64,
    /// If not, the search was cut short, and a cheaper one may exist.
    pub is_cheapest: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Change {
    pub feature: String,
    pub from: String,
    pub to: String,
}

/// A value that a feature may take.
struct Choice {
    /// The number, or the label's code.
    value: f64,
    cost: f64,
    /// What it adds to a linear score, toward the other decision.
    gain: f64,
    /// What it leaves open in each tree.
    leaves: Vec<Leaves>,
}

/// A feature with a list of choices, by rising cost. The first keeps what the person has.
struct Lever {
    feature: usize,
    choices: Vec<Choice>,
}

/// A number that moves a linear score in proportion to its cost.
struct Slider {
    feature: usize,
    start: f64,
    /// The most helpful value that it may take.
    end: f64,
    /// The cost of that.
    max_cost: f64,
    gain_per_cost: f64,
    /// The decimal places of a new value.
    places: i32,
}

struct Search<'a> {
    trees: Option<&'a Trees>,
    /// 1 if the score must rise, and −1 if it must fall.
    sign: f64,
    levers: &'a [Lever],
    /// The most effective first.
    sliders: &'a [Slider],
    /// The most that a linear score can gain for a cost of 1.
    best_rate: f64,
    nodes: usize,
    path: Vec<(usize, f64)>,
    best_cost: f64,
    /// Each changed feature, and its value.
    best: Vec<(usize, f64)>,
}

impl Search<'_> {
    /// Tries the levers from `depth` on, changing exactly `left` of them. `score` is a linear model's, times the sign.
    fn visit(&mut self, depth: usize, left: usize, cost: f64, score: f64, open: &[Leaves]) {
        let rest = &self.levers[depth..];
        self.nodes += 1;
        let is_hopeless = match self.trees {
            Some(trees) => trees.upper_bound(open, self.sign) < MARGIN,
            None => {
                let most =
                    |lever: &Lever| lever.choices.iter().fold(0.0, |most, choice| choice.gain.max(most));
                let slid: f64 =
                    self.sliders.iter().map(|slider| slider.max_cost * slider.gain_per_cost).sum();
                score + slid + rest.iter().map(most).sum::<f64>() < MARGIN
                    || cost - score / self.best_rate >= self.best_cost
            }
        };
        if is_hopeless || left > rest.len() {
            return;
        }
        let Some(lever) = rest.first() else { return self.finish(cost, score) };
        for (at, choice) in lever.choices.iter().enumerate().take(if left == 0 { 1 } else { usize::MAX }) {
            if cost + choice.cost >= self.best_cost || self.nodes > MAX_NODES {
                break;
            }
            let open: Vec<Leaves> = open.iter().zip(&choice.leaves).map(|(open, own)| open & own).collect();
            let length = self.path.len();
            self.path.extend((at > 0).then_some((lever.feature, choice.value)));
            self.visit(depth + 1, left - usize::from(at > 0), cost + choice.cost, score + choice.gain, &open);
            self.path.truncate(length);
        }
    }

    /// Closes what is left of a linear score's gap with the sliders, as in a fractional knapsack.
    fn finish(&mut self, mut cost: f64, mut score: f64) {
        let mut changes = self.path.clone();
        for &Slider { feature, start, end, max_cost, gain_per_cost, places } in self.sliders {
            if score >= MARGIN {
                break;
            }
            let unit = libm::pow(10.0, places.into());
            let needed = start + (end - start) * (2.0 * MARGIN - score) / (gain_per_cost * max_cost);
            let value = if end > start {
                ((needed * unit).ceil() / unit).min(end)
            } else {
                ((needed * unit).floor() / unit).max(end)
            };
            let own_cost = max_cost * (value - start) / (end - start);
            cost += own_cost;
            score += own_cost * gain_per_cost;
            changes.push((feature, value));
        }
        if cost < self.best_cost && (self.trees.is_some() || score >= MARGIN) {
            (self.best_cost, self.best) = (cost, changes);
        }
    }
}

fn set(feature: &mut Feature, value: f64) {
    match &mut feature.variable.values {
        Values::Numbers(numbers) => numbers[0] = value,
        Values::Labels(labels) => labels.codes[0] = value as u32,
    }
}

/// The values that a changeable feature has among a fold's training rows.
struct Domain {
    /// Its index among the features that the model reads.
    feature: usize,
    /// Rising, each with its encoding. Those that could not be the cheapest for anyone are left out.
    values: Vec<(f64, (u16, f64))>,
    /// Whether it may take any value between them.
    is_slider: bool,
    is_whole: bool,
}

impl Domain {
    fn of(examples: &Examples, fold: &Fold, feature: usize) -> Self {
        let Feature { variable, coding, .. } = &examples.features[fold.encoding.features()[feature]];
        let is_label = variable.labels().is_some();
        let mut distinct = sort_indexed(fold.training.iter().map(|&row| variable.at(row as usize)));
        distinct.retain(|&(value, _)| !(value.is_nan() || is_label && value == f64::from(MISSING)));
        distinct.dedup_by_key(|pair| pair.0);
        let entry = |at: u32| fold.encoding.entry(&examples.features, fold.training[at as usize], feature);
        let all: Vec<_> = distinct.iter().map(|&(value, at)| (value, entry(at))).collect();
        let is_slider = fold.model.linear().is_some() && !is_label && all.len() > MAX_STEPS;
        // Of a run of values that the model cannot tell apart, the cheapest is at one end.
        let runs = all.chunk_by(|first, second| match &fold.model {
            Model::Trees(trees) => trees.bin(feature, first.1) == trees.bin(feature, second.1),
            _ => is_slider || first.1 == second.1,
        });
        let mut values: Vec<_> = runs.flat_map(|run| [run[0], run[run.len() - 1]]).collect();
        values.dedup();
        let is_whole = *coding != Coding::Plain || all.iter().all(|pair| pair.0.fract() == 0.0);
        Self { feature, values, is_slider, is_whole }
    }
}

/// Finds recourse under one fold's model, for any number of people.
pub struct RecourseFinder<'a> {
    fold: &'a Fold,
    domains: Vec<Domain>,
    /// Features of one row, which each person's values are put in.
    person: Vec<Feature>,
}

impl<'a> RecourseFinder<'a> {
    /// `changeable` are indices among the features that the fold's model reads.
    pub fn new(examples: &Examples, fold: &'a Fold, changeable: &[usize]) -> Self {
        let domains = changeable.iter().map(|&feature| Domain::of(examples, fold, feature)).collect();
        Self { fold, domains, person: examples.features.iter().map(|feature| one_row(feature, 0)).collect() }
    }

    /// For a row of some `features`, which has this `score`.
    pub fn cheapest_change(&mut self, features: &[Feature], row: u32, score: f64) -> Option<Recourse> {
        let Self { fold, domains, person } = self;
        let sources = fold.encoding.features();
        sources.iter().for_each(|&at| set(&mut person[at], features[at].variable.at(row as usize)));
        let found = search(fold, domains, &fold.encoding.apply(person, &[0]), score)?;
        let change = |&(feature, value): &(usize, f64)| {
            let changed = &mut person[sources[feature]];
            set(changed, value);
            let from = text_of(&features[sources[feature]], row as usize);
            Change { feature: changed.variable.name.clone(), from, to: text_of(changed, 0) }
        };
        let changes = found.values.iter().map(change).collect();
        let score = fold.model.output_score(fold.model.scores(&fold.encoding.apply(person, &[0]))[0]);
        Some(Recourse { changes, cost: found.cost, score, is_cheapest: found.is_cheapest })
    }
}

struct Found {
    /// Each changed feature, and its value.
    values: Vec<(usize, f64)>,
    cost: f64,
    is_cheapest: bool,
}

/// For a person's `own` encoded row.
fn search(fold: &Fold, domains: &[Domain], own: &FeatureMatrix, score: f64) -> Option<Found> {
    let sign = if score >= 0.0 { -1.0 } else { 1.0 };
    let trees = if let Model::Trees(trees) = &fold.model { Some(trees) } else { None };
    let term = |(column, value): (u16, f64)| {
        fold.model.linear().map_or(0.0, |linear| sign * linear.weights[column as usize] * value)
    };
    let leaves = |feature: usize, entry| {
        trees.map_or(Vec::new(), |trees| trees.leaves_for(feature, trees.bin(feature, entry)))
    };

    let mut open = trees.map_or(Vec::new(), Trees::all_leaves);
    for feature in (0..own.features.len()).filter(|&at| domains.iter().all(|domain| domain.feature != at)) {
        open.iter_mut().zip(leaves(feature, own.entry(0, feature))).for_each(|(open, own)| *open &= own);
    }
    let (mut levers, mut sliders) = (Vec::new(), Vec::new());
    for &Domain { feature, values: ref distinct, is_slider, is_whole } in domains {
        let is_label = own.features[feature].categorical;
        let entry = |at: usize| distinct[at].1;
        let start = own.entry(0, feature);
        let cost = |at: usize| if is_label { 1.0 } else { (entry(at).1 - start.1).abs() };
        let gain = |at: usize| term(entry(at)) - term(start);

        if is_slider {
            let last = distinct.len() - 1;
            let end = if gain(last) > gain(0) { last } else { 0 };
            let std_dev = (distinct[last].0 - distinct[0].0) / (entry(last).1 - entry(0).1);
            sliders.extend((gain(end) > 0.0).then(|| Slider {
                feature,
                start: distinct[end].0 - std_dev * (entry(end).1 - start.1),
                end: distinct[end].0,
                max_cost: cost(end),
                gain_per_cost: gain(end) / cost(end),
                places: if is_whole { 0 } else { (3.0 - libm::log10(std_dev).floor()).max(0.0) as i32 },
            }));
            continue;
        }
        let mut choices =
            vec![Choice { value: f64::NAN, cost: 0.0, gain: 0.0, leaves: leaves(feature, start) }];
        let mut bins = Vec::from_iter(trees.map(|trees| trees.bin(feature, start)));
        for (cost, at) in sort_indexed((0..distinct.len()).map(cost)) {
            let at = at as usize;
            // A choice is of no use if a cheaper one does as much.
            let bin = trees.map(|trees| trees.bin(feature, entry(at)));
            if bin
                .map_or_else(|| choices.iter().any(|other| other.gain >= gain(at)), |bin| bins.contains(&bin))
            {
                continue;
            }
            bins.extend(bin);
            let leaves = leaves(feature, entry(at));
            if trees.is_none() || choices.iter().all(|other| other.leaves != leaves) {
                choices.push(Choice { value: distinct[at].0, cost, gain: gain(at), leaves });
            }
        }
        levers.push(Lever { feature, choices });
    }
    let order = sort_indexed(sliders.iter().map(|slider| -slider.gain_per_cost));
    let mut unsorted: Vec<Option<Slider>> = sliders.into_iter().map(Some).collect();
    let sliders: Vec<Slider> = order.into_iter().filter_map(|(_, at)| unsorted[at as usize].take()).collect();
    let rates = levers.iter().flat_map(|lever| &lever.choices[1..]).map(|choice| choice.gain / choice.cost);
    let best_rate =
        rates.chain(sliders.iter().map(|slider| slider.gain_per_cost)).fold(f64::MIN_POSITIVE, f64::max);

    let (path, best) = Default::default();
    let mut search = Search {
        trees,
        sign,
        levers: &levers,
        sliders: &sliders,
        best_rate,
        nodes: 0,
        path,
        best_cost: f64::INFINITY,
        best,
    };
    // Changes of few features come first, so a search that is cut short has tried the simplest.
    (0..=levers.len()).for_each(|count| search.visit(0, count, 0.0, sign * score, &open));
    search.best.first()?;
    Some(Found { values: search.best, cost: search.best_cost, is_cheapest: search.nodes <= MAX_NODES })
}
