//! Group metrics: confusion matrices, rates with intervals, the fairness criteria, and metrics of scores.

mod adjusted_gaps;
mod audit;
mod confusion;
mod criteria;
mod crossed_sizes;
mod gap;
mod group_comparison;
mod headline;
mod impact_ratio;
mod maximal_correlation;
mod model_comparison;
mod multiclass;
mod paired_differences;
mod places;
mod pooled_curves;
mod power;
mod rates;
mod regression_errors;
mod representation;
mod rows_by_group;
mod score_curves;
mod sorted_scores;
mod survey_design;
mod threshold_optimism;
mod threshold_search;
mod warnings;

pub use audit::{Audit, Study, audit, scores_of};
pub use confusion::Confusion;
pub use criteria::Criteria;
pub use gap::Gap;
pub(crate) use gap::LEVEL;
pub use group_comparison::{Comparison, GroupCounts};
pub use headline::{Headline, Headlines, Verdict};
pub use impact_ratio::ImpactRatio;
pub(crate) use impact_ratio::min_compared_size;
pub use maximal_correlation::hgr;
pub use model_comparison::{CompareOptions, ModelComparison, compare};
pub use pooled_curves::PooledCurves;
pub use power::{Power, PowerOptions};
pub use rates::{Rate, RateDescription, Rates};
pub use score_curves::Curves;
pub(crate) use survey_design::Design;

pub use sorted_scores::Scores;
pub use threshold_optimism::RuleGap;
pub use threshold_search::ThresholdRule;
