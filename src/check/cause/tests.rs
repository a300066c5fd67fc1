use pipefuzz_common::outcome::Evidence;
use pipefuzz_generator::{Block, Cell, Generator, Grid, Options, Profile, validate};
use pipefuzz_runner::exec::fake::printing;
use pipefuzz_runner::program::Program;
use strum::IntoEnumIterator;

use super::sample::Sample;
use super::trigger::Bits;
use super::*;
use crate::campaign::Contestant;
use crate::puzzles::Bounds;
use crate::puzzles::properties::View;
use crate::puzzles::properties::terms::{MEASURES, holds, trigger_terms};
use crate::solvers::{run_solver, wrong_on};
use pipefuzz_common::outcome::Verdict;

fn puzzle(rows: &str) -> Puzzle {
    let text = format!(
        "{} {}\n{}\n",
        rows.split('/').count(),
        rows.find('/').unwrap_or(rows.len()),
        rows.replace('/', "\n")
    );
    validate(Grid::read(text.as_bytes()).unwrap()).unwrap()
}

fn explained(contestant: &Contestant, profile: Profile) -> Explanation {
    let required = crate::puzzles::required::required(profile);
    let found = required
        .iter()
        .find_map(|puzzle| Failure::new(puzzle, &contestant.run(puzzle).unwrap()));
    let found = found.unwrap();
    Findings::of(contestant, Bounds::of(profile), &found)
        .unwrap()
        .explain(found)
        .unwrap()
}

fn answering(answer: fn(&Puzzle) -> String) -> Explanation {
    let program = Program::fake(move |input: &str, _| {
        Some(printing(answer(
            &validate(Grid::read(input.as_bytes()).unwrap()).unwrap(),
        )))
    });
    explained(&Contestant::from_program(program), Profile::Statement)
}

#[test]
fn only_a_slow_program_gets_fewer_puzzles() {
    let sample_size = |micros| {
        let cpu = std::time::Duration::from_micros(micros);
        let program = Program::fake(move |_: &str, _| {
            Some(pipefuzz_runner::exec::Run {
                cpu,
                ..printing("")
            })
        });
        Sample::draw(
            &Contestant::from_program(program),
            Bounds::of(Profile::Statement),
        )
        .unwrap()
        .run
        .count()
    };
    assert_eq!(
        [1, 560, 580, 3000, 90_000].map(sample_size),
        [5264, 5264, 2640, 660, 165]
    );
}

#[test]
fn each_wrong_answer_is_described_by_what_it_does_on_the_board() {
    for (rows, got, sentence) in [
        (
            "M-.Z/..23",
            "1 3 -",
            "Its - sends the gas straight into Z, and 2 blocks are never used.",
        ),
        (
            "M-.Z/..23",
            "1 3 1",
            "Its 1 opens onto Z, which is fed by another pipe.",
        ),
        (
            "M-.Z/..23",
            "1 3 3",
            "Its 3 opens up, where no pipe leads to the gap.",
        ),
        (
            "M-.Z/..23",
            "1 3 +",
            "It answers +, but only two sides of the gap need an opening.",
        ),
        (
            "M-.Z/..23",
            "1 4 -",
            "It names row 1, column 4, which is Z.",
        ),
        (
            "M-.Z/..23",
            "0 99999999999 -",
            "It names row 0, column 99999999999, which is off the board.",
        ),
        (
            "M-.Z/..23",
            "1 3",
            "It finds the gap, but names no block for it.",
        ),
        (
            "M-.Z/..23",
            "(1, 3, '4')",
            "It prints a tuple or a list. The answer is three words, with only spaces between.",
        ),
        (
            "M-.Z/..23",
            "1 3 4 done",
            "It prints something after the right answer.",
        ),
        (
            "M-.Z/..23",
            "2 2 - 1 3 4",
            "It prints a second answer, as if it went on looking after the first.",
        ),
        (
            "M-.Z/..23",
            "1 3 42 2 -",
            "It prints a second answer, as if it went on looking after the first.",
        ),
        (
            "..14/M-.3/..2Z",
            "2 3 4",
            "The gas must cross the gap twice. Its 4 lets it pass once, and 3 blocks are never used.",
        ),
        (
            "..14/M-.3/..2Z",
            "2 3 -",
            "The gas must cross the gap twice, and its - has only two openings.",
        ),
    ] {
        let evidence = Evidence {
            got: got.into(),
            ..Evidence::default()
        };
        let failure = Failure {
            puzzle: puzzle(rows),
            verdict: Verdict::WrongAnswer,
            evidence,
        };
        assert_eq!(Symptom::of(&failure, None).sentence(&failure, ""), sentence);
    }
}

