//! How often a gap is called significant, in simulated tables of 3,000 people. `TABLES=4000 cargo test --test core
//! significant_gaps -- --nocapture` gives the manual's figures.

use evenhand::metrics::{Audit, Confusion, Gap, ImpactRatio, audit};
use evenhand::stats::{Purpose, SeededRng, stream};
use evenhand::table::{Columns, Table};
use rand::RngExt;
use rand_distr::{Binomial, Exp1, StandardNormal};

const TWO: &[u32] = &[2100, 900];
const SIX: &[u32] = &[1200, 600, 450, 360, 240, 150];
const SIX_WITH_TINY: &[u32] = &[2400, 500, 80, 14, 4, 2];
const THIRTY: &[u32] = &[
    750, 375, 250, 188, 150, 125, 107, 94, 83, 75, 68, 63, 58, 54, 50, 47, 44, 42, 40, 38, 36, 34, 33, 31,
    30, 29, 28, 27, 26, 25,
];
const THIRTY_WITH_TINY: &[u32] = &[
    1500, 600, 300, 200, 100, 60, 40, 30, 25, 20, 18, 16, 14, 12, 10, 9, 8, 7, 6, 5, 4, 3, 3, 2, 2, 2, 1, 1,
    1, 1,
];
const LAYOUTS: [(&str, &[u32]); 5] = [
    ("2", TWO),
    ("6", SIX),
    ("6, some tiny", SIX_WITH_TINY),
    ("30", THIRTY),
    ("30, some tiny", THIRTY_WITH_TINY),
];

/// A base rate, a TPR and an FPR.
type Model = [f64; 3];
const COMMON: Model = [0.5, 0.75, 0.25];
const RARE: Model = [0.02, 0.6, 0.01];

/// The share of tables in which something is found.
fn checked_div(usual_tables: u32, mut is_found: impl FnMut(&mut SeededRng) -> bool) -> f64 {
    let tables = std::env::var("TABLES").map_or(usual_tables, |count| count.parse().unwrap());
    let found = (0..tables).filter(|&table| is_found(&mut stream(1, Purpose::Simulation, table.into())));
    found.count() as f64 / f64::from(tables)
}

fn decisions(sizes: &[u32], model: impl Fn(usize) -> Model, rng: &mut SeededRng) -> Audit {
    let draw = |(group, &size): (usize, &u32)| {
        let [base_rate, tpr, fpr] = model(group);
        let mut some = |of: f64, prob: f64| rng.sample(Binomial::new(of as u64, prob).unwrap()) as f64;
        let positives = some(size.into(), base_rate);
        let negatives = f64::from(size) - positives;
        let tp = some(positives, tpr);
        let fp = some(negatives, fpr);
        Confusion { tp, fn_: positives - tp, fp, tn: negatives - fp }
    };
    let tables: Vec<Confusion> = sizes.iter().enumerate().map(draw).collect();
    let names: Vec<String> = (0..sizes.len()).map(|group| group.to_string()).collect();
    Audit::of_tables(&names, &tables, "1")
}

/// `person` gives an outcome and a prediction.
fn audited(sizes: &[u32], positive: Option<&str>, mut person: impl FnMut(usize) -> String) -> Audit {
    let mut csv = String::from("group,outcome,prediction\n");
    for (group, &size) in sizes.iter().enumerate() {
        csv.extend((0..size).map(|_| format!("g{group},{}\n", person(group))));
    }
    let columns = Columns {
        group: vec!["group".into()],
        outcome: Some("outcome".into()),
        prediction: "prediction".into(),
        positive: positive.map(String::from),
        ..Columns::default()
    };
    audit(&Table::parse(&csv).unwrap(), &columns, None).unwrap()
}

