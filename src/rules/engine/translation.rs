//! Runs the rules about one type of resource on another type that says the same in its own way.

use super::call_tree::CallTree;
use super::data::World;
use super::rule::Check;
use super::type_name::TypeName;
use super::view::{ByType, Instances, ResourceType, View};
use crate::eval::{Evaluator, Instance, Resource};
use crate::rules::{Diagnostic, Registry};

pub(in crate::rules) struct Translation {
    pub from: ResourceType,
    pub to: &'static [ResourceType],
    /// The instance as one of the given type, if it is one. Its parts keep the places where they are written.
    pub translate: fn(View, ResourceType) -> Option<Instance>,
    /// The rules that hold for the translation. They must judge instances one by one.
    pub codes: &'static [&'static str],
    /// Puts a finding about the translated resource into the terms of the written one.
    pub restate: fn(&mut Diagnostic, &Resource),
}

impl Translation {
    /// The findings in the resources that are in focus in one module instance.
    pub(super) fn judge(
        &self,
        evaluator: &Evaluator,
        tree: CallTree,
        registry: &Registry,
        found: &mut Vec<Diagnostic>,
    ) {
        let declarations = evaluator.focus.iter().filter(|declaration| declaration.symbol.is_managed(self.from.name));
        let resources = declarations.filter_map(|declaration| evaluator.resource(declaration));
        for written in resources.filter(|resource| self.from.matches(resource)) {
            for &kind in self.to {
                let Some(translated) = self.translated(evaluator, written, kind) else { continue };
                let views = Vec::from_iter(translated.instances.iter().map(|it| View::new(evaluator, &translated, it)));
                for mut finding in self.findings(kind, views, tree, registry) {
                    (self.restate)(&mut finding, &translated);
                    found.push(finding);
                }
            }
        }
    }

    fn translated(&self, evaluator: &Evaluator, written: &Resource, kind: ResourceType) -> Option<Resource> {
        let views = written.instances.iter().map(|instance| View::new(evaluator, written, instance));
        let instances = Vec::from_iter(views.filter_map(|view| (self.translate)(view, kind)));
        let (provider, schema) = instances.first().and_then(|_| kind.bundled())?;
        Some(written.translated(kind.name, provider, schema, instances))
    }

    fn findings(&self, kind: ResourceType, views: Vec<View>, tree: CallTree, registry: &Registry) -> Vec<Diagnostic> {
        let (type_name, mut found) = (TypeName::managed(kind.name), Vec::new());
        // A world remembers blocks by their addresses, so it must not outlive the translation.
        let world = World::new(tree);
        for rule in self.codes.iter().filter_map(|code| registry.data_rule(code)).filter(|rule| rule.is_on(&type_name))
        {
            world.judge(rule, views.iter().copied(), &mut found);
        }
        let by_type = ByType::from([(type_name, views)]);
        let coded = registry.running().iter().filter(|rule| self.codes.contains(&rule.code));
        for check in coded.flat_map(|rule| rule.checks) {
            if let Check::Each(kinds, check) = check {
                Instances::among(&by_type, kinds).inspect(|instances| check(instances, &mut found));
            }
        }
        found
    }
}
