//! From the bytes that editors and shells save to characters.

use std::borrow::Cow;

use super::error::{ReadError, ReadErrorKind};

const LATIN1_NO_BREAK_SPACE: u8 = 0xA0;

/// The text, and what sets its encoding apart from plain UTF-8, if anything.
pub(super) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Option<&'static str>), ReadError> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes
            .chunks(2)
            .map(|pair| pair.try_into().map_or(0xFFFD, unit));
        let text = char::decode_utf16(units)
            .map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect();
        Ok((Cow::Owned(text), Some("UTF-16 encoding")))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok((utf8(rest)?, Some("a byte-order mark"))),
        _ => Ok((utf8(bytes)?, None)),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Cow::Borrowed(text));
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        match *chunk.invalid() {
            [] => {}
            [LATIN1_NO_BREAK_SPACE] => text.push('\u{a0}'),
            [byte, ..] => {
                let column = text
                    .chars()
                    .rev()
                    .take_while(|&symbol| symbol != '\n')
                    .count()
                    + 1;
                return Err(ReadError {
                    line: text.matches('\n').count() + 1,
                    column,
                    cause: ReadErrorKind::NotUtf8(byte),
                });
            }
        }
    }
    Ok(Cow::Owned(text))
}
