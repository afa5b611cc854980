//! Tests of Lua scripts.
