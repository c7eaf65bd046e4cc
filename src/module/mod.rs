//! What a folder declares and refers to, and the snapshot that links folders.
