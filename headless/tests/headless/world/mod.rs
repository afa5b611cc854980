//! The three-dimensional world.
