//! Empty on purpose: Cargo merges the features of all the packages that it builds at once. See Cargo.toml.
