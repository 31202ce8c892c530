//! Structural causal models: effects along paths, counterfactuals, and the lecture's examples of them.

mod examples;
mod graph;
mod latent_knowledge;
mod law_school;
mod mediation;
mod model;
mod moments;
mod path_analysis;
mod path_effects;

pub use examples::{Correction, RivalGraphs, correct_hiring, rival_graphs};
pub use graph::{Arrow, Graph};
pub use latent_knowledge::{KnowledgeModel, Record};
pub use law_school::{LawSchool, LawSummary, Switch, SwitchedStudent};
pub use mediation::Mediation;
pub use model::CausalModel;
pub use moments::{Layout, Moments};
pub use path_analysis::{PathQuestion, PathReport};
pub use path_effects::PathEffects;

#[cfg(test)]
mod tests;
