//! Turns Markdown into paragraphs of plain text. Only backticks remain: HTML, images and links' targets are dropped.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::regex;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Text,
    Heading(usize),
    /// The first paragraph of a list's item.
    Bullet,
    /// A horizontal line.
    Break,
}

#[derive(Debug, Default)]
pub struct Paragraph {
    pub role: Role,
    /// How many lists it is in.
    pub depth: usize,
    pub text: String,
    /// The names by which links on the page reach it.
    pub anchors: Vec<String>,
    /// The anchors that its links lead to.
    pub links: Vec<String>,
}

/// The words of some Markdown, on one line.
pub fn plain_text(markdown: &str) -> String {
    Vec::from_iter(read(markdown).into_iter().map(|paragraph| paragraph.text)).join(" ")
}

pub fn read(markdown: &str) -> Vec<Paragraph> {
    let mut reader = Reader::default();
    Parser::new(without_front_matter(markdown)).for_each(|event| reader.take(event));
    reader.finished
}

fn without_front_matter(markdown: &str) -> &str {
    let markdown = markdown.trim_start_matches('\u{feff}');
    regex!(r"(?s)\A---\s.*?\n---[ \t\r]*(?:\n|\z)").find(markdown).map_or(markdown, |found| &markdown[found.end()..])
}

/// The words of a title or an anchor, spelt as a name would be.
pub fn snake_case(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_").to_lowercase()
}

#[derive(Default)]
struct Reader {
    finished: Vec<Paragraph>,
    current: Paragraph,
    depth: usize,
    /// How many images and blocks of code are open.
    hidden_by: usize,
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => self.hidden_by += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image) => self.hidden_by -= 1,
            _ if self.hidden_by > 0 => {}
            Event::Start(Tag::Heading { level, .. }) => self.begin(Role::Heading(level as usize)),
            Event::Start(Tag::Item) => self.begin(Role::Bullet),
            Event::Start(Tag::List(_)) => {
                self.finish();
                self.depth += 1;
            }
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => self.finish(),
            Event::Rule => {
                self.finish();
                self.finished.push(Paragraph { role: Role::Break, depth: self.depth, ..Paragraph::default() });
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.current.links.extend(dest_url.strip_prefix('#').map(snake_case));
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                let anchors = regex!(r#"<a\s+(?:name|id)\s*=\s*"?([^">]+)"#).captures_iter(&html);
                self.current.anchors.extend(anchors.map(|found| snake_case(&found[1])));
            }
            Event::Text(text) => self.current.text.push_str(&text),
            Event::Code(code) => self.current.text.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak => self.current.text.push(' '),
            _ => {}
        }
    }

    fn begin(&mut self, role: Role) {
        self.finish();
        self.current.role = role;
    }

    /// An anchor that stands alone stays, since it is for what follows.
    fn finish(&mut self) {
        let text = Vec::from_iter(self.current.text.split_whitespace()).join(" ");
        if text.is_empty() {
            self.current.role = Role::Text;
        } else {
            self.finished.push(Paragraph { text, depth: self.depth, ..std::mem::take(&mut self.current) });
        }
    }
}
