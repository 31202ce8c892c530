//! Whole jobs, decided here for any front end. A front end only schedules them and shows their results.

mod disagreement;
mod explore;
mod permutation;
mod roles;
mod signatures;
mod test_plan;
mod thresholds;
mod training;
mod weat;

pub use crate::metrics::{audit, compare};
pub use disagreement::{AuditVerdicts, Disagreement, DisagreementReason, TestVerdict, disagreement};
pub use explore::{Exploration, ExploreOptions, Plot, XScale, explore, explore_without_rows};
pub use permutation::{TestJob, TestResult, permutation_test};
pub use roles::{DEFAULT_BANDS, DEFAULT_SEED, Roles, default_threshold, guess_roles};
pub use signatures::signatures;
pub use test_plan::{PlannedTest, Remark, TestPlanOptions, Tested};
pub use thresholds::{RuleAudit, ThresholdOptions, audit_with_rule, find_thresholds};
pub use training::{TrainAnswers, TrainQuestions, new_column_name};
pub use weat::{WeatOptions, WeatStatistics, WeatVerdict};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpt::TestOptions;
    use crate::table::{Preview, Table};

    /// Fisher's tea tasting, four cups of each kind and all of them right: 2 of the 70 arrangements are as extreme.
    #[test]
    fn a_table_is_tested_with_no_choices() {
        let table = Table::parse("sex,hired,count\nF,yes,0\nF,no,4\nM,yes,4\nM,no,0").unwrap();
        let preview = Preview::of(&table);
        let roles = Roles { columns: &guess_roles(&preview), summaries: &preview.columns };
        let [planned] = &roles.plan_tests(&TestPlanOptions::default())[..] else { panic!("one test") };
        let hypothesis = planned.hypothesis.unwrap();
        let options = TestOptions { hypothesis, permutations: Some(20_000.0), ..TestOptions::default() };
        let result = permutation_test(&table, &planned.columns, &options, 1).unwrap();
        assert_eq!(result.null.len(), 20_000);
        assert!((result.significance.p - 2.0 / 70.0).abs() < 0.005, "{:?}", result.significance);
    }
}
