//! Weighs the signs of a module and one of its roots.
//!
//! A `required_version` names no tool, and one team's is read by Terraform, another's by OpenTofu. A lock file or a
//! `.terraform-version` may be left from before a change of tool. So no single one of these makes us sure of the tool.

use std::path::PathBuf;

use super::{Conflict, Lack, ObeyedBy, Range, RequiredVersion, Sign};
use crate::schema::Version;
use crate::schema::releases::{self, FIRST_OPENTOFU, Since, Tool};

/// From this release on, OpenTofu skips the `required_version` of `.tf` files.
const FIRST_TO_SKIP_CONSTRAINTS: Version = Version::new(1, 12, 0);

/// The releases with which one root runs a module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runtime {
    /// The module's own, then those of the root.
    signs: Vec<Sign>,
    own_signs: usize,
    /// The path from the module to the root, if they differ.
    caller: Option<PathBuf>,
    /// The tools that the signs show. There are none when nothing says.
    tools: Vec<Tool>,
    is_sure_of_tools: bool,
    /// By tool. Terraform's is never empty.
    ranges: [Range; 2],
}

impl Runtime {
    pub(super) fn new(mut signs: Vec<Sign>, caller: Option<PathBuf>, of_root: Vec<Sign>) -> Self {
        let own_signs = signs.len();
        signs.extend(of_root);
        if signs.is_empty() {
            return Self { caller, ..Self::default() };
        }
        let (tools, is_sure_of_tools) = tools_shown(&signs);
        let terraform = range_of(Tool::Terraform, Range::default(), &signs);
        let opentofu = match signs.iter().any(|sign| sign.tool() == Some(Tool::OpenTofu)) {
            true => with_shared_floor(range_of(Tool::OpenTofu, FIRST_OPENTOFU.into(), &signs), &signs),
            false => read_as_opentofu(&terraform),
        };
        Self { signs, own_signs, caller, tools, is_sure_of_tools, ranges: [terraform, opentofu] }
    }

    pub(super) fn is_open(&self) -> bool {
        self.signs.is_empty()
    }

    pub(super) fn is_of_caller(&self) -> bool {
        self.caller.is_some()
    }

    pub(super) fn may_be(&self, tool: Tool) -> bool {
        self.tools.is_empty() || self.tools.contains(&tool)
    }

    /// The tools that run a file, Terraform first.
    fn tools_for(&self, reader: Option<Tool>) -> impl Iterator<Item = Tool> {
        Tool::ALL.into_iter().filter(move |&tool| reader.map_or_else(|| self.may_be(tool), |reader| reader == tool))
    }

    fn has_in(&self, tool: Tool, since: &Since) -> bool {
        let range = &self.ranges[tool as usize];
        !range.is_empty() && since.of(tool).is_some_and(|first| *first <= range.newest)
    }

    pub(super) fn may_have(&self, since: &Since, reader: Option<Tool>) -> bool {
        self.tools_for(reader).any(|tool| self.has_in(tool, since))
    }

    /// For what it may not have: whether that holds even if the signs of the tool mislead.
    pub(super) fn surely_lacks(&self, since: &Since, reader: Option<Tool>) -> bool {
        // To use what only OpenTofu has is itself a sign of OpenTofu.
        let suggests_opentofu = since.of(Tool::Terraform).is_none() && !self.tools.contains(&Tool::OpenTofu);
        let is_in_other_tool = Tool::ALL.into_iter().any(|tool| self.has_in(tool, since));
        reader.is_some() || self.is_sure_of_tools || !(suggests_opentofu || is_in_other_tool)
    }

    /// For what it may have: how some of its releases lack it.
    pub(super) fn partial_lack_of(&self, since: &Since, reader: Option<Tool>) -> Option<Lack> {
        let is_run_by_both = reader.is_none() && self.tools.len() > 1;
        if is_run_by_both && let Some(&tool) = self.tools.iter().find(|&&tool| !self.has_in(tool, since)) {
            return Some(Lack::OneTool(tool));
        }
        // When nothing names the tool, a `required_version` is taken to be about the first that has the feature.
        let having = self.tools_for(reader).filter(|&tool| since.of(tool).is_some());
        having.take(if is_run_by_both { 2 } else { 1 }).find_map(|tool| {
            let oldest = &self.ranges[tool as usize].oldest;
            (oldest < since.of(tool)?).then(|| Lack::OldestRelease(tool, oldest.clone()))
        })
    }

    /// A clause about the sign that rules out every release with the feature.
    pub(super) fn reason_against(&self, since: &Since, reader: Option<Tool>) -> String {
        let tool = self.tools_for(reader).next().unwrap_or(Tool::Terraform);
        let lacks_it_always = since.of(tool).is_none();
        if lacks_it_always && reader.is_some() {
            return format!("only {tool} reads this file");
        }
        let names_tool = |sign: &Sign| lacks_it_always && sign.tool() == Some(tool);
        let sets_ceiling =
            |sign: &Sign| sign.range_for(tool).is_some_and(|own| own.newest == self.ranges[tool as usize].newest);
        let position = self.signs.iter().rposition(names_tool).or_else(|| self.signs.iter().position(sets_ceiling));
        position.map_or_else(|| format!("{tool} runs this"), |position| self.cite(position))
    }

