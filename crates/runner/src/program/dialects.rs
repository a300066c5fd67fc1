//! Telling that a source which does not compile was written for another compiler, or needs a library.

use crate::compile::lexer::{split, tokens};
use crate::compile::{Language, Source};

/// Only Microsoft's compiler has these, and its project templates make the headers.
const MICROSOFT_NAMES: &str = "scanf_s sscanf_s fscanf_s printf_s sprintf_s gets_s fopen_s freopen_s strcpy_s \
    strcat_s strtok_s __int64 _tmain _getch";
const MICROSOFT_HEADERS: [&str; 6] = [
    "stdafx.h",
    "pch.h",
    "conio.h",
    "windows.h",
    "Windows.h",
    "tchar.h",
];
/// What .NET 6 finds with no `using` line.
const IMPLICITLY_USED: &str = "Console Math Array String StreamReader StreamWriter List Dictionary Queue Stack HashSet Select Enumerable";

/// With a space between tokens.
const NEW_CSHARP: [&str; 21] = [
    "switch {",
    "new (",
    ") !",
    "] !",
    "string ?",
    "] ?",
    "using var",
    "record ",
    "is not ",
    " or ",
    " and ",
    "? ? =",
    "[ ^",
    ". .",
    "= [",
    "global using",
    "init ;",
    " is {",
    " is (",
    "case (",
    "TrimEntries",
];

/// `message` is the compiler's.
pub(super) fn hint(source: &Source, language: &Language, message: &str) -> Option<String> {
    let code = split(&source.text, language.line_comment).code;
    // The compiler also quotes lines of the source, which may be right.
    let errors: Vec<&str> = message
        .lines()
        .filter(|line| line.contains("rror") || line.contains("undefined reference"))
        .collect();
    let code = tokens(&code);
    let errors = errors.join("\n");
    let of_dialect = match language.extensions[0] {
        "c" | "cpp" => for_microsoft(&code, &errors),

        "py" => errors
            .contains("Missing parentheses in call to")
            .then(|| PYTHON_2.into()),
        _ => None,
    };
    of_dialect.or_else(|| for_a_library(language, message).map(Into::into))
}

/// Says so if the source seems to be in a newer version of its language than the compiler here. That is no fault of its own.
pub(super) fn too_new_for_us(
    source: &Source,
    language: &Language,
    message: &str,
) -> Option<String> {
    let code = split(&source.text, language.line_comment).code;
    let code = tokens(&code);
    match language.extensions[0] {
        "cs" => for_new_dotnet(source, &code, message).map(Into::into),
        "java" => needs_java_25(&code, message).then(|| NEEDS_JAVA_25.into()),
        _ => None,
    }
}

/// How to give a program a library, if the compiler misses one.
fn for_a_library(language: &Language, message: &str) -> Option<&'static str> {
    let says = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
    let has_class_path = std::env::var_os("CLASSPATH").is_some();
    Some(match language.extensions[0] {
        "c" if says(&["No such file", "file not found"]) => {
            "A header was not found. Name its folder with --cflags=-IFOLDER; variables such as C_INCLUDE_PATH are not read."
        }
        "cpp" if says(&["No such file", "file not found"]) => {
            "A header was not found. Name its folder with --cxxflags=-IFOLDER; variables such as CPLUS_INCLUDE_PATH are not read."
        }
        "java"
            if says(&["does not exist"]) || (has_class_path && says(&["cannot find symbol"])) =>
        {
            "A class was not found, and CLASSPATH is not read. Put its source beside the program, or build the program yourself and give it with --command 'java -cp ...'."
        }
        "rs" if says(&[
            "undeclared crate",
            "unlinked crate",
            "missing crate",
            "can't find crate",
        ]) =>
        {
            "It uses a crate. Put it in a Cargo project that has the crate in Cargo.toml, and name the project's folder."
        }
        "go" if says(&["cannot find package"]) => {
            "It uses a package from elsewhere. Put it in a module with a go.mod, and name the module's folder."
        }
        _ => return None,
    })
}

