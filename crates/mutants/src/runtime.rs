//! What the built-in styles and their mutants run on.
//!
//! A mutant may index out of range, divide by zero or loop. A panic would cost more than the run, so such a fault
//! takes away all its steps, and each loop returns once they are gone.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

pub(crate) type Solve = fn(&Table<char>, i32, i32);
/// A row and a column counted from 1, and a block.
pub(crate) type Printed = (i32, i32, char);

/// No route of the largest board is this long, and this many frames fit the stack of any thread.
const DEEPEST_RECURSION: i32 = 1500;

/// What an index off the board does. One slip is a crash in one language, and a rare wrong answer in the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Indexing {
    /// It reads zero and writes nothing, as in a large global array.
    AsInC,
    /// A negative index counts from the end, and any other is a fault.
    AsInPython,
}

thread_local! {
    static ACTIVE_SLIP: Cell<u32> = const { Cell::new(u32::MAX) };
    static STEPS_LEFT: Cell<i32> = const { Cell::new(0) };
    static DEPTH: Cell<i32> = const { Cell::new(0) };
    static INDEXING: Cell<Indexing> = const { Cell::new(Indexing::AsInC) };
    static LEFT_THE_BOARD: Cell<bool> = const { Cell::new(false) };
    static PRINTED: Cell<Option<Printed>> = const { Cell::new(None) };
}

/// Runs a solver with one slip switched on, or none. Returns the steps that it took, if it printed just `expected`.
pub(crate) fn run(
    solve: Solve,
    slip: Option<(u32, Indexing)>,
    grid: &Table<char>,
    expected: Printed,
    steps: i32,
) -> Option<i32> {
    let (slip, indexing) = slip.unwrap_or((u32::MAX, Indexing::AsInPython));
    ACTIVE_SLIP.set(slip);
    INDEXING.set(indexing);
    LEFT_THE_BOARD.set(false);
    STEPS_LEFT.set(steps);
    PRINTED.set(None);
    solve(grid, grid.rows, grid.cols);
    (STEPS_LEFT.get() >= 0 && PRINTED.get() == Some(expected)).then(|| steps - STEPS_LEFT.get())
}

/// Whether the last run on this thread indexed off the board.
pub fn left_the_board() -> bool {
    LEFT_THE_BOARD.get()
}

#[cold]
fn fault() {
    STEPS_LEFT.set(-1);
}

#[inline]
pub(crate) fn take_step() -> bool {
    STEPS_LEFT.set(STEPS_LEFT.get() - 1);
    STEPS_LEFT.get() >= 0
}

/// One call of a recursive function.
pub(crate) struct Frame;

impl Frame {
    #[inline]
    pub(crate) fn enter() -> Frame {
        if DEPTH.replace(DEPTH.get() + 1) > DEEPEST_RECURSION {
            fault();
        }
        Frame
    }
}

impl Drop for Frame {
    #[inline]
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// Prints an answer. A second one is wrong, as it is on a judge.
pub(crate) fn answer(row: i32, col: i32, block: char) {
    if PRINTED.replace(Some((row, col, block))).is_some() {
        fault();
    }
}

#[inline]
pub(crate) fn has(symbols: &str, cell: char) -> bool {
    symbols.bytes().any(|symbol| char::from(symbol) == cell)
}

/// An index as Python takes it: a negative one counts from the end, and one out of range is a fault.
#[inline]
fn position(index: i32, length: i32) -> usize {
    let wrapped = if index < 0 { index + length } else { index };
    if (0..length).contains(&wrapped) {
        return wrapped as usize;
    }
    fault();
    0
}

#[inline]
pub(crate) fn pick<T: Copy, const N: usize>(items: [T; N], index: i32) -> T {
    items[position(index, N as i32)]
}

/// A list of lists.
#[derive(Clone)]
pub(crate) struct Table<T> {
    pub(crate) rows: i32,
    pub(crate) cols: i32,
    /// The board, then a zero to read from off it, and then a cell to write to off it.
    cells: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    pub(crate) fn new(rows: i32, cols: i32, fill: T) -> Table<T> {
        let rows = rows.max(1);
        let cols = cols.max(1);
        let mut cells = vec![fill; (rows * cols) as usize + 2];
        cells[(rows * cols) as usize] = T::default();
        Table { rows, cols, cells }
    }

