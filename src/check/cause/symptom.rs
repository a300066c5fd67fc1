//! What is wrong with one answer, seen by putting it on the board.

use std::collections::HashSet;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_generator::{Answer, Block, Cell, Place, Puzzle, Side, route};

use super::crash;
use crate::campaign::Failure;
use crate::puzzles::properties::{beside, side_toward};

/// No search of a board this small takes long, so a program that runs out of time on one is in a loop.
pub(in crate::check) const CELLS_OF_A_LOOP: usize = 64;

/// The names are promised.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::IntoStaticStr,
    strum::EnumString,
    strum::EnumIter,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Symptom {
    CountsFromZero,
    ColumnFirst,
    PrintsATuple,
    ExtraOutput,
    ExtraAnswer,
    NoAnswer,
    NotAnAnswer,
    WrongCell,
    #[strum(serialize = "reaches-z-early")]
    ReachesZEarly,
    OpensOntoCity,
    NeedlessPlus,
    MissingPlus,
    Leaks,
    Crash,
    Loops,
    TooSlow,
    TooMuchMemory,
    TooMuchOutput,
}

/// A program's answer as a plan.
pub(crate) struct PlacedAnswer {
    pub(crate) answer: Answer,
    /// The sides on which its block opens onto nothing that it may connect to.
    pub(crate) leaks: Vec<Side>,
    /// If the gas reaches Z, the blocks that it never passes.
    pub(crate) unused: Vec<Place>,
}

impl PlacedAnswer {
    /// `None` unless the output has the form of an answer.
    pub(crate) fn of(failure: &Failure) -> Option<PlacedAnswer> {
        let [row, col, symbol] = failure.evidence.got.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let block = Block::ALL
            .into_iter()
            .find(|block| block.to_string() == symbol)?;
        let answer = Answer {
            row: row.parse().ok()?,
            col: col.parse().ok()?,
            block,
        };
        let right = failure.puzzle.answer();
        if (answer.row, answer.col) != (right.row, right.col) {
            return Some(PlacedAnswer {
                answer,
                leaks: Vec::new(),
                unused: Vec::new(),
            });
        }
        let (unused, last) = unused_blocks(&failure.puzzle, block).unzip();
        let feeds_z = |side: Side| last == Some(((right.row, right.col), side));
        let leaks = Side::ALL
            .into_iter()
            .filter(|&side| block.opens(side) && !right.block.opens(side) && !feeds_z(side));
        Some(PlacedAnswer {
            answer,
            leaks: leaks.collect(),
            unused: unused.unwrap_or_default(),
        })
    }
}

/// With this block in the gap, if the gas reaches Z: the blocks that it leaves out, and its last step.
fn unused_blocks(puzzle: &Puzzle, block: Block) -> Option<(Vec<Place>, (Place, Side))> {
    let route = route(puzzle);
    let gap = (puzzle.answer().row, puzzle.answer().col);
    let mut at = route[0];
    let mut passed = HashSet::new();
    let mut heading = side_toward(at, route[1]);
    // The gas cannot go round in a ring, since it could not have entered one.
    loop {
        let next = beside(at, heading);
        let pipe = match puzzle.grid().cell(next.0, next.1)? {
            _ if next == gap => block,
            Cell::Block(pipe) => pipe,
            Cell::Z => break,
            _ => return None,
        };
        let entry = Some(heading.opposite()).filter(|&entry| pipe.opens(entry))?;
        heading = [heading]
            .into_iter()
            .chain(Side::ALL)
            .find(|&side| side != entry && pipe.opens(side))?;
        passed.insert(next);
        at = next;
    }
    let unused = route[1..route.len() - 1]
        .iter()
        .copied()
        .filter(|&place| passed.insert(place));
    Some((unused.collect(), (at, heading)))
}

/// The ways of writing the right answer wrongly. One puzzle can fit any of them by chance.
pub(super) const MISPRINTS: [Symptom; 2] = [Symptom::CountsFromZero, Symptom::ColumnFirst];

