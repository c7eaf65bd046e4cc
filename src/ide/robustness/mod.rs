//! Every request gives a sound answer in broken and in extreme modules.

mod damaged;
mod extreme;
mod requests;
