//! The bank's terms, and the most profitable loans that each policy allows.

use super::outcome_curve::Curve;
use super::{CreditTables, Loans, MAX_SCORE, MIN_SCORE};
use crate::error::{ErrorCode, Result, within};
use crate::options::{Kind, options};
use crate::stats::argmax;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum LendingPolicy {
    /// Each group has the threshold that earns most.
    Profit,
    /// The same share of each group gets a loan.
    Parity,
    /// The same share of those who would repay gets a loan.
    Opportunity,
}

options! {
    /// The groups' sizes. Only their ratio matters.
    #[derive(Copy)]
    pub struct GroupShares {
        /// The size of the white group.
        pub white: f64 => Number.required();
        /// The size of the black group.
        pub black: f64 => Number.required();
    }
}

options! {
    /// A bank's policy and terms.
    #[derive(Copy)]
    #[serde(default)]
    pub struct LendingOptions {
        /// The bank’s policy: maximum profit, or a fairness criterion.
        pub policy: LendingPolicy = LendingPolicy::Profit => Kind::of::<LendingPolicy>();
        /// The bank’s loss on a loan that is not repaid, where a repaid loan earns 1.
        pub loss_per_profit: f64 = 4.0 => Number;
        /// The groups’ sizes, in any unit. Default: those of the credit tables.
        pub shares: Option<GroupShares> => ObjectOf(GroupShares::declared());
        /// The credit score points that a borrower gains by repaying.
        pub score_gain: f64 = 75.0 => Number;
        /// The points that a borrower loses by not repaying, as a positive number.
        pub score_loss: f64 = 150.0 => Number;
    }
}

/// Checked terms, and the people to whom they apply.
pub struct Bank<'a> {
    pub(super) tables: &'a CreditTables,
    pub(super) terms: LendingOptions,
    pub(super) shares: [f64; 2],
    pub(super) curves: [Curve; 2],
}

impl<'a> Bank<'a> {
    pub fn new(tables: &'a CreditTables, terms: LendingOptions) -> Result<Self> {
        within("lossPerProfit", terms.loss_per_profit, 0.0, 1e6)?;
        within("scoreGain", terms.score_gain, 0.0, MAX_SCORE - MIN_SCORE)?;
        within("scoreLoss", terms.score_loss, 0.0, MAX_SCORE - MIN_SCORE)?;
        let sizes = match terms.shares {
            Some(GroupShares { white, black }) => {
                [within("shares.white", white, 0.0, 1e12)?, within("shares.black", black, 0.0, 1e12)?]
            }
            None => tables.0.each_ref().map(|group| group.people),
        };
        let total = sizes[0] + sizes[1];
        if total == 0.0 {
            return ErrorCode::BadOption
                .fail("The option `shares` must give at least one group more than 0.");
        }
        let curves = tables.0.each_ref().map(|group| Curve::new(group, &terms));
        Ok(Self { tables, terms, shares: sizes.map(|size| size / total), curves })
    }

    /// Per applicant.
    pub(super) fn profit(&self, loans: &[Loans; 2]) -> f64 {
        self.shares[0] * loans[0].profit + self.shares[1] * loans[1].profit
    }

    pub fn lend(&self, policy: LendingPolicy) -> [Loans; 2] {
        let equalised: fn(&Loans) -> f64 = match policy {
            LendingPolicy::Profit => return self.curves.each_ref().map(|curve| curve.best(|at| at.profit)),
            LendingPolicy::Parity => |loans| loans.selection,
            LendingPolicy::Opportunity => |loans| loans.tpr,
        };
        // Profit is straight between knots, so it is greatest at a knot of one curve or the other.
        let at_knot = |knot: &Loans| self.curves.each_ref().map(|c| c.reaching(equalised, equalised(knot)));
        let candidates: Vec<[Loans; 2]> = self.curves.iter().flat_map(|c| &c.0).map(at_knot).collect();
        candidates[argmax(candidates.iter().map(|loans| self.profit(loans)))]
    }
}
