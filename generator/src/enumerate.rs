//! Every puzzle of some sizes, once each, in a fixed order.

use crate::city_neighbors::CityNeighbors;
use crate::layout::code;
use crate::route_builder::RouteBuilder;
use crate::{Options, OptionsError, Profile, Puzzle, Side};

/// Numbers all puzzles by cell count, then rows, then the place of M, then a depth-first search of the routes, then
/// the gap. It holds one route at a time, so going forward is cheap and going back starts over.
#[derive(Clone)]
pub struct Enumerator {
    options: Options,
    builder: RouteBuilder,
    /// The route's cells after M, each once. The last is the head, which stands for Z.
    laid: Vec<usize>,
    city_neighbors: CityNeighbors,
    /// The numbers of the puzzles that the current route gives.
    first: u64,
    end: u64,
    /// The cells that the puzzle last handed out has changed, with what the route had there.
    changed: Vec<(usize, u8)>,
    exhausted: bool,
}

impl Enumerator {
    /// Only the sizes and the profile of the options count.
    pub fn new(options: Options) -> Result<Enumerator, OptionsError> {
        options.check()?;
        Ok(Enumerator::at_start(options))
    }

    fn at_start(options: Options) -> Enumerator {
        let builder = RouteBuilder::new();
        let laid = Vec::new();
        let city_neighbors = CityNeighbors::default();
        let changed = Vec::new();
        let mut enumerator = Enumerator {
            options,
            builder,
            laid,
            city_neighbors,
            first: 0,
            end: 0,
            changed,
            exhausted: false,
        };
        enumerator.exhausted = !enumerator.next_size();
        enumerator
    }

    /// The puzzle with that number, or `None` past the last.
    pub fn case(&mut self, number: u64) -> Option<&Puzzle> {
        self.seek(number).then_some(())?;
        let gap = self.gap((number - self.first) as usize);
        let m = self.builder.grid().m;
        let z = self.builder.head;
        self.changed
            .extend([m, z, gap].map(|at| (at, self.builder.cell(at))));
        self.builder.puzzle.grid.set_cities(m, z);
        self.builder.erase(gap, self.city_neighbors.traits(gap));
        Some(&self.builder.puzzle)
    }

    /// How many puzzles there are, counting no further than `limit`.
    pub fn count_up_to(&mut self, limit: u64) -> u64 {
        self.seek(limit.saturating_sub(1));
        self.end.min(limit)
    }

    fn seek(&mut self, number: u64) -> bool {
        for (at, cell) in self.changed.drain(..) {
            self.builder.set(at, cell);
        }
        if number < self.first {
            *self = Enumerator::at_start(self.options.clone());
        }
        while number >= self.end && !self.exhausted {
            self.exhausted = !self.next_route();
            self.first = self.end;
            self.end += if self.exhausted {
                0
            } else {
                self.gap_count() as u64
            };
        }
        number < self.end
    }

    fn blocks(&self) -> &[usize] {
        &self.laid[..self.laid.len() - 1]
    }

    fn gap_count(&self) -> usize {
        let [from_m, into_z] = self.city_neighbors.feeders;
        match self.options.profile {
            _ if self.builder.is_too_short() => 0,
            Profile::Loose => self.blocks().len(),
            profile if !self.city_neighbors.admits(profile.traits()) => 0,
            _ if !self.city_neighbors.bystanders().is_empty() => 1,
            _ => self.blocks().len() - if from_m == into_z { 1 } else { 2 },
        }
    }

    fn gap(&self, which: usize) -> usize {
        match (self.options.profile, self.city_neighbors.bystanders()) {
            (Profile::Loose, _) => self.blocks()[which],
            (_, &[bystander]) => bystander,
            _ => {
                let mut gaps = self
                    .blocks()
                    .iter()
                    .filter(|block| !self.city_neighbors.feeders.contains(block));
                *gaps.nth(which).expect("gap_count counted this block")
            }
        }
    }

    fn next_route(&mut self) -> bool {
        let tolerated = match self.options.profile {
            Profile::Strict => 0,
            Profile::Statement => 1,
            Profile::Loose => usize::MAX,
        };
        let mut untried = if self.city_neighbors.beside_m > tolerated {
            4
        } else {
            0
        };
        while !Side::ALL[untried..]
            .iter()
            .any(|&side| self.builder.advance(side))
        {
            untried = match self.builder.retreat() {
                Some(side) => side as usize + 1,
                None if self.next_m() || self.next_size() => 0,
                None => return false,
            };
            self.laid.pop();
        }
        self.laid.push(self.builder.head);
        self.city_neighbors =
            CityNeighbors::of(&self.builder, self.builder.grid().m, self.builder.head);
        true
    }

    fn next_m(&mut self) -> bool {
        let m = self.builder.grid().m;
        self.builder.set(m, code::EMPTY);
        let next = (m + 1..self.builder.grid().cells.len())
            .find(|&at| self.builder.cell(at) == code::EMPTY);
        next.map(|at| self.builder.start(at)).is_some()
    }

    /// For each number of rows, the fewest columns that come after the current size; the least of those is next.
    fn next_size(&mut self) -> bool {
        let current = (self.builder.puzzle.cells(), self.builder.grid().rows());
        let next = self.options.rows.clone().filter_map(|rows| {
            let fewest = (current.0 / rows).max(*self.options.cols.start());
            (fewest..=*self.options.cols.end())
                .map(|cols| (rows * cols, rows))
                .find(|&size| size > current)
        });
        let Some((cells, rows)) = next.min() else {
            return false;
        };
        self.builder.clear(rows, cells / rows);
        self.builder.start(self.builder.grid().index(1, 1));
        true
    }
}
