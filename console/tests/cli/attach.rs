//! Tests of attach.
