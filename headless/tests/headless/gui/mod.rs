//! Controls and action maps.