/// Whether anything at all is significant: a gap in any rate, residual or class, or a failure of the four-fifths rule.
fn finds_anything(audit: &Audit) -> bool {
    audit.groups.iter().any(|group| {
        let mut rates = group.gaps;
        let mut gaps: Vec<_> = rates.iter_mut().map(|(_, gap)| *gap).collect();
        gaps.extend(group.amounts.iter().map(|amounts| amounts.residual_gap));
        gaps.extend(group.classes.iter().flatten().flat_map(|c| [c.gaps.selection, c.gaps.tpr, c.gaps.ppv]));
        let ratios = [&group.impact_ratio, &group.impact_ratio_without_tiny];
        gaps.iter().flatten().any(|gap: &Gap| gap.clear)
            || ratios.into_iter().flatten().any(|ratio: &ImpactRatio| ratio.clear)
    })
}

fn assert_rarely(kind: &str, tables: u32, fair: impl Fn(&[u32], &mut SeededRng) -> Audit) {
    for (groups, sizes) in LAYOUTS {
        assert_eq!(sizes.iter().sum::<u32>(), 3000);
        let found = checked_div(tables, |rng| finds_anything(&fair(sizes, rng)));
        println!("{kind}; {groups}: {found:.3}");
        assert!(found <= 0.09, "{kind}; {groups}: {found}");
    }
}

#[test]
fn fair_decisions_rarely_show_a_significant_gap() {
    for (kind, model) in [("common outcomes", COMMON), ("rare outcomes", RARE)] {
        assert_rarely(kind, 1000, |sizes, rng| decisions(sizes, |_| model, rng));
    }
}

/// A few people can give only a few tables, so the share jumps about with their number and their rates.
#[test]
fn one_tiny_group_of_any_size_rarely_shows_a_significant_gap() {
    let mut worst = 0.0_f64;
    for model in [COMMON, RARE, [0.3, 0.7, 0.2], [0.5, 0.95, 0.05], [0.15, 0.6, 0.1]] {
        for size in [1, 3, 5, 6, 8, 11, 16] {
            let found =
                checked_div(2000, |rng| finds_anything(&decisions(&[3000 - size, size], |_| model, rng)));
            worst = worst.max(found);
        }
    }
    println!("the worst of one tiny group: {worst:.3}");
    assert!(worst <= 0.09, "{worst}");
}

#[test]
fn fair_amounts_rarely_show_a_significant_gap_though_their_errors_are_skewed() {
    assert_rarely("amounts", 400, |sizes, rng| {
        audited(sizes, None, |_| {
            let outcome: f64 = rng.sample(StandardNormal);
            format!("{outcome:.2},{:.2}", outcome + rng.sample::<f64, _>(Exp1))
        })
    });
}

#[test]
fn fair_classes_rarely_show_a_significant_gap() {
    assert_rarely("four classes", 1000, |sizes, rng| {
        audited(sizes, Some("c0"), |_| {
            let outcome = rng.random_range(0..4);
            let predicted = if rng.random_bool(0.6) { outcome } else { rng.random_range(0..4) };
            format!("c{outcome},c{predicted}")
        })
    });
}

#[test]
fn twelve_points_in_one_of_six_groups_are_found() {
    let [base_rate, tpr, fpr] = COMMON;
    let lower = [base_rate, tpr - 0.12, fpr - 0.12];
    let power = |harmed: usize| {
        let found = checked_div(1000, |rng| {
            let audit = decisions(SIX, |group| if group == harmed { lower } else { COMMON }, rng);
            // A fault in the reference shows in the gaps of the others.
            let shows = |group: usize| audit.groups[group].gaps.selection.unwrap().clear;
            if harmed == 0 { (1..6).any(shows) } else { shows(harmed) }
        });
        println!("12 points in a group of {}: {found:.3}", SIX[harmed]);
        found
    };
    // For the two smallest groups, even an uncorrected test falls short, or nearly.
    let found: Vec<f64> = (0..6).map(power).collect();
    assert!(found[..4].iter().all(|&found| found >= 0.9), "{found:?}");
}
