//! Makes every request, and checks what must hold of any answer.

use std::collections::BTreeMap;

use crate::ide::markdown::Markdown;
use crate::ide::symbols::{OutlineEntry, SymbolSearch};
use crate::ide::{
    actions, completion, folding, hover, inlay_hints, lenses, links, navigation, refactor, rename, selection,
    semantic_tokens, signature_help, symbols,
};
use crate::module::SourceFile;
use crate::module::fixture::Fixture;
use crate::rules::testing::findings;
use crate::syntax::{CURSOR, Span, TextEdit, format_edits};

pub struct Requests<'a> {
    fixture: &'a Fixture,
    /// The last file of the fixture.
    pub file: &'a SourceFile,
    /// How many spans were checked, for each request.
    pub spans_checked: BTreeMap<&'static str, usize>,
}

impl<'a> Requests<'a> {
    pub fn new(fixture: &'a Fixture) -> Self {
        Self { fixture, file: fixture.files.last().unwrap(), spans_checked: BTreeMap::new() }
    }

    pub fn about_file(&mut self) {
        let (fixture, file) = (self.fixture, self.file);
        let linked = fixture.snapshot.module_of(file.id()).unwrap();
        self.outline(&symbols::outline(&fixture.snapshot, file));
        let mut search = SymbolSearch::new("");
        search.add(&linked.module, |declaration| Some(declaration.name_span));
        self.inside("symbol search", search.finish());
        self.inside("lenses", lenses::reference_counts(&linked.module, file).into_iter().map(|(span, _)| span));
        self.inside("links", links::links(linked, file).into_iter().map(|(span, _)| span));
        let line = |line: u32| file.tree.rope().line_to_byte(line as usize) as u32;
        let folds = folding::folds(file).into_iter();
        self.inside("folds", folds.map(|fold| Span::new(file.id(), line(fold.first_line), line(fold.last_line))));
        let mut own = findings(fixture);
        own.retain(|finding| finding.span.file == file.id());
        actions::actions(file, &own).into_iter().for_each(|action| self.edits("actions", action.fix.edits));
        self.about_range(Span::new(file.id(), 0, file.tree.text.len() as u32));
    }

    fn about_range(&mut self, range: Span) {
        let (fixture, file) = (self.fixture, self.file);
        let tokens: Vec<Span> = semantic_tokens::semantic_tokens(file, range).iter().map(|token| token.span).collect();
        assert!(tokens.windows(2).all(|pair| pair[0].end <= pair[1].start));
        assert!(tokens.iter().all(|&span| span.start < span.end && !fixture.text(span).contains(['\r', '\n'])));
        self.inside("semantic tokens", tokens);
        let hints = inlay_hints::inlay_hints(&fixture.snapshot, range);
        assert!(hints.iter().all(|hint| range.contains(hint.position)));
        self.inside("inlay hints", hints.into_iter().map(|hint| hint.position));
        self.edits("formatting", format_edits(&file.tree, file.format_style(), Some(range)));
    }

    pub fn at(&mut self, offset: usize) {
        let (snapshot, cursor) = (&self.fixture.snapshot, Span::at(self.file.id(), offset as u32));
        self.about_range(cursor);
        self.inside("definition", navigation::definition(snapshot, cursor));
        self.inside("references", navigation::references(snapshot, cursor).into_iter().map(|found| found.span));
        self.inside("highlights", navigation::highlights(snapshot, cursor).into_iter().map(|found| found.span));
        self.inside("prepare rename", rename::prepare_rename(snapshot, &rename::NoSurroundings, cursor).ok());
        self.edits("rename", rename::rename(snapshot, &rename::NoSurroundings, cursor, "new").unwrap_or_default());
        self.edits("remove", rename::remove(snapshot, &rename::NoSurroundings, cursor).unwrap_or_default());
        let changes = refactor::offers(snapshot, cursor, true).into_iter();
        for change in changes.filter_map(|offer| offer.work_out(&rename::NoSurroundings).ok()) {
            self.edits("refactorings", change.edits);
        }
        let hover = hover::hover(snapshot, cursor).inspect(|hover| assert_shows(&hover.contents));
        self.inside("hover", hover.map(|hover| hover.span));
        let help = signature_help::signature_help(snapshot, cursor);
        assert!(help.iter().all(|help| help.active.is_none_or(|active| help.label.contains(&help.parameters[active]))));
        self.inside("signature help", help.map(|_| cursor));
        self.completion(cursor);
        let ranges = selection::selection_ranges(self.file, cursor);
        assert!(ranges[0].contains(cursor) && ranges.windows(2).all(|pair| pair[1].contains(pair[0])));
        self.inside("selection", ranges);
    }

    fn completion(&mut self, cursor: Span) {
        let found = completion::completions(&self.fixture.snapshot, cursor);
        self.inside("completion", found.as_ref().map(|found| found.span));
        let Some(found) = found else { return };
        assert!(found.span.contains(cursor) && !self.fixture.text(found.span).contains('\n'));
        let line = self.file.tree.line_at(cursor.start);
        for item in found.items {
            assert!(!item.plain_text(line).contains(CURSOR), "{}", item.snippet);
            if let Some(also) = item.also {
                self.edits("completion", vec![also, TextEdit::replace(found.span, "")]);
            }
        }
    }

    fn outline(&mut self, entries: &[OutlineEntry]) {
        self.inside("outline", entries.iter().flat_map(|entry| [entry.span, entry.name_span]));
        for entry in entries {
            assert!(entry.span.contains(entry.name_span), "{}", entry.name);
            self.outline(&entry.children);
        }
    }

    fn edits(&mut self, request: &'static str, edits: Vec<TextEdit>) {
        let mut spans: Vec<Span> = edits.into_iter().map(|edit| edit.span).collect();
        spans.sort();
        let are_apart = |pair: &[Span]| pair[0].file < pair[1].file || pair[0].end <= pair[1].start;
        assert!(spans.windows(2).all(are_apart), "{request}: {spans:?}");
        self.inside(request, spans);
    }

    fn inside(&mut self, request: &'static str, spans: impl IntoIterator<Item = Span>) {
        let count = self.spans_checked.entry(request).or_default();
        for span in spans {
            let text = &self.fixture.files[span.file.0 as usize].tree.text;
            assert!(text.get(span.range()).is_some(), "{request}: {span:?} in\n{text}");
            *count += 1;
        }
    }
}

fn assert_shows(contents: &Markdown) {
    assert!(!contents.to_markdown().is_empty() && !contents.to_plain_text().is_empty());
}
