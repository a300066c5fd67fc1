//! Java.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Allowance, Language, optional};
use crate::build::cache;
use crate::build::toolchain::{Tool, ToolOption, ToolSpec};
use crate::build::{BuildError, BuildOptions, BuildResult, Executable, Source, lexer};
use crate::exec::{Launch, Limits};

pub(super) static JAVA: Language =
    Language { extensions: &["java"], line_comment: "//", has_sanitizers: false, tools: &[&JAVAC, &RUNTIME], build };

static JAVAC: ToolSpec = ToolSpec {
    command: ToolOption { flag: "javac", help: "The Java compiler", default: Some("javac") },
    extra_flags: None,
    remedy: "`apt install default-jdk`",
    version: &["-version"],
};
static RUNTIME: ToolSpec = ToolSpec {
    command: ToolOption { flag: "java", help: "The Java runtime", default: Some("java") },
    extra_flags: None,
    remedy: "`apt install default-jdk`",
    version: &["-version"],
};

const HOST: &str = include_str!("../hosts/PipefuzzHost.java");
const ALLOWANCE: Allowance = Allowance { time: (2, 1), memory: (2, 16) };
/// What the JVM keeps resident outside its heap and the program's stack.
const RUNTIME_MEMORY: u64 = 128 << 20;

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let (javac, java) = (options.tools.find(&JAVAC)?, options.tools.find(&RUNTIME)?);
    let outline = Outline::of(&source.text);
    let classes = compile(&javac, options, source, outline.public_class.as_deref().unwrap_or("Main"))?;
    let no_main = || BuildError::Rejected(format!("{}: no class has a main method", source.name));
    let main_class = outline.main_class().ok_or_else(no_main)?;
    let host =
        optional(compile(&javac, options, &Source { name: "the host".into(), text: HOST.into() }, "PipefuzzHost"))?;

    // The allowance is for the heap. The stack and the JVM itself come on top of it.
    let allowed = ALLOWANCE.limits(options);
    let (heap, stack) = (allowed.memory, options.limits.memory.clamp(1 << 20, 1 << 30));
    let limits =
        if options.exact_limits { allowed } else { Limits { memory: heap + stack + RUNTIME_MEMORY, ..allowed } };
    let start = |extra: &[&str], operands: &[OsString]| {
        let fixed = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=true", "-DBOJ=1"];
        let sizes = [format!("-Xmx{}k", heap >> 10), format!("-Xss{}k", stack >> 10)];
        let options: Vec<String> = fixed.iter().chain(extra).map(|&option| option.into()).chain(sizes).collect();
        java.invocation(&options, operands)
    };
    // Each case's classes run once, so the optimizing compiler would only take a core from the host.
    let warm = host.map(|host| {
        let operands =
            ["-cp".into(), host.into(), "PipefuzzHost".into(), classes.clone().into(), main_class.clone().into()];
        start(&["-XX:TieredStopAtLevel=1", "-Xmn16m"], &operands)
    });
    Ok(Launch { warm, ..Launch::cold(start(&[], &["-cp".into(), classes.into(), main_class.into()]), limits) }.into())
}

/// Returns the folder of classes.
fn compile(javac: &Tool, options: &BuildOptions, source: &Source, file_stem: &str) -> BuildResult<PathBuf> {
    let folder = cache::built(options, &[&source.text, &javac.identity], |dir| {
        let copy = dir.write(&format!("{file_stem}.java"), &source.text)?;
        crate::files::create_folder(&dir.path("classes")).map_err(BuildError::NoRoom)?;
        let mut command = javac.command();
        command.args([
            "-J-XX:-UsePerfData",
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-Xmaxerrs",
            "1000",
            "-proc:none",
        ]);
        // The usual way of joining strings generates code each time that a class is loaded.
        command.arg("-XDstringConcat=inline").arg("-cp").arg(dir.path("classes"));
        dir.compile(command.arg("-d").arg(dir.path("classes")).arg(&copy), &copy, &source.name)
    })?;
    Ok(folder.join("classes"))
}

/// The names in a source that decide its file's name and how it is started.
#[derive(Default)]
struct Outline {
    package: String,
    public_class: Option<String>,
    classes_with_main: Vec<String>,
}

impl Outline {
    fn of(text: &str) -> Outline {
        let code = lexer::split(text, "//").code;
        let tokens = lexer::tokens(&code);
        let mut outline = Outline::default();
        // One entry for each open brace: the type that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for (index, &token) in tokens.iter().enumerate() {
            let (previous, rest) = (tokens[index.saturating_sub(1)], &tokens[index + 1..]);
            match (token, rest) {
                ("package", _) => {
                    outline.package = rest.iter().copied().take_while(|&part| part != ";").chain(["."]).collect()
                }
                ("public", _) if scopes.is_empty() => is_public = true,
                ("class" | "interface" | "enum", [name, ..]) | ("record", [name, "(" | "<", ..]) if previous != "." => {
                    declared = Some(*name);
                    if std::mem::take(&mut is_public) {
                        outline.public_class = Some((*name).into());
                    }
                }
                ("void", ["main", "(", parameters @ ..]) if parameters.iter().take(6).any(|&part| part == "String") => {
                    outline.classes_with_main.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
                }
                ("{", _) => scopes.push(declared.take()),
                ("}", _) => drop(scopes.pop()),
                _ => {}
            }
        }
        outline
    }

    fn main_class(&self) -> Option<String> {
        let rank = |name: &&String| (*name != "Main", Some(*name) != self.public_class.as_ref());
        self.classes_with_main.iter().min_by_key(rank).map(|name| format!("{}{name}", self.package))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_strings_and_helpers() {
        let outline = Outline::of(
            "// public class Wrong {\npackage 백준.gold;\nclass Point { char c = '{'; String s = \"class X {\"; }\n\
             public final class 가스관 { Object o = Point.class; static class Inner { }\n\
             public static void main(String[] a) { } }",
        );
        assert_eq!(outline.public_class.as_deref(), Some("가스관"));
        assert_eq!(outline.main_class().as_deref(), Some("백준.gold.가스관"));
    }

    #[test]
    fn a_nested_main_gets_its_binary_name() {
        let outline = Outline::of("class A { static class B { public static void main(String... a) {} } }");
        assert_eq!(outline.main_class().as_deref(), Some("A$B"));
    }
}
