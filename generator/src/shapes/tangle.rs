//! Irregular knots.
//!
//! Take four cells in a square and toggle the four joints between them. Every cell keeps an even number of openings,
//! so after any number of such twists the board holds one route from M to Z, and perhaps some rings, which are dropped.

use super::Attempt;
use crate::Side;
use crate::layout::code;

impl Attempt<'_> {
    pub(super) fn tangle(&mut self) -> Option<()> {
        self.seed_route()?;
        let seed_length = self.builder.route.len();
        // Twisting every other square crosses every cell, so a checkered start gives the dense tangles.
        let checkered = u8::from(self.rng.one_in(2));
        let noise = self.rng.between(16, 112) as u8;
        let stride = self.builder.grid().stride();
        let squares = &mut self.buffers.squares;
        squares.resize(self.builder.grid().cells.len(), 0);
        self.rng.fill(squares);
        for (row, line) in squares.chunks_mut(stride).enumerate() {
            for (col, square) in line.iter_mut().enumerate() {
                *square = u8::from(*square < noise) ^ ((row as u8 ^ col as u8) & checkered);
            }
        }
        self.twist();
        (self.builder.route.len() > seed_length).then_some(())
    }

    /// Twists a few squares of a regular plan.
    pub(super) fn knot(&mut self) {
        let (rows, cols) = self.size();
        let length = self.builder.grid().cells.len();
        self.buffers.squares.clear();
        self.buffers.squares.resize(length, 0);
        let most = self.rng.pick(&[2, (rows + cols) / 4]);
        for _ in 0..self.rng.between(1, most) {
            self.buffers.squares[self.rng.below(length)] = 1;
        }
        self.twist();
    }

    /// Twists each square that is marked 1, by the index of its top left cell, unless it would touch a city or a fence.
    fn twist(&mut self) {
        let grid = &mut self.builder.puzzle.grid;
        let stride = grid.stride();
        let cells = &grid.cells[..];
        let inner = cells.len() - stride - 1;
        let squares = &mut self.buffers.squares[..inner];
        let field = &mut self.buffers.field;
        let corner = |offset: usize| cells[offset..offset + inner].iter();
        let corners = corner(0)
            .zip(corner(1))
            .zip(corner(stride).zip(corner(stride + 1)));
        for (square, ((a, b), (c, d))) in squares.iter_mut().zip(corners) {
            *square &= u8::from(a | b | c | d <= code::CROSS);
        }

        field.clone_from(&grid.cells);
        let square = |offset: usize| squares[offset..].iter();
        let around = square(0)
            .zip(square(1))
            .zip(square(stride).zip(square(stride + 1)));
        for (cell, ((up_left, up_right), (down_left, down_right))) in
            field[stride + 1..].iter_mut().zip(around)
        {
            *cell ^= (up_left ^ up_right)
                | (up_right ^ down_right) << 1
                | (down_right ^ down_left) << 2
                | (down_left ^ up_left) << 3;
        }
        self.lay_from_field();
    }

    fn lay_from_field(&mut self) {
        let (rows, cols) = self.size();
        let m = self.builder.grid().m;
        let z = self.builder.grid().z;
        self.builder.clear(rows, cols);
        self.builder.start(m);
        let offsets = self.builder.offsets;
        let field = &self.buffers.field[..];
        let cells = &mut self.builder.puzzle.grid.cells[..];
        let route = &mut self.builder.route;
        let feeds_m = |side: &Side| field[offsets.beside(m, *side)] & side.opposite().bit() != 0;
        let mut heading = Side::ALL
            .into_iter()
            .find(feeds_m)
            .expect("no twist touches M");
        let mut at = offsets.beside(m, heading);
        while at != z {
            let entry = heading.opposite().bit();
            if field[at] != code::CROSS {
                heading = Side::numbered((field[at] ^ entry).trailing_zeros() as usize);
            }
            cells[at] |= entry | heading.bit();
            route.push(at as u32);
            at = offsets.beside(at, heading);
        }
        route.push(z as u32);
        self.builder.puzzle.grid.set_cities(m, z);
    }
}
