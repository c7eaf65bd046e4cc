//! Reads and writes JSON messages behind `Content-Length` headers. A bad message does not affect the next.

use std::io::{BufRead, Read};

use regex::{Captures, regex};
use serde::Serialize;
use serde_json::Value;

const MAX_MESSAGE_BYTES: u64 = 1 << 30;

/// Returns `None` at the end of the input. An `Err` says why a frame could not be read.
pub fn read(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    let (mut length, mut has_headers) = (None, false);
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_headers {
            break;
        }
        has_headers |= !line.is_empty();
        // After a bad frame, its body comes before the next header on the same line.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES);
        }
    }
    let Some(length) = length else { return Some(Err("the message has no valid `Content-Length` header".to_owned())) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    let text = String::from_utf8_lossy(&body);
    let message = serde_json::from_str(&text).or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)));
    Some(message.map_err(|error| format!("the message is not valid JSON: {error}")))
}

/// An editor's buffer may hold half of a surrogate pair, which no Rust string can. The replacement
/// is one UTF-16 unit too, so that later positions still agree.
fn without_lone_surrogates(json: &str) -> String {
    let escape = regex!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?<lone>\\ud[89a-f][0-9a-f]{2})");
    let replace = |found: &Captures| if found.name("lone").is_some() { '\u{fffd}'.into() } else { found[0].to_owned() };
    escape.replace_all(json, replace).into_owned()
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let body = serde_json::to_vec(message).expect("a message holds only JSON values");
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn replaces_only_lone_surrogates() {
        let body = r#"["\ud83d", "\ud83d\ude00", "\\ud83d", "\uDE00x"]"#;
        let frame = format!("content-length: {}\r\nContent-Type: text/plain\r\n\r\n{body}", body.len());
        assert_eq!(read(&mut frame.as_bytes()), Some(Ok(json!(["\u{fffd}", "😀", "\\ud83d", "\u{fffd}x"]))));
    }

    #[test]
    fn finds_the_frame_after_a_bad_header() {
        let mut input = "Content-Length: many\r\n\r\n{}Content-Length: 1\r\n\r\n7Content-Length: 9\r\n\r\n[".as_bytes();
        assert!(read(&mut input).unwrap().is_err());
        assert_eq!(read(&mut input), Some(Ok(json!(7))));
        assert_eq!(read(&mut input), None);
    }
}
