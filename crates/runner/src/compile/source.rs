//! A source file, as people really save it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use pipefuzz_common::files::{digest, read_plain_file};
use pipefuzz_common::text::decode_by_guess;

use super::languages::{Form, Language};

#[derive(Clone)]
pub struct Source {
    /// The path, as the user gave it.
    pub name: String,
    /// In UTF-8, with no byte-order mark and with LF line ends.
    pub text: String,
    /// The file as it was saved, if it is a jar or is not in UTF-8.
    pub binary: Arc<[u8]>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            binary: Arc::default(),
        }
    }

    pub fn read(path: &Path, name: &str, language: &Language) -> Result<Source> {
        Ok(Source::from_bytes(
            &read_plain_file(path, language.largest_file())?,
            name,
            language,
        ))
    }

    pub fn fingerprint(&self) -> String {
        digest([if self.text.is_empty() {
            &self.binary
        } else {
            self.text.as_bytes()
        }])
    }

    pub fn from_bytes(bytes: &[u8], name: &str, language: &Language) -> Source {
        if language.form == Form::Binary {
            return Source {
                binary: bytes.into(),
                ..Source::new(name, "")
            };
        }
        let mut source = Source::new(name, &decode_by_guess(bytes).replace("\r\n", "\n"));
        if !source.text.is_empty() && str::from_utf8(bytes).is_err() {
            source.binary = bytes.into();
        }
        source
    }
}
