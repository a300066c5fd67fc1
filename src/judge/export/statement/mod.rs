//! A task's statements: ours or the setter's, with the task's bounds filled in.

mod fonts;
mod latex;
mod pdf;
mod sections;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use maud::{DOCTYPE, PreEscaped, html};
use pipefuzz_common::escape::visible_path;
use pipefuzz_common::text::decode_exactly;
use pipefuzz_common::units;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::Problem;
use crate::files;
use crate::judge::task::Task;

const LARGEST_STATEMENT: u64 = 64 << 20;

/// What a statement says in one language. In `subtask` and `side`, each `{}` is filled in, in order.
pub(super) struct Wording {
    pub(super) template: &'static str,
    /// By profile.
    guarantees: [&'static str; 3],
    subtasks: &'static str,
    subtask: &'static str,
    no_crossings: &'static str,
    samples: [&'static str; 2],
}

pub(super) const ENGLISH: Wording = Wording {
    template: include_str!("../templates/statement.en.md"),
    guarantees: [
        "In the complete plan, each city is beside exactly one block, the one that opens onto it. \
             That block was not erased, and the two cities are not beside each other.",
        "In the input, each city is beside exactly one block, and that block opens onto it. \
             The two cities may be beside each other, and the erased block may have been beside a city.",
        "Nothing more is promised. The erased block may be one that opens onto a city, a block may be beside \
             a city without opening onto it, and the two cities may be beside each other.",
    ],
    subtasks: "Subtasks",
    subtask: "{} points: `R` and `C` are at most {}.",
    no_crossings: "The complete plan has no `+`.",
    samples: ["Sample input", "Sample output"],
};

const KOREAN: Wording = Wording {
    template: include_str!("../templates/statement.ko.md"),
    guarantees: [
        "완성된 설계에서 각 도시와 이웃한 블록은 그 도시 쪽으로 열린 블록 하나뿐이다. 그 블록은 지워지지 않았고, 두 도시는 이웃하지 않는다.",
        "입력에서 각 도시와 이웃한 블록은 정확히 하나이고, 그 블록은 도시 쪽으로 열려 있다. 두 도시가 이웃할 수 있고, 지워진 블록이 도시와 이웃했을 수도 있다.",
        "그 밖의 조건은 없다. 지워진 블록이 도시 쪽으로 열려 있었을 수 있고, 도시 쪽으로 열리지 않은 블록이 도시와 이웃할 수 있으며, 두 도시가 이웃할 수도 있다.",
    ],
    subtasks: "서브태스크",
    subtask: "{}점: `R`과 `C`는 {} 이하이다.",
    no_crossings: "완성된 설계에 `+`가 없다.",
    samples: ["예제 입력", "예제 출력"],
};

pub(super) struct Statements {
    /// By language.
    pub(super) markdown: BTreeMap<String, String>,
    /// The language for a format that takes only one: the first of the setter's own, or else English.
    pub(super) main_language: String,
    own_pdf: Option<Vec<u8>>,
    title: String,
    task_folder: Option<PathBuf>,
}

fn wording(language: &str) -> &'static Wording {
    if language == "ko" { &KOREAN } else { &ENGLISH }
}

fn is_pdf(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

/// Fails on a statement that is none, and returns what the user should be told of the others.
pub(crate) fn check(task: &Task, for_latex: bool) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut texts = vec![("the title".to_owned(), task.title.clone())];
    for path in task.statements.values() {
        let shown = visible_path(path);
        let bytes = files::read_plain_file(path, LARGEST_STATEMENT)?;
        if is_pdf(path) {
            let has =
                |part: &[u8], mark: &[u8]| part.windows(mark.len()).any(|window| window == mark);
            ensure!(
                has(&bytes[..bytes.len().min(1024)], b"%PDF-"),
                "{shown} is empty, or is not a PDF"
            );
            continue;
        }
        let text = decode_exactly(&bytes, &shown)?;
        ensure!(!text.trim().is_empty(), "{shown} is empty");
        if Parser::new(&text).any(|event| matches!(event, Event::Start(Tag::Image { .. }))) {
            warnings.push(format!(
                "Warning: {shown} has an image, and the package will not hold it."
            ));
        }
        texts.push((shown, text));
    }
    // The judges' own font has Latin letters and punctuation, and we add one for Hangul.
    let is_rare = |symbol: &char| !matches!(symbol, '\0'..='ſ' | '–'..='…' | '가'..='힣');
    let typeset = if for_latex { &texts[..] } else { &[] };
    for (whose, text) in typeset {
        warnings.extend(text.chars().find(is_rare).map(|symbol| {
            format!("Warning: {whose} has characters such as {symbol}, which LaTeX leaves out if the judge's font lacks them. Look at the judge's PDF.")
        }));
    }
    Ok(warnings)
}

fn is_web_address(address: &str) -> bool {
    ["http://", "https://", "mailto:", "#"]
        .iter()
        .any(|start| address.to_lowercase().starts_with(start))
}

/// Turns each link and image whose address is not to be kept into its text, with the address after it.
fn without_links<'a>(
    events: impl Iterator<Item = Event<'a>>,
    is_kept: fn(&str) -> bool,
) -> impl Iterator<Item = Event<'a>> {
    let mut open = Vec::new();
    events.filter_map(move |event| match &event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            open.push((!is_kept(dest_url)).then(|| format!(" ({dest_url})")));
            is_kept(dest_url).then_some(event)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => Some(
            open.pop()
                .flatten()
                .map_or(event, |text| Event::Text(text.into())),
        ),
        _ => Some(event),
    })
}

