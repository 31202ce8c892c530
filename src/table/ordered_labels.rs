//! Labels that have an order, such as grades. They count as their ranks: 1, 2, 3 and so on.

use super::labels::label_key;
use super::name_hints;
use crate::stats::{Labels, Variable};
use std::collections::HashMap;

const LETTER_GRADES: &str = "f,e-,e,e+,d-,d,d+,c-,c,c+,b-,b,b+,a-,a,a+,a*";
const GRADE_WORDS: &str = "grade grades mark marks rating letter";
/// Each is lowest first.
const SCALES: [&str; 5] = [
    "very low,low,medium,moderate,high,very high",
    "very poor,poor,fair,good,very good,excellent",
    "strongly disagree,disagree,neutral,neither agree nor disagree,agree,strongly agree",
    "never,rarely,sometimes,often,always",
    "fail,pass,merit,distinction",
];

/// Each label's place in an order, from 1, however it is spelt.
pub struct Ranks(HashMap<String, f64>);

impl Ranks {
    /// A label that is there twice has its first place.
    pub fn of(order: &[String]) -> Self {
        Self(order.iter().enumerate().rev().map(|(at, label)| (label_key(label), (at + 1) as f64)).collect())
    }

    pub fn get(&self, label: &str) -> Option<f64> {
        self.0.get(&label_key(label)).copied()
    }
}

/// The same for a single label.
pub fn rank_in(order: &[String], label: &str) -> Option<f64> {
    let key = label_key(label);
    order.iter().position(|other| label_key(other) == key).map(|at| (at + 1) as f64)
}

/// Three or more labels, lowest first, if they are those of a well-known scale.
pub fn evident_order(column: &str, labels: &[String]) -> Option<Vec<String>> {
    let sorted = |scale: &str| {
        let scale: Vec<String> = scale.split(',').map(str::to_owned).collect();
        let ranked = labels.iter().map(|label| Some((rank_in(&scale, label)? as usize, label.clone())));
        let mut ranked = ranked.collect::<Option<Vec<_>>>()?;
        ranked.sort();
        Some(ranked.into_iter().map(|(_, label)| label).collect())
    };
    // Plain A, B and C may be any classes.
    let has = |letter: &str| rank_in(labels, letter).is_some();
    let are_grades = name_hints::suggests(column, GRADE_WORDS)
        || labels.iter().any(|label| label.ends_with(['+', '-', '*']))
        || (has("f") && !has("e"));
    let mut scales = SCALES.into_iter().chain(are_grades.then_some(LETTER_GRADES));
    scales.find_map(sorted).filter(|_| labels.len() > 2)
}

/// As ranks, if its labels have an evident order. A test then looks for a shift, which has more power.
pub fn with_evident_ranks(variable: Variable) -> Variable {
    let ranks = variable.labels().and_then(|Labels { codes, names }| {
        let order = evident_order(&variable.name, names)?;
        let ranks = names.iter().map(|name| rank_in(&order, name)).collect::<Option<Vec<_>>>()?;
        Some(codes.iter().map(|&code| ranks[code as usize]).collect())
    });
    match ranks {
        Some(ranks) => Variable::numeric(&variable.name, ranks),
        None => variable,
    }
}