impl Symptom {
    /// `misprint` is the one that the program is known to make, if any.
    pub(super) fn of(failure: &Failure, misprint: Option<Symptom>) -> Symptom {
        match failure.verdict {
            Verdict::WrongAnswer => {}
            Verdict::TimeLimit if failure.puzzle.cells() <= CELLS_OF_A_LOOP => {
                return Symptom::Loops;
            }
            Verdict::TimeLimit => return Symptom::TooSlow,
            Verdict::MemoryLimit => return Symptom::TooMuchMemory,
            Verdict::OutputLimit => return Symptom::TooMuchOutput,
            _ => return Symptom::Crash,
        }
        if let Some(misprint) = misprint.filter(|misprint| misprint.fits(failure)) {
            return misprint;
        }
        let right = failure.puzzle.answer();
        let evidence = &failure.evidence;
        let Some(plan) = PlacedAnswer::of(failure) else {
            let bare: String = evidence
                .got
                .chars()
                .filter(|symbol| !"()[],'\"".contains(*symbol))
                .collect();
            return match evidence.got.split(' ').count() {
                _ if evidence.got.is_empty() => Symptom::NoAnswer,
                _ if after_an_answer(&evidence.got)
                    .and_then(after_an_answer)
                    .is_some() =>
                {
                    Symptom::ExtraAnswer
                }
                3 if bare == right.to_string() => Symptom::PrintsATuple,
                ..=3 if !evidence.got.ends_with(&right.to_string()) => Symptom::NotAnAnswer,
                _ => Symptom::ExtraOutput,
            };
        };
        match plan.answer.block {
            _ if (plan.answer.row, plan.answer.col) != (right.row, right.col) => Symptom::WrongCell,
            _ if right.block == Block::Cross => Symptom::MissingPlus,
            _ if !plan.unused.is_empty() && plan.leaks.is_empty() => Symptom::ReachesZEarly,
            Block::Cross => Symptom::NeedlessPlus,
            _ if city_opened_onto(failure, &plan).is_some() => Symptom::OpensOntoCity,
            _ => Symptom::Leaks,
        }
    }

    /// Whether this misprint would give the output.
    pub(super) fn fits(self, failure: &Failure) -> bool {
        let Answer { row, col, block } = failure.puzzle.answer();
        let places: &[Place] = if self == Symptom::ColumnFirst {
            &[(col, row)]
        } else {
            &[(row - 1, col - 1), (row - 1, col), (row, col - 1)]
        };
        places
            .iter()
            .any(|(row, col)| failure.evidence.got == format!("{row} {col} {block}"))
    }

