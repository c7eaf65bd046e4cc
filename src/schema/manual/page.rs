//! Reads a page of a manual into sections, each of which lists the members of one block.

use std::sync::{Arc, Mutex};

use regex::regex;

use super::entry::{Entry, Standing, append, entries_in, shortened, standing_named, steps_of};
use super::paragraphs::{self, Paragraph, Role, snake_case};
use crate::schema::BlockSchema;
use crate::syntax::Name;

/// A page is cut off here, since matching compares every block with every section.
const MAX_SECTIONS: usize = 3000;

/// The position of the section about the type's own block.
pub(super) const TOP: usize = 0;

#[derive(Debug)]
pub struct ManualPage {
    /// What the type is for.
    pub summary: Option<String>,
    /// Where the page can be read in a browser.
    pub url: Option<String>,
    pub(super) sections: Vec<Section>,
    /// The last schema that the page was laid over, and the result.
    pub(super) described: Mutex<Option<[Arc<BlockSchema>; 2]>>,
}

#[derive(Debug, Default)]
pub(super) struct Section {
    /// The names in its heading, or in the sentence that introduces it.
    pub names: Vec<Name>,
    /// Its heading, in snake case.
    pub title: String,
    pub anchors: Vec<String>,
    pub entries: Vec<Entry>,
}

impl ManualPage {
    pub fn parse(markdown: &str, url: Option<String>) -> Self {
        let paragraphs = paragraphs::read(markdown);
        let mut reader = PageReader { sections: vec![Section::default()], ..PageReader::default() };
        for (position, paragraph) in paragraphs.iter().enumerate() {
            if reader.sections.len() < MAX_SECTIONS {
                reader.take(paragraph, paragraphs.get(position + 1));
            }
        }
        let opening = paragraphs.iter().take_while(|paragraph| !matches!(paragraph.role, Role::Heading(2..)));
        let mut prose = opening.filter(|it| it.role == Role::Text && it.depth == 0 && as_note(&it.text).is_none());
        let summary = prose.next().map(|paragraph| shortened(&paragraph.text));
        Self { summary, url, sections: reader.sections, described: Mutex::default() }
    }
}

#[derive(Default)]
struct PageReader {
    sections: Vec<Section>,
    /// The section that a bullet goes into. `None` outside the chapters that list arguments and attributes.
    current: Option<usize>,
    /// The chapter is about attributes that can only be read.
    is_about_attributes: bool,
    /// The standing of an entry whose label does not state one.
    standing: Standing,
    /// For each open list, the section and the position of its last bullet, if that was an entry.
    open_entries: Vec<Option<(usize, usize)>>,
}

impl PageReader {
    fn take(&mut self, paragraph: &Paragraph, next: Option<&Paragraph>) {
        match (paragraph.role, self.current) {
            (Role::Heading(level), _) => self.take_heading(paragraph, level),
            (_, None) => {}
            (Role::Break, _) => (self.current, self.open_entries) = (Some(TOP), Vec::new()),
            (Role::Bullet, Some(section)) => self.take_bullet(paragraph, section),
            (Role::Text, _) if let Some(note) = as_note(&paragraph.text) => self.continue_entry(paragraph.depth, note),
            (Role::Text, _) if paragraph.depth > 0 => self.continue_entry(paragraph.depth, &paragraph.text),
            (Role::Text, _) => self.take_introduction(paragraph, next),
        }
    }

    fn take_heading(&mut self, heading: &Paragraph, level: usize) {
        let title = snake_case(&heading.text);
        self.open_entries.clear();
        let is_top = regex!(
            r"^(?:(?:common|provider|configuration|required|optional)_)?(?:arguments?|attributes?)(?:_references?)?$|^schema$"
        );
        if let Some(standing) = standing_named(&title).filter(|_| self.current.is_some()) {
            self.standing = standing;
        } else if is_top.is_match(&title) && (level <= 2 || self.current.is_none()) {
            self.is_about_attributes = title.contains("attribute");
            (self.current, self.standing) = (Some(TOP), self.usual_standing());
        } else if level <= 2 && regex!(r"^(?:example|import|usage)").is_match(&title) {
            self.current = None;
        } else if self.current.is_some() || title == "timeouts" {
            self.is_about_attributes &= level > 2;
            let anchors = heading.anchors.iter().cloned().chain([title.clone()]).collect();
            self.open_section(Section { names: names_in(&heading.text), title, anchors, ..Section::default() });
        }
    }

