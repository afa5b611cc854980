//! Lets the host add a second script language.
