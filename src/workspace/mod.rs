//! Open buffers, the disk, settings, trust and caches; builds the snapshots.
