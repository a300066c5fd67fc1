//! A statement in the parts that Polygon keeps it in.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use serde::Serialize;

use super::{Statements, latex};
use crate::judge::export::Problem;

/// The fields of `problem-properties.json`. The texts are LaTeX.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::judge::export) struct Sections {
    name: String,
    legend: String,
    input: String,
    output: String,
    notes: String,
    interaction: Option<String>,
    scoring: Option<String>,
    tutorial: Option<String>,
    sample_tests: Vec<Sample>,
}

#[derive(Serialize)]
struct Sample {
    input: String,
    output: String,
}

impl Statements {
    pub(in crate::judge::export) fn sections(&self, problem: &Problem) -> Sections {
        let text = self.main();
        let mut sections = Sections {
            name: self.title.clone(),
            ..Sections::default()
        };
        let headings = Parser::new(text)
            .into_offset_iter()
            .filter_map(|(event, place)| {
                matches!(
                    event,
                    Event::Start(Tag::Heading {
                        level: HeadingLevel::H2,
                        ..
                    })
                )
                .then_some(place)
            });
        let headings: Vec<_> = std::iter::once(0..0).chain(headings).collect();
        // The samples stand last, each under two headings, and have a field of their own.
        let own = headings
            .len()
            .saturating_sub(2 * problem.samples.len())
            .max(1);
        for (at, heading) in headings.iter().enumerate().take(own) {
            let end = headings.get(at + 1).map_or(text.len(), |next| next.start);
            let title = text[heading.clone()]
                .trim_start_matches(['#', ' '])
                .to_lowercase();
            let is = |names: [&str; 2]| names.iter().any(|name| title.starts_with(name));
            let (part, start) = match sections {
                _ if is(["input", "입력"]) && sections.input.is_empty() => {
                    (&mut sections.input, heading.end)
                }
                _ if is(["output", "출력"]) && sections.output.is_empty() => {
                    (&mut sections.output, heading.end)
                }
                _ if sections.input.is_empty() => (&mut sections.legend, heading.start),
                _ => (&mut sections.notes, heading.start),
            };
            *part += &(latex::body(&text[start..end]) + "\n");
        }
        let sample = |&index: &usize| {
            let puzzle = problem.puzzle(index);
            Sample {
                input: puzzle.grid().to_string(),
                output: format!("{}\n", puzzle.answer()),
            }
        };
        Sections {
            sample_tests: problem.samples.iter().map(sample).collect(),
            ..sections
        }
    }
}

impl Sections {
    pub(in crate::judge::export) fn as_latex(&self) -> String {
        let Sections {
            legend,
            input,
            output,
            notes,
            ..
        } = self;
        let name = latex::escaped(&self.name);
        format!(
            "\\begin{{problem}}{{{name}}}{{standard input}}{{standard output}}{{}}{{}}\n\n{legend}\\InputFile\n{input}\\OutputFile\n{output}\\Note\n{notes}\\end{{problem}}\n"
        )
    }
}
