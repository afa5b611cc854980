//! Tests of exporting.
