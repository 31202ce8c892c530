//! A list of columns' names, with an index, so that finding one does not take longer in a wide table.

use super::labels::normalise;
use std::collections::BTreeSet;
use std::ops::Deref;

#[derive(Clone, Default)]
pub struct Names {
    all: Vec<String>,
    /// Each name that is not empty, normalised, with its position.
    index: BTreeSet<(String, usize)>,
}

impl Names {
    /// The positions of the names that are spelt just as `name` is; or if none is, of those that differ only in case.
    pub fn matching(&self, name: &str) -> Vec<usize> {
        let key = normalise(name);
        let alike: Vec<usize> =
            self.index.range((key.clone(), 0)..(key, usize::MAX)).map(|pair| pair.1).collect();
        let exact: Vec<usize> = alike.iter().copied().filter(|&at| self.all[at] == name.trim()).collect();
        if exact.is_empty() { alike } else { exact }
    }

    pub fn push(&mut self, name: String) {
        self.all.push(String::new());
        self.replace(self.all.len() - 1, name);
    }

    /// Returns the old name.
    pub fn replace(&mut self, at: usize, name: String) -> String {
        self.index.remove(&(normalise(&self.all[at]), at));
        self.index.extend((!name.is_empty()).then(|| (normalise(&name), at)));
        std::mem::replace(&mut self.all[at], name)
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

impl Extend<String> for Names {
    fn extend<All: IntoIterator<Item = String>>(&mut self, all: All) {
        all.into_iter().for_each(|name| self.push(name));
    }
}

impl FromIterator<String> for Names {
    fn from_iter<All: IntoIterator<Item = String>>(all: All) -> Self {
        let mut names = Self::default();
        names.extend(all);
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::position_of;
    use crate::testing::seeded;
    use rand::RngExt;

    #[test]
    fn the_index_agrees_with_a_search_after_any_changes() {
        const SPELLINGS: [&str; 9] =
            ["", "age", "Age", "ａｇｅ", "net pay", "Net  Pay", "netpay", "Été", "été"];
        let rng = &mut seeded(1);
        let mut names: Names = ["Age".to_owned()].into_iter().collect();
        for _ in 0..300 {
            let name = SPELLINGS[rng.random_range(0..SPELLINGS.len())].to_owned();
            if rng.random_bool(0.03) {
                names.push(name);
            } else {
                names.replace(rng.random_range(0..names.len()), name);
            }
            for wanted in SPELLINGS.into_iter().chain([" AGE ", "pay"]) {
                let searched = position_of(names.iter().map(String::as_str), wanted);
                assert_eq!(names.matching(wanted).first().copied(), searched);
            }
        }
    }
}
