//! The mistakes that many people make, and how each shows.

use super::Symptom;

/// Saved results hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Mistake {
    StopsAtZ,
    StartsIntoCity,
    CountsCity,
    StartsIntoBlock,
    ForgetsPlus,
    CountsClosedBlock,
    MarksCrossing,
    RecursesDeeply,
}

impl Mistake {
    /// `symptom` is that of the puzzle which is drawn, `main` is the first term of the trigger, and `failing` is the
    /// percentage of its puzzles that fail.
    pub(super) fn guess(
        symptom: Symptom,
        exception: Option<&str>,
        main: &str,
        failing: usize,
    ) -> Option<Mistake> {
        let is_too_deep = matches!(exception, Some("RecursionError" | "StackOverflowError"));
        Some(match (symptom, main) {
            _ if is_too_deep && main.starts_with("steps") => Mistake::RecursesDeeply,
            // A missing check bites often.
            _ if failing < 10 => return None,
            _ if symptom <= Symptom::ExtraOutput => return None,
            (Symptom::ReachesZEarly, _) => Mistake::StopsAtZ,
            (_, "cities-touch") => Mistake::StartsIntoCity,
            (_, "block-beside-city") => Mistake::StartsIntoBlock,
            (Symptom::WrongCell, "empty-cell-between-cities") => Mistake::StopsAtZ,
            (
                _,
                "gap-beside-z" | "gap-beside-m" | "gap-beside-city" | "empty-cell-between-cities",
            ) => Mistake::CountsCity,
            (_, "answer-is-plus") if symptom == Symptom::MissingPlus || failing > 90 => {
                Mistake::ForgetsPlus
            }
            (_, "closed-block-beside-gap") if failing > 90 => Mistake::CountsClosedBlock,
            (
                _,
                "answer-is-plus" | "has-crossing" | "passes-plus-before-gap" | "crosses-before-gap",
            ) => Mistake::MarksCrossing,
            _ => return None,
        })
    }

    /// It completes "These programs fail".
    pub(crate) fn situation(self) -> &'static str {
        match self {
            Mistake::StopsAtZ => "when a wrong block would send the gas into Z too early",
            Mistake::StartsIntoCity => "when M is beside Z",
            Mistake::CountsCity => "when the gap or another empty cell is beside a city",
            Mistake::StartsIntoBlock => "when a block passes by a city",
            Mistake::ForgetsPlus => "when the answer is +",
            Mistake::CountsClosedBlock => "when a block beside the gap does not open onto it",
            Mistake::MarksCrossing => "when the route crosses itself",
            Mistake::RecursesDeeply => "on long routes",
        }
    }

    pub(crate) fn advice(self) -> &'static str {
        match self {
            Mistake::StopsAtZ => {
                "Such programs usually accept any block that leads the gas to Z, and forget that every block must be used."
            }
            Mistake::StartsIntoCity => {
                "Such programs usually take any neighbor of a city that is not empty for its pipe, and forget that it can be the other city."
            }
            Mistake::CountsCity => {
                "Such programs usually assume that a block beside a city connects to it, and forget that the missing block can pass by a city that has its pipe already."
            }
            Mistake::StartsIntoBlock => {
                "Such programs usually take any block beside a city for its pipe, and forget to ask whether it opens onto the city."
            }
            Mistake::ForgetsPlus => {
                "Such programs usually settle on a block with two openings, and forget to ask whether all four sides need one."
            }
            Mistake::CountsClosedBlock => {
                "Such programs usually count every block beside the gap, and forget to ask whether it opens onto the gap."
            }
            Mistake::MarksCrossing => {
                "Such programs usually mishandle a +. The gas goes straight across it, and comes back to it once."
            }
            Mistake::RecursesDeeply => {
                "Such programs usually make one recursive call for each step, and forget that a route can have over 1,000."
            }
        }
    }
}
