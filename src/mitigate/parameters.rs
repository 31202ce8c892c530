//! A method's hyperparameters. Each is declared once, with its type, default and range, and is then read as a field.

use crate::error::{ErrorCode, Result, within};
use crate::table::Named;
use serde::Serialize;
use std::ops::RangeInclusive;

/// Declares a method's `Parameters`, one `name: type = default, range;` to a line. Callers spell the name in camel
/// case. Where the default depends on the task, the type is an `Option` and the default is `None`.
macro_rules! parameters {
    ($($name:ident: $kind:ty = $default:expr, $range:expr;)+) => {
        struct Parameters {
            $($name: $kind),+
        }

        impl Parameters {
            fn declared() -> Vec<$crate::mitigate::Parameter> {
                vec![$($crate::mitigate::Parameter::new::<$kind>(stringify!($name), $default, $range)),+]
            }

            fn of(task: &$crate::mitigate::method::Task) -> Self {
                let given = &task.options.parameters;
                Self { $($name: $crate::mitigate::parameters::read(given, stringify!($name), $default)),+ }
            }
        }
    };
}
pub(crate) use parameters;

/// A type that a parameter may have.
pub(crate) trait Value {
    const IS_WHOLE: bool;

    fn from_number(number: f64) -> Self;

    fn number(&self) -> Option<f64>;
}

impl Value for f64 {
    const IS_WHOLE: bool = false;

    fn from_number(number: f64) -> Self {
        number
    }

    fn number(&self) -> Option<f64> {
        Some(*self)
    }
}

impl Value for usize {
    const IS_WHOLE: bool = true;

    fn from_number(number: f64) -> Self {
        number as Self
    }

    fn number(&self) -> Option<f64> {
        Some(*self as f64)
    }
}

impl<T: Value> Value for Option<T> {
    const IS_WHOLE: bool = T::IS_WHOLE;

    fn from_number(number: f64) -> Self {
        Some(T::from_number(number))
    }

    fn number(&self) -> Option<f64> {
        self.as_ref()?.number()
    }
}

/// A parameter, as callers see it.
#[derive(Serialize)]
pub struct Parameter {
    pub(crate) name: String,
    default: Option<f64>,
    low: f64,
    high: f64,
    whole: bool,
}

impl Parameter {
    pub(crate) fn new<T: Value>(field: &str, default: T, range: RangeInclusive<impl Into<f64>>) -> Self {
        let (low, high) = range.into_inner();
        Self {
            name: camel_case(field),
            default: default.number(),
            low: low.into(),
            high: high.into(),
            whole: T::IS_WHOLE,
        }
    }

    pub(crate) fn check(&self, value: f64) -> Result<()> {
        let option = format!("parameters.{}", self.name);
        if within(&option, value, self.low, self.high)?.fract() != 0.0 && self.whole {
            let message = format!("The option `{option}` must be a whole number, but is {value}.");
            return Err(ErrorCode::BadOption.error(message).option(&option));
        }
        Ok(())
    }
}

pub(crate) fn read<T: Value>(given: &Named<f64>, field: &str, default: T) -> T {
    let name = camel_case(field);
    given.iter().find(|(given, _)| *given == name).map_or(default, |(_, value)| T::from_number(*value))
}

fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
