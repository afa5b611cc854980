//! Tests of blaming stand-ins.
