//! Making users' text safe to show: in a terminal, in a CSV, in JSON and in a command.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

/// The bytes as text, with control characters and invalid bytes written as escapes. Line ends are kept on request.
pub fn visible(bytes: &[u8], keep_lines: bool) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for symbol in chunk.valid().chars() {
            match symbol {
                '\n' | '\t' if keep_lines => text.push(symbol),
                '\r' if keep_lines => {}
                _ if symbol == '\u{feff}' || reorders_text(symbol) => text += &format!("\\u{:04x}", u32::from(symbol)),
                _ if symbol.is_control() => text += &format!("\\x{:02x}", u32::from(symbol)),
                _ => text.push(symbol),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// These change the direction of the text after them, or break its line, and show nothing themselves.
fn reorders_text(symbol: char) -> bool {
    matches!(symbol, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Finished output with those characters escaped, wherever they came from. Our own colors and line ends stay.
pub fn in_reading_order(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for symbol in text.chars() {
        if reorders_text(symbol) {
            escaped += &format!("\\u{:04x}", u32::from(symbol));
        } else {
            escaped.push(symbol);
        }
    }
    escaped
}

pub fn visible_path(path: &Path) -> String {
    with_slashes(visible(path.as_os_str().as_encoded_bytes(), false))
}

/// Windows takes either separator, and with this one a name is the same on every system.
pub fn with_slashes(path: String) -> String {
    if cfg!(windows) { path.replace('\\', "/") } else { path }
}

/// An answer as a judge compares it: up to `most` tokens, with single spaces between.
pub fn spaced_tokens(bytes: &[u8], most: usize) -> Vec<u8> {
    bytes.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).take(most).collect::<Vec<_>>().join(&b' ')
}

/// A field that no spreadsheet takes for a formula, even one that splits at semicolons.
pub fn csv_text(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    in_reading_order(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shell {
    Posix,
    Powershell,
    Cmd,
}

impl Shell {
    /// Git Bash sets the first of these variables, and `cmd` the second.
    fn of_user() -> Shell {
        match ["MSYSTEM", "PROMPT"].map(|name| std::env::var_os(name).is_some()) {
            [is_bash, _] if is_bash || !cfg!(windows) => Shell::Posix,
            [_, true] => Shell::Cmd,
            _ => Shell::Powershell,
        }
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |symbol: char| symbol.is_alphanumeric() || "-_./\\:".contains(symbol);
        match (self, shell_words::quote(word)) {
            // Bash and zsh take these escapes, so the command still works and shows what it holds.
            (Shell::Posix, _) if word.contains(|symbol: char| symbol.is_control() || reorders_text(symbol)) => {
                let mut quoted = String::from("$'");
                for symbol in word.chars() {
                    if symbol.is_control() || reorders_text(symbol) || "'\\".contains(symbol) {
                        quoted.extend(symbol.to_string().bytes().map(|byte| format!("\\x{byte:02x}")));
                    } else {
                        quoted.push(symbol);
                    }
                }
                quoted + "'"
            }
            // The library leaves braces and history expansion to chance.
            (Shell::Posix, bare) if bare == word && word.contains(['{', '!']) => format!("'{word}'"),
            (Shell::Posix, quoted) => quoted.into_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
            // It takes curly quotes for plain ones, and each is escaped by doubling.
            (Shell::Powershell, _) => {
                let doubled =
                    "'‘’‚‛".chars().fold(word.to_owned(), |word, mark| word.replace(mark, &format!("{mark}{mark}")));
                format!("'{doubled}'")
            }
            // Nothing escapes a percent sign inside quotes, so it stands outside them.
            (Shell::Cmd, _) => format!("\"{}\"", word.replace('"', "\"\"").replace('%', "\"^%\"")),
        }
    }
}

/// A `pipefuzz` command line that the user's shell takes word for word.
pub fn command_line(subcommand: &str, words: impl IntoIterator<Item = String>) -> String {
    let shell = Shell::of_user();
    words.into_iter().fold(format!("pipefuzz {subcommand}"), |line, word| line + " " + &shell.quote(&word))
}

/// The command, made to run from any folder as it does from the present one.
pub fn from_here(command: &str) -> String {
    let (shell, Ok(here)) = (Shell::of_user(), std::env::current_dir()) else { return command.into() };
    let here = shell.quote(&here.to_string_lossy());
    match shell {
        Shell::Posix => format!("cd {here} && {command}"),
        Shell::Powershell => format!("cd -LiteralPath {here}; {command}"),
        Shell::Cmd => format!("cd /d {here} && {command}"),
    }
}

/// A value as one line of JSON, with a space after each of its own colons and commas.
pub fn json_line(value: &impl Serialize, line: &mut Vec<u8>) -> serde_json::Result<()> {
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
        let line =
            |shell: Shell| ["$(id) x.py", "{a,b}.c", "plain.py", "it's %a%"].map(|word| shell.quote(word)).join(" ");
        assert_eq!(line(Shell::Posix), r"'$(id) x.py' '{a,b}.c' plain.py 'it'\''s %a%'");
        assert_eq!(line(Shell::Powershell), "'$(id) x.py' '{a,b}.c' plain.py 'it''s %a%'");
        assert_eq!(line(Shell::Cmd), r#""$(id) x.py" "{a,b}.c" plain.py "it's "^%"a"^%"""#);
    }
}
