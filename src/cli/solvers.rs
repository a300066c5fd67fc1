//! `pipefuzz solvers`

use anyhow::Result;

use super::Exit;
use super::terminal::print;
use crate::solvers;

pub(super) fn run() -> Result<Exit> {
    let width = solvers::all()
        .map(|solver| solver.name.len())
        .max()
        .unwrap_or(0);
    for solver in solvers::all() {
        let status = solver
            .wrong_from
            .map_or("right".into(), |profile| format!("wrong from {profile}"));
        print(format!(
            "{:width$}  {status:20}  {}",
            solver.name, solver.about
        ))?;
    }
    Ok(Exit::Clean)
}
