//! The cache gives what an empty one would, and keeps to its size.

use crate::workspace::{Workspace, signal, wait_until};

const ONE_CASE: &str = "--corpus cases/valid/one-row.in";
const USES_A_HEADER: &str =
    "#include <stdio.h>\n#include <gap.h>\nint main() { printf(\"1 %d -\", GAP); }";

#[test]
#[ignore = "needs gcc"]
fn a_header_counts_by_its_place_and_its_contents() {
    let workspace = Workspace::new();
    for (student, gap) in [("ann", 3), ("bob", 4)] {
        workspace.write(&format!("{student}/main.c"), USES_A_HEADER);
        workspace.write(&format!("{student}/gap.h"), format!("#define GAP {gap}"));
    }
    let fuzz = "pipefuzz fuzz main.c --cflags=-I. --corpus ../cases/valid/one-row.in";
    workspace
        .shell(&format!("cd ann && {fuzz} --out run"))
        .exits(0);
    workspace.shell(&format!("cd bob && {fuzz}")).exits(1);
    workspace
        .shell("touch -r ann/gap.h bob/gap.h && cp -p bob/gap.h ann/gap.h")
        .exits(0);
    workspace.shell(&format!("cd ann && {fuzz}")).exits(1);
    workspace
        .shell(&format!("cd ann && {fuzz} --out run --resume"))
        .exits(2)
        .says("main.c has changed");
}

#[test]
#[ignore = "needs gcc"]
fn a_saved_result_is_kept_until_a_header_changes() {
    let workspace = Workspace::new();
    workspace.write_changed("main.c", "neighbors.c", "\"...2.|1..3-.4..+\"", "TABLE");
    workspace.write("table.h", "#define TABLE \"...2.|1..3-.4..+\"");
    let check = "check main.c --cflags='-include table.h' --time 1ms --out out --resume";
    workspace.run(check).exits(0);
    workspace.run(check).exits(0).says("Nothing is run");
    workspace.write("table.h", "#define TABLE \"...2.|1..3-.4..-\"");
    workspace.run(check).exits(1);
}

#[test]
#[ignore = "needs Free Pascal"]
fn a_file_that_rust_or_pascal_includes_is_read_again() {
    let workspace = Workspace::unconfined();
    let part = workspace.path("part").display().to_string();
    workspace.write(
        "a.rs",
        format!(
            "#[path = \"{part}.rs\"] mod part; fn main() {{ println!(\"1 {{}} -\", part::GAP); }}"
        ),
    );
    workspace.write(
        "a.pas",
        format!("{{$I {part}.inc}}\nbegin writeln('1 ', Gap, ' -') end."),
    );
    for (gap, passes) in [(3, "1"), (4, "0")] {
        workspace.write("part.rs", format!("pub const GAP: u8 = {gap};"));
        workspace.write("part.inc", format!("const Gap = {gap};"));
        workspace
            .run(&format!("fuzz a.rs a.pas {ONE_CASE} --out run{gap}"))
            .exits(gap - 3);
        assert!(
            workspace
                .rows(&format!("run{gap}/summary.csv"))
                .iter()
                .all(|row| row["ok"] == passes)
        );
    }
}

#[test]
#[ignore = "needs gcc and python3"]
fn an_entry_that_was_filled_with_zeros_is_built_again() {
    let workspace = Workspace::new();
    let fuzz = format!(
        "PIPEFUZZ_CACHE=cache pipefuzz fuzz examples/programs/right/neighbors.{{c,py}} {ONE_CASE}"
    );
    workspace
        .shell(&format!(
            "{fuzz} && shred --exact -n 0 -z cache/*/main cache/*/main.py && {fuzz}"
        ))
        .exits(0);
}

#[test]
#[ignore = "needs python3"]
fn the_cache_drops_what_was_used_longest_ago_and_nothing_in_use() {
    let workspace = Workspace::new();
    for number in 0..12 {
        workspace.write(
            &format!("class/{number}.py"),
            format!("print('1 3 -') # {number}\n"),
        );
    }
    workspace.write("cache/0123456789abcdef0123456789abcdef/mine", "");
    let fuzz = |programs: &str, size: &str| {
        workspace.shell(&format!(
            "PIPEFUZZ_CACHE=cache PIPEFUZZ_CACHE_SIZE={size} pipefuzz fuzz {programs} {ONE_CASE}"
        ))
    };
    fuzz("class", "1K").exits(0);
    assert_eq!(workspace.shell("cat cache/*/main.py").out, "");
    for number in [0, 1, 2, 0, 3] {
        fuzz(&format!("class/{number}.py"), "100K").exits(0);
    }
    let kept = workspace.shell("cat cache/*/main.py").out;
    assert!(
        kept.contains("# 0") && kept.contains("# 3") && !kept.contains("# 1"),
        "{kept}"
    );
    assert!(
        workspace
            .path("cache/0123456789abcdef0123456789abcdef/mine")
            .exists()
    );
    fuzz("class", "lots")
        .exits(2)
        .says("PIPEFUZZ_CACHE_SIZE is `lots`");
}

#[test]
fn the_next_run_clears_away_a_build_that_was_killed() {
    let workspace = Workspace::unconfined();
    workspace.write_script("cc", r#"[ "$1" = --version ] || exec sleep 604"#);
    workspace.write("a.c", "");
    let mut command = workspace.command(crate::workspace::PIPEFUZZ);
    let child = command
        .args(["check", "a.c", "--cc", "./cc"])
        .env("PIPEFUZZ_CACHE", "cache")
        .spawn()
        .unwrap();
    let leftovers = || workspace.shell("find cache -name 'building-*'").out;
    wait_until(|| !leftovers().is_empty());
    signal(child, "KILL");
    assert_ne!(leftovers(), "");
    workspace
        .shell("PIPEFUZZ_CACHE=cache pipefuzz check a.c --cc true")
        .exits(2);
    assert_eq!(leftovers(), "");
}

#[test]
#[ignore = "needs g++"]
fn several_programs_with_all_the_headers_share_them_precompiled() {
    let workspace = Workspace::new();
    for name in ["a", "b", "c"] {
        workspace.write(
            &format!("class/{name}.cpp"),
            format!(
                "#include <bits/stdc++.h>\nint {name};\nint main() {{ std::cout << \"1 3 -\"; }}"
            ),
        );
    }
    workspace.shell("export PIPEFUZZ_CACHE=$PWD/own; pipefuzz fuzz class --corpus cases/valid/one-row.in --out run && find own -name '*.gch' -size +1M").exits(0).says(".gch");
}
