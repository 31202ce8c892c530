/// The share of runs in which the default test must find each planted bias.
pub const MIN_POWER: [(&str, f64); 6] = [
    ("small-bias", 0.67),
    ("strong-model-bias", 0.52),
    ("opposite-bias", 0.97),
    ("cancelling-bias", 0.78),
    ("sign-change-bias", 0.47),
    ("three-levels-bias", 0.78),
];
