//! Reads the description of a game's own engine.
