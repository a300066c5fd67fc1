//! Making users' text safe to show: in a terminal, on a page and in a CSV.

use std::path::Path;

/// The bytes as text, with control characters and invalid bytes written as escapes. Line ends are kept on request.
pub fn visible(bytes: &[u8], keep_lines: bool) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for symbol in chunk.valid().chars() {
            match symbol {
                '\n' | '\t' if keep_lines => text.push(symbol),
                '\r' if keep_lines => {}
                _ if symbol == '\u{feff}' || reorders_text(symbol) => {
                    text += &format!("\\u{:04x}", u32::from(symbol))
                }
                _ if symbol.is_control() => text += &format!("\\x{:02x}", u32::from(symbol)),
                _ => text.push(symbol),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// These change the direction of the text after them, or break its line, and show nothing themselves.
pub(crate) fn reorders_text(symbol: char) -> bool {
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
    if cfg!(windows) {
        path.replace('\\', "/")
    } else {
        path
    }
}

/// An answer as a judge compares it: up to `most` tokens, with single spaces between.
pub fn spaced_tokens(bytes: &[u8], most: usize) -> Vec<u8> {
    bytes
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .take(most)
        .collect::<Vec<_>>()
        .join(&b' ')
}

/// A field that no spreadsheet takes for a formula, even one that splits at semicolons.
pub fn csv_text(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@']);
        if is_formula {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    in_reading_order(text)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_invalid_bytes_become_escapes() {
        assert_eq!(
            visible(b"a\0\x1b[2J\xff\n\xea\xb0\x80", false),
            "a\\x00\\x1b[2J\\xff\\x0a가"
        );
        assert_eq!(visible(b"a\r\nb\0", true), "a\nb\\x00");
    }

    #[test]
    fn formulas_get_a_leading_apostrophe() {
        let fields = ["=1+1", "-2", "@a", "+", "1 3 -", "x;=1"].map(csv_text);
        assert_eq!(fields, ["'=1+1", "'-2", "'@a", "'+", "1 3 -", "x;'=1"]);
    }
}
