//! What the languages that are linked into an executable have in common.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::optional;
use crate::compile::toolchain::Tool;
use crate::compile::{BuildOptions, BuildResult, cache};
use crate::exec::{Launch, Limits};

/// The sources of the host, as an ingredient of a build.
pub(super) const HOST: &str = concat!(
    include_str!("../hosts/native_host.c"),
    include_str!("../hosts/native_reuse.h")
);

/// The file of the program as it is. It holds none of our code, since only it can fail the program.
pub(super) fn plain() -> String {
    format!("main{EXE_SUFFIX}")
}

/// The file of the program with the host in it.
pub(super) const WARM: &str = "warm";

pub(super) fn launch(folder: &Path, limits: Limits) -> Launch {
    let warm = Some(folder.join(WARM))
        .filter(|warm| warm.exists())
        .map(|warm| vec![warm.into()]);
    Launch {
        warm,
        ..Launch::cold(vec![folder.join(plain()).into()], limits)
    }
}

/// The object file of the host, unless this system or this C compiler cannot have one.
pub(super) fn host(compiler: &Tool, options: &BuildOptions) -> BuildResult<Option<PathBuf>> {
    if !cfg!(unix) {
        return Ok(None);
    }
    let folder = cache::built(options, &[HOST, &compiler.identity], |dir| {
        dir.write("native_reuse.h", include_str!("../hosts/native_reuse.h"))?;
        let copy = dir.write("host.c", include_str!("../hosts/native_host.c"))?;
        let mut command = compiler.command();
        // Vector code would put constants of ours among the program's.
        command
            .args(["-O2", "-fno-tree-vectorize", "-w", "-fPIC", "-x", "c", "-c"])
            .arg(&copy)
            .arg("-o")
            .arg(dir.path("host.o"));
        dir.compile(&mut command, &copy, "the host")
    });
    optional(folder.map(|folder| folder.join("host.o")))
}

/// The linker's flag for the size of the stack, on the systems where no limit at run time can raise it.
pub(super) fn stack_flag(limits: Limits, is_msvc: bool) -> Option<String> {
    // Apple's linker wants whole pages.
    let size = limits.stack().next_multiple_of(1 << 16);
    match std::env::consts::OS {
        "windows" if is_msvc => Some(format!("/STACK:{size}")),
        "windows" => Some(format!("-Wl,--stack,{size}")),
        "macos" => Some(format!("-Wl,-stack_size,{size:#x}")),
        _ => None,
    }
}
