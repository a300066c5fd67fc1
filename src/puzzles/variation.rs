//! Small random changes to a puzzle, for a search that climbs toward what random draws seldom give.

use pipefuzz_generator::{CaseRng, Place, Puzzle, rebuild, route};

const STEPS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// The puzzle after one to three changes, if that is still a puzzle.
pub(crate) fn vary(puzzle: &Puzzle, rng: &mut CaseRng) -> Option<Puzzle> {
    let grid = puzzle.grid();
    let answer = puzzle.answer();
    let mut plan = Draft {
        size: (grid.rows(), grid.cols()),
        places: route(puzzle),
        gap: (answer.row, answer.col),
    };
    for _ in 0..rng.between(1, 3) {
        plan.change(rng)?;
    }
    rebuild(plan.size, &plan.places, plan.gap)
}

struct Draft {
    size: (usize, usize),
    places: Vec<Place>,
    gap: Place,
}

fn moved((row, col): Place, (down, right): (isize, isize)) -> Place {
    (
        row.wrapping_add_signed(down),
        col.wrapping_add_signed(right),
    )
}

impl Draft {
    fn change(&mut self, rng: &mut CaseRng) -> Option<()> {
        let (rows, cols) = self.size;
        let step = rng.pick(&STEPS);
        let length = self.places.len();
        // Most mistakes turn on what is near the gap.
        let near_gap = (self.places.iter().position(|&place| place == self.gap)? + rng.below(5))
            .saturating_sub(3);
        let at = if rng.one_in(2) {
            near_gap.min(length - 1)
        } else {
            rng.below(length)
        };
        match rng.below(12) {
            0 => self.map(|(row, col)| ((rows + 1).wrapping_sub(row), col)),
            1 => self.map(|(row, col)| (row, (cols + 1).wrapping_sub(col))),
            2 => {
                self.map(|(row, col)| (col, row));
                self.size = (cols, rows);
            }
            3 => self.places.reverse(),
            4 => self.map(|place| moved(place, step)),
            5 | 6 => self.resize(step, rng.one_in(2))?,
            7 => self.gap = self.places[at],
            8 | 9 => self.move_city(rng)?,
            10 => {
                // A detour of two cells.
                let next = *self.places.get(at + 1)?;
                self.places.splice(
                    at + 1..at + 1,
                    [moved(self.places[at], step), moved(next, step)],
                );
            }
            _ => {
                // A corner turns inside out.
                let [before, corner, after] = *self.places.get(at..)?.first_chunk()?;
                let opposite = |a: usize, b: usize, c: usize| a.wrapping_add(c).wrapping_sub(b);
                self.places[at + 1] = (
                    opposite(before.0, corner.0, after.0),
                    opposite(before.1, corner.1, after.1),
                );
            }
        }
        Some(())
    }

    fn map(&mut self, change: impl Fn(Place) -> Place) {
        for place in self.places.iter_mut().chain([&mut self.gap]) {
            *place = change(*place);
        }
    }

    /// Adds or takes away a row or a column, at the near or the far edge.
    fn resize(&mut self, step: (isize, isize), is_near: bool) -> Option<()> {
        self.size = moved(self.size, step);
        if is_near {
            self.map(|place| moved(place, step));
        }
        (self.size.0.min(self.size.1) > 0).then_some(())
    }

    /// Takes a few steps off one end of the route, and walks a few new ones, straight over any pipe.
    fn move_city(&mut self, rng: &mut CaseRng) -> Option<()> {
        let is_m = rng.one_in(2);
        if is_m {
            self.places.reverse();
        }
        self.places
            .truncate(self.places.len().checked_sub(rng.below(4))?);
        for _ in 0..rng.below(5) {
            let step = rng.pick(&STEPS);
            loop {
                let next = moved(*self.places.last()?, step);
                let is_taken = self.places.contains(&next);
                self.places.push(next);
                if !is_taken {
                    break;
                }
            }
        }
        if is_m {
            self.places.reverse();
        }
        (self.places.len() > 2).then_some(())
    }
}
