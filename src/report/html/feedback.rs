//! The page that a student is sent.

use maud::{Markup, html};
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::Warning;

use super::{counterexample, document, glossary};
use crate::campaign::Failure;
use crate::check::{CheckResult, Conclusion, Finding, OnStrict};
use crate::class::{Class, Member};
use crate::files::parse_puzzle;
use crate::report::check::{self, verdict_name};
use crate::report::window::{LARGEST_DRAWN, is_drawn_whole};
use crate::report::{svg, warnings, words};

/// It is made from one result, so it can name nobody else.
pub(crate) fn page(class: &Class, member: &Member, result: &CheckResult) -> String {
    let student = &member.submission.student.name;
    let whose = if result.name.is_empty() || result.name == *student {
        student.clone()
    } else {
        format!("{student}: {}", result.name)
    };
    let body = html! {
        h1 .good[result.is_ok()] .bad[!result.is_ok()] { (verdict_name(result)) }
        p.faint { (whose) }
        @if let Some(total) = class.total(member) && !member.verdicts.is_empty() {
            p { strong { (total) " of " (class.full_marks()) " points" } }
            ul { @for (((name, most), points), verdict) in class.subtasks.iter().zip(class.points(member)).zip(&member.verdicts) {
                li { (name) ": " (points) " of " (most) " (" (verdict) ")" }
            } }
        }
        @if !result.corpus.is_empty() { ul { @for (number, (_, verdict)) in (1..).zip(&result.corpus) { li { "Given puzzle " (number) ": " (verdict) } } } }
        @match &result.conclusion {
            Conclusion::Fails(finding) => (failure(finding, result)),
            Conclusion::DoesNotCompile(message) => { p { "The compiler says:" } pre.message { (message) } }
            _ => p { (check::summary(result)) },
        }
        @let hints: Vec<&String> = check::new_hints(result).collect();
        @if hints.len() + result.warnings.len() > 0 {
            h2 { "What to look at" }
            ul { @for hint in hints { li { (hint) } } @for each in &result.warnings { li { (warning(each)) } } }
        }
        @if result.finding().is_some() { (glossary::section()) }
        p.faint.footer { (class.conditions) }
    };
    document(&format!("{whose}: {}", verdict_name(result)), body)
}

fn warning(warning: &Warning) -> Markup {
    let puzzle =
        warnings::telling_input(warning).and_then(|input| parse_puzzle(input.as_bytes(), "").ok());
    html! { (warnings::message(warning)) @if let Some(puzzle) = puzzle { (board(&puzzle)) } }
}

fn board(puzzle: &Puzzle) -> Markup {
    html! { div.failure {
        figure.scroll { (svg::picture(puzzle, None, LARGEST_DRAWN, html! {})) }
        @if is_drawn_whole(puzzle) { div { pre { (puzzle.grid()) } } }
    } }
}

fn failure(finding: &Finding, result: &CheckResult) -> Markup {
    let card = |failure: &Failure, file: &str| {
        html! { div.card {
            p { (counterexample::caption(failure)) }
            (counterexample::picture_and_answers(failure, file))
            @let answer = file.replace(".in", ".out");
            p.faint {
                "To try it, give your program " a href=(file) { (file) } " as its standard input. The answer is in "
                a href=(answer) { (answer) } "."
            }
        } }
    };
    html! {
        @for (number, cause) in (1..).zip(&finding.causes) {
            h2 { (cause.symptom_sentence()) }
            p { strong { (cause.trigger_sentence()) } " " (cause.advice().unwrap_or_default()) }
            @if number == 1 { (counterexample::key()) }
            @let is_smallest = cause.example.puzzle == finding.failure.puzzle;
            (card(&cause.example, &if is_smallest { "counterexample.in".into() } else { format!("cause-{number}.in") }))
            @if let Some(near) = &cause.nearest_pass {
                p { "It passes this puzzle, which is nearly the same:" }
                (board(near))
            }
        }
        h2 { "What this means" }
        p { (check::smallness(finding, result)) }
        @if !check::is_shown(finding, &finding.failure) { (card(&finding.failure, "counterexample.in")) }
        @if !finding.reruns.are_alike() { p { "It does not give the same answer each time." } }
        @match &finding.on_strict {
            OnStrict::Passes(_) => p { (words::passes_strict(&finding.failure.puzzle)) },
            OnStrict::Fails(other) if !check::is_shown(finding, other) => {
                p { "It also fails this one. " (words::WRONG_ON_STRICT) }
                (card(other, "strict.in"))
            }
            OnStrict::Fails(_) => p { (words::ALSO_ON_STRICT) },
            OnStrict::Same => p { (words::WRONG_ON_STRICT) },
        }
    }
}
