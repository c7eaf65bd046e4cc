//! The text edits that fixes are made of. They keep the file's indentation and line endings.

use crate::eval::Argument;
use crate::module::{FileKind, Module, Snapshot, SourceFile, Symbol, Target};
use crate::rules::Fix;
use crate::schema::AttributeSchema;
use crate::syntax::{Block, FileId, Item, Span, TextEdit, quote};
use crate::value::{Type, Value};

/// Nothing is aligned with a longer name, which would make every line as long.
const MAX_ALIGNED: usize = 200;

/// Rewrites the literal that a string comes from, wherever that is. `None` for a computed or sensitive one.
pub fn change_string(value: &Value, text: &str) -> Option<Fix> {
    let origin = value.origin.filter(|_| !value.marks.sensitive)?;
    Some(Fix::new(format!("Change to {}", quote(text)), [TextEdit::replace(origin, quote(text))]))
}

/// As [`change_string`], for a string that is the whole of an argument. If its literal has other readers,
/// the argument gets a literal of its own.
pub fn change_argument(module: &Module, argument: &Argument, text: &str) -> Option<Fix> {
    let span = argument.value_span();
    let fallback = (!varies(module, span)).then(|| TextEdit::replace(span, quote(text)));
    Some(Fix { fallback, ..change_string(&argument.value, text)? })
}

/// Whether the expression at `span` may have another value in another instance or module call.
pub fn varies(module: &Module, span: Span) -> bool {
    module.references_in(span).iter().any(|reference| {
        matches!(reference.target, Target::Context(_) | Target::Bound(_) | Target::Symbol(Symbol::Variable(_)))
    })
}

/// Adds `lines`, given with no indentation, after the block's last argument, or at its start.
pub fn add_arguments(module: &Module, block: &Block, lines: &str) -> Vec<TextEdit> {
    let leading = block.body.items.iter().take_while(|item| matches!(item, Item::Attribute(_)));
    insert(module, block, leading.last(), lines)
}

/// Adds `lines`, given with no indentation, at the block's end.
pub fn add_blocks(module: &Module, block: &Block, lines: &str) -> Vec<TextEdit> {
    match block.body.items.last() {
        Some(last) => insert(module, block, Some(last), &format!("\n{lines}")),
        None => insert(module, block, None, lines),
    }
}

fn insert(module: &Module, block: &Block, after: Option<&Item>, lines: &str) -> Vec<TextEdit> {
    if module.file(block.span.file).is_some_and(|file| file.tree.is_json()) {
        // The checker drops any fix that touches JSON, whose one line may be too long to search for each finding.
        return vec![TextEdit::replace(block.span, lines)];
    }
    // A `dynamic` block stands for its content.
    if let Some(content) = block.body.blocks_of("content").next().filter(|_| block.kind.name == "dynamic") {
        let is_block = lines.starts_with('\n');
        return if is_block { add_blocks(module, content, &lines[1..]) } else { add_arguments(module, content, lines) };
    }
    let (body, file) = (block.body.span, block.span.file);
    let text = text_of(module, file);
    let outer = indentation_at(text, block.span.start);
    let content = module.text(body);
    if !content.contains('\n') {
        let inner = format!("{outer}{}", indent_unit(outer));
        let all = if content.trim().is_empty() { lines.to_owned() } else { format!("{}\n{lines}", content.trim()) };
        return vec![TextEdit::replace(body, newlines_as_in(text, &format!("\n{}\n{outer}", indented(&all, &inner))))];
    }
    let first = block.body.items.first().filter(|first| body.contains(first.span()));
    let inner = first.map_or_else(
        || format!("{outer}{}", indent_unit(outer)),
        |first| indentation_at(text, first.span().start).into(),
    );
    let anchor = after.map(Item::span).filter(|&span| body.contains(span)).map_or(body.start, |span| span.end);
    let offset = line_end(text, anchor).min(body.end);
    vec![TextEdit::insert(file, offset, newlines_as_in(text, &format!("\n{}", indented(lines, &inner))))]
}

/// The file of `module` for a new top-level block of this kind, which is added for the sake of the file `reader`.
pub fn home_of<'m>(snapshot: &Snapshot, module: &'m Module, kind: &str, reader: &SourceFile) -> Option<&'m SourceFile> {
    let homes: Vec<&SourceFile> =
        module.configuration_files().map(|file| &**file).filter(|file| can_declare(snapshot, file, reader)).collect();
    let named = |file_name: &str| homes.iter().find(|home| home.path.ends_with(file_name));
    let last_with_kind = homes.iter().rfind(|home| home.body().blocks_of(kind).next().is_some());
    let own = homes.iter().find(|home| home.id() == reader.id());
    let usual = if kind == "locals" { own } else { named(&format!("{kind}s.tf")) };
    usual.or(last_with_kind).or(own).or_else(|| named("main.tf")).or(homes.first()).copied()
}

