//! Damaged tables under random options must give a result or an error: never a panic, and never a number that is
//! not one. `FUZZ_ROUNDS` sets how long it goes on.

use evenhand::cpt::{
    Hypothesis, Model, PermutationTest, SamplerChoice, StatisticKind, TestOptions, TestRequest,
};
use evenhand::metrics::{CompareOptions, Curves, ThresholdRule, audit, compare, scores_of};
use evenhand::models::train::{PlainLearner, TrainOptions, Trained};
use evenhand::stats::{Purpose, SeededRng, stream};
use evenhand::table::{
    Bands, Cluster, ColumnType, Columns, Condition, Direction, Examples, Formula, Preparation, Preview, Table,
};
use rand::RngExt;
use rand::seq::IndexedRandom;

const SPLINTERS: [&str; 30] = [
    ",",
    ";",
    "\t",
    "\"",
    "\"\"",
    "\n",
    "\r",
    "\r\n",
    " ",
    "\u{feff}",
    "\u{a0}",
    "é",
    "×",
    "\u{fffd}",
    "NA",
    "-",
    ".",
    "%",
    "$",
    "(",
    ")",
    "e",
    "0",
    "1",
    "1e99",
    "1e-300",
    "1,234",
    "inf",
    "yes",
    "a,b,c,d,n\n",
];

fn cell(kind: u8, rng: &mut SeededRng) -> String {
    match kind {
        0 => rng.random_range(0..2).to_string(),
        1 => ["yes", "no", "Y"].choose(rng).unwrap().to_string(),
        2 => ["north", "south", "East"].choose(rng).unwrap().to_string(),
        3 => rng.random_range(0..5).to_string(),
        4 => format!("{:.3}", rng.random::<f64>()),
        5 => "7".to_owned(),
        _ => format!("{:e}", rng.random::<f64>() * 10f64.powi(rng.random_range(-12..12))),
    }
}

fn damaged_table(rng: &mut SeededRng) -> String {
    let kinds = [(); 4].map(|()| rng.random_range(0..7));
    let row = |rng: &mut SeededRng| {
        format!("{},{}\n", kinds.map(|kind| cell(kind, rng)).join(","), rng.random_range(0..4))
    };
    let mut text: String = (0..rng.random_range(0..50))
        .map(|_| row(rng))
        .fold("a,b,c,d,n\n".to_owned(), |text, row| text + &row);
    for _ in 0..rng.random_range(0..6) {
        let boundaries: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let start = rng.random_range(0..boundaries.len());
        let end = (start + rng.random_range(0..3)).min(boundaries.len() - 1);
        text.replace_range(boundaries[start]..boundaries[end], SPLINTERS.choose(rng).unwrap());
    }
    text
}

fn columns(rng: &mut SeededRng) -> Columns {
    let mut maybe = |prob: f64, name: &str| rng.random_bool(prob).then(|| name.to_owned());
    Columns {
        group: ["a".to_owned()].into_iter().chain(maybe(0.15, "d")).collect(),
        outcome: maybe(0.85, "b"),
        prediction: "c".to_owned(),
        given: maybe(0.15, "d"),
        count: maybe(0.3, "n"),
        controls: [maybe(0.2, "d"), maybe(0.15, "n")].into_iter().flatten().collect(),
        cluster: maybe(0.1, "d").map(Cluster::Column),
        weight: maybe(0.1, "n"),
        positive: maybe(0.2, "1").or(maybe(0.2, "north")),
        threshold: maybe(0.4, "").map(|_| 0.5),
        bands: maybe(0.1, "a").map(|name| (name, Bands::Equal(3.0))).into_iter().collect(),
        types: [maybe(0.1, "b"), maybe(0.1, "c")]
            .into_iter()
            .flatten()
            .map(|name| (name, ColumnType::Categorical))
            .collect(),
        ..Columns::default()
    }
}

fn assert_finite(result: &impl std::fmt::Debug) {
    let text = format!("{result:?}");
    assert!(
        ![": NaN", " NaN,", "(NaN", "[NaN", " inf,", " inf ", "(inf", "[inf", " -inf", "(-inf", "[-inf"]
            .iter()
            .any(|bad| text.contains(bad)),
        "{text}"
    );
}

/// Returns how many analyses ran to the end.
fn exercise(text: &str, rng: &mut SeededRng) -> usize {
    let Ok(table) = Table::parse(text) else { return 0 };
    assert_eq!(Preview::of(&table).rows, table.row_count());
    let options = columns(rng);
    let audited = audit(&table, &options, None)
        .inspect(|audit| assert_eq!(audit.rows.read, audit.rows.used + audit.rows.dropped));
    audited.iter().for_each(|audit| {
        assert_finite(&(
            audit.criteria,
            &audit.headline,
            audit.hgr,
            audit.groups.iter().map(|g| (g.gaps, g.ratios, g.auc, &g.amounts)).collect::<Vec<_>>(),
        ))
    });
    if let Ok(scores) = scores_of(&table, &options, None) {
        let curves = Curves::of(&scores);
        assert_finite(&(curves.edges, curves.step, scores.thresholds(ThresholdRule::Odds, 1.0).ok()));
    }
    use Hypothesis::{Full, Independence, Opportunity, Separation, Sufficiency};
    let test = TestOptions {
        hypothesis: *[Separation, Separation, Opportunity, Independence, Sufficiency, Full]
            .choose(rng)
            .unwrap(),
        statistic: *[StatisticKind::Conditional, StatisticKind::R2, StatisticKind::Correlation]
            .choose(rng)
            .unwrap(),
        model: [Model::Flexible, Model::Gam, Model::Linear].choose(rng).copied(),
        sampler: *[SamplerChoice::Auto, SamplerChoice::Swap].choose(rng).unwrap(),
        permutations: Some(5.0),
        steps: Some(3.0),
    };
    let tested = TestRequest::new(&table, &options, test.check(1).unwrap()).and_then(|request| {
        let is_weighted = request.input.weight.is_some();
        let test = PermutationTest::new(request.input, request.settings)?;
        let report = test.report(&request.source);
        let mut draws = test.draw(0..1);
        // Flipped signs make no copy of a column, and so have no R².
        if report.clusters.is_some() || is_weighted {
            draws.r2.clear();
        }
        assert_finite(&(
            report.statistic,
            report.cutoff,
            report.r2,
            report.effect.gap,
            report.diagnostics.mixing,
            draws,
        ));
        Ok(())
    });
    usize::from(audited.is_ok()) + usize::from(tested.is_ok())
}

