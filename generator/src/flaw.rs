//! Why a grid is no puzzle.

use crate::Answer;

/// The reason that a grid is no puzzle. `Display` gives the row, the column and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row}, column {col}: {cause}")]
pub struct Flaw {
    pub(crate) row: usize,
    pub(crate) col: usize,
    pub(crate) cause: FlawKind,
}

impl Flaw {
    /// The row and column of the cell at fault, counted from 1.
    pub fn place(&self) -> (usize, usize) {
        (self.row, self.col)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FlawKind {
    #[error("more than one block opens onto M")]
    ManyPipesAtM,
    #[error("no block opens onto M, and no empty cell is beside it")]
    ShutIn,
    #[error("the pipe leaves the board")]
    LeavesBoard,
    #[error("the gas runs into the closed side of this block")]
    ClosedSide,
    #[error("the pipe leads back into M")]
    BackIntoM,
    #[error("two blocks are missing or more: one here, and one at row {0}, column {1}")]
    SecondGap(usize, usize),
    #[error("the plan is already complete: the gas reaches Z and no block is missing")]
    NoGap,
    #[error("two different blocks complete the plan: `{0}` and `{1}`")]
    TwoAnswers(Answer, Answer),
    #[error("this block is part of a ring that no gas enters")]
    Ring,
    #[error("the gas passes this crossing one way only")]
    HalfUsedCrossing,
    #[error("no gas reaches this block")]
    StrayBlock,
}
