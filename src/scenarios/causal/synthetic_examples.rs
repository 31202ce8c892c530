//! Two synthetic examples whose true effects are known. Each is simulated, and then fitted as if they were not.

use super::{Arrow, CausalModel, Graph, Moments, PathEffects};
use crate::error::Result;
use crate::stats::{Purpose, Scale, SeededRng, Variable, extent, normal, stream};
use serde::Serialize;
use tsify::Tsify;

const PAIRS: usize = 5000;
const BINS: usize = 30;
const RESIDENTS: usize = 2000;

fn draw_noise(rng: &mut SeededRng, nodes: usize) -> Vec<f64> {
    (0..nodes).map(|_| normal(rng)).collect()
}

fn moments(names: &[&str], rows: &[Vec<f64>]) -> Result<Moments> {
    let column =
        |(at, name): (usize, &&str)| Variable::numeric(name, rows.iter().map(|row| row[at]).collect());
    Moments::of(&names.iter().enumerate().map(column).collect::<Vec<_>>())
}

#[derive(Debug, Serialize, Tsify)]
pub struct Predictions {
    /// The share of each group in each bin.
    pub shares: [Vec<f64>; 2],
    pub means: [f64; 2],
    pub gap: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Correction {
    pub arrows: Vec<Arrow>,
    pub effects: PathEffects,
    pub edges: Vec<f64>,
    pub plain: Predictions,
    pub corrected: Predictions,
}

/// Group, network, training and rating, all but the first also driven by background, the fifth node.
/// `weights` are those of the group's arrows into the next three.
pub fn correct_hiring(weights: [f64; 3], unfair: &[Arrow], seed: u64) -> Result<Correction> {
    const NAMES: [&str; 5] = ["group", "network", "training", "rating", "background"];
    const ARROWS: [(usize, usize); 9] =
        [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (4, 1), (4, 2), (4, 3)];
    let group = 0;
    let rating = 3;
    let graph = Graph::new(&NAMES, &ARROWS)?;
    let truth =
        CausalModel::with_weights(graph.clone(), &[&weights[..], &[0.5, 1.0, 2.0, 1.0, 1.0, 1.0]].concat());
    // Both groups get the same noise, so that no part of the gap is sampling noise.
    let mut rng = stream(seed, Purpose::Simulation, 0);
    let pair = |_| {
        let noise = draw_noise(&mut rng, NAMES.len());
        [0.0, 1.0].map(|value| truth.generate(&noise, Some((group, value))))
    };
    let rows: Vec<Vec<f64>> = (0..PAIRS).flat_map(pair).collect();

    let model = CausalModel::fit(graph, &moments(&NAMES, &rows)?)?;
    let plain: Vec<f64> = rows.iter().map(|row| model.expected(row, rating)).collect();
    // The rating's own noise is not known when it is predicted.
    let correct =
        |row: &Vec<f64>| model.corrected(row, group, 0.0, unfair)[rating] - model.noise(row)[rating];
    let corrected: Vec<f64> = rows.iter().map(correct).collect();

    let (low, high) = extent(plain.iter().copied());
    let width = (high - low) / BINS as f64;
    let summarise = |values: &[f64]| {
        let groups = [0, 1].map(|group| values.iter().copied().skip(group).step_by(2).collect::<Vec<f64>>());
        let shares = groups.each_ref().map(|values| {
            let mut shares = vec![0.0; BINS];
            values.iter().for_each(|value| {
                shares[(((value - low) / width) as usize).min(BINS - 1)] += 1.0 / PAIRS as f64
            });
            shares
        });
        let means = groups.map(|values| Scale::of(&values).mean);
        Predictions { shares, means, gap: means[1] - means[0] }
    };
    Ok(Correction {
        arrows: model.graph.arrows.clone(),
        effects: model.path_effects(group, (0.0, 1.0), rating, unfair),
        edges: (0..=BINS).map(|at| low + at as f64 * width).collect(),
        plain: summarise(&plain),
        corrected: summarise(&corrected),
    })
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Rival {
    pub arrows: Vec<Arrow>,
    pub effects: PathEffects,
    pub log_likelihood: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct RivalGraphs {
    /// The district shapes income; income picks the district.
    pub rivals: [Rival; 2],
}

/// District, income and a credit limit. The two graphs differ in the direction of one arrow, which no data can show.
pub fn rival_graphs(district_to_income: f64, direct: f64, seed: u64) -> Result<RivalGraphs> {
    const NAMES: [&str; 3] = ["district", "income", "limit"];
    let graph = |first: (usize, usize)| Graph::new(&NAMES, &[first, (1, 2), (0, 2)]);
    let truth = CausalModel::with_weights(graph((0, 1))?, &[district_to_income, 1.0, direct]);
    let mut rng = stream(seed, Purpose::Simulation, 0);
    let rows: Vec<Vec<f64>> =
        (0..RESIDENTS).map(|_| truth.generate(&draw_noise(&mut rng, 3), None)).collect();
    let moments = moments(&NAMES, &rows)?;
    let rival = |first| -> Result<Rival> {
        let model = CausalModel::fit(graph(first)?, &moments)?;
        let effects = model.path_effects(0, (0.0, 1.0), 2, &[]);
        Ok(Rival { effects, log_likelihood: model.log_likelihood(), arrows: model.graph.arrows })
    };
    Ok(RivalGraphs { rivals: [rival((0, 1))?, rival((1, 0))?] })
}
