//! JavaScript, on Node.js.

use super::{Allowance, Language};
use crate::build::cache;
use crate::build::toolchain::{ToolOption, ToolSpec};
use crate::build::{BuildOptions, BuildResult, Executable, Source};
use crate::exec::{HardLimits, Launch};

pub(super) static JAVASCRIPT: Language =
    Language { extensions: &["js", "cjs", "mjs"], line_comment: "//", has_sanitizers: false, tools: &[&NODE], build };

static NODE: ToolSpec = ToolSpec {
    command: ToolOption { flag: "node", help: "The JavaScript runtime", default: Some("node") },
    extra_flags: None,
    remedy: "`apt install nodejs`",
    version: &["--version"],
};

const ALLOWANCE: Allowance = Allowance { time: (3, 2), memory: (2, 0) };
/// What Node.js itself keeps resident, with its young generation.
const RUNTIME_MEMORY: u64 = 96 << 20;

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let node = options.tools.find(&NODE)?;
    let is_module = source.name.ends_with(".mjs") || source.text.lines().any(|line| line.starts_with("import "));
    let file = if is_module { "main.mjs" } else { "main.cjs" };
    let folder = cache::built(options, &[&source.text, &node.identity, file], |dir| {
        let copy = dir.write(file, &source.text)?;
        dir.compile(node.command().arg("--check").arg(&copy), &copy, &source.name)
    })?;
    let (mut limits, memory) = (ALLOWANCE.limits(options), options.limits.memory);
    if !options.exact_limits {
        limits.memory = limits.memory.max(memory + RUNTIME_MEMORY);
    }
    let heap = format!("--max-old-space-size={}", limits.memory >> 20);
    // Node.js crashes if it is promised more stack than the system gives it.
    let stack = format!("--stack-size={}", (memory / 2).min(HardLimits::get().stack_for(limits) * 3 / 4) >> 10);
    let plain = node.invocation(&[heap, stack], &[folder.join(file).into()]);
    Ok(Launch { source_copy: Some(folder.join(file)), ..Launch::cold(plain, limits) }.into())
}
