//! The pairs of CPU and memory that a container can have on the Consumption plan.

use crate::ide::assists::{Suggestion, snippets};
use crate::ide::completion::{Completion, Stops};
use crate::rules::azurerm::consumption_sizes;
use crate::rules::edits::aligned;
use crate::rules::view::View;

/// The values for `cpu` or `memory`. The one that goes with the other argument comes first, and in an app with one
/// container it is the only one.
pub fn values(container: View, argument: &str) -> Option<Vec<Suggestion>> {
    let mut sizes = sizes_for(container)?;
    let cpu = container.given("cpu").and_then(|cpu| Some(cpu.value().as_number()?.to_string()));
    let is_partner = |(own_cpu, own_memory): &(String, &str)| match argument {
        "cpu" => container.block.text("memory").is_some_and(|memory| memory == own_memory),
        _ => cpu.as_ref() == Some(own_cpu),
    };
    let is_alone = container.root().blocks("template").flat_map(containers).count() == 1;
    if is_alone && sizes.iter().any(is_partner) {
        sizes.retain(is_partner);
    }
    sizes.sort_by_key(|size| !is_partner(size));
    let suggest = |(cpu, memory): (String, &str)| match argument {
        "cpu" => Suggestion::new(&cpu, &format!("Goes with `memory = \"{memory}\"`.")),
        _ => Suggestion::new(memory, &format!("Goes with `cpu = {cpu}`.")),
    };
    Some(sizes.into_iter().map(suggest).collect())
}

/// Both arguments at once, for a container that has neither.
pub fn pairs(container: View) -> Vec<Completion> {
    let is_open = ["cpu", "memory"].iter().all(|name| container.block.argument(name).is_none());
    let pair = |(cpu, memory): (String, &str)| {
        let stops = &mut Stops::default();
        let lines = aligned(&[("cpu", stops.stop(&cpu)), ("memory", snippets::string(stops, memory))]);
        Completion::template(&format!("cpu and memory: {cpu}, {memory}"), "A size of the Consumption plan.", lines)
    };
    sizes_for(container).filter(|_| is_open).into_iter().flatten().map(pair).collect()
}

/// Returns `None` outside a container, and under a workload profile that may take other sizes.
fn sizes_for(block: View) -> Option<Vec<(String, &'static str)>> {
    let profile = block.root().text_or("workload_profile_name", "");
    (is_container(&block) && matches!(profile, Some("" | "Consumption"))).then(consumption_sizes)
}

fn containers(template: View<'_>) -> impl Iterator<Item = View<'_>> {
    template.children().filter(is_container)
}

fn is_container(block: &View) -> bool {
    matches!(block.block.kind.as_str(), "container" | "init_container")
}
