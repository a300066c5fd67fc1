//! Solvers that are wrong on purpose. Each is a textbook solution with a mistake that people make.

mod cities;
mod crossings;
mod edges;
mod sizes;
mod textbook;

use pipefuzz_generator::Profile::{self, Loose, Statement, Strict};
use pipefuzz_generator::{Answer, Grid};

use super::Builtin;

const fn faulty(
    name: &'static str,
    solve: fn(&Grid) -> Option<Answer>,
    from: Profile,
    about: &'static str,
) -> Builtin {
    Builtin {
        name,
        about,
        wrong_from: Some(from),
        solve,
    }
}

#[rustfmt::skip]
pub(super) const ALL: &[Builtin] = &[
    faulty("faulty/first-to-reach-z", cities::first_to_reach_z, Statement, "accepts the first block that leads to Z, with blocks left over"),
    faulty("faulty/ignores-cities", cities::ignores_cities, Loose, "never counts a city as an opening"),
    faulty("faulty/empty-beside-city", cities::empty_beside_city, Strict, "takes an empty cell beside both cities for the gap"),
    faulty("faulty/steps-into-z", cities::steps_into_z, Statement, "steps from M into a touching Z"),
    faulty("faulty/counts-cities", cities::counts_cities, Statement, "counts any city beside the gap as an opening"),
    faulty("faulty/leaves-by-any-block", cities::leaves_by_any_block, Loose, "leaves M by any block beside it"),
    faulty("faulty/never-plus", crossings::never_plus, Strict, "joins the two pipe ends, so never answers +"),
    faulty("faulty/crossing-once", crossings::crossing_once, Strict, "marks a + visited after one pass"),
    faulty("faulty/plus-if-surrounded", crossings::plus_if_surrounded, Strict, "answers + when all four neighbors are blocks"),
    faulty("faulty/any-block-opens", crossings::any_block_opens, Strict, "takes any block beside the gap as opening onto it"),
    faulty("faulty/corner-typo", crossings::corner_typo, Strict, "has one wrong entry in its table of turns"),
    faulty("faulty/bounds-24", edges::bounds_24, Strict, "keeps 24 rows and columns"),
    faulty("faulty/square-bounds", edges::square_bounds, Strict, "checks a column against the number of rows"),
    faulty("faulty/skips-border", edges::skips_border, Strict, "looks for the gap inside the border only"),
    faulty("faulty/wraps-at-edge", edges::wraps_at_edge, Strict, "reads index -1 as the far side of the board"),
    faulty("faulty/one-digit", sizes::one_digit, Strict, "keeps one digit for the column"),
    faulty("faulty/step-limit", sizes::step_limit, Strict, "gives up after R*C steps"),
    faulty("faulty/queue-625", sizes::queue_625, Strict, "overflows a queue of 625 entries"),
    faulty("faulty/recursion-1000", sizes::recursion_1000, Strict, "recurses once a step, with room for 1000 calls"),
];
