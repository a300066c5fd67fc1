//! C and C++.

use std::path::Path;

use anyhow::Result;

use super::first_that_compiles;
use crate::program::cache::{self, Compiled, Workshop};
use crate::program::protocol::{Launch, Limits};
use crate::program::source::Source;
use crate::program::toolchain::{Kind, Tool, Toolchains};

const FORK_SERVER: &str = include_str!("../hosts/fork_server.c");

pub(super) fn build_c(source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
    let as_c = build(source, &*tools.find(Kind::Cc)?, "main.c", &["-std=gnu11"], limits)?;
    // Some files called .c are C++.
    if as_c.is_err() && tools.find(Kind::Cxx).is_ok() {
        let as_cpp = build_cpp(source, tools, limits)?;
        let looks_like_cpp = source.text.contains("using namespace") || source.text.contains("std::");
        if as_cpp.is_ok() || looks_like_cpp {
            return Ok(as_cpp);
        }
    }
    Ok(as_c)
}

pub(super) fn build_cpp(source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
    // A global called `visit` or `size` compiles only before C++17, and `gets` only before C++14.
    build(
        source,
        &*tools.find(Kind::Cxx)?,
        "main.cpp",
        &["-std=gnu++17", "-std=gnu++14", "-std=gnu++20", "-std=gnu++11"],
        limits,
    )
}

fn build(source: &Source, tool: &Tool, file: &str, standards: &[&str], limits: Limits) -> Result<Compiled<Launch>> {
    let folder = cache::built(&[&source.text, &tool.identity, file, FORK_SERVER], |workshop| {
        let (copy, object) = (workshop.write(file, &source.text)?, workshop.path("main.o"));
        let compiled = first_that_compiles(standards, |standard| {
            let mut command = tool.command();
            command.args([standard, "-O2", "-w", "-DONLINE_JUDGE"]).args(&tool.flags);
            workshop.compile(command.arg("-c").arg(&copy).arg("-o").arg(&object), &copy, &source.name)
        })?;
        if compiled.is_err() { Ok(compiled) } else { link(workshop, tool, &object, &source.name) }
    })?;
    Ok(folder.map(|folder| {
        let warm = Some(folder.join("warm")).filter(|warm| warm.exists()).map(|warm| vec![warm.into()]);
        Launch { plain: vec![folder.join("main").into()], warm, limits }
    }))
}

/// Links twice, so that the executable which can fail a program holds none of our code. Both are static if they can
/// be, as on judges, which starts twice as fast.
fn link(workshop: &Workshop, tool: &Tool, object: &Path, name: &str) -> Result<Compiled<()>> {
    let link = |objects: &[&Path], executable: &str| {
        first_that_compiles([Some("-static"), None], |linkage| {
            let mut command = tool.command();
            command.args(objects).args(linkage).args(["-pthread", "-lm"]).args(&tool.flags);
            workshop.compile(command.arg("-o").arg(workshop.path(executable)), object, name)
        })
    };
    let plain = link(&[object], "main")?;
    let (server, server_object) = (workshop.write("fork_server.c", FORK_SERVER)?, workshop.path("fork_server.o"));
    let mut command = tool.command();
    command.args(["-O2", "-w", "-x", "c", "-c"]).arg(&server).arg("-o").arg(&server_object);
    if plain.is_ok() && workshop.compile(&mut command, &server, name)?.is_ok() {
        // If this fails, the program runs cold.
        drop(link(&[object, &server_object], "warm")?);
    }
    Ok(plain)
}
