//! Java.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result};
use pipefuzz_common::escape::visible;

use super::jvm::{self, JAVAC, RUNTIME};
use super::{Form, Language};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable, Source, lexer, project};

pub(super) static JAVA: Language = Language {
    extensions: &["java"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("class Main { public static void main(String[] words) {} }"),
    tools: &[&JAVAC, &RUNTIME],
    gather: project::by_name::gather,
    build,
};

/// The first Java that starts any `main` which is not private.
const ANY_MAIN_SINCE: u32 = 25;
/// The class that javac makes of a file whose methods stand outside any class.
const IMPLICIT_CLASS: &str = "Main$";

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let mut outline = Declarations::of(&source.text);
    let classes = jvm::compile(source, outline.file_stem(), options)?;
    let has_any = !outline.mains.is_empty();
    if jvm::version(options)? < ANY_MAIN_SINCE {
        outline.mains.retain(|main| main.is_classic);
    }
    let why = if has_any {
        "this Java cannot start this main method"
    } else {
        "no class has a main method"
    };
    let names = outline.main_classes(
        Path::new(&source.name)
            .file_stem()
            .and_then(OsStr::to_str)
            .unwrap_or_default(),
    );
    let (first, others) = names
        .split_first()
        .ok_or_else(|| BuildError::Rejected(format!("{}: {why}", source.name)))?;
    let chosen_main = (!others.is_empty()).then(|| {
        let said = format!(
            "Several classes have a main method. The one in {first} ran, and not the one in {}.",
            others.join(" or ")
        );
        visible(said.as_bytes(), false)
    });
    Ok(Executable {
        chosen_main,
        ..jvm::launch(&classes, &format!("{}{first}", outline.package), options)?.into()
    })
}

/// The source with no package, and with its main class public and renamed by `name_class`. Also returns that name.
pub(in crate::compile) fn on_its_own(
    source: &Source,
    name_class: impl FnOnce(&str) -> String,
) -> Result<(String, String)> {
    let text = &source.text;
    let mut outline = Declarations::of(&source.text);
    outline.mains.retain(|main| main.is_classic);
    let saved_as = Path::new(&source.name)
        .file_stem()
        .and_then(OsStr::to_str)
        .unwrap_or_default();
    let main = outline
        .main_classes(saved_as)
        .first()
        .copied()
        .filter(|main| !main.contains('$'));
    let main = main.context(
        "a judge needs `public static void main(String[] args)` in a class that is inside no other",
    )?;
    let name = name_class(main);
    let tokens = lexer::tokens_in_place(text, "//");
    let mut edited = String::new();
    let mut copied = 0;
    let mut depth = 0;
    let mut is_package = false;
    for (index, &(at, token)) in tokens.iter().enumerate() {
        depth += i32::from(token == "{") - i32::from(token == "}");
        is_package |= token == "package";
        let declares_main =
            depth == 0 && tokens.get(index + 1).is_some_and(|&(_, next)| next == main);
        let new = match token {
            _ if is_package => String::new(),
            "public" if depth == 0 => String::new(),
            "class" | "interface" | "enum" | "record" if declares_main => format!("public {token}"),
            _ if token == main => name.clone(),
            _ => continue,
        };
        is_package &= token != ";";
        edited += &text[copied..at];
        edited += &new;
        copied = at
            + token.len()
            + usize::from(new.is_empty() && text[at + token.len()..].starts_with(' '));
    }
    let is_fit = outline.package.is_empty()
        && outline.public_class.as_deref() == Some(&name)
        && name == main;
    Ok((
        if is_fit {
            text.clone()
        } else {
            edited + &text[copied..]
        },
        name,
    ))
}

/// The names in a source that decide its file's name and how it is started.
#[derive(Default)]
struct Declarations {
    package: String,
    public_class: Option<String>,
    mains: Vec<Main>,
}

struct Main {
    class: String,
    /// It is `public static void main(String[])`, which every Java starts.
    is_classic: bool,
}

impl Declarations {
    fn of(text: &str) -> Declarations {
        let code = lexer::split(text, "//").code;
        let tokens = lexer::tokens(&code);
        let mut outline = Declarations::default();
        // One entry for each open brace: the keyword and the name of the type that it opens, if any.
        let mut scopes: Vec<Option<(&str, &str)>> = Vec::new();
        let mut declared = None;
        let mut is_public = false;
        for (index, &token) in tokens.iter().enumerate() {
            let previous = tokens[index.saturating_sub(1)];
            let rest = &tokens[index + 1..];
            match (token, rest) {
                ("package", _) => {
                    outline.package = rest
                        .iter()
                        .copied()
                        .take_while(|&part| part != ";")
                        .chain(["."])
                        .collect()
                }
                ("public", _) if scopes.is_empty() => is_public = true,
                ("class" | "interface" | "enum", [name, ..])
                | ("record", [name, "(" | "<", ..])
                    if previous != "." =>
                {
                    declared = Some((token, *name));
                    if std::mem::take(&mut is_public) {
                        outline.public_class = Some((*name).into());
                    }
                }
                ("void", ["main", "(", after @ ..]) => {
                    outline
                        .mains
                        .extend(Main::of(&tokens[..index], after, &scopes))
                }
                ("{", _) => scopes.push(declared.take()),
                ("}", _) => drop(scopes.pop()),
                _ => {}
            }
        }
        // The other classes of such a file lie inside its own, and none of them is started.
        if outline
            .mains
            .iter()
            .any(|main| main.class == IMPLICIT_CLASS)
        {
            outline.mains.retain(|main| main.class == IMPLICIT_CLASS);
            outline.public_class = Some(IMPLICIT_CLASS.into());
        }
        outline
    }

