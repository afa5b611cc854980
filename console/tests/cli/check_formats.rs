//! Tests of check_formats.