    /// Reads a board that has a frame of zeros.
    #[inline]
    pub(crate) fn or_zero(&self, row: i32, col: i32) -> T {
        if (0..self.rows).contains(&row) && (0..self.cols).contains(&col) {
            self[(row, col)]
        } else {
            T::default()
        }
    }
}

impl<T> Table<T> {
    #[inline]
    fn offset(&self, (row, col): (i32, i32), is_write: bool) -> usize {
        let is_inside = (row as u32) < self.rows as u32 && (col as u32) < self.cols as u32;
        if is_inside {
            (row * self.cols + col) as usize
        } else {
            self.offset_outside(row, col, is_write)
        }
    }

    #[cold]
    fn offset_outside(&self, row: i32, col: i32, is_write: bool) -> usize {
        LEFT_THE_BOARD.set(true);
        match INDEXING.get() {
            Indexing::AsInC => self.cells.len() - 2 + usize::from(is_write),
            Indexing::AsInPython => {
                position(row, self.rows) * self.cols as usize + position(col, self.cols)
            }
        }
    }
}

impl<T> Index<(i32, i32)> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: (i32, i32)) -> &T {
        &self.cells[self.offset(place, false)]
    }
}

impl<T> IndexMut<(i32, i32)> for Table<T> {
    #[inline]
    fn index_mut(&mut self, place: (i32, i32)) -> &mut T {
        let offset = self.offset(place, true);
        &mut self.cells[offset]
    }
}

/// 0, or the number from 1 of the active slip among the `count` that start at `first`.
#[inline(always)]
pub(crate) fn slip(first: u32, count: u32) -> u32 {
    let nth = ACTIVE_SLIP.get().wrapping_sub(first);
    if nth < count { rarely(nth + 1) } else { 0 }
}

/// Tells the compiler which way the branch goes, so that the right code is the straight path.
#[cold]
#[inline(never)]
fn rarely(slip: u32) -> u32 {
    slip
}

/// Each comparison, and the three that are written for it by mistake.
macro_rules! comparisons {
    ($($name:ident: $right:tt, $first:tt $second:tt $third:tt;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name<T: PartialOrd>(slip: u32, a: T, b: T) -> bool {
            match slip { 0 => a $right b, 1 => a $first b, 2 => a $second b, _ => a $third b }
        }
    )*};
}

comparisons! {
    less: <, <= > !=;
    at_most: <=, < >= ==;
    greater: >, >= < !=;
    at_least: >=, > <= ==;
    equal: ==, != <= >=;
    unequal: !=, == < >;
}

/// Each operation, and the one that is written for it by mistake.
macro_rules! operations {
    ($($name:ident: $right:expr, $wrong:expr;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name(slip: u32, a: i32, b: i32) -> i32 {
            let result = if slip == 0 { $right(a, b) } else { $wrong(a, b) };
            result.unwrap_or_else(|| {
                fault();
                0
            })
        }
    )*};
}

operations! {
    add: i32::checked_add, i32::checked_sub;
    subtract: i32::checked_sub, i32::checked_add;
    multiply: i32::checked_mul, i32::checked_add;
    divide: i32::checked_div, i32::checked_rem;
    remainder: i32::checked_rem, i32::checked_div;
    shift_left: |a: i32, b| a.checked_shl(b as u32), |a: i32, b| a.checked_shr(b as u32);
    shift_right: |a: i32, b| a.checked_shr(b as u32), |a: i32, b| a.checked_shl(b as u32);
}

#[inline(always)]
pub(crate) fn off_by_one(slip: u32, bound: i32) -> i32 {
    bound + [0, 1, -1][slip as usize]
}

/// `+=` or `-=`. The slips are the other sign, and a plain `=`.
#[inline(always)]
pub(crate) fn update(slip: u32, target: &mut i32, sign: i32, amount: i32) {
    *target = if slip == 2 {
        amount
    } else {
        add(slip, *target, amount.wrapping_mul(sign))
    };
}