    fn file_stem(&self) -> &str {
        self.public_class.as_deref().unwrap_or("Main")
    }

    /// The classes that could be started, with the one that a judge would start first.
    fn main_classes(&self, saved_as: &str) -> Vec<&str> {
        let usual = ["Main", self.file_stem(), saved_as, "Solution"];
        let rank = |main: &&Main| {
            (
                usual
                    .iter()
                    .position(|name| *name == main.class)
                    .unwrap_or(usual.len()),
                !main.is_classic,
            )
        };
        let mut mains: Vec<&Main> = self.mains.iter().collect();
        mains.sort_by_key(rank);
        let mut seen = HashSet::new();
        mains
            .into_iter()
            .map(|main| main.class.as_str())
            .filter(|class| seen.insert(*class))
            .collect()
    }
}

impl Main {
    /// Reads the tokens around `void main (`, unless they declare a method that no Java starts.
    fn of(before: &[&str], after: &[&str], scopes: &[Option<(&str, &str)>]) -> Option<Main> {
        let modifiers = before
            .rsplit(|token| [";", "{", "}"].contains(token))
            .next()?;
        let parameters = after.split(|&token| token == ")").next()?;
        let is_array =
            parameters.contains(&"[") || parameters.windows(2).any(|pair| pair == [".", "."]);
        let takes_words = parameters.contains(&"String") && is_array && !parameters.contains(&",");
        // A class inside a method has no name to be started by.
        let types: Vec<(&str, &str)> = scopes.iter().copied().collect::<Option<_>>()?;
        let is_public = modifiers.contains(&"public")
            || types
                .last()
                .is_some_and(|(keyword, _)| *keyword == "interface");
        let names: Vec<&str> = types.iter().map(|(_, name)| *name).collect();
        let can_start = (takes_words || parameters.is_empty()) && !modifiers.contains(&"private");
        can_start.then(|| Main {
            class: if names.is_empty() {
                IMPLICIT_CLASS.into()
            } else {
                names.join("$")
            },
            is_classic: takes_words && is_public && modifiers.contains(&"static"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_strings_and_helpers() {
        let outline = Declarations::of(
            "// public class Wrong {\npackage 백준.gold;\nclass Point { char c = '{'; String s = \"class X {\"; }\n\
             public final class 가스관 { Object o = Point.class; static class Inner { }\n\
             public static void main(String[] a) { } }",
        );
        assert_eq!(outline.public_class.as_deref(), Some("가스관"));
        assert_eq!(
            (outline.package.as_str(), outline.main_classes("a")),
            ("백준.gold.", vec!["가스관"])
        );
    }

    #[test]
    fn a_judge_gets_one_public_class_under_the_name_that_it_wants() {
        let text = "package a.b;\npublic class P {} // Old\nclass Old { public static void main(String[] a) { new Old(\"Old\"); } }";
        let expected = "\nclass P {} // Old\npublic class New { public static void main(String[] a) { new New(\"Old\"); } }";
        assert_eq!(
            on_its_own(&Source::new("a.java", text), |_| "New".into())
                .unwrap()
                .0,
            expected
        );
    }

    #[test]
    fn a_nested_main_gets_its_binary_name() {
        let outline = Declarations::of(
            "class A { static class B { public static void main(String... a) {} } }",
        );
        assert_eq!(outline.main_classes("a"), ["A$B"]);
    }

    #[test]
    fn of_several_mains_a_judge_starts_main_or_the_public_class() {
        let first = |classes: [&str; 2], saved_as| {
            let text = classes
                .map(|class| format!("{class} {{ public static void main(String[] a) {{}} }}"))
                .concat();
            Declarations::of(&text).main_classes(saved_as)[0].to_owned()
        };
        assert_eq!(first(["public class A", "class Main"], "A"), "Main");
        assert_eq!(first(["class Solution", "public class A"], "B"), "A");
        assert_eq!(first(["class Solution", "class A"], "A"), "A");
        assert_eq!(
            first(["class Scratch", "class Solution"], "kim"),
            "Solution"
        );
        assert_eq!(first(["class B", "class A"], "kim"), "B");
    }

    #[test]
    fn each_kind_of_main_is_told_apart() {
        let kinds = |text| {
            Declarations::of(text)
                .mains
                .iter()
                .map(|main| main.is_classic)
                .collect::<Vec<_>>()
        };
        for classic in [
            "class A { static public void main(final String a[]) {} }",
            "interface A { static void main(String[] a) {} }",
        ] {
            assert_eq!(kinds(classic), [true], "{classic}");
        }
        for new in [
            "void main() {} class A { void main() {} }",
            "class A { public int x; static void main(String[] a) {} }",
        ] {
            assert_eq!(kinds(new), [false], "{new}");
        }
        assert_eq!(
            kinds("class A { private void main() {} void main(int a) {} void main(String a) {} }"),
            [false; 0]
        );
    }
}
