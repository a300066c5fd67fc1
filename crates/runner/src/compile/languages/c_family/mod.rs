//! C and C++.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Form, Language, first_that_compiles, native, optional, precompiled};
use crate::compile::cache::{self, BuildDir};
use crate::compile::toolchain::{Home, Tool, ToolOption, ToolSpec};
use crate::compile::{
    BuildError, BuildOptions, BuildResult, CompilerWarning, Executable, Source, project,
};
use crate::exec::{self, Launch, Limits};

pub(in crate::compile) static C: Language = Language {
    extensions: &["c"],
    line_comment: "//",
    has_sanitizers: true,
    lists_headers: true,
    form: Form::StartsAt("main"),
    empty_program: Some("int main() {}"),
    tools: &[&CC, &CXX],
    gather: project::c_family::gather,
    build: build_c,
};
pub(in crate::compile) static CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++"],
    line_comment: "//",
    has_sanitizers: true,
    lists_headers: true,
    form: Form::StartsAt("main"),
    empty_program: Some("int main() {}"),
    tools: &[&CXX],
    gather: project::c_family::gather,
    build: build_cpp,
};

pub(super) static CC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "cc",
        help: "The C compiler",
        default: Some("gcc"),
    },
    extra_flags: Some(ToolOption {
        flag: "cflags",
        help: "More flags for the C compiler, after ours",
        default: None,
    }),
    remedy: "`apt install gcc`",
    version: &["--version"],
    home: Home::BehindShim(&["-v"], "COLLECT_GCC="),
};
static CXX: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "cxx",
        help: "The C++ compiler",
        default: Some("g++"),
    },
    extra_flags: Some(ToolOption {
        flag: "cxxflags",
        help: "More flags for the C++ compiler, after ours",
        default: None,
    }),
    remedy: "`apt install g++`",
    version: &["--version"],
    home: Home::BehindShim(&["-v"], "COLLECT_GCC="),
};

const DEFINES: [&str; 2] = ["-DONLINE_JUDGE", "-DBOJ"];
/// The warnings that point at a real fault. The last is a guess.
const TELLING: [&str; 5] = [
    "return-type",
    "uninitialized",
    "array-bounds",
    "aggressive-loop-optimizations",
    "maybe-uninitialized",
];
const SANITIZERS: [&str; 6] = [
    "-Og",
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-pthread",
];
/// A leak is no fault on a judge, and the library's failed assertions abort with no stack unless the sanitizer steps in.
const SANITIZER_OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:allocator_may_return_null=1:alloc_dealloc_mismatch=0";
/// What a sanitizer calls the source in its reports.
const SANITIZED_SOURCE: &str = "/pipefuzz/source";
/// Sanitizers make a program this many times slower and larger.
const SANITIZER_COST: u32 = 4;
const ALL_HEADERS: &str = include_str!("stdc++.h");
const OLD_C: &str = include_str!("old_c.h");
/// A C source is copied under this name when nothing is to be forgiven.
const JUDGES_C: &str = "judged.c";
const OWN_STACK: &str = include_str!("own_stack.c");
/// The build holds a file of this name if `main` runs on the stack that own_stack.c makes.
const OWN_STACK_MARK: &str = "own-stack";

/// It holds the flag for the standard that the source compiled under.
const STANDARD_FILE: &str = "standard";

fn build_c(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    if let Some(standards) = options.standards {
        return build(
            source,
            &*options.tools.find(&CC)?,
            JUDGES_C,
            &[standards.c],
            options,
        );
    }
    let as_c = build(
        source,
        &*options.tools.find(&CC)?,
        "main.c",
        &["-std=gnu11", "-std=gnu2x"],
        options,
    );
    // Some files called .c are C++.
    if matches!(as_c, Err(BuildError::Rejected(_))) && options.tools.find(&CXX).is_ok() {
        let as_cpp = build_cpp(source, options);
        let looks_like_cpp =
            source.text.contains("using namespace") || source.text.contains("std::");
        if as_cpp.is_ok() || looks_like_cpp {
            return as_cpp;
        }
    }
    as_c
}

