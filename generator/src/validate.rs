//! The rules: whether a grid is a puzzle, and if not, why.

use crate::flaw::{Flaw, FlawKind};
use crate::layout::{Offsets, code};
use crate::{Answer, Block, Grid, Puzzle, Side, Trait, Traits};

/// Finds the answer and the traits of a grid, or the reason that it is no puzzle, in time linear in the board.
pub fn validate(mut grid: Grid) -> Result<Puzzle, Flaw> {
    let mut plan = Network {
        offsets: Offsets::new(grid.stride()),
        grid: &mut grid,
    };
    let (gap, block, steps) = plan.only_completion()?;
    let answer = plan.answer(gap, block);
    let traits = plan.traits(gap, block);
    Ok(Puzzle {
        grid,
        answer,
        traits,
        steps,
    })
}

/// Gas about to enter the cell `at`, having passed `steps` blocks.
#[derive(Clone, Copy)]
struct Gas {
    at: usize,
    heading: Side,
    steps: usize,
}

/// A block tried in an empty cell, and where the gas then stopped.
#[derive(Clone, Copy)]
struct Trial {
    start: Gas,
    block: Block,
    end: Gas,
}

struct Network<'a> {
    grid: &'a mut Grid,
    offsets: Offsets,
}

impl Network<'_> {
    /// In any completion the gas takes the pipes that exist, so the gap is the first empty cell that it meets.
    fn only_completion(&mut self) -> Result<(usize, Block, usize), Flaw> {
        let passes = self.passes();
        let mut completion: Option<Trial> = None;
        let mut nearest: Option<Trial> = None;
        for start in self.arrivals_at_gap(passes)?.into_iter().flatten() {
            for block in Block::ALL
                .into_iter()
                .filter(|block| block.opens(start.heading.opposite()))
            {
                self.grid.cells[start.at] = code::of(block);
                let trial = Trial {
                    start,
                    block,
                    end: self.flow(start, |_| ()),
                };
                self.grid.cells[start.at] = code::EMPTY;
                let needed = passes + if block == Block::Cross { 2 } else { 1 };
                if trial.end.at == self.grid.z && trial.end.steps == needed {
                    if let Some(first) = completion.replace(trial) {
                        let first = self.answer(first.start.at, first.block);
                        return Err(self.flaw(
                            start.at,
                            FlawKind::TwoAnswers(first, self.answer(start.at, block)),
                        ));
                    }
                } else if nearest.is_none_or(|best| self.promise(trial) > self.promise(best)) {
                    nearest = Some(trial);
                }
            }
        }
        match (completion, nearest) {
            (Some(trial), _) => Ok((trial.start.at, trial.block, trial.end.steps)),
            (None, Some(trial)) => {
                self.grid.cells[trial.start.at] = code::of(trial.block);
                Err(self.explain(trial.end, trial.start.at))
            }
            (None, None) => Err(self.flaw(self.grid.m, FlawKind::ShutIn)),
        }
    }

    /// The failed trial that came nearest to a complete plan is the one worth explaining.
    fn promise(&self, trial: Trial) -> (bool, usize, bool) {
        (
            trial.end.at == self.grid.z,
            trial.end.steps,
            trial.block != Block::Cross,
        )
    }

    fn passes(&self) -> usize {
        // A byte holds the sum of 64 cells, and sums of bytes vectorise best.
        let of_cell =
            |&cell: &u8| u8::from(code::is_block(cell)).wrapping_add(u8::from(cell == code::CROSS));
        self.grid
            .cells
            .chunks(64)
            .map(|chunk| usize::from(chunk.iter().map(of_cell).fold(0, u8::wrapping_add)))
            .sum()
    }

    fn departures(&self) -> [Gas; 4] {
        Side::ALL.map(|heading| Gas {
            at: self.offsets.beside(self.grid.m, heading),
            heading,
            steps: 0,
        })
    }

    fn can_enter(&self, gas: &Gas) -> bool {
        self.grid.cells[gas.at] & gas.heading.opposite().bit() != 0
    }

    fn arrivals_at_gap(&self, passes: usize) -> Result<[Option<Gas>; 4], Flaw> {
        let if_empty = |gas: Gas| (self.grid.cells[gas.at] == code::EMPTY).then_some(gas);
        let mut pipes = self
            .departures()
            .into_iter()
            .filter(|gas| self.can_enter(gas));
        let Some(pipe) = pipes.next() else {
            return Ok(self.departures().map(if_empty));
        };
        if pipes.next().is_some() {
            return Err(self.flaw(self.grid.m, FlawKind::ManyPipesAtM));
        }
        let end = self.flow(pipe, |_| ());
        match if_empty(end) {
            Some(gas) => Ok([Some(gas), None, None, None]),
            None if end.at == self.grid.z && end.steps == passes => {
                Err(self.flaw(end.at, FlawKind::NoGap))
            }
            None => Err(self.explain(end, end.at)),
        }
    }

    #[inline]
    fn pass(&self, gas: Gas) -> Gas {
        let cell = self.grid.cells[gas.at];
        let exit = if cell == code::CROSS {
            gas.heading.bit()
        } else {
            cell ^ gas.heading.opposite().bit()
        };
        let heading = Side::numbered(exit.trailing_zeros() as usize);
        Gas {
            at: self.offsets.beside(gas.at, heading),
            heading,
            steps: gas.steps + 1,
        }
    }

    /// Gas that came from M cannot circle, since every step can be undone in one way only.
    #[inline]
    fn flow(&self, mut gas: Gas, mut visit: impl FnMut(usize)) -> Gas {
        while self.can_enter(&gas) {
            visit(gas.at);
            gas = self.pass(gas);
        }
        gas
    }

    fn explain(&self, end: Gas, filled: usize) -> Flaw {
        let before = self.offsets.beside(end.at, end.heading.opposite());
        let (row, col) = self.grid.place(filled);
        match self.grid.cells[end.at] {
            code::Z => self.unused_pipe(end),
            code::M => self.flaw(before, FlawKind::BackIntoM),
            code::FRAME => self.flaw(before, FlawKind::LeavesBoard),
            code::EMPTY => self.flaw(end.at, FlawKind::SecondGap(row, col)),
            _ => self.flaw(end.at, FlawKind::ClosedSide),
        }
    }

    fn unused_pipe(&self, at_z: Gas) -> Flaw {
        let cells = &self.grid.cells;
        let mut visits = vec![0_u8; cells.len()];
        let heading = at_z.heading.opposite();
        self.flow(
            Gas {
                at: self.offsets.beside(at_z.at, heading),
                heading,
                steps: 0,
            },
            |at| visits[at] += 1,
        );
        let unreached = (0..cells.len()).find(|&at| code::is_block(cells[at]) && visits[at] == 0);
        let half_used = (0..cells.len()).find(|&at| cells[at] == code::CROSS && visits[at] == 1);
        match (unreached, half_used) {
            (Some(at), _) if self.is_on_ring(at) => self.flaw(at, FlawKind::Ring),
            (_, Some(at)) => self.flaw(at, FlawKind::HalfUsedCrossing),
            (at, None) => self.flaw(at.unwrap_or(at_z.at), FlawKind::StrayBlock),
        }
    }

    fn is_on_ring(&self, at: usize) -> bool {
        let heading = Side::numbered(self.grid.cells[at].trailing_zeros() as usize).opposite();
        let mut gas = Gas {
            at,
            heading,
            steps: 0,
        };
        while self.can_enter(&gas) {
            gas = self.pass(gas);
            if (gas.at, gas.heading) == (at, heading) {
                return true;
            }
        }
        false
    }

    fn traits(&self, gap: usize, block: Block) -> Traits {
        let mut traits = Traits::default();
        for city in [self.grid.m, self.grid.z] {
            for side in Side::ALL {
                let at = self.offsets.beside(city, side);
                let cell = self.grid.cells[at];
                let back = side.opposite();
                traits = traits
                    .with(Trait::CitiesTouch, cell == code::Z)
                    .with(Trait::GapFeedsCity, at == gap && block.opens(back))
                    .with(Trait::GapBesideCity, at == gap && !block.opens(back))
                    .with(
                        Trait::BlockBesideCity,
                        code::is_block(cell) && cell & back.bit() == 0,
                    );
            }
        }
        traits
    }

    fn answer(&self, gap: usize, block: Block) -> Answer {
        let (row, col) = self.grid.place(gap);
        Answer { row, col, block }
    }

    fn flaw(&self, at: usize, cause: FlawKind) -> Flaw {
        let (row, col) = self.grid.place(at);
        Flaw { row, col, cause }
    }
}
