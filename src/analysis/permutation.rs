//! A permutation test, from a table to its result.

use crate::cpt::{
    Draws, PermutationTest, ReadSummary, Significance, TestOptions, TestReport, TestRequest, null_range,
};
use crate::error::Result;
use crate::table::{Columns, Table};
use serde::Serialize;
use std::ops::Range;
use tsify::Tsify;

/// A finished permutation test.
#[derive(Debug, Serialize, Tsify)]
pub struct TestResult {
    /// What was tested, and what was observed.
    #[serde(flatten)]
    pub report: TestReport,
    /// The p-value.
    #[serde(flatten)]
    pub significance: Significance,
    /// The statistic of each permutation. A front end passes it on as an array of its own kind.
    #[serde(skip)]
    pub null: Vec<f64>,
}

/// A test in steps, so that threads can share its batches. Each thread builds its own from the same request.
pub struct TestJob {
    test: PermutationTest,
    source: ReadSummary,
    report: Option<TestReport>,
}

impl TestJob {
    /// Fits the model, and chooses the sampler.
    pub fn new(TestRequest { input, settings, source }: TestRequest) -> Result<Self> {
        Ok(Self { test: PermutationTest::new(input, settings)?, source, report: None })
    }

    /// Describes the observed data, which one thread can do while others draw. `finish` reuses it.
    pub fn report(&mut self) -> &TestReport {
        self.report.get_or_insert_with(|| self.test.report(&self.source))
    }

    /// The permutations of some batches.
    pub fn draw(&self, batches: Range<usize>) -> Draws {
        self.test.draw(batches)
    }

    /// The result, from the draws of every batch in order.
    pub fn finish(&mut self, Draws { statistic: null, r2 }: Draws) -> TestResult {
        let mut report = self.report.take().unwrap_or_else(|| self.test.report(&self.source));
        report.r2.expected = r2.iter().all(|r2| !r2.is_nan()).then(|| null_range(&r2));
        TestResult { significance: Significance::of(report.cutoff, &null), report, null }
    }
}

/// Tests whether a gap is more than chance, on this thread.
pub fn permutation_test(
    table: &Table,
    columns: &Columns,
    options: &TestOptions,
    seed: u64,
) -> Result<TestResult> {
    let settings = options.check(seed)?;
    let mut job = TestJob::new(TestRequest::new(table, columns, settings)?)?;
    let draws = job.draw(0..settings.batches());
    Ok(job.finish(draws))
}
