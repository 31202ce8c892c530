//! Fairness through unawareness: leaves the group out of the features, and if asked its strongest proxies too (see
//! Pedreschi and others 2008).

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::mitigate::proxies::ranking;

parameters! {
    proxies: Option<usize> = None, 0..=200;
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("unaware", "Unawareness", Stage::Before);
    Metadata { learner: true, fixed: true, parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let data = task.data;
    let features = &task.data.rows.features;
    let hides_group = task.strength() > 0.0 || parameters.proxies.is_some();
    let mut dropped: Vec<usize> =
        (0..features.len()).filter(|&at| hides_group && features[at].sensitive).collect();
    if let proxies @ 1.. = parameters.proxies.unwrap_or(0) {
        dropped.extend(ranking(data, data).into_iter().take(proxies).map(|(feature, _)| feature));
    }
    log.mechanism.dropped = dropped.iter().map(|&at| features[at].name.clone()).collect();
    Ok(Box::new(task.learn(&data.rows.select_features(|at, _| !dropped.contains(&at)), None, log)))
}
