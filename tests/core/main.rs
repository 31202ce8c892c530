//! Tests of the public modules as a whole. Unit tests are beside the code, in src.

mod calibration;
mod fuzz;
mod significant_gaps;
