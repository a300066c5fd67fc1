//! C#, on Mono.

use super::{Allowance, Form, Language};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};
use crate::exec::Launch;

pub(super) static CSHARP: Language = Language {
    extensions: &["cs"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("Main"),
    empty_program: Some("class Empty { static void Main() {} }"),
    tools: &[&MCS, &MONO],
    gather: project::by_name::gather,
    build,
};

static MCS: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "mcs",
        help: "The C# compiler",
        default: Some("mcs"),
    },
    extra_flags: None,
    remedy: "`apt install mono-mcs`",
    version: &["--version"],
    home: Home::ByPath,
};
static MONO: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "mono",
        help: "The C# runtime",
        default: Some("mono"),
    },
    extra_flags: None,
    remedy: "`apt install mono-mcs`",
    version: &["--version"],
    home: Home::ByPath,
};

const ALLOWANCE: Allowance = Allowance {
    time: (1, 5),
    memory: (2, 16),
};

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let mcs = options.tools.find(&MCS)?;
    let mono = options.tools.find(&MONO)?;
    let folder = cache::built(options, &[&source.fingerprint(), &mcs.identity], |dir| {
        let copy = dir.path(&dir.write_source(source, "Main.cs", &source.text)?);
        let mut command = mcs.command();
        command.args([
            "-optimize+",
            "-checked+",
            "-unsafe",
            "-warn:0",
            "-codepage:utf8",
            "-define:ONLINE_JUDGE",
            "-define:BOJ",
        ]);
        command.args(
            source
                .whole_text()
                .contains("System.Numerics")
                .then_some("-r:System.Numerics"),
        );
        command.args(source.units().map(|unit| dir.path(&unit.copy_name())));
        dir.compile(
            command
                .arg(format!("-out:{}", dir.path("main.exe").display()))
                .arg(&copy),
            &copy,
            &source.name,
        )
    })?;
    let plain = mono.invocation(
        &["--optimize=all".into()],
        &[folder.join("main.exe").into()],
    );
    // Mono would leave its counters in /dev/shm whenever a program is killed.
    let env = vec![("MONO_DISABLE_SHARED_AREA".into(), "1".into())];
    Ok(Launch {
        env,
        ..Launch::cold(plain, ALLOWANCE.limits(options))
    }
    .into())
}
