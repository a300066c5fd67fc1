//! What the cases of a run covered.

use maud::{Markup, html};
use pipefuzz_common::units;

use super::tables::{by_answer, by_trait};
use crate::campaign::{ROUTE_CLASSES, SIZE_CLASSES, Tally};

pub(super) fn section(tally: &Tally) -> Markup {
    let gaps = ["inside", "on a border", "in a corner"]
        .map(String::from)
        .into_iter()
        .zip(tally.gaps)
        .collect();
    let mut sizes = classes(&SIZE_CLASSES, &tally.sizes);
    sizes.retain(|&(_, count)| count > 0);
    let groups = [
        ("Answers", by_answer(&tally.covered)),
        ("Traits", by_trait(&tally.covered)),
        ("Cells on the board", sizes),
        ("Steps in the route", classes(&ROUTE_CLASSES, &tally.routes)),
        ("The gap's place", gaps),
    ];
    html! {
        h2 { "What the cases covered" }
        div.cards style="--least:19rem" { @for (title, counts) in groups {
            @let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
            div.card { h3 { (title) } div.bars { @for (label, count) in counts {
                span { (label) }
                i style=(format!("width:{:.1}%", 100.0 * count as f64 / most as f64)) {}
                span .faint[count == 0] { (units::count(count)) }
            } } }
        } }
    }
}

fn classes(bounds: &[usize], counts: &[u64]) -> Vec<(String, u64)> {
    let label =
        |(class, &most): (usize, &usize)| match class.checked_sub(1).map(|before| bounds[before]) {
            None => format!("up to {most}"),
            Some(fewer) if most == usize::MAX => format!("over {fewer}"),
            Some(fewer) => format!("{} to {most}", fewer + 1),
        };
    bounds
        .iter()
        .enumerate()
        .map(label)
        .zip(counts.iter().copied())
        .collect()
}
