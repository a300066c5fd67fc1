//! JavaScript, on Node.js.

use super::{Allowance, Form, Language, first_that_compiles};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};
use crate::exec::{self, Launch};

pub(super) static JAVASCRIPT: Language = Language {
    extensions: &["js", "cjs", "mjs"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::Script,
    empty_program: Some(""),
    tools: &[&NODE],
    gather: project::imports::gather_javascript,
    build,
};

static NODE: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "node",
        help: "The JavaScript runtime",
        default: Some("node"),
    },
    extra_flags: None,
    remedy: "`apt install nodejs`",
    version: &["--version"],
    home: Home::BehindShim(&["-p", "process.execPath"], ""),
};

const HOST: &str = include_str!("../hosts/node_host.cjs");
const AS_ON_LINUX: &str = include_str!("../hosts/as_on_linux.cjs");
const ALLOWANCE: Allowance = Allowance {
    time: (3, 2),
    memory: (2, 0),
};
/// What Node.js itself keeps resident, with its young generation.
const RUNTIME_MEMORY: u64 = 96 << 20;

const SCRIPT: &str = "main.cjs";
const MODULE: &str = "main.mjs";

/// Whether this Node.js runs a `.js` file as a module when it is no script. Its identity ends in its version.
fn detects_modules(identity: &str) -> bool {
    let version = identity.rsplit(" v").next().unwrap_or_default();
    let mut numbers = version
        .split('.')
        .map(|number| number.parse::<u32>().unwrap_or(0));
    match (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) {
        (20, minor) => minor >= 19,
        version => version >= (22, 7),
    }
}

fn has_module_syntax(text: &str) -> bool {
    text.lines()
        .any(|line| line.starts_with("import ") || line.starts_with("export "))
}

/// Says what kind the project's `.js` files are, since its own `package.json` is not copied.
fn package_file(source: &Source, is_module: bool) -> &'static str {
    let mut modules = source.units().filter(|unit| unit.path.ends_with(".js"));
    if (is_module && source.name.ends_with(".js"))
        || modules.any(|unit| has_module_syntax(unit.text()))
    {
        r#"{"type": "module"}"#
    } else {
        r#"{"type": "commonjs"}"#
    }
}

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let node = options.tools.find(&NODE)?;
    let is_module = source.name.ends_with(".mjs") || has_module_syntax(&source.text);
    let mut files = vec![if is_module { MODULE } else { SCRIPT }];
    if !is_module && !source.name.ends_with(".cjs") && detects_modules(&node.identity) {
        files.push(MODULE);
    }
    let (folder, file) = first_that_compiles(files, |file| {
        let folder = cache::built(
            options,
            &[
                &source.fingerprint(),
                &node.identity,
                file,
                HOST,
                AS_ON_LINUX,
            ],
            |dir| {
                dir.write("host.cjs", HOST)?;
                dir.write("as_on_linux.cjs", AS_ON_LINUX)?;
                if source.project.is_some() {
                    dir.write(
                        &format!("{}/package.json", project::COPIES),
                        package_file(source, file == MODULE),
                    )?;
                }
                let copy = dir.path(&dir.write_source(source, file, &source.text)?);
                dir.compile(
                    node.command().arg("--check").arg(&copy),
                    &copy,
                    &source.name,
                )
            },
        )?;
        Ok((folder, file))
    })?;
    let mut limits = ALLOWANCE.limits(options);
    let memory = options.limits.memory;
    if !options.exact_limits {
        limits.memory = limits.memory.max(memory + RUNTIME_MEMORY);
    }
    let heap = format!("--max-old-space-size={}", limits.memory >> 20);
    // Node.js crashes if it is promised more stack than the system gives it.
    let stack = format!(
        "--stack-size={}",
        (memory / 2).min(exec::hard_limits().stack_for(limits) * 3 / 4) >> 10
    );
    let main = source.copy_name(file);
    let mut hosted = vec!["host.cjs".to_owned(), main.clone()];
    hosted.extend(source.units().map(|module| module.copy_name()));
    let start = |files: &[String]| {
        let files = ["as_on_linux.cjs"]
            .into_iter()
            .chain(files.iter().map(String::as_str))
            .map(|file| folder.join(file).into());
        node.invocation(
            &[heap.clone(), stack.clone()],
            &["--require".into()]
                .into_iter()
                .chain(files)
                .collect::<Vec<_>>(),
        )
    };
    // A module cannot be loaded into a fresh context without an experimental flag.
    let has_module = file == MODULE || source.units().any(|unit| has_module_syntax(unit.text()));
    let warm = (!has_module).then(|| start(&hosted));
    Ok(Launch {
        warm,
        source_copy: Some(folder.join(&main)),
        ..Launch::cold(start(&[main]), limits)
    }
    .into())
}
