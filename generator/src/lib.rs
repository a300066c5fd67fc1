//! The rules of the pipe puzzle CIJEVI, and ways to make puzzles. This crate opens no file and starts no process.
//!
//! ```
//! use pipefuzz_generator::{Generator, Options, validate};
//!
//! let mut generator = Generator::new(Options::new(7).rows(5..=5).cols(8..=8))?;
//! let puzzle = generator.case(0).clone();
//! assert_eq!(validate(puzzle.grid().clone())?, puzzle);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod cases;
mod city_neighbors;
mod enumerate;
mod flaw;
mod gap;
mod generate;
mod grid;
mod layout;
mod options;
mod profile;
mod puzzle;
mod rng;
mod route;
mod route_builder;
mod shapes;
mod shrink;
mod text;
mod validate;

pub use block::{Block, Cell, Side};
pub use flaw::Flaw;
pub use generate::Generator;
pub use grid::Grid;
pub use options::{Options, OptionsError};
pub use profile::{Profile, Trait, Traits};
pub use puzzle::{Answer, Puzzle};
pub use shapes::Shape;
pub use text::ReadError;
pub use validate::validate;

/// What the `pipefuzz` crate of the same version needs. No part of the API: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::cases::Cases;
    pub use crate::enumerate::Enumerator;
    pub use crate::generate::last_shape;
    pub use crate::grid::{JUDGE_SIDE, MAX_SIDE};
    pub use crate::layout::{Layout, code};
    pub use crate::rng::CaseRng;
    pub use crate::route::{Place, rebuild, route};
    pub use crate::shrink::shrink;
    pub use crate::text::{read_exact, write_text};
}
