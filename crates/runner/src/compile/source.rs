//! A source file, as people really save it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use pipefuzz_common::files::{digest, read_plain_file};
use pipefuzz_common::text::decode_by_guess;

use super::languages::{Form, Language};
use super::project::{COPIES, Part, Project};

#[derive(Clone)]
pub struct Source {
    /// The path, as the user gave it.
    pub name: String,
    /// In UTF-8, with no byte-order mark and with LF line ends.
    pub text: String,
    /// The file as it was saved, if it is a jar or is not in UTF-8.
    pub binary: Arc<[u8]>,
    /// The other files of its program, if it has any.
    pub project: Option<Arc<Project>>,
}

pub(super) fn clean_text(bytes: &[u8]) -> String {
    decode_by_guess(bytes).replace("\r\n", "\n")
}

impl Source {
    pub fn new(name: &str, text: &str) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            binary: Arc::default(),
            project: None,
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
        let mut contents = vec![if self.text.is_empty() {
            &self.binary
        } else {
            self.text.as_bytes()
        }];
        if let Some(project) = &self.project {
            contents.push(project.main.as_bytes());
            for part in &project.parts {
                contents.extend([part.path.as_bytes(), &part.bytes]);
            }
        }
        digest(contents)
    }

    /// The path of its copy in a build. A single file gets the usual name.
    pub(super) fn copy_name(&self, usual: &str) -> String {
        match &self.project {
            Some(project) => format!("{COPIES}/{}", project.main),
            None => usual.into(),
        }
    }

    /// The other files that its compiler or its host is told of.
    pub(super) fn units(&self) -> impl Iterator<Item = &Part> {
        self.project.iter().flat_map(|project| project.units())
    }

    /// The paths of its program's other files that hold code.
    pub fn other_files(&self) -> impl Iterator<Item = &str> {
        self.project.iter().flat_map(|project| project.code_files())
    }

    /// The text of the file of its program that a message calls by this name.
    pub(crate) fn text_of(&self, shown_name: &str) -> Option<&str> {
        if shown_name == self.name {
            return Some(&self.text);
        }
        let path = shown_name.strip_prefix(&self.shown_root())?;
        let parts = &self.project.as_ref()?.parts;
        parts.iter().find(|part| part.path == path).map(Part::text)
    }

    /// The code of all its program's files.
    pub fn whole_text(&self) -> String {
        let mut text = self.text.clone();
        for part in self.project.iter().flat_map(|project| &project.parts) {
            if part.role != super::project::Role::Data {
                text.push('\n');
                text += part.text();
            }
        }
        text
    }

    /// What goes before the path of one of its other files in a message.
    pub(super) fn shown_root(&self) -> String {
        let project = self.project.as_ref();
        project
            .map(|project| project.shown_root(&self.name))
            .unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8], name: &str, language: &Language) -> Source {
        if language.form == Form::Binary {
            return Source {
                binary: bytes.into(),
                ..Source::new(name, "")
            };
        }
        let mut source = Source::new(name, &clean_text(bytes));
        if !source.text.is_empty() && str::from_utf8(bytes).is_err() {
            source.binary = bytes.into();
        }
        source
    }
}
