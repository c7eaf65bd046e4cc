//! Documentation for an editor to show, as Markdown or as plain text. No text in it can act as markup.

use crate::schema::releases::Since;

#[derive(Clone, Debug, Default)]
pub struct Markdown(Vec<Paragraph>);

#[derive(Clone, Debug)]
enum Paragraph {
    Code(String),
    Text(String),
    Link { title: String, url: String },
}

impl Markdown {
    pub fn code(&mut self, code: impl Into<String>) {
        self.0.push(Paragraph::Code(code.into()));
    }

    /// Adds a paragraph. Words in backticks show as code, and all else as it is written.
    pub fn text(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !text.trim().is_empty() {
            self.0.push(Paragraph::Text(text));
        }
    }

    /// Puts text directly under the first paragraph.
    pub fn lead_with(&mut self, text: Option<String>) {
        let position = self.0.len().min(1);
        self.0.splice(position..position, text.map(Paragraph::Text));
    }

    /// Says which releases have what is described, unless all do.
    pub fn since(&mut self, since: Option<&Since>) {
        self.0.extend(since.map(|since| Paragraph::Text(format!("Needs {since}."))));
    }

    pub fn link(&mut self, title: impl Into<String>, url: String) {
        self.0.push(Paragraph::Link { title: title.into(), url });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_markdown(&self) -> String {
        self.join(|paragraph| match paragraph {
            Paragraph::Code(code) => {
                let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest_run.max(2) + 1);
                format!("{fence}terraform\n{code}\n{fence}")
            }
            Paragraph::Text(text) => text.trim().lines().map(escape_line).collect::<Vec<_>>().join("\n"),
            Paragraph::Link { title, url } => format!("[{}]({url})", escape_line(title)),
        })
    }

    pub fn to_plain_text(&self) -> String {
        self.join(|paragraph| match paragraph {
            Paragraph::Code(text) | Paragraph::Text(text) => text.trim().to_owned(),
            Paragraph::Link { title, url } => format!("{title}: {url}"),
        })
    }

    fn join(&self, render: impl Fn(&Paragraph) -> String) -> String {
        self.0.iter().map(render).collect::<Vec<_>>().join("\n\n")
    }
}

fn escape_line(line: &str) -> String {
    let line = line.trim();
    let has_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let is_underline = !line.is_empty() && line.chars().all(|character| matches!(character, '-' | '=' | ' '));
    let mut escaped = String::from(if is_underline { "\\" } else { "" });
    let mut is_in_code = false;
    for (offset, character) in line.char_indices() {
        let is_markup = match character {
            '`' if has_code => {
                is_in_code = !is_in_code;
                false
            }
            _ if is_in_code => false,
            '_' => {
                !(line[..offset].ends_with(char::is_alphanumeric)
                    && line[offset + 1..].starts_with(char::is_alphanumeric))
            }
            _ => "\\`*[]<>#|~&$".contains(character),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn text_cannot_become_markup() {
        let mut markdown = Markdown::default();
        markdown.text("# a_b _c_ ![x](y) <b> `*kept*`\n===\n    ``` `<i>");
        markdown.code("\"```\"");
        expect![[r#"
            \# a_b \_c\_ !\[x\](y) \<b\> `*kept*`
            \===
            \`\`\` \`\<i\>

            ````terraform
            "```"
            ````"#]]
        .assert_eq(&markdown.to_markdown());
    }
}
