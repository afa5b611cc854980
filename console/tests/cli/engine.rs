//! Tests of `--engine`.
