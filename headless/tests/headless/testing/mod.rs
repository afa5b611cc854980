//! The `Test::` functions.
