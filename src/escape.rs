//! Making users' text safe to show: in a terminal, in a CSV, in JSON and in a command.

use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{EUC_KR, Encoding, UTF_8, WINDOWS_1252};
use pipefuzz_generator::Puzzle;
use serde::Serialize;

/// The bytes as text, with control characters and invalid bytes written as escapes. Line ends are kept on request.
pub(crate) fn visible(bytes: &[u8], keep_lines: bool) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for symbol in chunk.valid().chars() {
            match symbol {
                '\n' | '\t' if keep_lines => text.push(symbol),
                '\r' if keep_lines => {}
                '\u{feff}' => text.push_str("\\ufeff"),
                _ if symbol.is_control() => text += &format!("\\x{:02x}", u32::from(symbol)),
                _ => text.push(symbol),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// Text as people save it. The library's EUC-KR is CP949. Windows-1252 takes any bytes, and leaves the ASCII of the code as it is.
pub(crate) fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let exact = [UTF_8, EUC_KR]
        .into_iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    exact.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0).into_owned()
}

pub(crate) fn visible_path(path: &Path) -> String {
    visible(path.as_os_str().as_encoded_bytes(), false)
}

/// An input on one line, with `/` between its lines.
pub(crate) fn one_line(puzzle: &Puzzle) -> String {
    puzzle.grid().to_string().trim_end().replace('\n', "/")
}

/// An answer as a judge compares it: up to `most` tokens, with single spaces between.
pub(crate) fn spaced_tokens(bytes: &[u8], most: usize) -> Vec<u8> {
    bytes.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).take(most).collect::<Vec<_>>().join(&b' ')
}

/// A field that no spreadsheet takes for a formula, even one that splits at semicolons.
pub(crate) fn csv_text(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// A `pipefuzz` command line that a POSIX shell takes word for word.
pub(crate) fn command_line(subcommand: &str, words: impl IntoIterator<Item = String>) -> String {
    let quoted = |word: String| match shell_words::quote(&word) {
        // The library leaves braces and history expansion to chance.
        bare if bare == word && word.contains(['{', '!']) => format!("'{word}'"),
        quoted => quoted.into_owned(),
    };
    words.into_iter().map(quoted).fold(format!("pipefuzz {subcommand}"), |line, word| line + " " + &word)
}

/// A value as one line of JSON, with a space after each of its own colons and commas.
pub(crate) fn json_line(value: &impl Serialize, line: &mut Vec<u8>) -> serde_json::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(line, Spaced { depth: 0 }))
}

/// Lists and inner objects stay compact, as the released output has them.
struct Spaced {
    depth: usize,
}

impl serde_json::ser::Formatter for Spaced {
    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        writer.write_all(if first {
            b""
        } else if self.depth == 1 {
            b", "
        } else {
            b","
        })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.depth == 1 { b": " } else { b":" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_invalid_bytes_become_escapes() {
        assert_eq!(visible(b"a\0\x1b[2J\xff\n\xea\xb0\x80", false), "a\\x00\\x1b[2J\\xff\\x0a가");
        assert_eq!(visible(b"a\r\nb\0", true), "a\nb\\x00");
    }

    #[test]
    fn formulas_get_a_leading_apostrophe() {
        let fields = ["=1+1", "-2", "@a", "+", "1 3 -", "x;=1"].map(csv_text);
        assert_eq!(fields, ["'=1+1", "'-2", "'@a", "'+", "1 3 -", "x;'=1"]);
    }

    #[test]
    fn a_command_line_keeps_its_words() {
        let line = command_line("fuzz", ["$(id) x.py", "{a,b}.c", "plain.py"].map(String::from));
        assert_eq!(line, "pipefuzz fuzz '$(id) x.py' '{a,b}.c' plain.py");
    }
}
