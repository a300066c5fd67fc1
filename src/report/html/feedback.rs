//! The page that a student is sent: the points, the cause, and what to do next.

use maud::{Markup, html};
use pipefuzz_common::shell;
use pipefuzz_runner::program::Warning;

use super::counterexample::{self, board};
use super::{document, glossary};
use crate::campaign::Failure;
use crate::check::{CheckResult, Conclusion, Finding, OnStrict};
use crate::class::{Class, Member};
use crate::files::parse_puzzle;
use crate::report::check::{self, verdict_name};
use crate::report::window::is_drawn_whole;
use crate::report::{private, warnings, words};

/// What a page can link to.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::report) enum Beside {
    TestFiles,
    Nothing,
}

/// It is made from one result, so it can name nobody else.
pub(in crate::report) fn page(
    class: &Class,
    member: &Member,
    result: &CheckResult,
    beside: Beside,
) -> String {
    let result = &private::without_paths(result, &member.submission.file);
    let student = &member.submission.student;
    let whose = if result.name.is_empty() || result.name == student.name {
        student.name.clone()
    } else {
        format!("{}: {}", student.name, result.name)
    };
    let total = class.settled_total(member);
    let heading = total.map_or("No grade yet".into(), |total| {
        format!("{total} of {} points", class.full_marks())
    });
    let hints: Vec<&String> = check::new_hints(result).collect();
    let body = html! {
        h1 .good[result.is_ok()] .bad[!result.is_ok() && total.is_some()] { (heading) }
        p.lead { (outcome(result)) }
        p.faint { (whose) ", " (verdict_name(result)) }
        @if !member.verdicts.is_empty() {
            ul { @for (((name, most), points), verdict) in class.subtasks.iter().zip(class.points(member)).zip(&member.verdicts) {
                li { (name) ": " (points) " of " (most) " (" (verdict) ")" }
            } }
        }
        @if !result.corpus.is_empty() {
            ul { @for (number, (_, verdict)) in (1..).zip(&result.corpus) { li { "Given puzzle " (number) ": " (verdict) } } }
        }
        @match &result.conclusion {
            Conclusion::Fails(finding) => (failure(finding, result, beside)),
            Conclusion::DoesNotCompile(message) => { p { "The compiler says:" } pre.message { (message) } }
            _ => p { (check::summary(result)) },
        }
        @if hints.len() + result.warnings.len() > 0 {
            h2 { "What to look at" }
            ul { @for hint in hints { li { (hint) } } @for each in &result.warnings { li { (warning(each)) } } }
        }
        @if result.finding().is_some() { (glossary::section()) }
        p.faint.footer { (class.conditions) }
        h2 { "What to do next" }
        (next_steps(result))
    };
    document(&format!("{whose}: {heading}"), body)
}

fn outcome(result: &CheckResult) -> String {
    match &result.conclusion {
        Conclusion::Passes => {
            "You passed. Your program gave the right answer to every puzzle that it was given."
                .into()
        }
        Conclusion::Fails(finding) => {
            let cause = &finding.causes[0];
            format!(
                "Your program has a mistake. {} {}",
                cause.symptom_sentence(),
                cause.trigger_sentence()
            )
        }
        Conclusion::DoesNotCompile(_) => {
            "Your program does not compile, so it could not be given any puzzle.".into()
        }
        Conclusion::Skipped(_) => {
            "Your program could not be run on the machine that checked it.".into()
        }
        Conclusion::NoProgram(_) => {
            "No program that can be run was found in what you handed in.".into()
        }
    }
}