fn preparation(rng: &mut SeededRng) -> Preparation {
    let mut steps = Preparation::default();
    let name = |rng: &mut SeededRng| (*["a", "b", "c", "d", "n"].choose(rng).unwrap()).to_owned();
    let condition = |rng: &mut SeededRng| match rng.random_range(0..3) {
        0 => Condition { among: Some(vec!["1".into(), "no".into()]), ..Condition::default() },
        1 => Condition { not: vec!["0".into()], ..Condition::default() },
        _ => Condition { min: Some("0.2".into()), ..Condition::default() },
    };
    match rng.random_range(0..6) {
        0 => steps.missing.push((name(rng), condition(rng))),
        1 => steps.filters.push((name(rng), condition(rng))),
        2 => steps.merge.push((name(rng), vec![("yes".into(), condition(rng))])),
        3 => steps.derive.push(("e".into(), Formula::Ratio([name(rng), name(rng)]))),
        4 => steps.derive.push(("e".into(), Formula::Difference([name(rng), name(rng)]))),
        _ => {}
    }
    steps
}

/// Prepares and joins a table, and then ranks, compares and trains. Returns how many of those ran to the end.
fn exercise_models(text: &str, rng: &mut SeededRng) -> usize {
    let Ok(mut table) = Table::parse(text) else { return 0 };
    if let Ok(partner) = Table::parse_partner(&damaged_table(rng)) {
        let _ = table.join(&partner, &["c".to_owned()][..rng.random_range(0..2)]);
    }
    let Ok(table) = table.prepared(&preparation(rng)) else { return 0 };
    assert!(!table.to_csv(true, 0).is_empty() && Preview::of(&table).rows == table.row_count());
    let options = Columns {
        top: [None, Some(0.3), Some(4.0)].choose(rng).copied().flatten(),
        direction: *[Direction::Higher, Direction::Lower].choose(rng).unwrap(),
        controls: Vec::new(),
        given: None,
        ..columns(rng)
    };
    let prediction = if rng.random_bool(0.3) { String::new() } else { options.prediction.clone() };
    let audited = audit(&table, &Columns { prediction, ..options.clone() }, None).inspect(|audit| {
        assert_eq!(audit.rows.read, audit.rows.used + audit.rows.dropped + audit.rows.left_out.unwrap_or(0));
    });
    let models = CompareOptions {
        predictions: vec!["c".into(), "d".into()],
        groups: vec!["a".into(), "n".into()],
        cuts: Vec::new(),
    };
    let compared = compare(&table, &options, &models).inspect(|result| {
        assert_finite(
            &result
                .differences
                .iter()
                .map(|pair| (pair.accuracy, pair.balanced_accuracy))
                .collect::<Vec<_>>(),
        )
    });
    let learner = *[None, Some(PlainLearner::Svm), Some(PlainLearner::Trees)].choose(rng).unwrap();
    let learning = Columns { count: None, weight: None, top: None, direction: Direction::Higher, ..options };
    let trained = Examples::for_folds(&table, &learning, None).and_then(|examples| {
        let trained = Trained::new(
            &examples,
            &TrainOptions { learner, folds: Some(2.0), ..TrainOptions::default() },
            1,
            &|_| {},
        )?;
        let coefficients: Vec<_> =
            trained.report.coefficients.iter().flatten().map(|one| (one.low, one.high)).collect();
        assert_finite(&(
            &trained.report.held_out,
            coefficients,
            trained.what_if(&examples, None, &Vec::new())?.after,
        ));
        Ok(())
    });
    usize::from(audited.is_ok()) + usize::from(compared.is_ok()) + usize::from(trained.is_ok())
}

#[test]
fn no_table_panics() {
    let rounds: u64 = std::env::var("FUZZ_ROUNDS").map_or(8000, |rounds| rounds.parse().unwrap());
    let run = |round: u64| {
        let text = damaged_table(&mut stream(round, Purpose::Simulation, 0));
        let streams = |index| stream(round, Purpose::Simulation, index);
        std::panic::catch_unwind(|| {
            [exercise(&text, &mut streams(1)), exercise_models(&text, &mut streams(2))]
        })
        .map_err(|_| format!("round {round}: {text:?}"))
    };
    // On two threads, and to the end, so that one long run shows every fault.
    let half = |first: u64| (first..rounds).step_by(2).map(run).collect::<Vec<_>>();
    let results = std::thread::scope(|scope| {
        let odd = scope.spawn(|| half(1));
        [half(0), odd.join().unwrap()].concat()
    });
    let faults: Vec<&str> =
        results.iter().filter_map(|result| Some(result.as_ref().err()?.as_str())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let [tested, modelled] = results.into_iter().flatten().fold([0, 0], |[a, b], [c, d]| [a + c, b + d]);
    assert!(tested as u64 > rounds / 4, "only {tested} analyses got past the reader");
    assert!(modelled as u64 > rounds / 10, "only {modelled} got past their preparation");
}
