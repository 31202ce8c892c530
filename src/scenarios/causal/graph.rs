//! A directed graph with no cycles.

use crate::error::{ErrorCode, Result};
use crate::limits;
use crate::wording::quoted;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// With this many there are at most 64 paths from one to another, which can still be listed.
const MAX_NODES: usize = 8;

/// Its ends are positions among the nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
}

impl From<(usize, usize)> for Arrow {
    fn from((from, to): (usize, usize)) -> Self {
        Self { from, to }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    pub(super) names: Vec<String>,
    pub(super) arrows: Vec<Arrow>,
    /// Causes come before their effects.
    pub(super) order: Vec<usize>,
}

impl Graph {
    pub fn new(names: &[impl AsRef<str>], arrows: &[impl Into<Arrow> + Copy]) -> Result<Self> {
        limits::check(names.len() as f64, MAX_NODES, "columns in the graph", "Remove some.")?;
        let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let mut graph = Self { names, arrows: Vec::new(), order: Vec::new() };
        for arrow in arrows.iter().map(|&arrow| arrow.into()) {
            graph.add(arrow)?;
        }
        // A node has more ancestors than any of its causes has.
        let nodes = 0..graph.names.len();
        let ancestors = |node| nodes.clone().filter(|&other| !graph.paths(other, node).is_empty()).count();
        let mut order: Vec<usize> = nodes.clone().collect();
        order.sort_by_cached_key(|&node| ancestors(node));
        Ok(Self { order, ..graph })
    }

    fn add(&mut self, arrow: Arrow) -> Result<()> {
        if arrow.from.max(arrow.to) >= self.names.len() || self.arrows.contains(&arrow) {
            return ErrorCode::BadOption
                .fail("Each arrow must join two of the graph's columns, and only once.");
        }
        if let Some(back) = self.paths(arrow.to, arrow.from).first() {
            let cycle: Vec<String> =
                back.iter().chain([&arrow.to]).map(|&at| quoted(&self.names[at])).collect();
            return ErrorCode::BadOption.fail(format!(
                "The arrows form a cycle: {}. Nothing can be its own cause, so remove one of them.",
                cycle.join(" → ")
            ));
        }
        self.arrows.push(arrow);
        Ok(())
    }

    pub fn causes(&self, node: usize) -> impl Iterator<Item = usize> {
        self.arrows.iter().filter(move |arrow| arrow.to == node).map(|arrow| arrow.from)
    }

    /// Every way along the arrows, as the nodes that it visits.
    pub fn paths(&self, from: usize, to: usize) -> Vec<Vec<usize>> {
        if from == to {
            return vec![vec![to]];
        }
        let mut paths: Vec<Vec<usize>> = self.causes(to).flat_map(|cause| self.paths(from, cause)).collect();
        paths.iter_mut().for_each(|path| path.push(to));
        paths
    }
}
