//! Telling code from comments and strings, roughly, in all the languages that we take.

/// A source, taken apart.
#[derive(Default)]
pub struct Parts<'a> {
    /// With a space in place of each comment and string.
    pub code: String,
    pub comments: Vec<&'a str>,
    pub strings: Vec<&'a str>,
}

/// `line_comment` is `#` or `//`; the second brings block comments with it.
pub fn split<'a>(mut text: &'a str, line_comment: &str) -> Parts<'a> {
    let mut parts = Parts::default();
    while let Some(symbol) = text.chars().next() {
        let quote = ["\"\"\"", "'''", "\"", "'", "`"]
            .into_iter()
            .find(|quote| text.starts_with(quote));
        let (inside, rest) = if let Some(rest) = text.strip_prefix(line_comment) {
            (
                &mut parts.comments,
                rest.split_once('\n').unwrap_or((rest, "")),
            )
        } else if let Some(rest) = text.strip_prefix("/*")
            && line_comment == "//"
        {
            (
                &mut parts.comments,
                rest.split_once("*/").unwrap_or((rest, "")),
            )
        } else if let Some(quote) = quote {
            (&mut parts.strings, until_quote(&text[quote.len()..], quote))
        } else {
            parts.code.push(symbol);
            text = &text[symbol.len_utf8()..];
            continue;
        };
        inside.push(rest.0);
        parts.code.push(' ');
        text = rest.1;
    }
    parts
}

/// A short quote that is never closed, such as a Rust lifetime, ends with its line.
fn until_quote<'a>(text: &'a str, quote: &str) -> (&'a str, &'a str) {
    let mut symbols = text.char_indices();
    while let Some((at, symbol)) = symbols.next() {
        if let Some(rest) = text[at..].strip_prefix(quote) {
            return (&text[..at], rest);
        }
        match symbol {
            '\\' => drop(symbols.next()),
            '\n' if quote == "'" || quote == "\"" => return text.split_at(at),
            _ => {}
        }
    }
    (text, "")
}

/// Names and single marks.
pub fn tokens(code: &str) -> Vec<&str> {
    let is_name = |symbol: char| symbol.is_alphanumeric() || symbol == '_' || symbol == '$';
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_name(first) {
            rest.find(|symbol| !is_name(symbol)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The tokens outside comments and strings, each with where it starts in the text.
pub(super) fn tokens_in_place<'a>(text: &'a str, line_comment: &str) -> Vec<(usize, &'a str)> {
    let parts = split(text, line_comment);
    let start = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let mut is_code = vec![true; text.len()];
    for part in parts
        .comments
        .iter()
        .chain(&parts.strings)
        .filter(|part| !part.is_empty())
    {
        is_code[start(part)..][..part.len()].fill(false);
    }
    tokens(text)
        .into_iter()
        .map(|token| (start(token), token))
        .filter(|&(at, _)| is_code[at])
        .collect()
}
