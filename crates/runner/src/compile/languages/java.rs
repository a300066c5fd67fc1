//! Java.

use super::jvm::{self, JAVAC, RUNTIME};
use super::{Form, Language};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable, Source, lexer};

pub(super) static JAVA: Language = Language {
    extensions: &["java"],
    line_comment: "//",
    has_sanitizers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("class Main { public static void main(String[] words) {} }"),
    tools: &[&JAVAC, &RUNTIME],
    build,
};

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let outline = Outline::of(&source.text);
    let classes = jvm::compile(source, outline.public_class.as_deref().unwrap_or("Main"), options)?;
    let no_main = || BuildError::Rejected(format!("{}: no class has a main method", source.name));
    Ok(jvm::launch(&classes, &outline.main_class().ok_or_else(no_main)?, options)?.into())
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
