//! A simulation of repeated lending, in expected shares of people.
//!
//! It assumes what the tables cannot show: that whoever reaches a score repays as those who had it first did, and
//! that nothing but these loans moves a score.

use super::{Bank, Borrowers, CreditTables, LendingOptions, ScoreRow, ScoreSpread};
use crate::error::{Result, within};
use crate::stats::checked_div;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
pub struct Round {
    /// Each group's scores as the round opens.
    pub groups: Vec<ScoreSpread>,
}

impl CreditTables {
    /// The start, and the state after each of `rounds`. In each, the share `applying` of people, drawn at random, asks
    /// for a loan, and the bank sets its thresholds again.
    pub fn simulate(&self, terms: LendingOptions, rounds: usize, applying: f64) -> Result<Vec<Round>> {
        within("applying", applying, 0.0, 1.0)?;
        let mut tables = self.clone();
        let mut history = Vec::new();
        for _ in 0..=rounds {
            let bank = Bank::new(&tables, terms)?;
            history.push(Round { groups: vec![bank.spread(0), bank.spread(1)] });
            let loans = bank.lend(terms.policy);
            tables = Self([0, 1].map(|at| tables.0[at].after(loans[at].selection, applying, &terms)));
        }
        Ok(history)
    }
}

impl Borrowers {
    fn after(&self, selection: f64, applying: f64, terms: &LendingOptions) -> Self {
        let mut next = self.clone();
        let mut remaining = selection;
        for (at, row) in self.rows.iter().enumerate() {
            let eligible = row.share.min(remaining);
            remaining -= eligible;
            let borrowers = applying * eligible;
            next.rows[at].share = (next.rows[at].share - borrowers).max(0.0);
            move_to_score(&mut next.rows, row.score + terms.score_gain, borrowers * row.repays);
            move_to_score(&mut next.rows, row.score - terms.score_loss, borrowers * (1.0 - row.repays));
        }
        next
    }
}

/// Shares people between the rows on either side of their new score, so as to keep their mean.
fn move_to_score(rows: &mut [ScoreRow], score: f64, people: f64) {
    let below = rows.partition_point(|row| row.score > score).clamp(1, rows.len() - 1);
    let low = rows[below].score;
    let high = rows[below - 1].score;
    let up = checked_div(score - low, high - low).unwrap_or(0.0).clamp(0.0, 1.0);
    rows[below - 1].share += up * people;
    rows[below].share += (1.0 - up) * people;
}
