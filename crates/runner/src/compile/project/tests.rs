use std::collections::BTreeSet;
use std::path::Path;

use super::{Files, Finder};
use crate::compile::{Language, Source};

struct Listed<'a>(&'a [(&'a str, &'a str)]);

impl Files for Listed<'_> {
    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let mut names = BTreeSet::new();
        for (path, _) in self.0 {
            if let Ok(rest) = Path::new("/").join(path).strip_prefix(folder)
                && let Some(first) = rest.iter().next()
            {
                names.insert((first.to_str().unwrap().into(), rest.iter().count() > 1));
            }
        }
        names.into_iter().collect()
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        let (_, text) = self
            .0
            .iter()
            .find(|(path, _)| Path::new("/").join(path) == file)?;
        Some(text.as_bytes().into())
    }
}

/// What the first file uses.
fn parts(files: &[(&str, &str)]) -> Vec<String> {
    let (name, text) = files[0];
    let path = Path::new("/").join(name);
    let source = Finder::new(&Listed(files)).with_project(
        Source::new(name, text),
        &path,
        Language::of(&path).unwrap(),
    );
    let parts = source.project.iter().flat_map(|project| &project.parts);
    parts.map(|part| part.path.clone()).collect()
}

#[test]
fn c_takes_its_headers_and_what_defines_their_names_but_no_old_copy_and_no_other_program() {
    let found = parts(&[
        (
            "p/src/main.c",
            "#include \"blocks.h\"\n#include <stdio.h>\nint main() { return open_at(size); }",
        ),
        ("p/include/blocks.h", "int open_at(int); extern int size;"),
        ("p/src/blocks.c", "int open_at(int at) { return at; }"),
        ("p/src/blocks_old.c", "int open_at(int at) { return 0; }"),
        ("p/src/more/sizes.c", "int other, size = 3;"),
        ("p/src/second.c", "int size; int main() {}"),
    ]);
    assert_eq!(
        found,
        ["include/blocks.h", "src/blocks.c", "src/more/sizes.c"]
    );
    let helper = ("b.cpp", "namespace n { int f() { return 1; } }");
    assert_eq!(
        parts(&[
            ("a.cpp", "namespace n { int f(); } int main() { n::f(); }"),
            helper
        ]),
        ["b.cpp"]
    );
    assert_eq!(
        parts(&[("a.cpp", "int f(); int main() { f(); } int f() {}"), helper]),
        [""; 0]
    );
}

#[test]
fn nothing_is_taken_from_outside_the_folder_and_nothing_that_is_no_source() {
    let outside = [
        ("secret.h", ""),
        ("secret.js", ""),
        ("secret.py", ""),
        ("secret.rs", ""),
        ("kim/key.txt", ""),
    ];
    for main in [
        (
            "kim/a.c",
            "#include \"../secret.h\"\n#include \"/secret.h\"\n#include \"key.txt\"\nint main() {}",
        ),
        ("kim/a.js", "require('../secret.js'); require('./key.txt')"),
        ("kim/a.py", "from .. import secret"),
        (
            "kim/a.rs",
            "include!(\"../secret.rs\"); fn main() { include_str!(\"key.txt\"); }",
        ),
    ] {
        assert_eq!(
            parts(&[&[main], &outside[..]].concat()),
            [""; 0],
            "{}",
            main.0
        );
    }
}

#[test]
fn python_follows_each_kind_of_import_but_not_into_a_solution_that_is_named_as_a_module() {
    let found = parts(&[
        (
            "a.py",
            "import queue, one as x\n# import unused\nfrom pkg import (\n  two,\n)",
        ),
        ("one.py", "try: import three\nexcept: pass"),
        ("three.py", ""),
        ("pkg/__init__.py", ""),
        ("pkg/two.py", "from .four import *"),
        ("pkg/four.py", ""),
        ("queue.py", "print(input())"),
        ("unused.py", ""),
    ]);
    assert_eq!(
        found,
        [
            "one.py",
            "pkg/__init__.py",
            "pkg/four.py",
            "pkg/two.py",
            "three.py"
        ]
    );
}

#[test]
fn java_and_kotlin_take_what_they_use_and_do_not_declare() {
    let found = parts(&[
        (
            "src/app/Main.java",
            "package app; import util.*; class Main { class Point {} Grid g; void main() {} }",
        ),
        ("src/app/Point.java", "class Point {}"),
        ("src/util/Grid.java", "class Grid { Side s; }"),
        ("src/util/Helpers.java", "enum Side {}"),
    ]);
    assert_eq!(found, ["util/Grid.java", "util/Helpers.java"]);
    let found = parts(&[
        ("Main.kt", "fun main() { 'a'.opens(SIDES) }"),
        ("Blocks.kt", "fun <T> Char.opens(a: T) = 1"),
        ("Sides.kt", "const val SIDES: Int = 4"),
        ("Unused.kt", "fun unused() { val opens = 1 }"),
    ]);
    assert_eq!(found, ["Blocks.kt", "Sides.kt"]);
}

#[test]
fn go_and_cargo_follow_their_manifests() {
    let found = parts(&[
        (
            "m/cmd/main.go",
            "package main\nimport \"ex.org/m/blocks\"\nfunc main() {}",
        ),
        ("m/cmd/read.go", "package main"),
        ("m/cmd/read_test.go", "package main"),
        ("m/blocks/b.go", "package blocks"),
        ("m/unused/u.go", "package unused"),
        ("m/go.mod", "module ex.org/m"),
    ]);
    assert_eq!(found, ["blocks/b.go", "cmd/read.go", "go.mod"]);
    let found = parts(&[
        (
            "app/src/main.rs",
            "#![doc = include_str!(\"../README.md\")] fn main() {}",
        ),
        (
            "app/Cargo.toml",
            "[package]\nname = 'app'\n[dependencies]\nlib = { path = '../lib' }",
        ),
        ("app/README.md", ""),
        ("app/target/made.rs", ""),
        ("lib/Cargo.toml", ""),
        ("lib/src/lib.rs", ""),
    ]);
    assert_eq!(
        found,
        [
            "app/Cargo.toml",
            "app/README.md",
            "lib/Cargo.toml",
            "lib/src/lib.rs"
        ]
    );
}
