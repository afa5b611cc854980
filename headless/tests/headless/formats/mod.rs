//! TAML, XML and archives.