/// Paper has no links.
fn with_addresses<'a>(events: impl Iterator<Item = Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    without_links(events, |_| false)
}

impl Statements {
    /// Some judges add the samples themselves, and for the others `with_samples` does.
    pub(super) fn of(problem: &Problem, with_samples: bool) -> Result<Statements> {
        let task = problem.task;
        let mut markdown: BTreeMap<String, String> = ["en", "ko"]
            .map(|code| (code.into(), wording(code).template.into()))
            .into();
        let mut own_pdf = None;
        for (language, path) in &task.statements {
            let bytes = files::read_plain_file(path, LARGEST_STATEMENT)?;
            if is_pdf(path) {
                own_pdf.get_or_insert((language.clone(), bytes));
            } else {
                markdown.insert(
                    language.clone(),
                    decode_exactly(&bytes, &visible_path(path))?.replace("\r\n", "\n"),
                );
            }
        }
        for (language, text) in &mut markdown {
            let wording @ Wording {
                samples: [input, output],
                ..
            } = wording(language);
            *text = filled(text, task, wording).trim_end().to_owned() + "\n";
            if !with_samples {
                continue;
            }
            for sample in problem.samples.iter().map(|&index| problem.puzzle(index)) {
                *text += &format!(
                    "\n## {input}\n\n```\n{}```\n\n## {output}\n\n```\n{}\n```\n",
                    sample.grid(),
                    sample.answer()
                );
            }
        }
        let own = own_pdf
            .iter()
            .map(|(language, _)| language)
            .chain(task.statements.keys())
            .next();
        let main_language = own.map_or("en".into(), String::clone);
        Ok(Statements {
            markdown,
            main_language,
            own_pdf: own_pdf.map(|(_, bytes)| bytes),
            title: task.title.clone(),
            task_folder: task.folder.clone(),
        })
    }

    fn main(&self) -> &str {
        self.markdown
            .get(&self.main_language)
            .unwrap_or(&self.markdown["en"])
    }

    pub(super) fn latex(&self, language: &str) -> String {
        latex::from_markdown(&self.markdown[language], &self.title)
    }

    pub(super) fn own_pdf(&self) -> Option<&[u8]> {
        self.own_pdf.as_deref()
    }

    /// The setter's, or else a plain one of the main statement.
    pub(super) fn pdf(&self) -> Result<Vec<u8>> {
        self.own_pdf.clone().map_or_else(
            || pdf::from_markdown(self.main(), self.task_folder.as_deref()),
            Ok,
        )
    }

    pub(super) fn html(&self) -> String {
        let as_text = |event| {
            if let Event::Html(text) | Event::InlineHtml(text) = event {
                Event::Text(text)
            } else {
                event
            }
        };
        let mut body = String::new();
        pulldown_cmark::html::push_html(
            &mut body,
            without_links(Parser::new(self.main()), is_web_address).map(as_text),
        );
        html! { (DOCTYPE) html lang=(self.main_language) { head { meta charset="utf-8"; title { (self.title) } } body { (PreEscaped(body)) } } }.into_string()
    }
}

fn filled(template: &str, task: &Task, wording: &Wording) -> String {
    let mut subtasks = String::new();
    for subtask in &task.subtasks {
        let bounds = subtask.bounds;
        let heading = if subtasks.is_empty() {
            format!("## {}\n\n", wording.subtasks)
        } else {
            String::new()
        };
        let size = wording
            .subtask
            .replacen("{}", &subtask.points.to_string(), 1)
            .replacen("{}", &bounds.max_side.to_string(), 1);
        let narrower = [
            (!bounds.crossings, wording.no_crossings),
            (
                bounds.profile < task.profile,
                wording.guarantees[bounds.profile as usize],
            ),
        ];
        let narrower: String = narrower
            .into_iter()
            .filter(|&(applies, _)| applies)
            .flat_map(|(_, words)| [" ", words])
            .collect();
        subtasks += &format!("{heading}* {size}{narrower}\n");
    }
    // The title stays text, whatever marks it has.
    let title: String = task
        .title
        .chars()
        .flat_map(|symbol| {
            symbol
                .is_ascii_punctuation()
                .then_some('\\')
                .into_iter()
                .chain([symbol])
        })
        .collect();
    let values = [
        ("{max_side}", task.bounds().max_side.to_string()),
        (
            "{guarantee}",
            wording.guarantees[task.profile as usize].into(),
        ),
        ("{subtasks}", subtasks),
        ("{time_limit}", units::duration(task.limits.time)),
        ("{memory_limit}", units::bytes(task.limits.memory)),
        ("{title}", title),
    ];
    values
        .iter()
        .fold(template.to_owned(), |text, (name, value)| {
            text.replace(name, value)
        })
}
