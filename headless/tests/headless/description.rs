//! Tests of descriptions of a game's own engine.
