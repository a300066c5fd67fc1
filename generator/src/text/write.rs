//! Writing a grid as a judge's input.

use std::fmt;
use std::io::Write;

use crate::layout::code;
use crate::{Block, Grid};

/// The frame between two rows becomes the line end, so a board is written in one sweep.
const SYMBOLS: [u8; 256] = {
    let mut symbols = [b'.'; 256];
    let mut index = 0;
    while index < Block::ALL.len() {
        symbols[code::of(Block::ALL[index]) as usize] = Block::ALL[index].symbol() as u8;
        index += 1;
    }
    symbols[code::M as usize] = b'M';
    symbols[code::Z as usize] = b'Z';
    symbols[code::FRAME as usize] = b'\n';
    symbols
};

/// Appends what `Display` would write.
pub fn write_text(grid: &Grid, text: &mut Vec<u8>) {
    let board = &grid.cells[grid.stride()..=(grid.rows() + 1) * grid.stride()];
    text.reserve("2000 2000".len() + board.len());
    write!(text, "{} {}", grid.rows(), grid.cols()).expect("a Vec takes any write");
    text.extend(board.iter().map(|&cell| SYMBOLS[usize::from(cell)]));
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write_text(self, &mut text);
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}
