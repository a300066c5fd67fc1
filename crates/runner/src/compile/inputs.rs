//! What a program is built from, beside its source and its toolchain.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pipefuzz_common::files::digest;
use xxhash_rust::xxh3::Xxh3;

use super::{BuildOptions, Language, Source, access};

/// A source names these for its streams and its interpreter.
const SYSTEM_FOLDERS: [&str; 4] = ["/dev", "/proc", "/usr", "/bin"];
/// A linker finds these in a folder that a flag names.
const LIBRARY_EXTENSIONS: [&str; 3] = ["a", "so", "o"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OtherInputs {
    None,
    /// The digest of their contents.
    Known(String),
    /// There may be some, and its compiler does not say which.
    Unknown,
}

/// The files and folders that the user's flags or a source name.
pub struct NamedFiles {
    by_flags: Vec<PathBuf>,
    is_named_by_source: bool,
    /// Its compiler says which files it has read.
    are_listed: bool,
}

impl NamedFiles {
    pub fn of(source: &Source, language: &Language, options: &BuildOptions) -> NamedFiles {
        let text = source.whole_text();
        NamedFiles {
            by_flags: access::named_by_flags(&language.users_words(options)),
            // The sandbox lets a compiler read nothing that only the source names.
            is_named_by_source: !options.is_confined() && names_a_file(&text),
            // The assembler reads the file of an `.incbin`, and lists nothing.
            are_listed: language.lists_headers && !text.contains(".incbin"),
        }
    }

    fn is_empty(&self) -> bool {
        self.by_flags.is_empty() && !self.is_named_by_source
    }

    pub fn can_be_cached(&self) -> bool {
        self.is_empty() || self.are_listed
    }

    /// `headers` are the files that the compiler listed, unless it failed.
    pub fn other_inputs(&self, headers: Option<&[PathBuf]>) -> OtherInputs {
        if self.is_empty() {
            return OtherInputs::None;
        }
        let headers = match headers {
            Some(headers) if self.are_listed => headers,
            _ => return OtherInputs::Unknown,
        };
        let mut contents = Vec::new();
        for file in headers.iter().chain(&linked_files(&self.by_flags)) {
            contents.push(content_digest(file).unwrap_or_default());
        }
        OtherInputs::Known(digest(contents))
    }
}

fn names_a_file(text: &str) -> bool {
    let is_file = |word: &str| {
        let path = Path::new(word.trim());
        let is_outside =
            path.is_absolute() && !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
        // Some compilers add the extension themselves.
        is_outside
            && path
                .parent()
                .is_some_and(|folder| folder.parent().is_some() && folder.is_dir())
    };
    let mut quoted = text.split(['"', '\'', '<', '>', '{', '}', '\n']);
    quoted.any(|part| is_file(part) || part.split_whitespace().any(is_file))
}

/// The named files, and the libraries in the named folders.
fn linked_files(named: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in named {
        if path.is_file() {
            files.push(path.clone());
        }
        for file in files_in(path) {
            if file
                .extension()
                .is_some_and(|end| LIBRARY_EXTENSIONS.iter().any(|library| end == *library))
            {
                files.push(file);
            }
        }
    }
    files
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .collect();
    files.sort();
    files
}

/// Changes when the words lead to other places, when a library there changes, or when a header comes or goes there.
pub(super) fn identity_of_named(words: &[String]) -> String {
    let named = access::named_by_flags(words);
    let mut parts = Vec::new();
    for path in &named {
        parts.push(path.display().to_string());
        for file in files_in(path) {
            if file
                .extension()
                .is_none_or(|end| end.to_string_lossy().starts_with('h'))
            {
                parts.push(file.display().to_string());
            }
        }
    }
    for file in linked_files(&named) {
        parts.push(content_digest(&file).unwrap_or_default());
    }
    digest(parts)
}

pub(super) fn content_digest(path: &Path) -> io::Result<String> {
    // Reading a pipe or a device might never end.
    if !fs::metadata(path)?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = File::open(path)?;
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(format!("{:032x}", hasher.digest128())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