    pub(super) fn tool_to_raise(&self, since: &Since, reader: Option<Tool>) -> Option<Tool> {
        let tool = self.tools_for(reader).find(|&tool| since.of(tool).is_some() || self.tools.is_empty())?;
        let is_own_constraint = |position: usize| position < self.own_signs && is_constraint(&self.signs[position]);
        let first = since.of(tool)?;
        let holds_down = |(position, sign): (usize, &Sign)| {
            !is_own_constraint(position) && sign.range_for(tool).is_some_and(|range| range.newest < *first)
        };
        (!self.signs.iter().enumerate().any(holds_down)).then_some(tool)
    }

    pub(super) fn conflict_with(&self, required: &RequiredVersion, obeyed_by: ObeyedBy) -> Option<Conflict> {
        let tool = match obeyed_by {
            ObeyedBy::Only(tool) => tool,
            ObeyedBy::Shared if self.tools.contains(&Tool::OpenTofu) => return None,
            ObeyedBy::Shared => Tool::Terraform,
        };
        let is_overruled = |sign: &Sign| {
            is_version_file(sign) && self.signs.iter().any(|other| is_setting(other) && other.range_for(tool).is_some())
        };
        let excludes = |sign: &Sign| {
            !is_overruled(sign)
                && sign.range_for(tool).is_some_and(|range| !range.is_empty() && !range.overlaps(&required.range))
        };
        let excluding = self.signs.iter().enumerate().filter(|(_, sign)| self.may_be(tool) && excludes(sign));
        let (position, sign) = excluding.min_by_key(|(_, sign)| is_version_file(sign))?;
        Some(Conflict { reason: self.cite(position), is_binding: !is_version_file(sign) })
    }

    fn cite(&self, position: usize) -> String {
        match self.caller.as_ref().filter(|_| position >= self.own_signs) {
            Some(root) => format!("{} for the root `{}`", self.signs[position], root.display()),
            None => self.signs[position].to_string(),
        }
    }
}

fn is_setting(sign: &Sign) -> bool {
    matches!(sign, Sign::Setting { .. })
}

fn is_version_file(sign: &Sign) -> bool {
    matches!(sign, Sign::VersionFile { .. })
}

fn is_constraint(sign: &Sign) -> bool {
    matches!(sign, Sign::Required(..))
}

/// The tools that the signs show, and whether they leave no doubt of it.
fn tools_shown(signs: &[Sign]) -> (Vec<Tool>, bool) {
    let has_setting = signs.iter().any(is_setting);
    let shows = |tool: &Tool| signs.iter().any(|sign| sign.tool() == Some(*tool) && is_setting(sign) == has_setting);
    let tools = Vec::from_iter(Tool::ALL.into_iter().filter(shows));
    let has_version_file = signs.iter().any(is_version_file);
    let is_sure = match tools[..] {
        // Nobody is left with OpenTofu's version file from before a change of tool.
        [Tool::OpenTofu] => has_version_file,
        [Tool::Terraform] => has_version_file && signs.contains(&Sign::LockFile(Tool::Terraform)),
        _ => false,
    };
    (tools, has_setting || is_sure)
}

/// Narrows `all` by the setting, the constraints and then the version files. A sign that would leave nothing is skipped.
fn range_of(tool: Tool, all: Range, signs: &[Sign]) -> Range {
    let settings = signs.iter().filter(|sign| is_setting(sign));
    let constraints = signs.iter().filter(|sign| is_constraint(sign));
    let has_setting = settings.clone().any(|sign| sign.range_for(tool).is_some());
    let version_files = signs.iter().filter(|sign| is_version_file(sign) && !has_setting);
    let ranges = settings.chain(constraints).chain(version_files).filter_map(|sign| sign.range_for(tool));
    ranges.fold(all, |so_far, next| if so_far.overlaps(next) { so_far.intersection(next) } else { so_far })
}

/// The constraints of `.tf` files keep out older releases of OpenTofu, but no newer one.
fn with_shared_floor(mut range: Range, signs: &[Sign]) -> Range {
    for sign in signs {
        if let Sign::Required(required, ObeyedBy::Shared) = sign {
            let admits_no_opentofu = required.range.newest < FIRST_OPENTOFU;
            let floor = if admits_no_opentofu { FIRST_TO_SKIP_CONSTRAINTS } else { required.range.oldest.clone() };
            range.oldest = floor.clamp(range.oldest, range.newest.clone());
        }
    }
    range
}

/// With no sign of OpenTofu, the numbers that admit Terraform may still be meant for it. Empty if it has none of them.
fn read_as_opentofu(terraform: &Range) -> Range {
    let range = terraform.intersection(&FIRST_OPENTOFU.into());
    match Range::of_release(releases::newest_opentofu()) {
        Some(known) if range.oldest > known.newest => range.intersection(&known),
        _ => range,
    }
}
