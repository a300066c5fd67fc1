//! One source that holds many mutants. A variable of the environment picks the one that runs.

use std::collections::HashMap;

use super::changes::{Change, Site};
use super::syntax::Grammar;

pub(super) const VARIABLE: &str = "PIPEFUZZ_MUTANT";

/// It declares `getenv` under a name of ours, since a header could clash with the program's own names.
const C_PRELUDE: &str = r#"char* pipefuzz_getenv(const char*) __asm__("getenv");
static int pipefuzz_mutant(void) {
    static int number = -1;
    if (number < 0) {
        const char* digit = pipefuzz_getenv("PIPEFUZZ_MUTANT");
        for (number = 0; *digit; digit++) number = number * 10 + *digit - '0';
    }
    return number;
}
"#;
const JAVA_CLASS: &str = "\nfinal class PipefuzzMutant { static final int NUMBER = Integer.parseInt(System.getenv(\"PIPEFUZZ_MUTANT\")); }\n";

pub(super) struct Schema {
    pub(super) text: String,
    /// The change that stands alone on each of these lines, so that a compiler's error can be traced to it.
    change_on_line: HashMap<usize, usize>,
}

struct Writer<'a> {
    source: &'a str,
    changes: &'a [Change],
    active: &'static str,
    schema: Schema,
}

impl Schema {
    /// `numbers` picks from `changes`, which are in the order of the source with outer ones first.
    pub(super) fn new(
        source: &str,
        grammar: Grammar,
        changes: &[Change],
        numbers: &[usize],
    ) -> Schema {
        let (before, active, after) = if grammar == Grammar::Java {
            ("", "PipefuzzMutant.NUMBER", JAVA_CLASS)
        } else {
            (C_PRELUDE, "pipefuzz_mutant()", "")
        };
        let mut writer = Writer {
            source,
            changes,
            active,
            schema: Schema {
                text: before.into(),
                change_on_line: HashMap::new(),
            },
        };
        writer.write(0, source.len(), numbers);
        writer.schema.text += after;
        writer.schema
    }

    /// The changes that a compiler's message about the file `name` finds fault with.
    pub(super) fn blamed(&self, message: &str, name: &str) -> Vec<usize> {
        let line_of = |error: &str| {
            error
                .strip_prefix(name)?
                .split(':')
                .nth(1)?
                .parse::<usize>()
                .ok()
        };
        let errors = message.lines().filter(|line| line.contains("error"));
        errors
            .filter_map(|error| self.change_on_line.get(&line_of(error)?))
            .copied()
            .collect()
    }
}

impl Writer<'_> {
    /// Writes the source from `at` to `end`, with the changes that lie in it.
    fn write(&mut self, mut at: usize, end: usize, mut numbers: &[usize]) {
        while let Some(Change { range, site, .. }) =
            numbers.first().map(|&number| &self.changes[number])
        {
            let (inside, rest) = numbers.split_at(
                numbers.partition_point(|&number| self.changes[number].range.start < range.end),
            );
            let (own, inner) = inside.split_at(
                inside
                    .iter()
                    .take_while(|&&number| self.changes[number].range == *range)
                    .count(),
            );
            let is_statement = *site == Site::Statement;
            self.schema.text += &self.source[at..range.start];
            self.schema.text += if is_statement { "{" } else { "(" };
            for &number in own {
                let active = self.active;
                let after = &self.changes[number].after;
                self.schema
                    .change_on_line
                    .insert(self.schema.text.matches('\n').count() + 2, number);
                self.schema.text += &if is_statement {
                    format!("\nif ({active} == {number}) {{ {after} }} else\n")
                } else {
                    format!("\n{active} == {number} ? ({after}) :\n")
                };
            }
            self.write(range.start, range.end, inner);
            self.schema.text += if is_statement { "}" } else { ")" };
            at = range.end;
            numbers = rest;
        }
        self.schema.text += &self.source[at..end];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::mutation::changes::changes;

    /// The expression in `w[...]`, with every operation in parentheses and each switch turned on.
    fn meaning(source: &str, grammar: Grammar) -> String {
        fn spelled(node: tree_sitter::Node, source: &str) -> String {
            let part = |index: u32| spelled(node.named_child(index).unwrap(), source);
            match node.kind() {
                "parenthesized_expression" => part(0),
                "conditional_expression" | "ternary_expression" => part(1),
                _ if node.child_count() == 0 => source[node.byte_range()].into(),
                _ => format!(
                    "({})",
                    node.children(&mut node.walk())
                        .map(|child| spelled(child, source))
                        .collect::<String>()
                ),
            }
        }
        let tree = grammar.parser().unwrap().parse(source, None).unwrap();
        let start = source.find("w[").unwrap() + 2;
        let end = source.find("];").unwrap();
        spelled(
            tree.root_node()
                .named_descendant_for_byte_range(start, end)
                .unwrap(),
            source,
        )
    }

    #[test]
    fn the_mutant_that_runs_is_the_edit_that_is_shown_for_every_pair_of_operators() {
        let operators = [
            "<=", ">=", "<", ">", "==", "!=", "+", "-", "*", "/", "%", "&&", "||", "&", "^", "|",
            "<<",
        ];
        let mut compared = 0;
        for (grammar, outline) in [
            (Grammar::C, "int f() { return w[@]; }"),
            (Grammar::Java, "class A { int f() { return w[@]; } }"),
        ] {
            for (first, second) in operators
                .iter()
                .flat_map(|first| operators.map(|second| (first, second)))
            {
                for expression in [
                    format!("a {first} b {second} c"),
                    format!("-a {first} !b {second} 0"),
                ] {
                    let source = outline.replace('@', &expression);
                    let changes = changes(&source, grammar).unwrap();
                    for (number, change) in changes.iter().enumerate() {
                        let runs = meaning(
                            &Schema::new(&source, grammar, &changes, &[number]).text,
                            grammar,
                        );
                        assert_eq!(
                            runs,
                            meaning(&change.applied_to(&source), grammar),
                            "{expression}: {}",
                            change.after
                        );
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 5000);
    }

    #[test]
    fn a_change_that_a_schema_would_distort_is_built_alone() {
        let site = |source: &str, after: &str| {
            changes(source, Grammar::Cpp)
                .unwrap()
                .into_iter()
                .find(|change| change.after == after)
                .unwrap()
                .site
        };
        assert_eq!(
            site("void f(int r, int c) { put(r); }", "c"),
            Site::Expression
        );
        assert_eq!(site("void f(int r, char c) { put(r); }", "c"), Site::Alone);
        assert_eq!(
            site(
                "#define TWICE(x) x * 2\nvoid f() { put(TWICE(a + b)); }",
                "a - b"
            ),
            Site::Alone
        );
    }

    #[test]
    fn changes_nest_and_an_error_is_traced_to_its_own() {
        let source = "int f(int a) { return a == 7; }";
        let changes = changes(source, Grammar::C).unwrap();
        let schema = Schema::new(source, Grammar::C, &changes, &[0, 2]);
        let body = schema
            .text
            .strip_prefix(C_PRELUDE)
            .unwrap()
            .replace("pipefuzz_mutant()", "M")
            .replace('\n', "");
        assert_eq!(
            body,
            "int f(int a) { return (M == 0 ? (a != 7) :a == (M == 2 ? (6) :7)); }"
        );
        let line = schema
            .text
            .lines()
            .position(|line| line.contains("(6)"))
            .unwrap()
            + 1;
        assert_eq!(
            schema.blamed(
                &format!("a.c:{line}:9: error: no\na.c:1:1: error: no"),
                "a.c"
            ),
            [2]
        );
    }
}
