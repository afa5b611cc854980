//! Tests of `tscript export`.
