//! Exports the datablocks, the level and the controls of a game.
