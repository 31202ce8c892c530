//! The exports of the page's module.

mod figures;
mod lending;
mod plot;
mod scores;

use super::{from_js, to_js, unpack};