fn build_cpp(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    // A global called `visit` or `size` compiles only before C++17, and `gets` only before C++14.
    let usual = vec![
        "-std=gnu++17",
        "-std=gnu++14",
        "-std=gnu++20",
        "-std=gnu++11",
        "-std=gnu++2b",
    ];
    let standards = options
        .standards
        .map_or(usual, |standards| vec![standards.cpp]);
    build(
        source,
        &*options.tools.find(&CXX)?,
        "main.cpp",
        &standards,
        options,
    )
}

fn build(
    source: &Source,
    tool: &Tool,
    file: &str,
    standards: &[&str],
    options: &BuildOptions,
) -> BuildResult<Executable> {
    if options.sanitize {
        return build_sanitized(source, tool, file, standards, options);
    }
    let stack = native::stack_flag(options.limits, false);
    let own_stack = own_stack_flag(options.limits);
    let [linked, own] = [&stack, &own_stack].map(|flag| flag.as_deref().unwrap_or_default());
    let ingredients = [
        &source.fingerprint(),
        &tool.identity,
        file,
        STANDARD_FILE,
        native::HOST,
        linked,
        own,
        &standards.concat(),
    ];
    let folder = cache::built(options, &ingredients, |dir| {
        let copy = write_source(dir, source, file, &source.text)?;
        let object = dir.argument("main.o");
        let (command, message, others) = first_that_compiles(standards, |standard| {
            dir.write(STANDARD_FILE, standard)?;
            let command = move || {
                let mut command = compiler(dir, tool, source, file);
                command.args([standard, "-O2"]).args(&tool.flags);
                command
            };
            let mut compile = command();
            if file.ends_with(".cpp") && standard == &standards[0] {
                let flags = [&DEFINES[..], &[standard, "-O2"]].concat();
                precompiled::add_to(&mut compile, dir, tool, &flags, &source.text, options);
            }
            compile
                .args(TELLING.map(|name| format!("-W{name}")))
                .arg("-Wno-error")
                .arg("-c")
                .arg(&copy)
                .arg("-o")
                .arg(&object);
            let message = compile_with_headers(dir, &mut compile, &copy, &source.name)?;
            Ok((
                command,
                message,
                compile_units(dir, source, &copy, command)?,
            ))
        })?;
        dir.write(
            "warnings.txt",
            message.replace(&format!("{}:", copy.display()), "line "),
        )?;
        // Only a hint about a file that the program opens needs this, and it costs a run of the preprocessor.
        if source.text.contains("#if")
            && [".txt", ".in"].iter().any(|end| source.text.contains(end))
        {
            dir.compile(
                command()
                    .arg("-E")
                    .arg(&copy)
                    .arg("-o")
                    .arg(dir.argument("main.i")),
                &copy,
                &source.name,
            )?;
            dir.write(
                "main.i",
                own_lines(
                    &String::from_utf8_lossy(&fs::read(dir.path("main.i")).unwrap_or_default()),
                    &copy,
                ),
            )?;
        }
        let link = |inputs: &[&OsStr], executable: &str| {
            let mut inputs = inputs.to_vec();
            inputs.extend(others.iter().map(|object| object.as_os_str()));
            link(
                dir,
                tool,
                &inputs,
                stack.as_deref(),
                executable,
                &source.name,
            )
        };
        let mut is_linked = false;
        if let Some(size) = &own_stack {
            dir.write("own_stack.c", OWN_STACK)?;
            let wrapper = dir.argument("own_stack.c");
            let wrap = "-Wl,--wrap=main";
            is_linked = optional(link(
                &[
                    object.as_ref(),
                    wrapper.as_ref(),
                    size.as_ref(),
                    wrap.as_ref(),
                ],
                &native::plain(),
            ))?
            .is_some();
        }
        if is_linked {
            dir.write(OWN_STACK_MARK, "")?;
        } else {
            link(&[object.as_ref()], &native::plain())?;
        }
        drop(fs::remove_file(dir.path("main.d")));
        // The host comes first, since Apple's linker starts initializers in this order.
        native::host(tool, options)?.map_or(Ok(None), |host| {
            optional(link(&[host.as_ref(), object.as_ref()], native::WARM))
        })
    })?;
    let has_own_stack = stack.is_some() || folder.join(OWN_STACK_MARK).exists();
    // A host keeps the system's short stack, which may then be why a warm run fails.
    let has_raw_memory = own_stack.is_none();
    Ok(Executable {
        launch: Launch {
            has_raw_memory,
            has_own_stack,
            ..native::launch(&folder, options.limits)
        },
        chosen_main: None,
        warnings: fs::read_to_string(folder.join("warnings.txt"))
            .unwrap_or_default()
            .lines()
            .filter_map(warning)
            .collect(),
        compiled_text: fs::read_to_string(folder.join("main.i")).ok(),
        headers: users_headers(&folder, tool),
        build_command: fs::read_to_string(folder.join(STANDARD_FILE))
            .ok()
            .map(|standard| build_command(tool, file, &standard)),
    })
}

