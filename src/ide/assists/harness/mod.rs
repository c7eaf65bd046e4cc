//! Harness: declared targets and environments, whole rules, and what a flag serves to whom.

mod blocks;
mod sentence;

use rustc_hash::FxHashSet;

use super::phrases::for_each_instance;
use super::{Assist, Enclosing, Suggestion, declared};
use crate::ide::completion::Completion;
use crate::rules::harness::{DEFINITION, FLAG, FME_FLAG, GROUP, TARGET, declared_environments};
use crate::rules::view::{Map, ResourceType, View};
use crate::syntax::Name;

pub struct Harness;

impl Assist for Harness {
    fn types(&self) -> &[ResourceType] {
        &[FLAG, TARGET, GROUP, DEFINITION]
    }

    fn values(&self, enclosing: &Enclosing, argument: &str, _: &[Name]) -> Option<Vec<Suggestion>> {
        let view = enclosing.view();
        Some(match (view.block.kind.as_str(), argument) {
            (_, "environment") | ("environment", "identifier") => {
                let environments = view.root().blocks("environment");
                let taken: FxHashSet<&str> =
                    environments.filter_map(|it| Some(it.block.text("identifier")?.as_str())).collect();
                let others = declared_environments(|kind| kind.instances(enclosing.evaluator))
                    .filter(|it| it.given.view.resource.symbol != enclosing.resource.symbol);
                others.filter(|it| !taken.contains(it.text)).filter_map(Suggestion::declared).collect()
            }
            (_, "targets" | "included" | "excluded") => in_environment(enclosing, TARGET),
            (_, "group_name") => in_environment(enclosing, GROUP),
            (_, "values") if view.block.text("op").is_some_and(|op| op == "segmentMatch") => {
                in_environment(enclosing, GROUP)
            }
            (_, "attribute") => {
                let maps =
                    TARGET.instances(enclosing.evaluator).filter_map(|target| Map::of(target.given("attributes")?));
                let keys = maps.flat_map(Map::entries).map(|entry| entry.key);
                ["identifier", "name"].into_iter().chain(keys).map(|key| Name::from(key).into()).collect()
            }
            ("variation", "value") if view.root().block.text("kind").is_some_and(|kind| kind == "boolean") => {
                ["true", "false"].map(|value| Name::from(value).into()).into()
            }
            (_, "flag_name") => declared(enclosing.evaluator, FME_FLAG, "name").collect(),
            _ => return None,
        })
    }

    fn snippets(&self, enclosing: &Enclosing) -> Vec<Completion> {
        blocks::offered_in(enclosing.view())
    }

    fn summary(&self, enclosing: &Enclosing) -> Option<String> {
        let is_flag = enclosing.blocks.len() == 1 && FLAG.matches(enclosing.resource);
        if is_flag { for_each_instance(enclosing, sentence::of_flag) } else { None }
    }
}

/// The identifiers of the targets or groups that are not known to be in another environment.
fn in_environment(enclosing: &Enclosing, kind: ResourceType) -> Vec<Suggestion> {
    let block = enclosing.blocks.iter().find(|block| block.kind == "environment");
    let own = block.map_or_else(|| enclosing.blocks[0].text("environment"), |block| block.text("identifier"));
    let is_near = |other: &View| own.zip(other.block.text("environment")).is_none_or(|(own, other)| own == other);
    let others = kind.instances(enclosing.evaluator).filter(|other| other.resource.symbol != enclosing.resource.symbol);
    others.filter(is_near).filter_map(|other| Suggestion::declared(other.text("identifier")?)).collect()
}
