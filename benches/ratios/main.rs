//! Pipefuzz beside other ways of doing the same work: `cargo bench --bench ratios`.
//!
//! An argument, as in `-- neighbors.py`, keeps only the rows that hold it.

mod modes;
mod other_ways;
mod process_group;
mod sandbox;
mod table;

const PIPEFUZZ: &str = env!("CARGO_BIN_EXE_pipefuzz");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> anyhow::Result<()> {
    // In memory where possible, so that no baseline is slowed by a disk.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    std::env::set_current_dir(&folder)?;
    table::head();
    other_ways::rows()?;
    sandbox::rows()?;
    modes::rows()
}

fn example(name: &str) -> String {
    format!("{PROJECT}/examples/programs/right/{name}")
}
