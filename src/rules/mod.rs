//! Everything that becomes a diagnostic.
