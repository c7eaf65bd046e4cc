//! Reads the files with which version managers choose a release.

use super::{Range, Sign};
use crate::schema::releases::Tool;

/// Where several in one folder name a tool, the first counts.
pub const VERSION_FILES: [&str; 6] =
    [".opentofu-version", ".terraform-version", "mise.toml", ".mise.toml", ".tool-versions", ".tfswitchrc"];

impl Sign {
    /// What a folder's version files say, at most once for each tool. `read` gives the text of one by its name.
    pub fn in_version_files(read: impl Fn(&str) -> Option<String>) -> Vec<Self> {
        let mut signs: Vec<Self> = Vec::new();
        for name in VERSION_FILES {
            for (tool, written) in read(name).map(|text| entries(name, &text)).unwrap_or_default() {
                if signs.iter().all(|earlier| earlier.tool() != Some(tool)) {
                    let range = Range::of_release(&written);
                    signs.push(Self::VersionFile { name, tool, range, written: written.into() });
                }
            }
        }
        signs
    }
}

fn entries(name: &str, text: &str) -> Vec<(Tool, String)> {
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    let mut only = |tool: Tool| Vec::from_iter(lines.find_map(|mut words| Some((tool, words.next()?.to_owned()))));
    match name {
        ".opentofu-version" => only(Tool::OpenTofu),
        ".terraform-version" | ".tfswitchrc" => only(Tool::Terraform),
        ".tool-versions" => {
            lines.filter_map(|mut words| Some((Tool::named(words.next()?)?, words.next()?.to_owned()))).collect()
        }
        _ => mise_entries(text).unwrap_or_default(),
    }
}

/// A key may name where the tool comes from, as in `aqua:hashicorp/terraform`. The first of a list is the default.
fn mise_entries(text: &str) -> Option<Vec<(Tool, String)>> {
    let entry = |(key, value): (&String, &toml::Value)| {
        let tool = Tool::named(key.rsplit([':', '/']).next()?)?;
        let first = value.get(0).unwrap_or(value);
        Some((tool, first.get("version").unwrap_or(first).as_str()?.to_owned()))
    };
    Some(text.parse::<toml::Table>().ok()?.get("tools")?.as_table()?.iter().filter_map(entry).collect())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn reads_each_format() {
        let files = [
            (".terraform-version", "# pinned\r\nv1.5.7\r\n"),
            (".terraform-version", "latest:^1.5"),
            (".terraform-version", ""),
            (".opentofu-version", "1.10.0-rc1"),
            (".tool-versions", "terraform-docs 0.19.0\nterraform 1.9.8 1.5.7 # two\nopentofu system\n"),
            ("mise.toml", "[tools]\n'aqua:hashicorp/terraform' = ['1.9', '1.5']\nopentofu = { version = '1' }"),
            (".mise.toml", "[tools"),
        ];
        let mut shown = String::new();
        for (name, text) in files {
            for sign in Sign::in_version_files(|asked| (asked == name).then(|| text.to_owned())) {
                let range = sign.tool().and_then(|tool| sign.range_for(tool));
                let ends = range.map(|range| format!(": {} to {}", range.oldest, range.newest));
                shown += &format!("{sign}{}\n", ends.unwrap_or_default());
            }
        }
        expect![[r#"
            `.terraform-version` names Terraform v1.5.7: 1.5.7 to 1.5.7
            `.terraform-version` names Terraform
            `.opentofu-version` names OpenTofu 1.10.0-rc1: 1.10.0 to 1.10.0
            `.tool-versions` names Terraform 1.9.8: 1.9.8 to 1.9.8
            `.tool-versions` names OpenTofu
            `mise.toml` names Terraform 1.9: 1.9.0 to 1.9.x
            `mise.toml` names OpenTofu 1: 1.0.0 to 1.x
        "#]]
        .assert_eq(&shown);
    }
}
