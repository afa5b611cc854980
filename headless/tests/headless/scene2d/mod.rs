//! Two-dimensional scenes, and the natives that only compute.
