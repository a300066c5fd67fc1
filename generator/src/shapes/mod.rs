//! The families of routes.

mod border;
mod ends;
mod frame;
mod lanes;
mod spiral;
mod tangle;
mod walk;
mod winding;
mod zigzag;

use std::fmt;

use crate::Traits;
use crate::rng::CaseRng;
use crate::route_builder::RouteBuilder;

/// Up to this many cells, a board has so few puzzles that a campaign should meet them all.
pub(crate) const SMALL_BOARD: usize = 20;

/// A family of routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A free random walk that crosses itself.
    Walk,
    /// A walk of a few blocks.
    Short,
    /// A maze-like route that fills the board.
    Winding,
    /// Rings that close in on a center, or open out from it.
    Spiral,
    /// Lanes back and forth.
    Serpentine,
    /// A route that hugs the border.
    Border,
    /// Lanes one way, crossed by lanes the other way. These are the longest routes.
    Weave,
    /// An irregular knot of turns and crossings.
    Tangle,
    /// A route that turns at nearly every cell. It is made only when it is asked for.
    Zigzag,
}

impl Shape {
    /// Every shape.
    pub const ALL: &[Shape] = {
        use Shape::*;
        &[
            Walk, Short, Winding, Spiral, Serpentine, Border, Weave, Tangle, Zigzag,
        ]
    };

    /// The default mix. It is part of what a seed means, so a new shape must stay out of it.
    pub(crate) const MIX: &[Shape] = {
        use Shape::*;
        &[
            Walk, Walk, Walk, Walk, Short, Winding, Spiral, Serpentine, Border, Weave, Weave,
            Tangle, Tangle,
        ]
    };

    /// The name that `--shape` takes.
    pub fn name(self) -> &'static str {
        [
            "walk",
            "short",
            "winding",
            "spiral",
            "serpentine",
            "border",
            "weave",
            "tangle",
            "zigzag",
        ][self as usize]
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Working memory, kept between cases.
#[derive(Clone, Default)]
pub(crate) struct Buffers {
    joints: Vec<u32>,
    squares: Vec<u8>,
    field: Vec<u8>,
}

/// One attempt at a complete plan. Its steps return `None` when the attempt has failed.
pub(crate) struct Attempt<'a> {
    pub(crate) builder: &'a mut RouteBuilder,
    pub(crate) buffers: &'a mut Buffers,
    pub(crate) rng: &'a mut CaseRng,
    /// The traits that the puzzle may have.
    pub(crate) aim: Traits,
}

impl Attempt<'_> {
    pub(crate) fn lay(&mut self, shape: Shape) -> Option<()> {
        match shape {
            Shape::Walk => self.walk(),
            Shape::Short => self.short(),
            Shape::Winding => self.winding(),
            Shape::Spiral => self.spiral(),
            Shape::Serpentine => self.serpentine(),
            Shape::Border => self.border(),
            Shape::Weave => self.weave(),
            Shape::Tangle => self.tangle(),
            Shape::Zigzag => self.zigzag(),
        }?;
        self.release_cities();
        Some(())
    }

    fn size(&self) -> (usize, usize) {
        (self.builder.grid().rows(), self.builder.grid().cols())
    }
}
