//! Counterfactual fairness at law school (Kusner, Loftus, Russell and Silva 2017): four predictors of first-year
//! grades, and how each answers when a student's race or sex is switched.

use super::{CausalModel, Graph, KnowledgeModel, Moments, Record};
use crate::error::{ErrorCode, Result};
use crate::stats::{Scale, Variable};
use crate::table::{Columns, CompleteCases, Table};
use crate::wording::quoted;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const COLUMNS: [&str; 5] = ["race", "sex", "lsat", "ugpa", "zfya"];
const RACE: usize = 0;
const SEX: usize = 1;
const LSAT: usize = 2;
const UGPA: usize = 3;
const ZFYA: usize = 4;
/// Test scores vary less than a Poisson distribution allows. With no floor under a grade's noise, the likelihood would
/// keep rising towards a model in which knowledge is the first-year grade itself.
const MIN_NOISE: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Predictors {
    pub full: f64,
    pub unaware: f64,
    pub residual: f64,
    pub latent: f64,
}

impl From<[f64; 4]> for Predictors {
    fn from([full, unaware, residual, latent]: [f64; 4]) -> Self {
        Self { full, unaware, residual, latent }
    }
}

/// Applied to the held-out students of one race.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Switch {
    pub race: String,
    pub to_race: String,
    pub other_sex: bool,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LawSummary {
    pub trained: usize,
    pub held_out: usize,
    pub rmse: Predictors,
    /// Of predicting the training mean for everyone.
    pub constant_rmse: f64,
    pub switched: usize,
    /// The mean distance that the switched students' predictions move.
    pub movement: Predictors,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Student {
    pub race: String,
    pub sex: String,
    pub lsat: f64,
    pub ugpa: f64,
    pub predictions: Predictors,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SwitchedStudent {
    pub actual: Student,
    pub switched: Student,
}

#[derive(Serialize, Deserialize)]
pub struct LawSchool {
    /// Race and sex drive the test and earlier grades. Its equation for the first year is the full predictor.
    scm: CausalModel,
    knowledge: KnowledgeModel,
    /// Unaware, residual and latent.
    regressions: Vec<CausalModel>,
    mean_grade: f64,
    trained: usize,
    held_out: Vec<Variable>,
}

/// Least squares of `target` on columns of numbers.
fn regress(inputs: &[Vec<f64>], target: &Variable) -> Result<CausalModel> {
    let width = inputs[0].len();
    let column = |at: usize| Variable::numeric("input", inputs.iter().map(|row| row[at]).collect());
    let variables: Vec<Variable> = (0..width).map(column).chain([target.clone()]).collect();
    let names: Vec<&String> = variables.iter().map(|variable| &variable.name).collect();
    let arrows: Vec<(usize, usize)> = (0..width).map(|from| (from, width)).collect();
    CausalModel::fit(Graph::new(&names, &arrows)?, &Moments::of(&variables)?)
}

fn row_of(scm: &CausalModel, columns: &[Variable], at: usize) -> Vec<f64> {
    scm.layout.row(columns.iter().map(|column| column.at(at)))
}

fn record(scm: &CausalModel, row: &[f64]) -> Record {
    let [lsat, ugpa, zfya] = [LSAT, UGPA, ZFYA].map(|node| scm.layout.columns_of(node).start);
    Record { traits: row[..lsat].to_vec(), test: row[lsat].round(), grades: [row[ugpa], row[zfya]] }
}

/// What the unaware, residual and latent predictors see.
fn inputs(scm: &CausalModel, row: &[f64], knowledge: f64) -> [Vec<f64>; 3] {
    let scores = scm.layout.columns_of(LSAT).start..scm.layout.columns_of(UGPA).end;
    [row[scores.clone()].to_vec(), scm.noise(row)[scores].to_vec(), vec![knowledge]]
}

impl LawSchool {
    /// Holds out every row whose position is a multiple of `every`.
    pub fn fit(table: &Table, every: u32) -> Result<Self> {
        let CompleteCases { variables, .. } = CompleteCases::read(table, &COLUMNS, &Columns::default())?;
        let (held, kept): (Vec<u32>, Vec<u32>) =
            (0..variables[0].row_count() as u32).partition(|at| at % every == 0);
        let pick = |rows: &[u32]| variables.iter().map(|variable| variable.pick(rows)).collect::<Vec<_>>();
        let training = pick(&kept);
        let held_out = pick(&held);
        // Both parts must code the labels alike.
        let labels = |columns: &[Variable]| {
            [RACE, SEX].map(|at| columns[at].labels().map(|labels| labels.names.len()))
        };
        if labels(&training) != labels(&variables) || labels(&held_out) != labels(&variables) {
            return ErrorCode::CannotCompute.fail("Every race and sex must be in both parts of the split.");
        }

        let arrows: Vec<(usize, usize)> = [LSAT, UGPA, ZFYA]
            .into_iter()
            .flat_map(|to| [(RACE, to), (SEX, to)])
            .chain([(LSAT, ZFYA), (UGPA, ZFYA)])
            .collect();
        let scm = CausalModel::fit(Graph::new(&COLUMNS, &arrows)?, &Moments::of(&training)?)?;
        let rows: Vec<Vec<f64>> = (0..kept.len()).map(|at| row_of(&scm, &training, at)).collect();
        let records: Vec<Record> = rows.iter().map(|row| record(&scm, row)).collect();
        let knowledge = KnowledgeModel::fit(&records, MIN_NOISE)?;
        let mut features: [Vec<Vec<f64>>; 3] = Default::default();
        for (row, record) in rows.iter().zip(&records) {
            let inputs = inputs(&scm, row, knowledge.knowledge(record));
            features.iter_mut().zip(inputs).for_each(|(features, inputs)| features.push(inputs));
        }
        let regressions =
            features.iter().map(|inputs| regress(inputs, &training[ZFYA])).collect::<Result<_>>()?;
        let mean_grade = Scale::of(&training[ZFYA].iter().collect::<Vec<_>>()).mean;
        Ok(Self { scm, knowledge, regressions, mean_grade, trained: kept.len(), held_out })
    }

    fn predict(&self, row: &[f64], knowledge: f64) -> [f64; 4] {
        let features = inputs(&self.scm, row, knowledge);
        let by = |at: usize| self.regressions[at].expected(&features[at], features[at].len());
        [self.scm.expected(row, self.scm.layout.columns_of(ZFYA).start), by(0), by(1), by(2)]
    }

    /// A held-out student's row and knowledge. Like noise, knowledge is inferred once and then held through a switch.
    fn observe(&self, at: usize) -> (Vec<f64>, f64) {
        let row = row_of(&self.scm, &self.held_out, at);
        let knowledge = self.knowledge.knowledge(&record(&self.scm, &row));
        (row, knowledge)
    }

    fn race(&self, name: &str) -> Result<f64> {
        let code = self.held_out[RACE].labels().and_then(|labels| labels.find(name));
        let unknown =
            || ErrorCode::UnknownLabel.error(format!("No student's race is given as {}.", quoted(name)));
        code.map(|code| code as f64).ok_or_else(unknown)
    }

    fn students_of(&self, race: &str) -> Result<Vec<usize>> {
        let code = self.race(race)?;
        let races = &self.held_out[RACE];
        Ok((0..races.row_count()).filter(|&at| races.at(at) == code).collect())
    }

    fn switch(&self, at: usize, switch: &Switch) -> Result<SwitchedStudent> {
        let (row, knowledge) = self.observe(at);
        let sex = self.held_out[SEX].at(at);
        let label = |node: usize, code: f64| {
            self.held_out[node].labels().map(|labels| labels.names[code as usize].clone())
        };
        let student = |row: &[f64], race: f64, sex: f64| Student {
            race: label(RACE, race).unwrap_or_default(),
            sex: label(SEX, sex).unwrap_or_default(),
            lsat: row[self.scm.layout.columns_of(LSAT).start],
            ugpa: row[self.scm.layout.columns_of(UGPA).start],
            predictions: self.predict(row, knowledge).into(),
        };
        let to_race = self.race(&switch.to_race)?;
        let to_sex = if switch.other_sex { 1.0 - sex } else { sex };
        let switched = self.scm.counterfactual(&self.scm.counterfactual(&row, RACE, to_race), SEX, to_sex);
        Ok(SwitchedStudent {
            actual: student(&row, self.held_out[RACE].at(at), sex),
            switched: student(&switched, to_race, to_sex),
        })
    }

    /// The student at `position` among those of the switch's race, going round again past the last.
    pub fn student(&self, switch: &Switch, position: usize) -> Result<SwitchedStudent> {
        let students = self.students_of(&switch.race)?;
        self.switch(students[position % students.len()], switch)
    }

    pub fn summary(&self, switch: &Switch) -> Result<LawSummary> {
        let grades = &self.held_out[ZFYA];
        let students = self.students_of(&switch.race)?;
        let mut squares = [0.0; 4];
        let mut movement = [0.0; 4];
        for (at, grade) in grades.iter().enumerate() {
            let (row, knowledge) = self.observe(at);
            let predictions = self.predict(&row, knowledge);
            for (sum, predicted) in squares.iter_mut().zip(predictions) {
                *sum += (predicted - grade).powi(2);
            }
        }
        for &at in &students {
            let SwitchedStudent { actual, switched } = self.switch(at, switch)?;
            let [before, after] = [actual, switched]
                .map(|Student { predictions: p, .. }| [p.full, p.unaware, p.residual, p.latent]);
            (0..4).for_each(|at| movement[at] += (after[at] - before[at]).abs() / students.len() as f64);
        }
        let root_mean = |sum: f64| (sum / grades.row_count() as f64).sqrt();
        Ok(LawSummary {
            trained: self.trained,
            held_out: grades.row_count(),
            rmse: squares.map(root_mean).into(),
            constant_rmse: root_mean(grades.iter().map(|grade| (grade - self.mean_grade).powi(2)).sum()),
            switched: students.len(),
            movement: movement.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{bundled, near, reference};

    fn switch(race: &str, to_race: &str, other_sex: bool) -> Switch {
        Switch { race: race.to_owned(), to_race: to_race.to_owned(), other_sex }
    }

    #[test]
    fn law_school_matches_the_reference() {
        let expected = reference("law_school");
        for (every, key) in [(3, "rmse"), (5, "rmse_mod_5")] {
            let found = LawSchool::fit(&bundled("law"), every)
                .unwrap()
                .summary(&switch("Black", "White", false))
                .unwrap();
            let errors = [found.rmse.full, found.rmse.unaware, found.rmse.residual, found.constant_rmse];
            for (error, name) in errors.into_iter().zip(["full", "unaware", "residual", "constant"]) {
                near(error, expected[key][name].as_f64().unwrap(), 1e-4);
            }
        }
    }

    #[test]
    fn a_switch_moves_only_the_full_and_unaware_predictors() {
        let school = LawSchool::fit(&bundled("law"), 3).unwrap();
        for change in [switch("Black", "White", false), switch("Asian", "Asian", true)] {
            let found = school.summary(&change).unwrap();
            assert!(found.movement.full > 1e-3 && found.movement.unaware > 1e-3, "{found:?}");
            assert!(found.movement.residual < 1e-12 && found.movement.latent < 1e-12, "{found:?}");
            assert!(
                found.rmse.unaware < found.rmse.latent && found.rmse.latent < found.constant_rmse,
                "{found:?}"
            );
        }
        let unchanged = school.student(&switch("Black", "Black", false), 7).unwrap();
        near(unchanged.switched.lsat, unchanged.actual.lsat, 1e-9);
    }
}