    /// A sentence that names a block starts its section. One such as "These are optional:" goes on with the last.
    fn take_introduction(&mut self, paragraph: &Paragraph, next: Option<&Paragraph>) {
        self.open_entries.clear();
        if let Some(standing) = standing_named(&snake_case(&paragraph.text)) {
            self.standing = standing;
            return;
        }
        let names = names_in(&paragraph.text);
        let is_before_list = next.is_some_and(|next| next.role == Role::Bullet);
        let introduces = paragraph.text.ends_with(':') && regex!(r"block|support|export").is_match(&paragraph.text);
        if names.is_empty() && paragraph.anchors.is_empty() || !(is_before_list || introduces) {
            return;
        }
        let anchors = paragraph.anchors.clone();
        match self.current.filter(|&section| self.sections[section].entries.is_empty()) {
            // The first sentence of the chapter may well mention some argument.
            Some(TOP) => {}
            Some(section) => {
                self.sections[section].names.extend(names);
                self.sections[section].anchors.extend(anchors);
            }
            None => self.open_section(Section { names, anchors, ..Section::default() }),
        }
    }

    fn open_section(&mut self, section: Section) {
        (self.current, self.standing) = (Some(self.sections.len()), self.usual_standing());
        self.sections.push(section);
    }

    fn usual_standing(&self) -> Standing {
        if self.is_about_attributes { Standing::ReadOnly } else { Standing::Optional }
    }

    fn take_bullet(&mut self, bullet: &Paragraph, current: usize) {
        self.open_entries.resize(bullet.depth - 1, None);
        let owner = self.open_entries.last().copied().flatten();
        if let Some((section, position)) = owner {
            append(&mut self.sections[section].entries[position].bullets, "\n- ", &bullet.text);
        }
        let mut first = None;
        for (block, entry) in entries_in(bullet, self.standing) {
            let section = match (block, owner) {
                (Some(block), _) => self.section_named(block),
                (None, Some(owner)) => self.own_section_of(owner),
                (None, None) => current,
            };
            first = first.or(Some((section, self.sections[section].entries.len())));
            self.sections[section].entries.push(entry);
        }
        self.open_entries.push(first);
    }

    fn own_section_of(&mut self, (section, position): (usize, usize)) -> usize {
        let fresh = self.sections.len();
        let own = *self.sections[section].entries[position].own_section.get_or_insert(fresh);
        if own == fresh {
            self.sections.push(Section::default());
        }
        own
    }

    fn section_named(&mut self, block: Name) -> usize {
        self.sections.iter().rposition(|section| section.title == block).unwrap_or_else(|| {
            self.sections.push(Section { title: block.to_string(), names: vec![block], ..Section::default() });
            self.sections.len() - 1
        })
    }

    /// A note below a list is about the list's last entry.
    fn continue_entry(&mut self, depth: usize, text: &str) {
        if let Some(&Some((section, position))) = self.open_entries.get(depth.saturating_sub(1)) {
            append(&mut self.sections[section].entries[position].text, "\n\n", text);
        }
    }
}

/// The words that are in backticks or have an underscore. Of a path, only the last step counts.
fn names_in(text: &str) -> Vec<Name> {
    let paths = regex!(r"`([^`]+)`|\b([a-z0-9]+_[a-z0-9_]+)").captures_iter(text);
    paths.filter_map(|found| Some(steps_of(found.get(1).or(found.get(2))?.as_str()).next_back()?.into())).collect()
}

/// Manuals mark a note with an arrow.
fn as_note(text: &str) -> Option<&str> {
    ["~>", "->", "!>"].iter().find_map(|arrow| text.strip_prefix(arrow)).map(str::trim_start)
}
