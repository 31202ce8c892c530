//! Causal models against simulations whose effects are known.

use super::*;
use crate::error::{ErrorCode, Result};
use crate::table::{Columns, Table};
use crate::testing::{near, seeded};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

fn arrows(pairs: &[(usize, usize)]) -> Vec<Arrow> {
    pairs.iter().map(|&pair| pair.into()).collect()
}

/// The effect of the first column on the second, with the direct arrow unfair. A column `n` holds counts.
fn ask(csv: &str, columns: &[&str], pairs: &[(usize, usize)]) -> Result<PathReport> {
    let question = PathQuestion {
        columns: columns.iter().map(|&name| name.to_owned()).collect(),
        arrows: arrows(pairs),
        unfair: arrows(&[(0, 1)]),
        source: 0,
        target: 1,
        reference: None,
        compared: None,
    };
    let count = csv.starts_with("n,").then(|| "n".to_owned());
    question.answer(&Table::parse(csv)?, &Columns { count, ..Columns::default() })
}

const TRIANGLE: [(usize, usize); 3] = [(0, 1), (0, 2), (2, 1)];

#[test]
fn correction_takes_the_gap_from_four_to_one() {
    let correct = |unfair| correct_hiring([1.0, 0.5, 1.0], &arrows(unfair), 1).unwrap();
    let result = correct(&[(0, 1), (0, 3)]);
    near(result.plain.gap, 4.0, 1e-9);
    // The allowed path's estimate has a standard error of about 0.03.
    near(result.corrected.gap, 1.0, 0.1);
    near(result.effects.unfair, 3.0, 0.1);
    for (weight, truth) in result.effects.weights.iter().zip([1.0, 0.5, 1.0, 0.5, 1.0, 2.0, 1.0, 1.0, 1.0]) {
        near(weight.unwrap(), truth, 0.08);
    }
    near(correct(&[]).corrected.gap, 4.0, 1e-9);
    near(correct(&[(0, 1), (0, 2), (0, 3)]).corrected.gap, 0.0, 1e-9);
}

#[test]
fn in_any_graph_paths_add_up_to_counterfactuals() {
    let mut rng = seeded(1);
    for _ in 0..300 {
        let mut order = [0, 1, 2, 3, 4, 5];
        order.shuffle(&mut rng);
        let pairs = (0..6).flat_map(|to| (0..to).map(move |from| Arrow { from: order[from], to: order[to] }));
        let all: Vec<Arrow> = pairs.filter(|_| rng.random_bool(0.7)).collect();
        let unfair: Vec<Arrow> = all.iter().copied().filter(|_| rng.random_bool(0.3)).collect();
        let mut draw = |count: usize| (0..count).map(|_| rng.sample(StandardNormal)).collect::<Vec<f64>>();
        let model = CausalModel::with_weights(Graph::new(&["x"; 6], &all).unwrap(), &draw(all.len()));
        let noise = draw(6);
        let source = order[1];
        let target = order[5];
        let person = model.generate(&noise, None);
        model.noise(&person).iter().zip(&noise).for_each(|(&found, &truth)| near(found, truth, 1e-9));

        let effects = model.path_effects(source, (0.0, person[source]), target, &unfair);
        let switched = model.counterfactual(&person, source, 0.0);
        near(person[target] - switched[target], effects.total, 1e-9);
        near(switched[order[0]], person[order[0]], 1e-12);
        near(person[target] - model.corrected(&person, source, 0.0, &unfair)[target], effects.unfair, 1e-9);
    }
}

#[test]
fn rival_graphs_fit_alike_and_disagree() {
    let [shapes, picks] = rival_graphs(1.0, 0.0, 1).unwrap().rivals;
    near(shapes.log_likelihood, picks.log_likelihood, 1e-12);
    // Three independent standard normals.
    near(shapes.log_likelihood, -1.5 * (std::f64::consts::TAU.ln() + 1.0), 0.1);
    near(shapes.effects.total, 1.0, 0.1);
    near(picks.effects.total, 0.0, 0.1);
}

