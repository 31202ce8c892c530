//! University admissions: one set of applicants under three policies, in expected numbers of people.
//!
//! Within a group the qualified are admitted first. The outcome is whether an applicant would graduate.

use crate::error::{ErrorCode, Result, within};
use crate::limits;
use crate::metrics::{Confusion, Criteria, Rates};
use crate::options::{Kind, options};
use crate::stats::{bisect, checked_div};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum AdmissionPolicy {
    /// Blind to the group: too few or too many places are shared at random.
    QualifiedFirst,
    /// The same share of each group is admitted.
    Parity,
    /// The same share of each group's would-be graduates is admitted.
    Opportunity,
}

options! {
    /// One group of applicants.
    #[derive(Serialize)]
    pub struct Applicants {
        /// The group’s name.
        pub name: String => Text.required();
        /// The number of applicants.
        pub applicants: f64 => Number.required();
        /// The fraction of them who are qualified.
        pub qualified: f64 => Number.required();
    }
}

options! {
    /// A university, its applicants and its policy.
    #[serde(default)]
    pub struct AdmissionsOptions {
        /// The groups of applicants. Default: the lecture’s women and men.
        pub groups: Vec<Applicants> = default_groups() => ObjectOf(Applicants::declared()).list();
        /// The probability that a qualified applicant would graduate.
        pub graduate_if_qualified: f64 = 0.8 => Number;
        /// The probability that any other applicant would graduate.
        pub graduate_otherwise: f64 = 0.1 => Number;
        /// The number of places, as a fraction of all applicants.
        pub capacity: f64 = 0.5 => Number;
        /// How the places are allocated.
        pub policy: AdmissionPolicy = AdmissionPolicy::QualifiedFirst => Kind::of::<AdmissionPolicy>();
    }
}

