//! A runnable jar.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::jvm::{self, JAVAC, RUNTIME};
use super::{Form, Language};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable, Source, cache};

pub(super) static JAR: Language = Language {
    extensions: &["jar"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::Binary,
    empty_program: None,
    tools: &[&JAVAC, &RUNTIME],
    gather: |_| {},
    build,
};

const LARGEST_MANIFEST: u64 = 1 << 20;

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let main_class = main_class(&source.binary, &source.name)?;
    let folder = cache::built(options, &[&source.fingerprint()], |dir| {
        dir.write("main.jar", &source.binary)
    })?;
    Ok(jvm::launch(&folder.join("main.jar"), &main_class, options)?.into())
}

pub(super) fn main_class(jar: &[u8], name: &str) -> BuildResult<String> {
    let rejected = |why: &str| BuildError::Rejected(format!("{name}: {why}"));
    let mut archive = ZipArchive::new(Cursor::new(jar))
        .map_err(|error| rejected(&format!("it is no jar: {error}")))?;
    let mut manifest = String::new();
    drop(
        archive
            .by_name("META-INF/MANIFEST.MF")
            .map(|file| file.take(LARGEST_MANIFEST).read_to_string(&mut manifest)),
    );
    // A long value goes on after a line end and a space.
    let manifest = manifest.replace('\r', "").replace("\n ", "");
    let named = manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"));
    named
        .map(|class| class.trim().into())
        .ok_or_else(|| rejected("it has no main method that a manifest names"))
}
