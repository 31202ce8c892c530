//! Lending against closed forms, a brute-force search and reference values.

use super::*;
use crate::testing::{near, reference, seeded};
use rand::RngExt;

const POLICIES: [LendingPolicy; 3] =
    [LendingPolicy::Profit, LendingPolicy::Parity, LendingPolicy::Opportunity];

#[test]
fn outcome_curves_match_the_reference() {
    let values = reference("delayed_impact");
    let tables = CreditTables::bundled().unwrap();
    let bank = Bank::new(&tables, LendingOptions::default()).unwrap();
    for (group, name) in ["white", "black"].into_iter().enumerate() {
        let curve = bank.outcome_curve(group);
        let expected = |key| values["curve"][name][key].as_f64();
        near(curve.peak_selection, expected("peak_selection").unwrap(), 0.0005);
        near(curve.peak_change, expected("peak_change").unwrap(), 0.02);
        near(*curve.change.last().unwrap(), expected("change_if_all").unwrap(), 0.02);
        near(curve.harm_begins.unwrap_or(-1.0), expected("zero_at").unwrap_or(-1.0), 0.0005);
    }
}

#[test]
fn the_black_curve_passes_through_all_five_regions() {
    let tables = CreditTables::bundled().unwrap();
    let bank = Bank::new(&tables, LendingOptions::default()).unwrap();
    let at = |selection| {
        let impact = bank.impact_at(1, selection);
        (impact.region, impact.relative)
    };
    let harm = Some(RelativeImpact::RelativeHarm);
    assert_eq!(at(0.05), (ImpactRegion::Improvement, harm));
    assert_eq!(at(0.1677), (ImpactRegion::Improvement, None));
    assert_eq!(at(0.24), (ImpactRegion::Improvement, Some(RelativeImpact::RelativeImprovement)));
    assert_eq!(at(0.4312), (ImpactRegion::Stagnation, harm));
    assert_eq!(at(0.6), (ImpactRegion::ActiveHarm, harm));
}

#[test]
fn policies_keep_their_rule_and_no_common_rate_earns_more() {
    let tables = CreditTables::bundled().unwrap();
    let mut rng = seeded(1);
    for _ in 0..60 {
        let black = rng.random_range(0.0..1.0);
        let loss = rng.random_range(0.2..20.0);
        let shares = Some(GroupShares { white: 1.0 - black, black });
        let [free, parity, opportunity] = POLICIES.map(|policy| {
            let terms = LendingOptions { policy, shares, loss_per_profit: loss, ..LendingOptions::default() };
            Bank::new(&tables, terms).unwrap().impact()
        });
        near(parity.groups[0].selection, parity.groups[1].selection, 1e-9);
        near(opportunity.groups[0].tpr, opportunity.groups[1].tpr, 1e-9);
        assert!(free.profit + 1e-12 >= parity.profit.max(opportunity.profit));

        let profit = |group: &Borrowers, mut left: f64| -> f64 {
            let earn = |row: &ScoreRow| {
                let lent = row.share.min(left);
                left -= lent;
                lent * (row.repays - loss * (1.0 - row.repays))
            };
            group.rows.iter().map(earn).sum()
        };
        let at = |rate: f64| (1.0 - black) * profit(&tables.0[0], rate) + black * profit(&tables.0[1], rate);
        near(at(parity.groups[0].selection), parity.profit, 1e-9);
        assert!((0..=500).all(|step| at(f64::from(step) / 500.0) <= parity.profit + 1e-9));
    }
}

#[test]
fn rounds_follow_a_case_worked_by_hand() {
    let row = |score, share, repays| ScoreRow { score, share, repays };
    let rows = vec![row(850.0, 0.0, 1.0), row(700.0, 0.5, 0.9), row(550.0, 0.5, 0.5), row(300.0, 0.0, 0.1)];
    let group = Borrowers { name: "any".to_owned(), people: 1.0, rows };
    let history = CreditTables([group.clone(), group]).simulate(LendingOptions::default(), 2, 1.0).unwrap();
    // Only those at 700 borrow, and gain 0.9 × 75 − 0.1 × 150 = 52.5. Of them, 45% are still there for the second round.
    for (round, mean) in history.iter().zip([625.0, 651.25, 651.25 + 0.225 * 52.5]) {
        near(round.groups[0].mean, mean, 1e-9);
    }
}

#[test]
fn rounds_lose_no_one() {
    let tables = CreditTables::bundled().unwrap();
    for policy in POLICIES {
        let history =
            tables.simulate(LendingOptions { policy, ..LendingOptions::default() }, 20, 0.3).unwrap();
        for spread in history.iter().flat_map(|round| &round.groups) {
            near(spread.shares.iter().sum(), 1.0, 1e-9);
            assert!(spread.shares.iter().all(|&share| share > -1e-12));
        }
    }
}
