//! The names of the files and folders that belong to one solver.

use crate::campaign::Failure;
use crate::campaign::run_folder::State;

pub(super) const FAILURES: &str = "failures";
/// The name of a failure's file starts with all of a solver's name, if that has at most this many characters.
const SHORT_NAME: usize = 40;
/// A file's name may have 255 bytes, and the verdict and the traits take up to 100.
const BYTES_KEPT: usize = 120;
/// Windows takes these for devices, whatever follows the dot.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// For each solver, the start of the paths of its failures within the run folder.
pub(super) fn failure_stems(state: &State) -> Vec<String> {
    let stems = stems(
        &state
            .tally
            .solvers
            .iter()
            .map(|stats| stats.name.as_str())
            .collect::<Vec<_>>(),
        SHORT_NAME,
    );
    let numbered = |(solver, stem): (usize, &String)| match stems[..solver]
        .iter()
        .filter(|other| other.to_lowercase() == stem.to_lowercase())
        .count()
    {
        0 => format!("{FAILURES}/{stem}"),
        namesakes => format!("{FAILURES}/{stem}+{namesakes}"),
    };
    stems.iter().enumerate().map(numbered).collect()
}

pub(super) fn failure_file(stem: &str, failure: &Failure) -> String {
    let traits: String = failure
        .puzzle
        .traits()
        .iter()
        .map(|member| format!(".{}", member.name()))
        .collect();
    format!("{stem}.{}{traits}.in", failure.verdict)
}

/// Names that need no care in a path. One that is longer than `short` loses the leading folders that tell nothing:
/// those that it shares with every other name that starts as it does.
pub(super) fn stems(names: &[&str], short: usize) -> Vec<String> {
    let stem = |name: &&str| {
        let first_folder = name.split_inclusive('/').next().unwrap_or_default();
        let kin: Vec<&&str> = names
            .iter()
            .filter(|other| other.starts_with(first_folder))
            .collect();
        let kin = if kin.len() > 1 {
            kin
        } else {
            names.iter().collect()
        };
        let mut start = 0;
        for (slash, _) in name.match_indices('/') {
            if name[start..].chars().count() > short
                && kin.iter().all(|other| other.starts_with(&name[..=slash]))
            {
                start = slash + 1;
            }
        }
        safe(&name[start..])
    };
    names.iter().map(stem).collect()
}

fn safe(name: &str) -> String {
    let plain = |symbol: char| {
        if symbol.is_alphanumeric() || ".-".contains(symbol) {
            symbol
        } else {
            '_'
        }
    };
    let mut name: String = name.chars().map(plain).collect();
    if name.len() > BYTES_KEPT {
        // The start tells whose it is, and the end which file.
        let boundary = |from: usize| {
            (from..)
                .find(|&at| name.is_char_boundary(at))
                .unwrap_or(from)
        };
        name.replace_range(
            boundary(BYTES_KEPT * 2 / 3)..boundary(name.len() - BYTES_KEPT / 4),
            "--",
        );
    }
    let name = name
        .trim_start_matches(['.', '-', '_'])
        .trim_end_matches('.');
    let first = name.split('.').next().unwrap_or(name).to_lowercase();
    match name {
        "" => "program".into(),
        _ if DEVICES.contains(&first.trim_end_matches(char::is_numeric)) => {
            format!("program_{name}")
        }
        _ => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_the_folder_that_tells_whose_it_is() {
        let deep = |student: &str| {
            format!("term/class/{student}/gas-pipes-project/src/main/java/Main.java")
        };
        let names = [
            &deep("kim"),
            &deep("lee"),
            "faulty/never-plus",
            "aux.c",
            "COM1.py",
            "...",
        ];
        let own = |student: &str| format!("{student}_gas-pipes-project_src_main_java_Main.java");
        let expected = [
            &own("kim"),
            &own("lee"),
            "faulty_never-plus",
            "program_aux.c",
            "program_COM1.py",
            "program",
        ];
        assert_eq!(stems(&names, SHORT_NAME), expected);
        let long = safe(&format!("김{}/main.py", "가".repeat(200)));
        assert!(long.len() <= BYTES_KEPT && long.starts_with('김') && long.ends_with("main.py"));
    }
}