fn build_command(tool: &Tool, file: &str, standard: &str) -> String {
    let compiler = if file.ends_with(".c") { "gcc" } else { "g++" };
    let mut words = vec![compiler, standard, "-O2", "-static"];
    words.extend(DEFINES);
    words.extend(tool.flags.iter().map(String::as_str));
    words.extend(["FILE", "-lm"]);
    words.join(" ")
}

fn users_headers(folder: &Path, tool: &Tool) -> Vec<PathBuf> {
    let mut headers = cache::inputs_of(folder);
    headers.retain(|header| {
        !header.starts_with("/usr") && !tool.files.iter().any(|own| header.starts_with(own))
    });
    headers
}

fn build_sanitized(
    source: &Source,
    tool: &Tool,
    file: &str,
    standards: &[&str],
    options: &BuildOptions,
) -> BuildResult<Executable> {
    let built = cache::built(
        options,
        &[&source.fingerprint(), &tool.identity, file, "sanitized"],
        |dir| {
            let copy = write_source(
                dir,
                source,
                file,
                &format!("#line 1 \"{SANITIZED_SOURCE}\"\n{}", source.text),
            )?;
            let objects = first_that_compiles(standards, |standard| {
                let start = || {
                    let mut command = compiler(dir, tool, source, file);
                    command.args([standard, "-w"]).args(SANITIZERS);
                    command
                };
                let others = compile_units(dir, source, &copy, || {
                    let mut command = start();
                    command.args(&tool.flags);
                    command
                })?;
                let mut command = start();
                if file.ends_with(".cpp") && standard == &standards[0] {
                    let flags = [&DEFINES[..], &[standard], &SANITIZERS].concat();
                    precompiled::add_to(&mut command, dir, tool, &flags, &source.text, options);
                }
                let object = dir.argument("main.o");
                command
                    .args(&tool.flags)
                    .arg("-c")
                    .arg(&copy)
                    .arg("-o")
                    .arg(&object);
                compile_with_headers(dir, &mut command, &copy, &source.name)?;
                Ok([vec![object], others].concat())
            })?;
            // Gold takes a fraction of the usual linker's time over the sanitizers' libraries.
            first_that_compiles([Some("-fuse-ld=gold"), None], |linker| {
                let mut command = dir.command(tool);
                command
                    .args(SANITIZERS)
                    .args(linker)
                    .args(native::stack_flag(options.limits, false));
                command.args(&objects).arg("-lm").args(&tool.flags);
                dir.compile(
                    command.arg("-o").arg(dir.argument(&native::plain())),
                    &copy,
                    &source.name,
                )
            })?;
            for object in objects {
                drop(fs::remove_file(dir.path("").join(object)));
            }
            Ok(())
        },
    );
    if let Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) = &built {
        // If it compiles without them, the sanitizers are what is missing.
        build(
            source,
            tool,
            file,
            standards,
            &BuildOptions {
                sanitize: false,
                ..options.clone()
            },
        )?;
        return Err(anyhow::anyhow!(
            "the compiler's sanitizers do not work: {}",
            message.lines().next().unwrap_or_default()
        )
        .into());
    }
    let limits = Limits {
        time: options.limits.time * SANITIZER_COST,
        memory: options.limits.memory * u64::from(SANITIZER_COST),
    };
    let settings = format!(
        "{SANITIZER_OPTIONS}:hard_rss_limit_mb={}",
        (2 * limits.memory) >> 20
    );
    let env = vec![("ASAN_OPTIONS".into(), settings)];
    let source_copy = Some(SANITIZED_SOURCE.into());
    let folder = built?;
    let launch = Launch {
        env,
        source_copy,
        maps_all_memory: true,
        ..native::launch(&folder, limits)
    };
    Ok(Executable {
        headers: users_headers(&folder, tool),
        ..launch.into()
    })
}

