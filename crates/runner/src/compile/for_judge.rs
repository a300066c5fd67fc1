//! A source as a judge takes it. A judge has one way to build each language, where we try several.

use anyhow::{Result, bail};
use pipefuzz_common::escape::visible;

use super::languages::{java_on_its_own, without_encoding_line};
use super::lexer::{split, tokens};
use super::{BuildError, BuildOptions, Form, Language, Source};

/// How a judge builds the languages that have several standards.
#[derive(Clone, Copy)]
pub struct Standards {
    /// The flags, such as `-std=gnu11`.
    pub c: &'static str,
    pub cpp: &'static str,
    pub rust_edition: &'static str,
}

pub struct Converted {
    pub text: String,
    pub extension: &'static str,
    /// The file must be called so. Only Java has one.
    pub class: Option<String>,
}

/// Converts a source, and builds it as the judge would. `name_class` gives a new name for Java's main class.
pub fn for_judge(
    source: &Source,
    language: &'static Language,
    options: &BuildOptions,
    standards: Standards,
    name_class: impl FnOnce(&str) -> String,
) -> Result<Converted> {
    let alone = Source::new(&source.name, &source.text);
    if let Some(other) = source.other_files().next()
        && language.needs_its_project(&alone, options)
    {
        bail!(
            "a judge takes one file, and this program also has {}",
            visible(other.as_bytes(), false)
        );
    }
    let mut text = source.text.clone();
    let mut class = None;
    let mut extensions = vec![language.extensions[0]];
    match extensions[0] {
        _ if language.form == Form::Binary => bail!("a judge takes a source, and not a jar"),
        "js" if source.name.to_lowercase().ends_with(".mjs") => {
            bail!("a judge runs JavaScript as a script, and not as a module")
        }
        "py" if text.contains("coding") && !text.to_lowercase().contains("utf-8") => {
            text = without_encoding_line(&text)
        }
        "java" => {
            let (own, name) = java_on_its_own(source, name_class)?;
            text = own;
            class = Some(name);
        }
        "c" | "cpp" => {
            // We define these, and not every judge does.
            let code = split(&text, "//").code;
            let used = ["ONLINE_JUDGE", "BOJ"]
                .into_iter()
                .filter(|name| tokens(&code).contains(name));
            text = used
                .map(|name| format!("#ifndef {name}\n#define {name} 1\n#endif\n"))
                .collect::<String>()
                + &text;
            if extensions[0] == "c" {
                extensions.push("cpp");
            }
        }
        _ => {}
    }
    let options = BuildOptions {
        standards: Some(standards),
        sanitize: false,
        ..options.clone()
    };
    let mut refusal = String::new();
    for extension in extensions {
        let language = Language::of(format!("a.{extension}").as_ref()).unwrap_or(language);
        match language.build(&Source::new(&source.name, &text), &options) {
            Ok(_) => {
                return Ok(Converted {
                    text,
                    extension,
                    class,
                });
            }
            Err(BuildError::Failed(error) | BuildError::NoRoom(error)) => return Err(error),
            Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) => {
                let standard = match extension {
                    "c" => format!(" with {}", standards.c),
                    "cpp" => format!(" with {}", standards.cpp),
                    "rs" => format!(" as edition {}", standards.rust_edition),
                    _ => String::new(),
                };
                let error = message
                    .lines()
                    .find(|line| line.to_lowercase().contains("error"))
                    .unwrap_or(&message);
                refusal += &format!("\nThe judge builds it{standard}, which gives: {error}");
            }
        }
    }
    bail!("it would not compile there.{refusal}")
}
