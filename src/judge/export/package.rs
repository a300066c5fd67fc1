//! The files of a package. An input becomes text only as it is written, so a large package streams.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Result, bail};
use pipefuzz_common::interrupt;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::files;
use crate::judge::Test;

enum Contents<'a> {
    Bytes(Vec<u8>),
    Input(&'a Test),
    Archive(Package<'a>),
    /// A link to the file with this path in the package.
    Link(String),
}

#[derive(Default)]
pub(crate) struct Package<'a>(BTreeMap<String, Contents<'a>>);

impl Contents<'_> {
    fn write(&self, out: &mut impl Write) -> Result<()> {
        interrupt::check()?;
        match self {
            Contents::Bytes(bytes) => out.write_all(bytes)?,
            Contents::Input(test) => out.write_all(test.puzzle().grid().to_string().as_bytes())?,
            Contents::Link(target) => {
                bail!("a bug in pipefuzz: the link to {target} was taken for a file")
            }
            Contents::Archive(package) => {
                // Writing an archive goes back over it, which the archive around it would not allow.
                let mut file = tempfile::tempfile()?;
                package.write_archive(&file)?;
                file.rewind().and_then(|()| io::copy(&mut file, out))?;
            }
        }
        Ok(())
    }
}

impl<'a> Package<'a> {
    pub(super) fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Contents::Bytes(contents.into()));
    }

    /// Adds a file, with a number before its extension if the name is taken. Returns its path.
    pub(super) fn add_new(
        &mut self,
        folder: &str,
        file: &str,
        contents: impl Into<Vec<u8>>,
    ) -> String {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        // A Java file is named for its class, so its folder gets the number.
        let numbered = |number| match extension {
            "java" => format!("{folder}{number}/{file}"),
            _ => format!("{folder}/{stem}{number}.{extension}"),
        };
        let mut paths = [format!("{folder}/{file}")]
            .into_iter()
            .chain((2..).map(numbered));
        let path = paths
            .find(|path| !self.0.contains_key(path))
            .unwrap_or_default();
        self.add(&path, contents);
        path
    }

    pub(super) fn add_test(&mut self, input: &str, answer: &str, test: &'a Test) {
        self.0.insert(input.into(), Contents::Input(test));
        self.add(answer, format!("{}\n", test.outline.answer));
    }

    pub(super) fn add_link(&mut self, path: String, target: String) {
        self.0.insert(path, Contents::Link(target));
    }

    pub(super) fn add_archive(&mut self, path: &str, package: Package<'a>) {
        self.0.insert(path.into(), Contents::Archive(package));
    }

    /// The same files, inside one folder.
    pub(super) fn under(self, folder: &str) -> Package<'a> {
        Package(
            self.0
                .into_iter()
                .map(|(path, contents)| (format!("{folder}/{path}"), contents))
                .collect(),
        )
    }

    /// The same files always give the same bytes: they are sorted, carry no time, and name one system.
    fn write_archive(&self, file: &File) -> Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .system(System::Unix);
        let mut archive = ZipWriter::new(BufWriter::new(file));
        for (path, contents) in &self.0 {
            let options = options
                .last_modified_time(DateTime::default())
                .unix_permissions(0o644);
            if let Contents::Link(target) = contents {
                archive.add_symlink(path, relative(path, target), options)?;
            } else {
                archive.start_file(path, options)?;
                contents.write(&mut archive)?;
            }
        }
        Ok(archive.finish()?.flush()?)
    }

    fn is_archive(out: &Path) -> bool {
        out.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    /// So that a taken name is refused before the long work.
    pub(crate) fn ensure_room(out: &Path) -> Result<()> {
        if Package::is_archive(out) {
            files::ensure_absent(out)
        } else {
            files::ensure_vacant(out)
        }
    }

    pub(crate) fn write(&self, out: &Path) -> Result<()> {
        if Package::is_archive(out) {
            files::create_file(out, |file| self.write_archive(&file))
        } else {
            self.write_folder(out)
        }
    }

    pub(super) fn write_folder(&self, out: &Path) -> Result<()> {
        files::build_folder(out, |folder| {
            self.0.iter().try_for_each(|(name, contents)| {
                let path = folder.join(name);
                files::create_folder(path.parent().unwrap_or(folder))?;
                match contents {
                    #[cfg(unix)]
                    Contents::Link(target) => {
                        Ok(std::os::unix::fs::symlink(relative(name, target), &path)?)
                    }
                    // Windows lets few users make links, so it gets a copy.
                    #[cfg(not(unix))]
                    Contents::Link(target) => self.0[target].write(&mut File::create(&path)?),
                    _ => contents.write(&mut File::create(&path)?),
                }
            })
        })
    }
}

/// The way from a link to its target.
fn relative(link: &str, target: &str) -> String {
    let shared = link
        .split('/')
        .zip(target.split('/'))
        .take_while(|(one, other)| one == other)
        .count();
    "../".repeat(link.split('/').count() - shared - 1)
        + &target.split('/').skip(shared).collect::<Vec<_>>().join("/")
}
