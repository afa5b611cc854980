//! Tests of the list of callbacks.