fn next_steps(result: &CheckResult) -> Markup {
    let file = if result.name.is_empty() {
        "main.cpp"
    } else {
        &result.name
    };
    let command = result
        .build_command
        .as_ref()
        .map(|command| command.replace(" FILE ", &format!(" {} ", shell::quoted(file))));
    match &result.conclusion {
        Conclusion::Passes if result.warnings.is_empty() => html! { p { "Nothing. Well done." } },
        Conclusion::Passes => {
            html! { p { "Read the warnings above. They cost no points here, but on another machine they might." } }
        }
        Conclusion::Fails(finding) => html! { ol {
            @if let Some(command) = command {
                li { "Build your program as it was built here. The build matters: some mistakes, such as reading outside an array, show only with these options. " pre.command { (command) } }
            }
            li { "Copy the input of the first puzzle above, and run your program on it. The right answer is " code { (finding.causes[0].example.puzzle.answer()) } "." }
            li { "Follow your program through that puzzle step by step, until it does something that you did not expect." }
            li { "Mend that, and try each puzzle on this page again before you hand in." }
        } },
        Conclusion::DoesNotCompile(_) => html! { ol {
            li { "Go to the line in the compiler's first error. The later errors often follow from that one." }
            li { "Mend it, and compile again until there is no error." }
            li { "Run your program on the task's samples, and hand in the very file that you ran." }
        } },
        Conclusion::Skipped(_) => {
            html! { p { "Show this page to your teacher. The fault may not be yours." } }
        }
        Conclusion::NoProgram(_) => {
            html! { p { "Hand in the source file itself, such as main.py or main.cpp, and not a picture, a document or pasted text." } }
        }
    }
}

fn warning(warning: &Warning) -> Markup {
    let puzzle =
        warnings::telling_input(warning).and_then(|input| parse_puzzle(input.as_bytes(), "").ok());
    html! { (warnings::message(warning)) @if let Some(puzzle) = puzzle { (board(&puzzle)) } }
}

fn card(failure: &Failure, file: &str, beside: Beside) -> Markup {
    let answer = file.replace(".in", ".out");
    html! { div.card {
        p { (counterexample::caption(failure)) }
        (counterexample::picture_and_answers(failure, if beside == Beside::TestFiles { file } else { "the box below" }))
        @if beside == Beside::TestFiles {
            p.faint { "The input is also in " a.tap href=(file) { (file) } ", and its answer in " a.tap href=(answer) { (answer) } "." }
        } @else if !is_drawn_whole(&failure.puzzle) {
            details { summary { "The whole input" } pre.input { (failure.puzzle.grid()) } }
        }
    } }
}

fn failure(finding: &Finding, result: &CheckResult, beside: Beside) -> Markup {
    html! {
        @for (number, cause) in (1..).zip(&finding.causes) {
            @if number == 1 {
                p { (cause.advice().unwrap_or_default()) }
                h2 { "A puzzle that shows it" }
                (counterexample::key())
            } @else {
                h2 { "Another mistake" }
                p { strong { (cause.symptom_sentence()) " " (cause.trigger_sentence()) } " " (cause.advice().unwrap_or_default()) }
            }
            @let is_smallest = cause.example.puzzle == finding.failure.puzzle;
            (card(&cause.example, &if is_smallest { "counterexample.in".into() } else { format!("cause-{number}.in") }, beside))
            @if let Some(near) = &cause.nearest_pass { p { "It passes this puzzle, which is nearly the same:" } (board(near)) }
        }
        h2 { "What this means" }
        p { (check::smallness(finding, result)) }
        @if !check::is_shown(finding, &finding.failure) { p { (words::THE_SMALLEST) } (card(&finding.failure, "counterexample.in", beside)) }
        @if !finding.reruns.are_alike() { p { "It does not give the same answer each time." } }
        @match &finding.on_strict {
            OnStrict::Passes(_) => p { (words::passes_strict(&finding.failure.puzzle)) },
            OnStrict::Fails(other) if !check::is_shown(finding, other) => {
                p { "It also fails this one. " (words::WRONG_ON_STRICT) }
                (card(other, "strict.in", beside))
            }
            OnStrict::Fails(_) => p { (words::ALSO_ON_STRICT) },
            OnStrict::Same => p { (words::WRONG_ON_STRICT) },
        }
    }
}
