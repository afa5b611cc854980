//! Tests of check_fix.
