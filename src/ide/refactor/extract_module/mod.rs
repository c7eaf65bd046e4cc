//! Moves the selected blocks into a new module, with a `moved` block for each that has state.

mod ephemeral;
mod inputs;
mod outputs;
mod ports;
mod providers;

use std::path::{Path, PathBuf};

use super::{Draft, Kind, Offer, Refusable, Selection, naming, refuse, text};
use crate::ide::rename::{apply, has_state};
use crate::module::{
    Answer, Declaration, FileKind, LinkedModule, Module, Question, Reference, Snapshot, Symbol, Target, local_source,
    relative,
};
use crate::rules::edits::remove_item;
use crate::syntax::{Block, Name, Span, TextEdit, is_identifier, quote};
use providers::Providers;

/// The kinds of block that move. Any other in the selection stays where it is.
const MOVABLE: [&str; 5] = ["resource", "data", "ephemeral", "module", "locals"];
/// How many names are tried for the new folder.
const MAX_FOLDERS: usize = 20;

struct Extraction<'a> {
    selection: Selection<'a>,
    /// Each stretch of neighbouring blocks that move, with their comments.
    stretches: Vec<Span>,
    declarations: Vec<&'a Declaration>,
}

pub(super) fn offer(selection: Selection) -> Option<Offer> {
    let (span, items) = (selection.span, &selection.file.body().items);
    let touched = items[items.partition_point(|item| item.span().end <= span.start)..].iter();
    let blocks = touched.take_while(|item| item.span().start <= span.end).filter_map(|item| item.as_block());
    let blocks: Vec<&Block> = blocks.map(|block| &**block).collect();
    let is_in_a_body = matches!(blocks[..], [only] if only.header().end < span.start);
    if is_in_a_body || blocks.iter().all(|block| !is_movable(block) || block.kind.name == "locals") {
        return None;
    }
    let checked = match selection.file.kind {
        FileKind::Override => refuse("the blocks of an override file only change those of other files"),
        _ => selection.check_admits_moves(),
    };
    Some(selection.offer(Kind::ExtractToFiles, "Move into a new module", checked, move |draft| {
        Extraction::of(selection, &blocks).extract(draft)
    }))
}

fn is_movable(block: &Block) -> bool {
    MOVABLE.contains(&block.kind.name.as_str())
}

impl<'a> Extraction<'a> {
    fn of(selection: Selection<'a>, blocks: &[&Block]) -> Self {
        let mut stretches = Vec::new();
        for neighbours in blocks.split(|block| !is_movable(block)) {
            if let (Some(first), Some(last)) = (neighbours.first(), neighbours.last()) {
                stretches.push(text::with_comments(selection.file, first.span.to(last.span)));
            }
        }
        let mut extraction = Self { selection, stretches, declarations: Vec::new() };
        extraction.declarations =
            selection.module().declarations.iter().filter(|it| extraction.holds(it.name_span)).collect();
        extraction
    }