#[test]
fn intervals_cover_the_true_effects_95_times_in_100() {
    let mut rng = seeded(1);
    let mut covered = [0; 2];
    for _ in 0..1000 {
        let mut csv = "group,outcome,skill\n".to_owned();
        for row in 0..200 {
            let [own, luck]: [f64; 2] = [0; 2].map(|_| rng.sample(StandardNormal));
            let group = f64::from(row % 3 == 0);
            let skill = 2.0 * group + own;
            csv += &format!("{group},{:.5},{:.5}\n", -group + 1.5 * skill + luck, skill + 1e6);
        }
        let report = ask(&csv, &["group", "outcome", "skill"], &TRIANGLE).unwrap();
        let effects = report.effects;
        let margins = report.margins.unwrap();
        near(effects.total, report.observed, 1e-8);
        covered[0] += i32::from((effects.unfair + 1.0).abs() <= margins.unfair);
        covered[1] += i32::from((effects.allowed - 3.0).abs() <= margins.allowed);
    }
    // Three standard errors either way.
    assert!(covered.iter().all(|count| (929..=971).contains(count)), "{covered:?}");
}

#[test]
fn counts_and_labels_give_the_effects_of_an_additive_table() {
    // Being in b adds 0.1 in each of the departments, whose own rates are 0.1, 0.4 and 0.7.
    let cells = [("a", "x", 600, 60), ("a", "y", 300, 120), ("a", "z", 100, 70)];
    let others = [("b", "x", 100, 20), ("b", "y", 100, 50), ("b", "z", 300, 240)];
    let rows = cells.iter().chain(&others).map(|(group, dept, all, yes)| {
        format!("{yes},{group},{dept},yes\n{},{group},{dept},no\n", all - yes)
    });
    let csv = format!("n,group,dept,hired\n{}", rows.collect::<String>());
    let report = ask(&csv, &["group", "hired", "dept"], &TRIANGLE).unwrap();
    near(report.effects.unfair, 0.1, 1e-12);
    near(report.effects.allowed, 0.52 - 0.25, 1e-12);
    assert_eq!(report.counted[1].as_deref(), Some("yes"));
    // The binomial margin of a difference of two rates; the jackknife's own error is 11% of it.
    let margin = 1.96 * (0.25 * 0.75 / 1000.0 + 0.62 * 0.38 / 500.0_f64).sqrt();
    near(report.margins.unwrap().total, margin, 0.35 * margin);
}

#[test]
fn what_cannot_be_fitted_is_named() {
    let rows = (0..150).map(|at| {
        format!("{},{},{at},{},7,p{at},{}\n", at % 2, at * at % 11, 2 * at, ["u", "v", "w"][at % 3])
    });
    let csv = format!("g,y,x,twice,same,id,kind\n{}", rows.collect::<String>());
    let refuses = |columns: &[&str], pairs: &[(usize, usize)], code, words: &str| {
        let error = ask(&csv, columns, pairs).unwrap_err();
        assert!(error.code == code && error.message.contains(words), "{error:?}");
    };
    refuses(&["g", "y", "x"], &[(0, 2), (2, 1), (1, 0)], ErrorCode::BadOption, "“g” → “x” → “y” → “g”");
    refuses(&["g", "y"], &[(1, 1)], ErrorCode::BadOption, "cycle");
    refuses(&["g", "y"], &[(0, 5)], ErrorCode::BadOption, "join two");
    refuses(&["g", "y", "same"], &TRIANGLE, ErrorCode::CannotCompute, "“same” has the same value");
    refuses(&["g", "y", "x", "twice"], &[(2, 1), (3, 1)], ErrorCode::CannotCompute, "“x” and “twice”");
    refuses(&["g", "y", "id"], &TRIANGLE, ErrorCode::TooLarge, "“id”");
    refuses(&["g", "kind"], &[(0, 1)], ErrorCode::PositiveNeeded, "“kind” has 3 labels");
    refuses(&["g", "absent"], &[], ErrorCode::UnknownColumn, "“absent”");
    refuses(&["g"; 9], &[], ErrorCode::TooLarge, "limit is 8");
    let few = ask("g,y,x\na,1,2\nb,2,5\na,4,3\n", &["g", "y", "x"], &TRIANGLE).unwrap_err();
    assert!(few.message.contains("more than 3 rows"), "{few:?}");
}