fn default_groups() -> Vec<Applicants> {
    let group = |name: &str, qualified| Applicants { name: name.to_owned(), applicants: 10_000.0, qualified };
    vec![group("women", 0.6), group("men", 0.4)]
}

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Intake {
    pub qualified: f64,
    pub others: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct AdmittedGroup {
    pub name: String,
    pub tp: f64,
    #[serde(rename = "fn")]
    pub fn_: f64,
    pub fp: f64,
    pub tn: f64,
    pub rates: Rates<Option<f64>>,
    pub admitted: Intake,
    pub rejected: Intake,
    /// The counts minus those under `qualified-first`.
    pub change: Confusion,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Admissions {
    pub groups: Vec<AdmittedGroup>,
    pub criteria: Criteria,
    /// Admitted students who graduate.
    pub graduates: f64,
}

impl Applicants {
    fn pool(&self) -> Intake {
        let qualified = self.applicants * self.qualified;
        Intake { qualified, others: self.applicants - qualified }
    }

    /// Who is admitted and who is rejected when the group has `places`.
    fn split(&self, places: f64) -> (Intake, Intake) {
        // Rounding must not leave a tiny denominator where it should be 0.
        let round_to_zero = |people: f64| if people < 1e-12 * self.applicants { 0.0 } else { people };
        let pool = self.pool();
        let admitted = Intake {
            qualified: round_to_zero(places.min(pool.qualified)),
            others: round_to_zero(places - pool.qualified),
        };
        let rejected = Intake {
            qualified: round_to_zero(pool.qualified - admitted.qualified),
            others: round_to_zero(pool.others - admitted.others),
        };
        (admitted, rejected)
    }
}

impl AdmissionsOptions {
    pub fn run(&self) -> Result<Admissions> {
        self.check()?;
        let places = self.places(self.policy);
        let blind = self.places(AdmissionPolicy::QualifiedFirst);
        let tables: Vec<Confusion> =
            self.groups.iter().zip(&places).map(|(group, &places)| self.table(group, places)).collect();
        let report = |(at, group): (usize, &Applicants)| {
            let table = tables[at];
            let (admitted, rejected) = group.split(places[at]);
            let Confusion { tp, fn_, fp, tn } = table;
            let change = table.plus(-1.0, &self.table(group, blind[at]));
            let rates = Rates::from_fn(|rate| table.rate(rate));
            AdmittedGroup { name: group.name.clone(), tp, fn_, fp, tn, rates, admitted, rejected, change }
        };
        Ok(Admissions {
            groups: self.groups.iter().enumerate().map(report).collect(),
            criteria: Criteria::of(&tables, Confusion::rate),
            graduates: tables.iter().map(|table| table.tp).sum(),
        })
    }

    fn check(&self) -> Result<()> {
        if self.groups.is_empty() {
            return ErrorCode::BadOption.fail("The option `groups` must list at least one group.");
        }
        limits::check(self.groups.len() as f64, limits::MAX_LABELS, "groups", "Merge some.")?;
        for group in &self.groups {
            within("applicants", group.applicants, 0.0, limits::MAX_PEOPLE as f64)?;
            within("qualified", group.qualified, 0.0, 1.0)?;
        }
        within("graduateIfQualified", self.graduate_if_qualified, 0.0, 1.0)?;
        within("graduateOtherwise", self.graduate_otherwise, 0.0, 1.0)?;
        within("capacity", self.capacity, 0.0, 1.0).map(drop)
    }

    fn graduates(&self, intake: Intake) -> f64 {
        self.graduate_if_qualified * intake.qualified + self.graduate_otherwise * intake.others
    }

    fn table(&self, group: &Applicants, places: f64) -> Confusion {
        let (admitted, rejected) = group.split(places);
        let dropouts = |intake: Intake| {
            (1.0 - self.graduate_if_qualified) * intake.qualified
                + (1.0 - self.graduate_otherwise) * intake.others
        };
        Confusion {
            tp: self.graduates(admitted),
            fp: dropouts(admitted),
            fn_: self.graduates(rejected),
            tn: dropouts(rejected),
        }
    }

    /// Each group's places.
    fn places(&self, policy: AdmissionPolicy) -> Vec<f64> {
        let each = |places: &dyn Fn(&Applicants) -> f64| self.groups.iter().map(places).collect::<Vec<f64>>();
        let nobody = each(&|_| 0.0);
        let everyone = each(&|group| group.applicants);
        let total = |places: &[f64]| places.iter().sum::<f64>();
        let capacity = self.capacity * total(&everyone);
        // The allocation on the way from one to another that fills the places exactly.
        let between = |from: &[f64], to: &[f64]| -> Vec<f64> {
            let fraction =
                checked_div(capacity - total(from), total(to) - total(from)).unwrap_or(0.0).clamp(0.0, 1.0);
            from.iter().zip(to).map(|(from, to)| from + fraction * (to - from)).collect()
        };
        let at_tpr = |tpr: f64| each(&|group| self.places_for(group, tpr));
        let first_in_line = match policy {
            AdmissionPolicy::QualifiedFirst => each(&|group| group.pool().qualified),
            AdmissionPolicy::Parity => nobody.clone(),
            AdmissionPolicy::Opportunity => at_tpr(1.0),
        };
        if capacity >= total(&first_in_line) {
            between(&first_in_line, &everyone)
        } else if policy == AdmissionPolicy::Opportunity {
            let (low, high) = bisect(0.0, 1.0, |tpr| total(&at_tpr(tpr)) <= capacity);
            between(&at_tpr(low), &at_tpr(high))
        } else {
            between(&nobody, &first_in_line)
        }
    }

    /// The fewest places that admit a share `tpr` of a group's would-be graduates.
    fn places_for(&self, group: &Applicants, tpr: f64) -> f64 {
        let pool = group.pool();
        let wanted = tpr * self.graduates(pool);
        let among_qualified = self.graduate_if_qualified * pool.qualified;
        if wanted <= among_qualified {
            checked_div(wanted, self.graduate_if_qualified).unwrap_or(0.0)
        } else {
            pool.qualified + checked_div(wanted - among_qualified, self.graduate_otherwise).unwrap_or(0.0)
        }
    }
}