    fn module(&self) -> &'a Module {
        self.selection.module()
    }

    fn holds(&self, span: Span) -> bool {
        self.stretches.iter().any(|stretch| stretch.contains(span))
    }

    fn extract(&self, draft: &mut Draft<'a, '_>) -> Refusable {
        let (name, folder) = self.new_module(draft)?;
        let call = Symbol::Call(name.clone());
        let outputs = outputs::rewire(draft, self, &call)?;
        let (inputs, mut inner_edits) = inputs::rewire(draft, self)?;
        inner_edits.extend(self.sources_from(&folder)?);
        let providers = Providers::of(self)?;

        let extension = self.selection.file.path.extension().unwrap_or_default();
        for (stem, blocks) in [
            ("main", self.moved_text(inner_edits)),
            ("variables", inputs.declarations()),
            ("outputs", outputs.declarations()),
            ("versions", providers.requirements().into_iter().collect()),
        ] {
            if !blocks.is_empty() {
                draft.create(folder.join(stem).with_extension(extension), blocks.join("\n\n") + "\n");
            }
        }

        let mut sections = vec![format!("source = {}", quote(&source_of(&folder, &self.module().directory)))];
        sections.extend(providers.argument().into_iter().chain(inputs.arguments()));
        let mut blocks = vec![text::named_block("module", &name, &[sections.join("\n\n")])];
        for symbol in self.declarations.iter().map(|declaration| &declaration.symbol).filter(|it| has_state(it)) {
            blocks.push(text::moved_block(&symbol.to_string(), &format!("{call}.{symbol}")));
        }
        for (position, &stretch) in self.stretches.iter().enumerate() {
            match position {
                0 => draft.replace(stretch, blocks.join("\n\n")),
                _ => draft.push(remove_item(self.module(), stretch)),
            }
        }
        Ok(())
    }

    /// A name that is free for both the call and its folder.
    fn new_module(&self, draft: &Draft) -> Refusable<(Name, PathBuf)> {
        let symbols = || self.declarations.iter().map(|declaration| &declaration.symbol);
        let leading = symbols().find(|symbol| has_state(symbol)).or_else(|| symbols().next());
        let wanted = [leading.map(naming::short).filter(|name| is_identifier(name)).unwrap_or("extracted".into())];
        for name in naming::alternatives(&wanted).take(MAX_FOLDERS) {
            let folder = self.module().directory.join("modules").join(&*name);
            if draft.snapshot.data_files.ask(&folder, Question::Entry) == Answer::Absent
                && draft.check_vacant(self.selection.linked, &Symbol::Call(name.clone())).is_ok()
            {
                return Ok((name, folder));
            }
        }
        refuse("no new folder can be made in `modules`, which Git ignores or which lies outside the workspace")
    }

    /// The edits that keep each moved call's `source` leading to the same module from `folder`.
    fn sources_from(&self, folder: &Path) -> Refusable<Vec<TextEdit>> {
        let (Selection { snapshot, linked, .. }, mut edits) = (self.selection, Vec::new());
        for call in self.declarations.iter().filter(|it| matches!(it.symbol, Symbol::Call(_))) {
            let (symbol, source) = (&call.symbol, call.argument("source").map(|source| &source.value));
            let Some((span, source)) = source.and_then(|source| Some((source.span, source.as_str()?))) else {
                return refuse(format!("the source of `{symbol}` is not a literal"));
            };
            match (local_source(&linked.module.directory, source), snapshot.child(linked, symbol.name())) {
                (Some(called), _) => edits.push(TextEdit::replace(span, quote(&source_of(&called, folder)))),
                (None, None) => {
                    return refuse(format!("`{symbol}` is not installed, so it may read a `path.module` that changes"));
                }
                (None, Some(_)) => {}
            }
            if snapshot.child(linked, symbol.name()).is_some_and(|child| reads_installed_path(snapshot, child)) {
                return refuse(format!("`{symbol}` reads `path.module` in a folder that is named after its address"));
            }
        }
        Ok(edits)
    }

    fn moved_text(&self, mut edits: Vec<TextEdit>) -> Vec<String> {
        edits.sort_by_key(|edit| edit.span);
        let edited = |&stretch: &Span| {
            let own = Vec::from_iter(edits.iter().filter(|edit| stretch.contains(edit.span)).cloned());
            apply(&self.selection.file.tree.text, stretch, &own).0
        };
        self.stretches.iter().map(edited).collect()
    }
}

/// The `source` that leads from the folder `caller` to `called`.
fn source_of(called: &Path, caller: &Path) -> String {
    match relative(called, caller).to_string_lossy().replace('\\', "/") {
        path if path == ".." => "../".into(),
        path if path.starts_with("../") => path,
        path => format!("./{path}"),
    }
}

/// Whether `path.module` is read by an installed module at or below `top`.
fn reads_installed_path(snapshot: &Snapshot, top: &LinkedModule) -> bool {
    let installed = snapshot.with_descendants(top).filter(|linked| linked.installed);
    installed.flat_map(|linked| linked.module.configuration_files()).flat_map(|file| file.references()).any(is_own_path)
}

/// Whether the reference is `path.module`.
fn is_own_path(reference: &Reference) -> bool {
    matches!(&reference.target, Target::Context(root) if root == "path")
        && reference.member.as_ref().is_some_and(|member| member.name == "module")
}
