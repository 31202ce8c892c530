//! Repeats one table's steps on another, which may lack the outcome or belong to another period.

use super::{Preparation, Reading, Step};
use crate::error::{Error, ErrorCode, WarningCode};
use crate::table::{Named, Table};
use crate::wording::quoted;

impl Table {
    /// The table after the steps that fit it, and for each column that a step could not make or change, why not.
    /// Such a column is dropped, so that it cannot be used as it was.
    pub(in crate::table) fn replayed(&self, preparation: &Preparation) -> (Self, Named<Error>) {
        let Preparation { missing, derive, filters, merge, prepare, .. } = preparation;
        let short_form = [
            Step::Missing(missing.clone()),
            Step::Derive(derive.clone()),
            Step::Where(filters.clone()),
            Step::Merge(merge.clone()),
        ];
        let steps = [&short_form[..], prepare].concat();
        let mut table = self.clone();
        let mut failures = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let reading = Reading { preparation, later: &steps[at + 1..] };
            for (name, part) in self::parts(step, &table) {
                let known = table.layout.warnings.len();
                let Err(error) = table.apply_or_undo(&part, &reading) else {
                    // That this table lacks one of a step's labels is no sign of a typo.
                    let new = table.layout.warnings.split_off(known);
                    let kept = new.into_iter().filter(|warning| warning.code != WarningCode::UnusedOption);
                    table.layout.warnings.extend(kept);
                    continue;
                };
                match part {
                    Step::Where(_) if error.code != ErrorCode::UnknownColumn => {
                        let message = format!(
                            "The filter on {} does not fit this table, so it is not applied.",
                            quoted(&name)
                        );
                        let cause = if error.code == ErrorCode::EmptyTable {
                            "It would keep no row."
                        } else {
                            error.template()
                        };
                        table
                            .layout
                            .warnings
                            .push(WarningCode::UnusedOption.warning(message).adding(cause).column(&name));
                    }
                    Step::Derive(_) | Step::Merge(_) | Step::Missing(_) => {
                        table.drop_columns(std::slice::from_ref(&name)).ok();
                        failures.push((name, error));
                    }
                    Step::Rename(names) => {
                        for (_, new) in names {
                            table.drop_columns(std::slice::from_ref(&new)).ok();
                            failures.push((new, error.clone()));
                        }
                    }
                    _ => {}
                }
            }
        }
        (table, failures)
    }
}

/// One step for each column, with its name. What is matched to rows by position belongs to the first table alone.
fn parts(step: &Step, table: &Table) -> Named<Step> {
    fn each<T: Clone>(all: &Named<T>, step: fn(Named<T>) -> Step) -> Named<Step> {
        all.iter().map(|one| (one.0.clone(), step(vec![one.clone()]))).collect()
    }
    let whole = |step: Step| vec![(String::new(), step)];
    match step {
        Step::Where(all) => each(all, Step::Where),
        Step::Merge(all) => each(all, Step::Merge),
        Step::Missing(all) => each(all, Step::Missing),
        Step::Derive(all) => each(all, Step::Derive),
        Step::Rename(names) => {
            whole(Step::Rename(names.iter().filter(|(old, _)| table.has_name(old)).cloned().collect()))
        }
        Step::Drop(names) => {
            whole(Step::Drop(names.iter().filter(|name| table.has_name(name)).cloned().collect()))
        }
        Step::Join { on, .. } if !on.is_empty() => whole(step.clone()),
        Step::Join { .. } | Step::Add(_) => Vec::new(),
    }
}
