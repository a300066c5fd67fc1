//! Right solutions, written in the ways that people write them, clumsy ones too. `build.rs` makes mutants of each file.
//!
//! Only tests compile them as they stand. For the mutations to apply, every number is an `i32`, every cell is a `char`,
//! every result has a default, and a name that ends in `row`, `col` or `way` holds one.
#![allow(clippy::all, reason = "the clumsiness is the point")]

mod consuming_trace;
mod counting_recursion;
mod demands;
mod flat_index;
mod flood;
mod heading_ladder;
mod ladder_trace;
mod likely_cells;
mod local_fit;
mod marked_traces;
mod mask_board;
mod padded_masks;
mod previous_cell;
mod restart;
mod scan_blocks;
mod spreading_search;
mod trial_ladder;
mod two_traces;
mod unrolled_search;
mod visiting_search;
mod whole_check;

pub(super) const ALL: &[super::runtime::Solve] = &[
    consuming_trace::solve,
    counting_recursion::solve,
    demands::solve,
    flat_index::solve,
    flood::solve,
    heading_ladder::solve,
    ladder_trace::solve,
    likely_cells::solve,
    local_fit::solve,
    marked_traces::solve,
    mask_board::solve,
    padded_masks::solve,
    previous_cell::solve,
    restart::solve,
    scan_blocks::solve,
    spreading_search::solve,
    trial_ladder::solve,
    two_traces::solve,
    unrolled_search::solve,
    visiting_search::solve,
    whole_check::solve,
];
