//! Refuses a question that has no answer, and settings that it cannot be asked with.

use super::{Model, Question, SamplerChoice, Settings, StatisticKind};
use crate::error::{ErrorCode, Result};
use crate::numeric::Scale;
use crate::table::Variable;
use crate::wording::{counted, quoted};
use std::collections::HashMap;

/// Checks the columns of a question.
#[inline(never)]
pub fn columns(question: &Question, statistic: StatisticKind) -> Result<()> {
    if question.shuffled.is_constant() {
        let name = quoted(&question.shuffled.name);
        let message =
            format!("Column {name} has the same value in every row tested, so there is nothing to shuffle.");
        return Err(ErrorCode::CannotCompute.error(message).column(&question.shuffled.name));
    }
    for variable in [&question.response, &question.shuffled] {
        let levels = variable.labels().map_or(0, |labels| labels.names.len());
        if statistic == StatisticKind::Correlation && levels > 2 {
            let message = format!(
                "A correlation needs numbers or two labels, but column {} has {levels} labels. Use the statistic \
                 “conditional” or “r2”.",
                quoted(&variable.name)
            );
            return Err(ErrorCode::CannotCompute.error(message).option("statistic").column(&variable.name));
        }
    }
    controls(question)?;
    cluster(question)
}

fn controls(question: &Question) -> Result<()> {
    for control in question.controls() {
        let tested = [&question.shuffled, &question.response];
        if let Some(tested) = tested.into_iter().find(|tested| are_equivalent(control, tested)) {
            let message = format!(
                "The option “controls” names {}, which says the same as the tested column {}. With it held equal, \
                 nothing is left to compare: leave it out.",
                quoted(&control.name),
                quoted(&tested.name)
            );
            return Err(ErrorCode::BadOption.error(message).option("controls").column(&control.name));
        }
    }
    let terms = |condition: &Variable| condition.labels().map_or(1, |labels| labels.names.len() - 1);
    let total = 1 + question.conditions.iter().map(terms).sum::<usize>();
    match question.controls().iter().max_by_key(|control| terms(control)) {
        Some(widest) if total as f64 + 1.0 >= question.total() => {
            let message = format!(
                "The option “controls” needs {}, one for each number and label, which is too many for {}. Name fewer \
                 controls, or merge rare labels; {} needs the most.",
                counted(total, "term"),
                counted(question.total() as usize, "row"),
                quoted(&widest.name)
            );
            Err(ErrorCode::CannotCompute.error(message).option("controls").column(&widest.name))
        }
        _ => Ok(()),
    }
}

fn cluster(question: &Question) -> Result<()> {
    let Some(cluster) = &question.cluster else { return Ok(()) };
    let fault = if cluster.is_constant() {
        "has the same value in every row tested, and a single cluster cannot be tested".to_owned()
    } else if question.shuffled.labels().is_some() && are_equivalent(cluster, &question.shuffled) {
        format!(
            "makes one cluster of each label of {}, so chance cannot be told from a gap",
            quoted(&question.shuffled.name)
        )
    } else {
        return Ok(());
    };
    let message = format!(
        "The option “cluster” names {}, which {fault}. Name the column that says which rows belong to one person, \
         school or site.",
        quoted(&cluster.name)
    );
    Err(ErrorCode::CannotCompute.error(message).option("cluster").column(&cluster.name))
}

/// Whether two columns are the same but for their units, or the names of their labels.
pub fn are_equivalent(first: &Variable, second: &Variable) -> bool {
    if first.is_constant() {
        return false;
    }
    if let (Some(first), Some(second)) = (first.numbers(), second.numbers()) {
        let scales = [first, second].map(Scale::of);
        let products =
            first.iter().zip(second).map(|(&a, &b)| scales[0].standardise(a) * scales[1].standardise(b));
        return products.sum::<f64>().abs() / first.len() as f64 > 1.0 - 1e-10;
    }
    let fixes = |from: &Variable, to: &Variable| {
        let mut seen = HashMap::new();
        let mut pairs = from.iter().zip(to.iter());
        // Any two columns in which no value repeats would match.
        pairs.all(|(from, to)| *seen.entry(from.to_bits()).or_insert(to) == to)
            && seen.len() < from.row_count()
    };
    fixes(first, second) && fixes(second, first)
}

/// Checks that the settings can be honoured. `are_discrete` says whether the conditions need no model.
#[inline(never)]
pub fn settings(question: &Question, settings: &Settings, are_discrete: bool) -> Result<()> {
    let cause = match (&question.cluster, &question.weight) {
        (Some(_), _) => "“cluster”",
        (_, Some(_)) => "“weight”",
        _ if question.conditions.len() > 1 && !are_discrete => "“controls” that need a model, as these do",
        _ => return Ok(()),
    };
    let (option, value) = if settings.statistic != StatisticKind::Conditional {
        ("statistic", "conditional")
    } else if settings.model != Model::Flexible {
        ("model", "flexible")
    } else if settings.sampler != SamplerChoice::Auto && !question.has_plain_rows() {
        ("sampler", "auto")
    } else {
        return Ok(());
    };
    let message = format!("With {cause}, the option “{option}” can only be “{value}”.");
    Err(ErrorCode::BadOption.error(message).option(option))
}
