//! TransRisk scores and default rates, from the US Federal Reserve's 2007 report to Congress on credit scoring, as
//! used by Hardt, Price and Srebro (2016).

use super::MIN_SCORE;
use crate::error::Result;
use crate::table::{Columns, CompleteCases, Table};
use serde::{Deserialize, Serialize};

const SCORES: &str = include_str!("../../../www/data/fico.csv");
const TOTALS: &str = include_str!("../../../www/data/fico_totals.csv");

/// The tables give scores as percentiles. These are the percentiles of 300, 350, …, 850 points.
const PERCENTILES: [f64; 12] = [0.0, 2.1, 6.3, 11.7, 18.2, 26.1, 35.7, 47.7, 61.5, 78.5, 94.3, 100.0];
const POINTS_BETWEEN: f64 = 50.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScoreRow {
    pub score: f64,
    /// The share of the group with this score.
    pub share: f64,
    /// The probability that one of them repays.
    pub repays: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Borrowers {
    pub name: String,
    pub people: f64,
    /// From the highest score down.
    pub rows: Vec<ScoreRow>,
}

/// White, then black.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CreditTables(pub [Borrowers; 2]);

impl CreditTables {
    pub fn bundled() -> Result<Self> {
        let scores = Table::parse(SCORES)?;
        let options = Columns::default();
        let totals = CompleteCases::read(&Table::parse(TOTALS)?, &["group", "n"], &options)?.variables;
        let group = |name: &str| -> Result<Borrowers> {
            let names = ["score".to_owned(), format!("cdf_pct_{name}"), format!("default_pct_{name}")];
            let columns = CompleteCases::read(&scores, &names, &options)?.variables;
            let row = |at: usize| ScoreRow {
                score: points(columns[0].at(at)),
                share: (columns[1].at(at) - at.checked_sub(1).map_or(0.0, |at| columns[1].at(at))) / 100.0,
                repays: 1.0 - columns[2].at(at) / 100.0,
            };
            let total = totals[0].labels().and_then(|groups| groups.find(name));
            Ok(Borrowers {
                name: name.to_owned(),
                people: totals[1].at(total.expect("the bundled totals list both groups")),
                rows: (0..columns[0].row_count()).rev().map(row).collect(),
            })
        };
        Ok(Self([group("white")?, group("black")?]))
    }
}

fn points(percentile: f64) -> f64 {
    let at = PERCENTILES.partition_point(|&knot| knot < percentile).max(1) - 1;
    let fraction = (percentile - PERCENTILES[at]) / (PERCENTILES[at + 1] - PERCENTILES[at]);
    MIN_SCORE + POINTS_BETWEEN * (at as f64 + fraction)
}