    /// What it looks like on one failure that has it.
    pub(super) fn sentence(self, failure: &Failure, at_line: &str) -> String {
        let right = failure.puzzle.answer();
        let evidence = &failure.evidence;
        let plan = PlacedAnswer::of(failure);
        let block = plan.as_ref().map_or(right.block, |plan| plan.answer.block);
        let unused = plan.as_ref().map_or(0, |plan| plan.unused.len());
        let left_out = format!(
            "{} {} never used",
            units::counted(unused as u64, "block"),
            if unused == 1 { "is" } else { "are" }
        );
        match self {
            Symptom::CountsFromZero => {
                let place = plan.map_or((0, 0), |plan| (plan.answer.row, plan.answer.col));
                let what = if place.0 == right.row {
                    "columns"
                } else if place.1 == right.col {
                    "rows"
                } else {
                    "rows and columns"
                };
                format!("It counts {what} from 0. The answer counts them from 1.")
            }
            Symptom::ColumnFirst => "It prints the column first. The row comes first.".into(),
            Symptom::PrintsATuple => {
                "It prints a tuple or a list. The answer is three words, with only spaces between."
                    .into()
            }
            Symptom::ExtraOutput if evidence.last_tokens.ends_with(&right.to_string()) => {
                "It prints something before the right answer.".into()
            }
            Symptom::ExtraOutput if evidence.got.starts_with(&format!("{right} ")) => {
                "It prints something after the right answer.".into()
            }
            Symptom::ExtraOutput => "It prints more than the three words of an answer.".into(),
            Symptom::ExtraAnswer => {
                "It prints a second answer, as if it went on looking after the first.".into()
            }
            Symptom::NoAnswer => "It prints nothing.".into(),
            Symptom::NotAnAnswer
                if evidence
                    .got
                    .starts_with(&format!("{} {}", right.row, right.col)) =>
            {
                "It finds the gap, but names no block for it.".into()
            }
            Symptom::NotAnAnswer => "What it prints is not a row, a column and a block.".into(),
            Symptom::WrongCell => {
                let Answer { row, col, .. } = plan.map_or(right, |plan| plan.answer);
                let what = match failure.puzzle.grid().cell(row, col) {
                    None => "is off the board",
                    Some(Cell::M) => "is M",
                    Some(Cell::Z) => "is Z",
                    Some(Cell::Empty) => "is empty, but is not the gap",
                    Some(_) => "holds a block already",
                };
                format!("It names row {row}, column {col}, which {what}.")
            }
            Symptom::ReachesZEarly => {
                format!("Its {block} sends the gas straight into Z, and {left_out}.")
            }
            Symptom::OpensOntoCity => {
                let city = plan
                    .and_then(|plan| city_opened_onto(failure, &plan))
                    .unwrap_or('Z');
                format!("Its {block} opens onto {city}, which is fed by another pipe.")
            }
            Symptom::NeedlessPlus => {
                "It answers +, but only two sides of the gap need an opening.".into()
            }
            Symptom::MissingPlus if unused > 0 => {
                format!(
                    "The gas must cross the gap twice. Its {block} lets it pass once, and {left_out}."
                )
            }
            Symptom::MissingPlus => {
                format!("The gas must cross the gap twice, and its {block} has only two openings.")
            }
            Symptom::Leaks => {
                let side = plan
                    .and_then(|plan| plan.leaks.first().copied())
                    .unwrap_or(Side::Up);
                format!("Its {block} opens {side}, where no pipe leads to the gap.")
            }
            Symptom::Crash => {
                let how = crash::exception(evidence).map_or_else(
                    || evidence.ending.clone(),
                    |name| format!("crashes with {name}"),
                );
                format!("It {how}{at_line}.")
            }
            Symptom::Loops if failure.puzzle.cells() > CELLS_OF_A_LOOP => format!(
                "It {}, also on tiny boards, so it probably never ends.",
                evidence.ending
            ),
            Symptom::Loops => format!(
                "It {} on a tiny board, so it probably never ends.",
                evidence.ending
            ),
            Symptom::TooSlow => format!(
                "It {} on a large board, so it may only be slow.",
                evidence.ending
            ),
            Symptom::TooMuchMemory | Symptom::TooMuchOutput => format!("It {}.", evidence.ending),
        }
    }
}

/// What follows the answer that the text starts with. A second answer may come with no space before it.
fn after_an_answer(text: &str) -> Option<&str> {
    let [row, col, rest] = text.trim_start().splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    row.parse::<usize>().and(col.parse::<usize>()).ok()?;
    rest.strip_prefix(Block::ALL.map(Block::symbol))
}

fn city_opened_onto(failure: &Failure, plan: &PlacedAnswer) -> Option<char> {
    let places = plan
        .leaks
        .iter()
        .map(|&side| beside((plan.answer.row, plan.answer.col), side));
    places
        .filter_map(|(row, col)| failure.puzzle.grid().cell(row, col))
        .find_map(|cell| match cell {
            Cell::M => Some('M'),
            Cell::Z => Some('Z'),
            _ => None,
        })
}
