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
pub use cases::Cases;
pub use enumerate::Enumerator;
pub use flaw::Flaw;
pub use generate::{Generator, last_shape};
pub use grid::{Grid, JUDGE_SIDE, MAX_SIDE};
pub use layout::{Layout, code};
pub use options::{Options, OptionsError};
pub use profile::{Profile, Trait, Traits};
pub use puzzle::{Answer, Puzzle};
pub use rng::CaseRng;
pub use route::{Place, rebuild, route};
pub use shapes::Shape;
pub use shrink::shrink;
pub use text::{ReadError, read_exact, write_text};
pub use validate::validate;
