//! What the plain build and the one with sanitizers have in common.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::precompiled;
use crate::compile::cache::{self, BuildDir};
use crate::compile::toolchain::Tool;
use crate::compile::{BuildOptions, BuildResult, Source, project};

pub(super) const DEFINES: [&str; 2] = ["-DONLINE_JUDGE", "-DBOJ"];
/// A C source is copied under this name when nothing is to be forgiven.
pub(super) const JUDGES_C: &str = "judged.c";
const ALL_HEADERS: &str = include_str!("stdc++.h");
const OLD_C: &str = include_str!("old_c.h");

/// A compiler, and the program that it is to build.
pub(super) struct Compiler<'a> {
    pub(super) tool: &'a Tool,
    pub(super) source: &'a Source,
    /// The name for the copy of a single file, whose end tells the language.
    pub(super) file: &'a str,
    pub(super) options: &'a BuildOptions,
}

impl Compiler<'_> {
    /// Also writes our headers. `bits/stdc++.h` is found only if the compiler has none of that name.
    pub(super) fn write_source(&self, dir: &BuildDir, text: &str) -> BuildResult<PathBuf> {
        if self.source.whole_text().contains("bits/stdc++.h") {
            dir.write("stand-ins/bits/stdc++.h", ALL_HEADERS)?;
        }
        dir.write("old_c.h", OLD_C)?;
        Ok(dir.argument(&dir.write_source(self.source, self.file, text)?))
    }

    /// The compiler, with what makes it take a source as a judge does, then `flags`, and then the user's flags.
    pub(super) fn command(&self, dir: &BuildDir, flags: &[&str]) -> Command {
        let mut command = dir.command(self.tool);
        if let Some(project) = &self.source.project {
            for folder in project::c_family::header_folders(project) {
                for flag in ["-iquote", "-idirafter"] {
                    command.arg(flag).arg(dir.argument(&folder));
                }
            }
        }
        command
            .args(DEFINES)
            .arg("-idirafter")
            .arg(dir.argument("stand-ins"));
        if self.file.ends_with(".c") && self.file != JUDGES_C {
            command.arg("-include").arg(dir.argument("old_c.h"));
        }
        command.args(flags).args(&self.tool.flags);
        command
    }

    /// Lets a command with these flags start from a precompiled header, if one fits.
    pub(super) fn add_precompiled(&self, command: &mut Command, dir: &BuildDir, flags: &[&str]) {
        if self.file.ends_with(".cpp") {
            let flags = [&DEFINES[..], flags].concat();
            precompiled::add_to(
                command,
                dir,
                self.tool,
                &flags,
                &self.source.text,
                self.options,
            );
        }
    }

    /// Compiles the copy of the main file into `main.o`, and returns the compiler's message.
    pub(super) fn compile_main(
        &self,
        dir: &BuildDir,
        mut command: Command,
        copy: &Path,
    ) -> BuildResult<String> {
        command
            .arg("-c")
            .arg(copy)
            .arg("-o")
            .arg(dir.argument("main.o"));
        compile_with_headers(dir, &mut command, copy, &self.source.name)
    }

    /// Compiles a project's other sources, and returns their object files.
    pub(super) fn compile_units(
        &self,
        dir: &BuildDir,
        flags: &[&str],
        copy: &Path,
    ) -> BuildResult<Vec<PathBuf>> {
        let mut objects = Vec::new();
        for unit in self.source.units() {
            let object = dir.argument(&format!("unit-{}.o", objects.len()));
            let mut command = self.command(dir, flags);
            command
                .arg("-c")
                .arg(dir.argument(&unit.copy_name()))
                .arg("-o")
                .arg(&object);
            compile_with_headers(dir, &mut command, copy, &self.source.name)?;
            objects.push(object);
        }
        Ok(objects)
    }

    /// The headers of a finished build that are neither the system's nor the compiler's.
    pub(super) fn users_headers(&self, folder: &Path) -> Vec<PathBuf> {
        let mut headers = cache::inputs_of(folder);
        headers.retain(|header| {
            !header.starts_with("/usr")
                && !self.tool.files.iter().any(|own| header.starts_with(own))
        });
        headers
    }
}

/// Compiles, and makes the build depend on each header that was read.
pub(super) fn compile_with_headers(
    dir: &BuildDir,
    command: &mut Command,
    copy: &Path,
    name: &str,
) -> BuildResult<String> {
    let message = dir.compile(
        command.args(["-MD", "-MF"]).arg(dir.argument("main.d")),
        copy,
        name,
    )?;
    let rule = fs::read_to_string(dir.path("main.d"))
        .unwrap_or_default()
        .replace("\\\n", " ")
        .replace("\\ ", "\0");
    for header in rule.split_whitespace().skip(1) {
        dir.depend_on(Path::new(
            &header
                .replace('\0', " ")
                .replace("\\#", "#")
                .replace("$$", "$"),
        ));
    }
    Ok(message)
}