const NEEDS_JAVA_25: &str = "Its `main` is of a kind that needs Java 25. Name a newer JDK with --javac and --java, or \
    write `public static void main(String[] args)` inside a class.";
const PYTHON_2: &str = "It is written in Python 2. Name that with --python, or write `print(...)`.";

fn for_microsoft(code: &[&str], errors: &str) -> Option<String> {
    let named = tokens(errors);
    let name = MICROSOFT_NAMES.split(' ').find(|name| named.contains(name));
    let header = MICROSOFT_HEADERS
        .into_iter()
        .find(|header| errors.contains(header));
    let has_void_main =
        code.windows(2).any(|pair| pair == ["void", "main"]) && errors.contains("must return");
    let (found, remedy) = match name.or(header) {
        Some(name) => (
            name,
            name.strip_suffix("_s")
                .map_or("Do without it".into(), |usual| format!("Use `{usual}`")),
        ),
        None if has_void_main => ("void main", "Write `int main`".into()),
        None => return None,
    };
    Some(format!(
        "`{found}` works only with Microsoft's Visual C++, and judges use GCC. {remedy}."
    ))
}

fn for_new_dotnet(source: &Source, code: &[&str], errors: &str) -> Option<&'static str> {
    let is_unknown = |name: &str| errors.contains(&format!("`{name}'"));
    if code.contains(&"Console") && !code.windows(2).any(|pair| pair == ["Main", "("]) {
        Some(
            "It has top-level statements, which need .NET 5 and which Mono lacks. Put them in `static void Main()` inside a class.",
        )
    } else if ["CS0103", "CS0246", "CS1061"]
        .iter()
        .any(|code| errors.contains(code))
        && IMPLICITLY_USED.split(' ').any(is_unknown)
    {
        Some(
            "It seems to rely on the implicit usings of .NET 6, which Mono lacks. Add `using` lines for System, System.IO, System.Linq and System.Collections.Generic.",
        )
    } else {
        let is_new =
            errors.contains("CS1644") || refused_line(source, errors).is_some_and(is_new_csharp);
        is_new.then_some(
            "It uses C# that is newer than Mono's. Build it with .NET, and give it with --command.",
        )
    }
}

/// The line that Mono's first error points at. It writes `Main.cs(7,12): error ...`.
fn refused_line<'a>(source: &'a Source, errors: &str) -> Option<&'a str> {
    let (place, _) = errors
        .lines()
        .find_map(|line| line.split_once("): error "))?;
    let (file, position) = place.rsplit_once('(')?;
    let number: usize = position.split(',').next()?.parse().ok()?;
    source.text_of(file)?.lines().nth(number.checked_sub(1)?)
}

/// Mono takes most of C# 8 and later for syntax errors, so only the line itself tells them from typing mistakes.
fn is_new_csharp(line: &str) -> bool {
    let code = split(line, "//").code;
    let text = tokens(&code).join(" ").replace("! =", "");
    let opens_no_block = |rest: &str| {
        rest.split('{')
            .next()
            .is_some_and(|name| name.contains(';'))
    };
    text.strip_prefix("namespace ").is_some_and(opens_no_block)
        || text.ends_with(" switch")
        || NEW_CSHARP.iter().any(|sign| text.contains(sign))
}

fn needs_java_25(code: &[&str], message: &str) -> bool {
    let signs = [
        "class, interface",
        "unnamed classes",
        "implicitly declared classes",
        "cannot start this main",
    ];
    let is_new =
        |at: usize| code[at + 3] == ")" || !code[at.saturating_sub(3)..at].contains(&"public");
    let has_new_main = (0..code.len().saturating_sub(3))
        .any(|at| code[at..at + 3] == ["void", "main", "("] && is_new(at));
    let has_no_class = !code
        .iter()
        .take_while(|&&token| token != "main")
        .any(|&token| token == "class");
    message.contains(signs[3])
        || ((has_new_main || has_no_class) && signs.iter().any(|sign| message.contains(sign)))
}
