//! Editor features: offsets in, plain structs out.
