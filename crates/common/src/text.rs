//! From bytes to text.

use anyhow::{Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Text in UTF-8, or with a byte-order mark. A guess could change the words of a file that others will read.
pub fn decode_exactly(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        let line = text
            .lines()
            .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
            .unwrap_or(0)
            + 1;
        bail!("{name}, line {line}: this is not UTF-8; save the file as UTF-8");
    }
    Ok(text.into_owned())
}

/// Text in the encoding of its byte-order mark, or else in the likeliest one. It is for sources and the names of files.
pub fn decode_by_guess(bytes: &[u8]) -> String {
    likeliest_encoding(bytes).decode(bytes).0.into_owned()
}

/// The encoding of some text that has no byte-order mark.
pub fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    // Nearly every file is, and weighing all the other encodings is slow.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A short name gives little to go by, and most who solve this puzzle are in Korea.
    detector.guess(Some(b"kr"), Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_utf_8_and_marked_text_are_exact() {
        assert_eq!(decode_exactly(b"\xff\xfea\0", "a.md").unwrap(), "a");
        assert_eq!(
            decode_exactly("\u{feff}가".as_bytes(), "a.md").unwrap(),
            "가"
        );
        let error = decode_exactly(b"Pipes\nIt\x92s Mirko\x92s", "a.md").unwrap_err();
        assert_eq!(
            error.to_string(),
            "a.md, line 2: this is not UTF-8; save the file as UTF-8"
        );
    }
}
