//! The last prepared tables. An audit and its tests ask for the same one, and a report for that after each step in turn.

use super::{Preparation, Step};
use crate::error::Result;
use crate::table::Table;

/// The last table that was prepared from one file, and the one that it was made from.
#[derive(Default)]
pub struct RecentTables(Vec<(Preparation, Table)>);

impl RecentTables {
    /// What `file.prepared` gives. The file must be the same each time.
    pub fn prepared(&mut self, file: &Table, preparation: Preparation) -> Result<Table> {
        if let Some((_, table)) = self.0.iter().find(|(known, _)| *known == preparation) {
            return Ok(table.clone());
        }
        let start = self.0.drain(..).rfind(|(known, _)| preparation.continues(known));
        self.0.extend(start);
        let table = match self.0.first() {
            Some((known, table)) => table.clone().after_steps(&preparation, known.prepare.len(), false)?.0,
            None => file.prepared(&preparation)?,
        };
        self.0.push((preparation, table.clone()));
        Ok(table)
    }
}

impl Preparation {
    /// Whether it first does all that `earlier` does, in just the same way.
    fn continues(&self, earlier: &Self) -> bool {
        let Self { missing, derive, filters, merge, prepare, types, order, as_is, decimal } = self;
        let Some(further) = prepare.strip_prefix(&earlier.prepare[..]) else { return false };
        // A setting names a column as the last step leaves it, so a new name changes how earlier steps read it.
        let has_settings = !(types.is_empty() && order.is_empty() && as_is.is_empty());
        !(has_settings && further.iter().any(|step| matches!(step, Step::Rename(_))))
            && (missing, derive, filters, merge)
                == (&earlier.missing, &earlier.derive, &earlier.filters, &earlier.merge)
            && (types, order, as_is, decimal)
                == (&earlier.types, &earlier.order, &earlier.as_is, &earlier.decimal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{ColumnType, Condition, Formula};
    use crate::testing::seeded;
    use rand::RngExt;

    #[test]
    fn a_table_is_the_same_whatever_was_prepared_before() {
        let file = Table::parse("code,pay\n7,1\n007,2\n8,3\n7,4").unwrap();
        let seven = Condition { among: Some(vec!["7".into()]), ..Condition::default() };
        let steps = [
            Step::Where(vec![("code".into(), seven.clone())]),
            Step::Derive(vec![("pay".into(), Formula::Text("2 * pay".into()))]),
            Step::Rename(vec![("code".into(), "key".into())]),
            Step::Drop(vec!["pay".into()]),
        ];
        let rng = &mut seeded(1);
        let (mut recent, mut preparation) = (RecentTables::default(), Preparation::default());
        let shown =
            |table: Result<Table>| table.map(|table| table.to_csv(false, 0)).map_err(|error| error.message);
        for _ in 0..1000 {
            match rng.random_range(0..10) {
                0 => {
                    preparation.types =
                        Vec::from_iter(rng.random_bool(0.7).then(|| ("key".into(), ColumnType::Id)))
                }
                1 => {
                    preparation.missing =
                        Vec::from_iter(rng.random_bool(0.2).then(|| ("code".into(), seven.clone())))
                }
                2..6 => preparation.prepare.push(steps[rng.random_range(0..steps.len())].clone()),
                _ => preparation.prepare.truncate(rng.random_range(0..3)),
            }
            assert_eq!(
                shown(recent.prepared(&file, preparation.clone())),
                shown(file.prepared(&preparation))
            );
        }
    }
}
