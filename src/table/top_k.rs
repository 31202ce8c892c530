//! Top-k selection, in place of a threshold.

use super::{Columns, Sample};
use crate::error::{ErrorCode, Result, WarningCode};
use crate::stats::{Variable, sort_indexed};
use crate::wording::{quoted, rounded, thousands};

/// The k that the option `top` means, out of `total` people.
pub fn top_k(top: f64, total: f64, whom: &str) -> Result<f64> {
    if top <= 0.0 || (top >= 1.0 && top.fract() != 0.0) {
        let message =
            format!("The option `top` must be a whole number, or a fraction between 0 and 1, but is {top}.");
        return Err(ErrorCode::BadOption.error(message).option("top"));
    }
    if top > total {
        let message = format!(
            "The option `top` is {top}, but there are only {} {whom}. Give a smaller number, or a fraction such as \
             0.1.",
            thousands(total as usize)
        );
        return Err(ErrorCode::BadOption.error(message).option("top"));
    }
    Ok(if top < 1.0 { (top * total).round().max(1.0) } else { top })
}

impl Sample {
    /// The k-th best score. All who tie with it are selected too, so that the order of the rows does not matter.
    pub(super) fn threshold_for(&mut self, top: f64, options: &Columns) -> Result<f64> {
        if options.threshold.is_some() || !options.thresholds.is_empty() {
            let message = "The option `top` replaces a threshold. Give one or the other.";
            return Err(ErrorCode::BadOption.error(message).option("top"));
        }
        let name = &self.prediction.name;
        let Some(scores) = self.prediction.numbers() else {
            let message = format!(
                "The option `top` needs scores to rank, but column {} holds decisions.",
                quoted(name)
            );
            return Err(ErrorCode::BadOption.error(message).option("top").column(name));
        };
        let total: f64 = self.people.iter().sum();
        let k = top_k(top, total, "people")?;
        // A share is of the population that the weights stand for.
        let weights = self.weight.as_ref().and_then(Variable::numbers).filter(|_| top < 1.0);
        let row_weight = |row: usize| self.people[row] * weights.map_or(1.0, |weights| weights[row]);
        let wanted = weights.map_or(k, |_| top * (0..scores.len()).map(row_weight).sum::<f64>());

        let sign = options.direction.sign();
        let best_first = sort_indexed(scores.iter().map(|score| -sign * score));
        let mut selected = 0.0;
        let mut last = &best_first[..0];
        for tied in best_first.chunk_by(|a, b| a.0 == b.0) {
            last = tied;
            selected += tied.iter().map(|&(_, row)| row_weight(row as usize)).sum::<f64>();
            if selected >= wanted {
                break;
            }
        }
        let threshold = scores[last[0].1 as usize];
        let tied: f64 = last.iter().map(|&(_, row)| self.people[row as usize]).sum();
        if tied > 1.0 && selected > wanted {
            let [got, asked] = [selected, wanted].map(|amount| match weights {
                Some(_) => format!("{:.1}%", 100.0 * top * amount / wanted),
                None => thousands(amount as usize),
            });
            let message = format!(
                "{} people tie at the top-k cut-off, with a score of {}. All of them are selected, which makes \
                 {got} rather than {asked}.",
                thousands(tied as usize),
                rounded(threshold)
            );
            self.warnings.push(WarningCode::TiedScores.warning(message).option("top").column(name));
        }
        Ok(threshold)
    }
}
