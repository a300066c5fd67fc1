//! Starting the JVM, for Java, Kotlin and jars.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pipefuzz_common::escape::visible;

use super::{Allowance, optional};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildError, BuildOptions, BuildResult, Source, cache};
use crate::exec::{Launch, Limits};

pub(super) static JAVAC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "javac",
        help: "The Java compiler",
        default: Some("javac"),
    },
    extra_flags: None,
    remedy: "`apt install default-jdk`",
    version: &["-version"],
    home: Home::BehindShim(&["-J-XshowSettings:properties", "-version"], "java.home = "),
};
pub(super) static RUNTIME: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "java",
        help: "The Java runtime",
        default: Some("java"),
    },
    extra_flags: None,
    remedy: "`apt install default-jdk`",
    version: &["-version"],
    home: Home::BehindShim(&["-XshowSettings:properties", "-version"], "java.home = "),
};

const HOST: &str = concat!(
    include_str!("../hosts/PipefuzzHost.java"),
    include_str!("../hosts/LoopGuard.java")
);
/// Moving its shared classes to a random address takes the JVM a third of its start. Older ones lack the option.
const QUICK_START: [&str; 3] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
];
const ALLOWANCE: Allowance = Allowance {
    time: (2, 1),
    memory: (2, 16),
};
/// What the JVM keeps resident outside its heap and the program's stack.
const RUNTIME_MEMORY: u64 = 128 << 20;

/// The runtime's major version, as in `openjdk version "25.0.2"`. Java 8 calls itself 1.8, which is early enough.
pub(super) fn version(options: &BuildOptions) -> BuildResult<u32> {
    let java = options.tools.find(&RUNTIME)?;
    let number = java
        .identity
        .rsplit("version \"")
        .next()
        .and_then(|rest| rest.split(['.', '"', '-']).next());
    Ok(number.and_then(|number| number.parse().ok()).unwrap_or(0))
}

/// `classes` is a folder or a jar.
pub(super) fn launch(
    classes: &Path,
    main_class: &str,
    options: &BuildOptions,
) -> BuildResult<Launch> {
    let java = options.tools.find(&RUNTIME)?;
    let main_class = class_name(main_class)?;
    // A jar needs no compiler, and without one it runs cold.
    let host = if cfg!(unix) && options.tools.find(&JAVAC).is_ok() {
        optional(compile(
            &Source::new("the host", HOST),
            "PipefuzzHost",
            options,
        ))?
    } else {
        None
    };

    // The allowance is for the heap. The stack and the JVM itself come on top of it.
    let allowed = ALLOWANCE.limits(options);
    let heap = allowed.memory;
    let stack = options.limits.memory.clamp(1 << 20, 1 << 30);
    let limits = if options.exact_limits {
        allowed
    } else {
        Limits {
            memory: heap + stack + RUNTIME_MEMORY,
            ..allowed
        }
    };
    let start = |extra: &[&str], operands: &[OsString]| {
        let fixed = [
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-DONLINE_JUDGE=true",
            "-DBOJ=1",
            "-Djava.io.tmpdir=.",
        ];
        let sizes = [
            format!("-Xmx{}k", heap >> 10),
            format!("-Xss{}k", stack >> 10),
        ];
        let options: Vec<String> = QUICK_START
            .iter()
            .chain(&fixed)
            .chain(extra)
            .map(|&option| option.into())
            .chain(sizes)
            .collect();
        java.invocation(&options, operands)
    };
    // Only with G1 does the JVM take its first objects from an archive, which saves a third of a start.
    let has_collector = java
        .words
        .iter()
        .any(|word| word.to_string_lossy().ends_with("GC"));
    let [quick, steady]: [&[&str]; 2] = if has_collector {
        [&[], &[]]
    } else {
        [
            &["-XX:+UseG1GC", "-XX:ParallelGCThreads=1"],
            &["-XX:+UseSerialGC"],
        ]
    };
    // The optimizing compiler takes a core for longer than most checks last.
    let warm = host.map(|host| {
        let operands = [
            "-cp".into(),
            host.into(),
            "PipefuzzHost".into(),
            classes.into(),
            main_class.clone().into(),
        ];
        start(
            &[steady, &["-XX:TieredStopAtLevel=1", "-Xmn16m"]].concat(),
            &operands,
        )
    });
    Ok(Launch {
        warm,
        heap: Some(heap),
        ..Launch::cold(
            start(quick, &["-cp".into(), classes.into(), main_class.into()]),
            limits,
        )
    })
}

/// A name from a submission goes into a path and a command line, so it must not be a path, a flag or an `@file`.
fn class_name(name: &str) -> BuildResult<String> {
    let is_part = |part: &str| {
        !part.is_empty()
            && part.chars().all(|symbol| {
                symbol.is_alphanumeric()
                    || "_$".contains(symbol)
                    || (!symbol.is_ascii() && !symbol.is_control() && !symbol.is_whitespace())
            })
    };
    // A manifest may have slashes in place of dots.
    let dotted = name.replace('/', ".");
    let refusal = || {
        BuildError::Rejected(format!(
            "`{}` is not the name of a class",
            visible(name.as_bytes(), false)
        ))
    };
    dotted
        .split('.')
        .all(is_part)
        .then_some(dotted)
        .ok_or_else(refusal)
}

/// Compiles Java, and returns the folder of classes.
pub(super) fn compile(
    source: &Source,
    file_stem: &str,
    options: &BuildOptions,
) -> BuildResult<PathBuf> {
    let javac = options.tools.find(&JAVAC)?;
    let folder = cache::built(options, &[&source.fingerprint(), &javac.identity], |dir| {
        dir.write_source(source, "source.txt", &source.text)?;
        // The compiler wants a public class in a file of its name, and a judge renames the file to suit it.
        let copy = dir.write(&format!("{}.java", class_name(file_stem)?), &source.text)?;
        pipefuzz_common::files::create_folder(&dir.path("classes")).map_err(BuildError::NoRoom)?;
        let mut command = javac.command();
        command.args([
            "-J-XX:-UsePerfData",
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
        ]);
        command.args([
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-Xmaxerrs",
            "1000",
            "-proc:none",
        ]);
        // The usual way of joining strings generates code each time that a class is loaded.
        command
            .arg("-XDstringConcat=inline")
            .arg("-cp")
            .arg(dir.path("classes"));
        command.args(source.units().map(|unit| dir.path(&unit.copy_name())));
        dir.compile(
            command.arg("-d").arg(dir.path("classes")).arg(&copy),
            &copy,
            &source.name,
        )
    })?;
    Ok(folder.join("classes"))
}

#[cfg(test)]
mod tests {
    use super::class_name;

    #[test]
    fn a_class_name_is_never_a_path_a_flag_or_a_file_of_arguments() {
        for name in [
            "",
            "/",
            "/home/kim",
            "a:/home",
            "..",
            "-version",
            "@list",
            "a b",
            "a\\b",
        ] {
            assert!(class_name(name).is_err(), "{name}");
        }
        assert_eq!(
            ["백준.가스관$1", "a/b/Main"].map(|name| class_name(name).unwrap()),
            ["백준.가스관$1", "a.b.Main"]
        );
    }
}
