//! The words that a page uses, for a reader who has not seen the manual.

use maud::{Markup, html};
use pipefuzz_generator::{Block, Trait};

use crate::report::words;

const PROFILES: [(&str, &str); 3] = [
    (
        "strict",
        "The puzzle has none of the traits. A program that fails one is wrong under every reading of the task.",
    ),
    (
        "statement",
        "What the task's text allows: the cities may touch, and the gap may lie beside a city without feeding it.",
    ),
    (
        "loose",
        "Any trait may occur. This is more than the task promises, so a right program may fail it.",
    ),
];
const OPENINGS: [(Block, &str); 7] = [
    (Block::Vertical, "│ up and down"),
    (Block::Horizontal, "─ left and right"),
    (
        Block::Cross,
        "┼ all four sides, and gas goes straight across",
    ),
    (Block::DownRight, "┌ down and right"),
    (Block::UpRight, "└ up and right"),
    (Block::UpLeft, "┘ up and left"),
    (Block::DownLeft, "┐ down and left"),
];

pub(super) fn section() -> Markup {
    html! {
        h2 { "What the words mean" }
        p.faint { "Gas flows from the city M to the city Z. One block of the pipe is erased, and that cell is the gap." }
        div.cards #glossary style="--least:19rem" {
            div.card { h3 { "Profiles, narrowest first" } dl { @for (name, meaning) in PROFILES { dt { (name) } dd { (meaning) } } } }
            div.card { h3 { "Traits" } dl { @for &member in Trait::ALL { dt { (member.name()) } dd { (words::meaning(member)) } } } }
            div.card { h3 { "Blocks, and where they open" } @for (block, sides) in OPENINGS { p { code { (block) } " is " (sides) } } }
        }
    }
}
