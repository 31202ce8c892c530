//! The exports of the page's module.

mod draw_chart;
mod figures;
mod lending;
mod scores;

use super::{from_js, to_js, unpack};
