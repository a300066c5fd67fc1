//! JavaScript, on Node.js.

use super::Language;
use crate::build::cache;
use crate::build::toolchain::{ToolOption, ToolSpec};
use crate::build::{BuildOptions, BuildResult, Source};
use crate::exec::{Launch, Limits};

pub(super) static JAVASCRIPT: Language =
    Language { extensions: &["js", "cjs", "mjs"], line_comment: "//", tools: &[&NODE], build };

static NODE: ToolSpec = ToolSpec {
    command: ToolOption { flag: "node", help: "The JavaScript runtime", default: Some("node") },
    extra_flags: None,
    remedy: "`apt install nodejs`",
    version: &["--version"],
};

/// What Node.js itself keeps resident, with its young generation.
const RUNTIME_MEMORY: u64 = 96 << 20;

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Launch> {
    let node = options.tools.find(&NODE)?;
    let is_module = source.name.ends_with(".mjs") || source.text.lines().any(|line| line.starts_with("import "));
    let file = if is_module { "main.mjs" } else { "main.cjs" };
    let folder = cache::built(options, &[&source.text, &node.identity, file], |dir| {
        let copy = dir.write(file, &source.text)?;
        dir.compile(node.command().arg("--check").arg(&copy), &copy, &source.name)
    })?;
    let limits = options.limits;
    let heap = format!("--max-old-space-size={}", (limits.memory >> 20).max(16));
    let stack = format!("--stack-size={}", (limits.memory >> 11).min(1 << 20));
    let plain = node.invocation(&[heap, stack], &[folder.join(file).into()]);
    let limits = Limits { memory: limits.memory + RUNTIME_MEMORY, ..limits };
    Ok(Launch { source_copy: Some(folder.join(file)), ..Launch::cold(plain, limits) })
}
