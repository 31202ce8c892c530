//! Two screening stages in a row, each of which passes half of a group (Bower and others 2017; Dwork and Ilvento 2019).

use serde::Serialize;
use tsify::Tsify;

/// The shares of a group that pass.
#[derive(Debug, Serialize, Tsify)]
pub struct Screens {
    pub first: f64,
    pub second: f64,
    pub both: f64,
}

impl Screens {
    /// `agreement` is the share of the group on whom the two give the same answer: a half if they are independent.
    pub fn new(agreement: f64) -> Self {
        let both = agreement / 2.0;
        let only_one = (1.0 - agreement) / 2.0;
        Self { first: both + only_one, second: both + only_one, both }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_screens_that_each_pass_half_pass_a_half_or_a_quarter_together() {
        for (agreement, both) in [(1.0, 0.5), (0.5, 0.25), (0.0, 0.0)] {
            let screens = Screens::new(agreement);
            assert_eq!([screens.first, screens.second, screens.both], [0.5, 0.5, both]);
        }
    }
}
