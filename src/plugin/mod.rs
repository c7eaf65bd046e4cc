//! Provider processes: their schemas, their validators and the probe.