#[test]
fn the_triggers_of_the_faulty_solvers_hold_on_other_puzzles_and_on_their_own_examples() {
    let mut triggered = 0;
    let mut conditions = 0;
    for solver in wrong_on(Profile::Loose) {
        let profile = solver.wrong_from.unwrap().max(Profile::Statement);
        let Explanation {
            causes, fails_when, ..
        } = explained(&Contestant::from_solver(solver), profile);
        let meets = |cause: &Cause, puzzle: &Puzzle| {
            cause.when.iter().all(|id| holds(id, &View::new(puzzle)))
        };
        let fails = |puzzle: &Puzzle| run_solver(&solver, puzzle).verdict != Verdict::Ok;
        assert!(
            causes
                .iter()
                .all(|cause| meets(cause, &cause.example.puzzle) && fails(&cause.example.puzzle))
        );
        assert!(
            !causes
                .iter()
                .flat_map(|cause| &cause.nearest_pass)
                .any(fails)
        );
        for (index, later) in causes.iter().enumerate() {
            assert!(
                !causes[..index].iter().any(
                    |earlier| !earlier.when.is_empty() && meets(earlier, &later.example.puzzle)
                ),
                "{}",
                solver.name
            );
        }
        if causes.iter().any(|cause| cause.when.is_empty()) {
            continue;
        }
        let mut fresh = Generator::new(Options::new(77).profile(profile)).unwrap();
        let fresh: Vec<_> = (0..40_000)
            .map(|case| fresh.case(case).clone())
            .map(|puzzle| {
                (
                    causes.iter().any(|cause| meets(cause, &puzzle)),
                    fails(&puzzle),
                )
            })
            .collect();
        let count = |wanted: fn(&&(bool, bool)) -> bool| fresh.iter().filter(wanted).count();
        let meeting = count(|case| case.0);
        let failing = count(|case| case.1);
        let both = count(|case| case.0 && case.1);
        assert!(
            100 * both >= 95 * failing,
            "{}: {both} of {failing}: {}",
            solver.name,
            causes[0].message()
        );
        assert!(
            fails_when.is_none() || 100 * both >= 95 * meeting,
            "{}: {both} of {meeting}: {fails_when:?}",
            solver.name
        );
        if let [cause] = &causes[..] {
            let told = cause.share.0 as f64 / cause.share.1 as f64;
            assert!(
                (told - both as f64 / meeting as f64).abs() < 0.05,
                "{}: {both} of {meeting}: {}",
                solver.name,
                cause.message()
            );
        }
        triggered += 1;
        conditions += usize::from(fails_when.is_some());
    }
    assert!(
        triggered >= 15 && conditions >= 10,
        "{triggered} {conditions}"
    );
}

#[test]
fn two_bugs_are_two_causes_each_with_its_own_puzzle() {
    let explanation = answering(|puzzle| {
        let answer = puzzle.answer();
        let has_z_on_the_left = puzzle.grid().cell(answer.row, answer.col - 1) == Some(Cell::Z);
        if has_z_on_the_left {
            String::new()
        } else {
            answer.to_string().replace('+', "-")
        }
    });
    let told: Vec<_> = explanation
        .causes
        .iter()
        .map(|cause| (cause.symptom, cause.when[0].as_str(), cause.is_only))
        .collect();
    assert!(
        told.len() == 2 && told.contains(&(Symptom::MissingPlus, "answer-is-plus", false)),
        "{told:?}"
    );
    assert!(
        told.contains(&(Symptom::NoAnswer, "gap-beside-z", false)),
        "{told:?}"
    );
    let is_plus = |cause: &Cause| cause.example.puzzle.answer().block == Block::Cross;
    assert!(
        explanation
            .causes
            .iter()
            .all(|cause| is_plus(cause) == (cause.symptom == Symptom::MissingPlus))
    );
}

#[test]
fn a_rare_third_bug_gets_a_trigger_too() {
    let explanation = answering(|puzzle| {
        let view = View::new(puzzle);
        let answer = puzzle.answer().to_string();
        if holds("gap-on-up-edge", &view) {
            String::new()
        } else if holds("pipe-left-of-m", &view) {
            "0 0 -".into()
        } else if holds("z-left-of-gap", &view) {
            answer.replace('|', "+")
        } else {
            answer
        }
    });
    let third = &explanation.causes[2];
    assert!(third.symptom == Symptom::NeedlessPlus);
    assert_eq!(third.when, ["gap-beside-z", "answer-is-vertical"]);
}

#[test]
fn one_bug_with_two_symptoms_is_one_cause() {
    let explanation = answering(|puzzle| {
        let view = View::new(puzzle);
        let is_bitten = holds("gap-beside-m", &view);
        if is_bitten && holds("answer-is-1", &view) {
            String::new()
        } else if is_bitten && holds("answer-is-3", &view) {
            "0 0 -".into()
        } else {
            puzzle.answer().to_string()
        }
    });
    assert_eq!(explanation.causes.len(), 1);
    assert_eq!(explanation.causes[0].when[0], "gap-beside-m");
}

#[test]
fn four_bugs_are_four_causes() {
    let explanation = answering(|puzzle| {
        let view = View::new(puzzle);
        let answer = puzzle.answer().to_string();
        if holds("answer-is-1", &view) {
            String::new()
        } else if holds("gap-on-left-edge", &view) {
            "0 0 -".into()
        } else if holds("gap-beside-z", &view) {
            format!("{answer} done")
        } else {
            answer.replace('+', "-")
        }
    });
    let mut triggers: Vec<_> = explanation
        .causes
        .iter()
        .map(|cause| &cause.when[0])
        .collect();
    triggers.sort();
    assert_eq!(
        triggers,
        [
            "answer-is-1",
            "answer-is-plus",
            "gap-beside-z",
            "gap-on-left-edge"
        ]
    );
}