/// An override file declares nothing, a broken file may end inside a block, and a file that more modules hold than
/// the reader's would give them the declaration too.
fn can_declare(snapshot: &Snapshot, file: &SourceFile, reader: &SourceFile) -> bool {
    let is_broken_at_end = file
        .body()
        .items
        .last()
        .is_some_and(|last| file.tree.errors.iter().any(|error| error.span.end >= last.span().start));
    file.kind == FileKind::Configuration
        && !file.is_json()
        && !file.is_generated
        && !is_broken_at_end
        && !file.body().damaged
        && snapshot.copies_of(file).len() <= snapshot.copies_of(reader).len()
}

/// Adds a top-level block at the end of a file.
pub fn append(module: &Module, file: FileId, lines: &str) -> TextEdit {
    let text = text_of(module, file);
    let gap = match text.trim_start_matches('\u{feff}') {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    TextEdit::insert(file, text.len() as u32, newlines_as_in(text, &format!("{gap}{lines}\n")))
}

/// Replaces an item with `lines`, given with no indentation.
pub fn replace_item(module: &Module, item: Span, lines: &str) -> TextEdit {
    let text = text_of(module, item.file);
    TextEdit::replace(item, newlines_as_in(text, indented(lines, indentation_at(text, item.start)).trim_start()))
}

/// An item's text without the indentation of its first line, ready for the functions above.
pub fn item_lines(module: &Module, item: Span) -> String {
    unindented(module, item, module.text(item))
}

/// Like [`item_lines`], with one part of the item replaced.
pub fn item_lines_with(module: &Module, item: Span, part: Span, text: &str) -> String {
    let (before, after) = (Span { end: part.start, ..item }, Span { start: part.end, ..item });
    unindented(module, item, &[module.text(before), text, module.text(after)].concat())
}

fn unindented(module: &Module, item: Span, text: &str) -> String {
    let indentation = indentation_at(text_of(module, item.file), item.start);
    text.lines().map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// A block that holds `lines`.
pub fn block(header: &str, lines: &str) -> String {
    format!("{header} {{\n{}\n}}", indented(lines, "  "))
}

/// Removes an item with its lines, and one of the blank lines around it.
pub fn remove_item(module: &Module, item: Span) -> TextEdit {
    let text = text_of(module, item.file);
    let (before, after) = (&text[..item.start as usize], &text[item.end as usize..]);
    let (before, after) = (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
    let without_newline = |text| str::strip_prefix(text, "\r\n").or_else(|| text.strip_prefix('\n'));
    let starts_line = before.is_empty() || before.ends_with('\n');
    let Some(mut rest) = without_newline(after).or(after.is_empty().then_some(after)).filter(|_| starts_line) else {
        return TextEdit::replace(item, "");
    };
    if before.is_empty() || ["\n\n", "\n\r\n", "{\n", "{\r\n"].iter().any(|ending| before.ends_with(ending)) {
        rest = without_newline(rest).unwrap_or(rest);
    }
    TextEdit::replace(Span::new(item.file, before.len() as u32, (text.len() - rest.len()) as u32), "")
}

/// Something of the right type to write for an argument until the user fills it in.
pub fn placeholder(attribute: &AttributeSchema) -> String {
    let facts = attribute.facts.as_deref();
    match &attribute.ty {
        Type::String => quote(facts.and_then(|facts| facts.allowed.as_ref()?.values.first()).map_or("", |first| first)),
        Type::Number => facts.and_then(|facts| facts.range.as_ref()?.min).unwrap_or(0.0).to_string(),
        Type::Bool => "false".into(),
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => "[]".into(),
        Type::Map(_) | Type::Object(_) => "{}".into(),
        Type::Any => "\"\"".into(),
    }
}

/// Lines `name = value` with their equals signs aligned.
pub fn aligned<N: AsRef<str>, V: AsRef<str>>(arguments: &[(N, V)]) -> String {
    let widths = arguments.iter().map(|(name, _)| name.as_ref().chars().count());
    let width = widths.filter(|&width| width <= MAX_ALIGNED).max().unwrap_or(0);
    let lines = arguments.iter().map(|(name, value)| format!("{:width$} = {}", name.as_ref(), value.as_ref()));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn indented(lines: &str, indentation: &str) -> String {
    let indent = |line: &str| if line.is_empty() { String::new() } else { format!("{indentation}{line}") };
    lines.split('\n').map(indent).collect::<Vec<_>>().join("\n")
}

fn text_of(module: &Module, file: FileId) -> &str {
    module.file(file).map_or("", |file| &file.tree.text)
}

pub fn indentation_at(text: &str, offset: u32) -> &str {
    let line = text.get(..offset as usize).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn indent_unit(outer: &str) -> &'static str {
    if outer.contains('\t') { "\t" } else { "  " }
}

/// Before the line break.
pub fn line_end(text: &str, offset: u32) -> u32 {
    offset + text.get(offset as usize..).and_then(|rest| rest.lines().next()).map_or(0, |line| line.len() as u32)
}

pub fn newlines_as_in(text: &str, lines: &str) -> String {
    let uses_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if uses_crlf { lines.replace('\n', "\r\n") } else { lines.to_owned() }
}
