//! Whether the runs of a design meet its target.

use super::designs::{Design, Target};
use super::runs::shares;

const LEVEL: f64 = 0.05;
/// The most that sound data may be warned of, and the least that unsound data must be.
pub const MAX_WARNED: f64 = 0.1;
const MIN_WARNED: f64 = 0.9;
const MIN_COVERED: f64 = 0.925;

/// The shares of a design's runs that showed each thing.
#[derive(Debug)]
pub struct Verdict {
    target: Target,
    pub rejected: f64,
    /// With the warning that is due, or else with any.
    pub warned: f64,
    pub covered: f64,
}

impl Verdict {
    /// Runs the design with the seeds from `first` on.
    pub fn of(design: &Design, first: u64, runs: u64, permutations: f64) -> Self {
        let target = design.target;
        let [rejected, warned, covered] = shares(runs, |run| {
            let run = design.run(first + run, permutations);
            let warned = run.report.warnings.iter().any(|warning| match target {
                Target::Warning(code) | Target::WarnedLevel(_, code) => warning.code == code,
                _ => true,
            });
            let covers =
                |truth: f64| run.report.effect.gap.is_some_and(|gap| (gap.low..=gap.high).contains(&truth));
            [run.p <= LEVEL, warned, matches!(target, Target::Covers(truth) if covers(truth))]
        });
        Self { target, rejected, warned, covered }
    }

    /// `slack` gives the allowance for chance at each bound.
    pub fn is_met(&self, slack: impl Fn(f64) -> f64) -> bool {
        let at_most = |share: f64, bound: f64| share <= bound + slack(bound);
        let at_least = |share: f64, bound: f64| share >= bound - slack(bound);
        let is_quiet = at_most(self.warned, MAX_WARNED);
        let is_warned = at_least(self.warned, MIN_WARNED);
        match self.target {
            Target::Level(max) => at_most(self.rejected, max) && is_quiet,
            Target::WarnedLevel(max, _) => at_most(self.rejected, max) && is_warned,
            Target::Power(min) => at_least(self.rejected, min) && is_quiet,
            Target::Warning(_) => is_warned,
            Target::Limit => true,
            Target::Covers(_) => at_least(self.covered, MIN_COVERED) && is_quiet,
        }
    }
}

impl std::fmt::Display for Verdict {
    /// As cells of the manual's table: the target, and the shares rejected, warned of and covered.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { target, rejected, warned, covered } = self;
        let (target, covered) = match target {
            Target::Level(max) => (format!("≤ {max}"), String::new()),
            Target::WarnedLevel(max, _) => (format!("≤ {max}, warned"), String::new()),
            Target::Power(min) => (format!("≥ {min}"), String::new()),
            Target::Warning(_) => ("warned".to_owned(), String::new()),
            Target::Limit => ("none: a known limit".to_owned(), String::new()),
            Target::Covers(_) => (format!("covers ≥ {MIN_COVERED}"), format!(" {covered:.3}")),
        };
        write!(formatter, "{target} | {rejected:.3} | {warned:.2} |{covered}")
    }
}
