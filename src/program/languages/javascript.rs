//! JavaScript, on Node.js.

use anyhow::Result;

use crate::program::cache::{self, Compiled};
use crate::program::protocol::{Launch, Limits};
use crate::program::source::Source;
use crate::program::toolchain::{Kind, Toolchains};

/// What Node.js itself keeps resident, with its young generation.
const RUNTIME_MEMORY: u64 = 96 << 20;

pub(super) fn build(source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
    let node = tools.find(Kind::Node)?;
    let is_module = source.name.ends_with(".mjs") || source.text.lines().any(|line| line.starts_with("import "));
    let file = if is_module { "main.mjs" } else { "main.cjs" };
    let folder = cache::built(&[&source.text, &node.identity, file], |workshop| {
        let copy = workshop.write(file, &source.text)?;
        workshop.compile(node.command().arg("--check").arg(&copy), &copy, &source.name)
    })?;
    let heap = format!("--max-old-space-size={}", (limits.memory >> 20).max(16));
    let stack = format!("--stack-size={}", (limits.memory >> 11).min(1 << 20));
    Ok(folder.map(|folder| Launch {
        plain: node.invocation(&[heap, stack], &[folder.join(file).into()]),
        warm: None,
        limits: Limits { memory: limits.memory + RUNTIME_MEMORY, ..limits },
    }))
}