/// The size for own_stack.c, if the system would give a program less stack than a judge does.
fn own_stack_flag(limits: Limits) -> Option<String> {
    let hard = exec::hard_limits();
    let is_short = hard.address_space.is_none() && hard.stack_for(limits) < limits.stack();
    (cfg!(target_os = "linux") && is_short).then(|| format!("-DSTACK_SIZE={}", limits.stack()))
}

/// The compiler, with what makes it take a source as a judge does.
fn compiler(dir: &BuildDir, tool: &Tool, source: &Source, file: &str) -> Command {
    let mut command = dir.command(tool);
    for folder in source
        .project
        .iter()
        .flat_map(|project| project::c_family::header_folders(project))
    {
        for flag in ["-iquote", "-idirafter"] {
            command.arg(flag).arg(dir.argument(&folder));
        }
    }
    command
        .args(DEFINES)
        .arg("-idirafter")
        .arg(dir.argument("."));
    if file.ends_with(".c") && file != JUDGES_C {
        command.arg("-include").arg(dir.argument("old_c.h"));
    }
    command
}

/// Also writes our headers. `bits/stdc++.h` is found only if the compiler has none of that name.
fn write_source(dir: &BuildDir, source: &Source, file: &str, text: &str) -> BuildResult<PathBuf> {
    if source.whole_text().contains("bits/stdc++.h") {
        dir.write("bits/stdc++.h", ALL_HEADERS)?;
    }
    dir.write("old_c.h", OLD_C)?;
    Ok(dir.argument(&dir.write_source(source, file, text)?))
}

/// Compiles a project's other sources, and returns their object files.
fn compile_units(
    dir: &BuildDir,
    source: &Source,
    copy: &Path,
    command: impl Fn() -> Command,
) -> BuildResult<Vec<PathBuf>> {
    let mut objects = Vec::new();
    for unit in source.units() {
        let object = dir.argument(&format!("unit-{}.o", objects.len()));
        let mut compile = command();
        compile
            .arg("-c")
            .arg(dir.argument(&unit.copy_name()))
            .arg("-o")
            .arg(&object);
        compile_with_headers(dir, &mut compile, copy, &source.name)?;
        objects.push(object);
    }
    Ok(objects)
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

/// The lines of the preprocessor's output that come from `file`.
fn own_lines(output: &str, file: &Path) -> String {
    let marker = format!("\"{}\"", file.display());
    let mut is_own = false;
    let keep = |line: &&str| {
        is_own = if line.starts_with("# ") {
            line.contains(&marker)
        } else {
            is_own
        };
        is_own && !line.starts_with("# ")
    };
    output.lines().filter(keep).collect::<Vec<_>>().join("\n")
}

/// Reads `line 7:3: warning: what [-Wname]`.
fn warning(line: &str) -> Option<CompilerWarning> {
    let (place, rest) = line.strip_prefix("line ")?.split_once(": warning: ")?;
    let (message, name) = rest.rsplit_once(" [-W")?;
    let kind = TELLING
        .iter()
        .position(|telling| name.starts_with(telling))?;
    Some(CompilerWarning {
        line: place.split(':').next()?.parse().ok()?,
        message: message.into(),
        is_a_guess: kind == TELLING.len() - 1,
    })
}

/// It is static if it can be, as on judges, which starts twice as fast.
fn link(
    dir: &BuildDir,
    tool: &Tool,
    inputs: &[&OsStr],
    stack: Option<&str>,
    executable: &str,
    name: &str,
) -> BuildResult<String> {
    let linkages = [Some("-static"), None]
        .into_iter()
        .skip(usize::from(cfg!(target_os = "macos")));
    first_that_compiles(linkages, |linkage| {
        let mut command = dir.command(tool);
        command
            .args(inputs)
            .args(linkage)
            .args(stack)
            .args(["-pthread", "-lm"])
            .args(&tool.flags);
        dir.compile(
            command.arg("-o").arg(dir.argument(executable)),
            &dir.argument("main.o"),
            name,
        )
    })
}