#[test]
fn a_bug_in_one_kind_of_block_has_that_block_as_its_trigger() {
    let explanation = answering(|puzzle| {
        if holds("has-2", &View::new(puzzle)) {
            String::new()
        } else {
            puzzle.answer().to_string()
        }
    });
    assert_eq!(
        explanation.causes[0].trigger_sentence(),
        "It fails only when the input has a 2, on every such puzzle."
    );
}

#[test]
fn failures_that_share_nothing_get_their_share_and_no_trigger() {
    let all = answering(|_| String::new());
    assert_eq!(
        (all.causes[0].message().as_str(), all.fails_when),
        ("It prints nothing. It fails every puzzle.", None)
    );
    let some = answering(|puzzle| {
        let hash = puzzle
            .grid()
            .to_string()
            .bytes()
            .fold(0, |hash, byte| (31 * hash + u32::from(byte)) % 10_007);
        if hash % 4 == 0 {
            String::new()
        } else {
            puzzle.answer().to_string()
        }
    });
    assert!(
        some.causes.len() == 1
            && some.causes[0]
                .trigger_sentence()
                .starts_with("This happens on 2"),
        "{}",
        some.causes[0].message()
    );
}

#[test]
fn failures_that_follow_no_property_get_no_trigger() {
    let mut cases = Generator::new(Options::new(1)).unwrap();
    let puzzles: Vec<Puzzle> = (0..3000).map(|case| cases.case(case).clone()).collect();
    let table = trigger::Table::of(&puzzles);
    let run = Bits::of(puzzles.iter().map(|_| true));
    for one_in in [3, 7, 51] {
        let failed = Bits::of((0..puzzles.len()).map(|case| case % one_in == 0));
        assert!(table.learn(&failed, &run).is_empty(), "one in {one_in}");
    }
}

#[test]
fn the_docs_list_every_symptom_and_every_term() {
    let docs = include_str!("../../../docs/causes.md");
    let general = |id: String| {
        let part = |part: &str| match part {
            "up" | "right" | "down" | "left" => "SIDE".to_owned(),
            "m" | "z" if !id.contains("gap-beside") => "CITY".into(),
            "vertical" | "horizontal" | "plus" | "1" | "2" | "3" | "4" => "BLOCK".into(),
            _ => part.into(),
        };
        id.trim_start_matches("not-")
            .split('-')
            .map(part)
            .collect::<Vec<_>>()
            .join("-")
    };
    let terms = trigger_terms().into_iter().map(|term| general(term.id));
    let measures = MEASURES
        .iter()
        .map(|measure| format!("{}-at-least-N", measure.id));
    for id in Symptom::iter()
        .map(|symptom| <&str>::from(symptom).to_owned())
        .chain(terms)
        .chain(measures)
    {
        assert!(docs.contains(&format!("`{id}`")), "{id}");
    }
}

#[test]
fn a_loop_gets_its_trigger_and_its_share() {
    let program = Program::fake(|input: &str, _| {
        let puzzle = validate(Grid::read(input.as_bytes()).unwrap()).unwrap();
        let mut run = printing(puzzle.answer().to_string());
        if puzzle.answer().block == Block::Cross {
            run.end = pipefuzz_runner::exec::End::CpuTime;
        }
        Some(run)
    });
    let causes = explained(&Contestant::from_program(program), Profile::Statement).causes;
    assert!(causes.len() == 1 && causes[0].symptom == Symptom::Loops);
    assert_eq!(
        causes[0].trigger_sentence(),
        "It fails only when the answer is +, on every such puzzle."
    );
}

#[test]
fn a_failure_that_few_fixed_puzzles_show_gets_a_trigger_from_its_neighbors() {
    let is_rare = |puzzle: &Puzzle| {
        ["z-up-of-m", "answer-is-plus"]
            .iter()
            .all(|id| holds(id, &View::new(puzzle)))
    };
    let contestant = Contestant::from_program(Program::fake(move |input: &str, _| {
        let puzzle = validate(Grid::read(input.as_bytes()).unwrap()).unwrap();
        Some(printing(if is_rare(&puzzle) {
            String::new()
        } else {
            puzzle.answer().to_string()
        }))
    }));
    let mut cases = Generator::new(Options::new(5)).unwrap();
    let rare = (0..)
        .map(|case| cases.case(case).clone())
        .find(is_rare)
        .unwrap();
    let found = Failure::new(&rare, &contestant.run(&rare).unwrap()).unwrap();
    let findings = Findings::of(&contestant, Bounds::of(Profile::Statement), &found).unwrap();
    let Explanation {
        mut causes,
        failed_puzzles,
        ..
    } = findings.explain(found).unwrap();
    causes[0].when.sort();
    assert!(failed_puzzles.positions.len() < 30);
    assert_eq!(causes[0].when, ["answer-is-plus", "z-up-of-m"]);
}
