//! Berkeley's gap split into a direct part and a part through the department, by Pearl's mediation formula.
//!
//! Unlike a linear model, it lets the direct effect differ from one department to the next.

use crate::error::{ErrorCode, Result, within};
use crate::stats::Variable;
use crate::table::{Columns, CompleteCases, Table};
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Default, Serialize, Tsify)]
pub struct Applications {
    pub applied: f64,
    pub admitted: f64,
    pub rate: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Department {
    pub name: String,
    /// Women, then men.
    pub groups: [Applications; 2],
}

/// Effects are men's rate minus women's.
#[derive(Debug, Serialize, Tsify)]
pub struct Mediation {
    pub departments: Vec<Department>,
    pub pooled: [Applications; 2],
    pub total: f64,
    /// The gap within departments, weighted by where women applied.
    pub direct: f64,
    /// The gap that men's rates would give, from where each group applied.
    pub indirect: f64,
}

impl Mediation {
    /// `mix` moves women's choice of department from their own, at 0, to men's, at 1. Rates within departments stay.
    pub fn berkeley(table: &Table, mix: f64) -> Result<Self> {
        within("mix", mix, 0.0, 1.0)?;
        let options = Columns { count: Some("count".to_owned()), ..Columns::default() };
        let CompleteCases { variables, people, .. } =
            CompleteCases::read(table, &["dept", "gender", "admit"], &options)?;
        let code = |column: &Variable, label| column.labels()?.find(label).map(|code| code as f64);
        let (Some(names), Some(male), Some(admitted)) =
            (variables[0].labels(), code(&variables[1], "Male"), code(&variables[2], "Admitted"))
        else {
            return ErrorCode::UnknownLabel.fail("This is not the table of Berkeley's admissions.");
        };
        let empty = |name: &String| Department { name: name.clone(), groups: Default::default() };
        let mut departments: Vec<Department> = names.names.iter().map(empty).collect();
        for (row, people) in people.iter().enumerate() {
            let cell =
                &mut departments[names.codes[row] as usize].groups[usize::from(variables[1].at(row) == male)];
            cell.applied += people;
            cell.admitted += if variables[2].at(row) == admitted { *people } else { 0.0 };
        }

        let applied = [0, 1].map(|group| departments.iter().map(|at| at.groups[group].applied).sum::<f64>());
        let mut direct = 0.0;
        let mut indirect = 0.0;
        for Department { groups: [women, men], .. } in &mut departments {
            (women.rate, men.rate) = (women.admitted / women.applied, men.admitted / men.applied);
            let share_of_men = men.applied / applied[1];
            let share_of_women = (1.0 - mix) * women.applied / applied[0] + mix * share_of_men;
            women.applied = share_of_women * applied[0];
            women.admitted = women.applied * women.rate;
            direct += share_of_women * (men.rate - women.rate);
            indirect += men.rate * (share_of_men - share_of_women);
        }
        let pooled = [0, 1].map(|group| {
            let admitted = departments.iter().map(|at| at.groups[group].admitted).sum::<f64>();
            Applications { applied: applied[group], admitted, rate: admitted / applied[group] }
        });
        Ok(Self { departments, total: pooled[1].rate - pooled[0].rate, pooled, direct, indirect })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{bundled, near, reference};
    use serde_json::Value;

    #[test]
    fn berkeley_matches_the_reference() {
        let expected = reference("berkeley");
        let found = Mediation::berkeley(&bundled("berkeley"), 0.0).unwrap();
        let matches = |actual, expected: &Value| near(actual, expected.as_f64().unwrap(), 1e-6);
        matches(found.total, &expected["effects"]["total"]);
        matches(found.direct, &expected["effects"]["direct"]);
        matches(found.indirect, &expected["effects"]["indirect"]);
        matches(found.pooled[0].rate, &expected["admit_rate"]["Female"]);
        matches(found.pooled[1].rate, &expected["admit_rate"]["Male"]);
        for department in &found.departments {
            matches(department.groups[1].rate, &expected["rate_male_female"][&department.name][0]);
            matches(department.groups[0].rate, &expected["rate_male_female"][&department.name][1]);
        }
    }

    #[test]
    fn the_same_choices_leave_no_indirect_effect() {
        for mix in [0.0, 0.4, 1.0] {
            let found = Mediation::berkeley(&bundled("berkeley"), mix).unwrap();
            near(found.direct + found.indirect, found.total, 1e-12);
            assert_eq!(found.indirect.abs() < 1e-12, mix == 1.0);
        }
    }
}
