//! The files that a setter starts from.

use std::path::{self, Path};

use anyhow::Result;

use super::{Package, programs, statement};
use crate::judge::task::Task;

pub(crate) fn init(folder: &Path) -> Result<()> {
    let name = path::absolute(folder)?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let name: String = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(40)
        .collect();
    let name = if name.is_empty() {
        Task::default().name
    } else {
        name
    };
    let mut files = Package::default();
    files.add(
        "task.toml",
        include_str!("templates/task.toml").replace("{name}", &name),
    );
    files.add("statement.en.md", statement::ENGLISH.template);
    files.add("model.cpp", programs::ACCEPTED);
    files.add("samples/1.in", "1 5\nM-.-Z\n");
    files.add("samples/2.in", "3 5\nM-4..\n..|..\n...-Z\n");
    files.add(
        "tricky/gap-is-a-crossing.in",
        "4 5\n..14.\nM-.3.\n..|..\n..Z..\n",
    );
    files.write_folder(folder)
}
