//! Synthetic people, each with an outcome, a group and a prediction.

use crate::cpt::{Hypothesis, PermutationTest, Settings, TestInput};
use crate::error::Result;
use crate::stats::{Labels, Variable};

#[derive(Clone, Debug)]
pub struct Simulated {
    pub outcome: Vec<f64>,
    pub group: Vec<f64>,
    pub prediction: Vec<f64>,
}

impl Simulated {
    pub fn to_csv(&self) -> String {
        let mut csv = String::from("outcome,group,prediction\n");
        for ((outcome, group), prediction) in self.outcome.iter().zip(&self.group).zip(&self.prediction) {
            csv += &format!("{outcome},{group},{prediction}\n");
        }
        csv
    }

    /// A test of separation, or of independence if the settings ask for that.
    pub fn test(&self, settings: Settings) -> Result<PermutationTest> {
        let is_conditional = settings.hypothesis != Hypothesis::Independence;
        let input = TestInput::new(
            variable("prediction", &self.prediction, 3),
            variable("group", &self.group, 8),
            is_conditional.then(|| variable("outcome", &self.outcome, 2)),
        );
        PermutationTest::new(input, settings)
    }
}

/// Categorical if every value is a whole number under `codes`.
fn variable(name: &str, values: &[f64], codes: u32) -> Variable {
    if !values.iter().all(|value| value.fract() == 0.0 && (0.0..codes.into()).contains(value)) {
        return Variable::numeric(name, values.to_vec());
    }
    let names = (0..codes).map(|code| code.to_string()).collect();
    let mut labels = Labels { codes: values.iter().map(|&value| value as u32).collect(), names };
    labels.drop_unused();
    Variable::categorical(name, labels)
}
