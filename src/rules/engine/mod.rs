//! Runs rules and places their findings. It knows what each rule reads, and nothing of what any rule checks.

#[macro_use]
pub(super) mod rule;

mod attribution;
pub(super) mod call_tree;
pub(super) mod checker;
mod conceal;
pub(super) mod coverage;
pub mod data;
mod deployments;
pub(super) mod diagnostic;
pub mod edits;
mod environments;
pub(super) mod faults;
pub(super) mod ignore_comments;
mod instance_keys;
pub(super) mod interim;
#[cfg(test)]
mod limits;
mod outside_values;
mod pass;
pub(super) mod policy;
pub(super) mod precedent;
pub(super) mod registry;
mod rewrites;
mod run;
mod settle;
pub(super) mod source;
#[cfg(test)]
pub mod testing;
pub(super) mod translation;
mod type_name;
pub mod view;
