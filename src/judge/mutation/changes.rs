//! The small changes that can be made to a source, found in its syntax tree.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result};
use pipefuzz_common::escape::visible;
use tree_sitter::{Node, Parser, Tree};

use super::names::Names;
use super::syntax::{Grammar, field, parent_kind};

const SYMBOLS: &str = ".MZ|-+1234";
/// Two names that differ only by one of these pairs are taken for a row and a column.
const AXES: [(&str, &str); 9] = [
    ("row", "col"),
    ("Row", "Col"),
    ("r", "c"),
    ("R", "C"),
    ("x", "y"),
    ("X", "Y"),
    ("i", "j"),
    ("n", "m"),
    ("h", "w"),
];

/// What holds a change, and so how one build can switch it on at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Expression,
    Statement,
    /// The change needs a build of its own, as when the compiler needs its value.
    Alone,
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// The line, counted from 1.
    pub(crate) line: usize,
    pub(crate) before: String,
    pub(crate) after: String,
    /// The bytes of the source that `before` takes.
    pub(super) range: Range<usize>,
    pub(super) site: Site,
    /// It uses another variable, which may be out of scope.
    pub(super) swaps_names: bool,
}

const CODE_CHARACTERS_SHOWN: usize = 70;

fn shown(code: &str) -> String {
    let code = visible(
        code.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .as_bytes(),
        false,
    );
    let rest = if code.chars().count() > CODE_CHARACTERS_SHOWN {
        "..."
    } else {
        ""
    };
    format!("`{code:.CODE_CHARACTERS_SHOWN$}{rest}`")
}

impl Change {
    /// Its place and what it does, in words.
    pub(crate) fn in_file(&self, file: &str) -> String {
        let is_removal = [";", "pass"].contains(&self.after.as_str());
        let after = if is_removal {
            "is left out".into()
        } else {
            format!("becomes {}", shown(&self.after))
        };
        format!("{file}:{}: {} {after}", self.line, shown(&self.before))
    }
    pub(super) fn applied_to(&self, text: &str) -> String {
        [
            &text[..self.range.start],
            &self.after,
            &text[self.range.end..],
        ]
        .concat()
    }
}

/// Every change, in the order of the source, outer ones first.
pub(super) fn changes(text: &str, grammar: Grammar) -> Result<Vec<Change>> {
    let mut parser = grammar.parser()?;
    let tree = parser
        .parse(text, None)
        .context("cannot parse the source")?;
    let mut nodes = Vec::new();
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if !is_left_alone(node) {
            nodes.push(node);
            waiting.extend(
                node.named_children(&mut node.walk())
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev(),
            );
        }
    }
    let finder = Finder::new(text, grammar, &nodes);
    let mut changes = Vec::new();
    for node in nodes {
        for mut change in finder.changes_of(node) {
            if change.site != Site::Statement && regroups(&mut parser, node, text, &change) {
                change.after = format!("({})", change.after);
            }
            changes.push(change);
        }
    }
    Ok(changes)
}

/// Whether the new text would bind to what stands around it, as `a || b` does in `a || b && c`. Such a change gets
/// parentheses, so that it means the same when it is typed in as when it is switched on in a schema.
fn regroups(parser: &mut Parser, node: Node, text: &str, change: &Change) -> bool {
    let is_operand = ["binary", "boolean", "comparison", "unary", "not_", "cast"]
        .iter()
        .any(|kind| parent_kind(node).contains(kind));
    let is_glued = text[..change.range.start].ends_with(|symbol: char| symbol.is_alphanumeric());
    if node.named_child_count() == 0 || !(is_operand || is_glued) {
        return false;
    }
    let start = change.range.start;
    let end = change.range.start + change.after.len();
    let spans_it = |tree: Tree| {
        tree.root_node()
            .named_descendant_for_byte_range(start, end)
            .is_some_and(|found| found.byte_range() == (start..end))
    };
    !parser
        .parse(change.applied_to(text), None)
        .is_some_and(spans_it)
}

/// What never runs, or is no code.
fn is_left_alone(node: Node) -> bool {
    let is_docstring = node.kind() == "string"
        && node
            .parent()
            .is_some_and(|parent| parent.kind() == "expression_statement");
    let is_preprocessor_test = matches!(field(node), Some("condition" | "name"))
        && parent_kind(node).starts_with("preproc");
    is_docstring
        || is_preprocessor_test
        || node.is_error()
        || node.kind().contains("import")
        || [
            "preproc_include",
            "type",
            "annotation",
            "package_declaration",
        ]
        .contains(&node.kind())
}

fn other_operators(operator: &str) -> &'static [&'static str] {
    match operator {
        "<" => &["<=", ">"],
        "<=" => &["<", "=="],
        ">" => &[">=", "<"],
        ">=" => &[">", "=="],
        "==" => &["!="],
        "!=" => &["=="],
        "+" | "*" => &["-"],
        "-" => &["+"],
        "%" => &["*"],
        "&&" => &["||"],
        "||" => &["&&"],
        "and" => &["or"],
        "or" => &["and"],
        "&" | "^" => &["|"],
        "|" => &["&"],
        "in" => &["not in"],
        "not in" => &["in"],
        "+=" => &["-=", "="],
        "-=" => &["+="],
        "|=" | "^=" => &["="],
        "++" => &["--"],
        "--" => &["++"],
        _ => &[],
    }
}

struct Finder<'a> {
    text: &'a str,
    grammar: Grammar,
    names: Names<'a>,
    /// The macros that take arguments.
    macros: HashSet<&'a str>,
}

impl<'a> Finder<'a> {
    fn new(text: &'a str, grammar: Grammar, nodes: &[Node]) -> Finder<'a> {
        let mut finder = Finder {
            text,
            grammar,
            names: Names::new(text, nodes),
            macros: HashSet::new(),
        };
        for &node in nodes {
            if node.kind() == "preproc_function_def" {
                finder.macros.extend(
                    node.child_by_field_name("name")
                        .map(|name| &text[name.byte_range()]),
                );
            }
        }
        finder
    }

    /// A schema puts both texts in one `?:` in parentheses. That would convert one name to the type of the other, and a
    /// macro would get an argument that binds in another way.
    fn differs_in_a_schema(&self, node: Node, after: &str) -> bool {
        let types = [self.text(node), after]
            .into_iter()
            .flat_map(|name| self.names.types_of(name));
        let calls_macro = |outer: Node| {
            outer
                .child_by_field_name("function")
                .is_some_and(|name| self.macros.contains(self.text(name)))
        };
        (node.kind() == "identifier" && types.collect::<HashSet<_>>().len() > 1)
            || (node.named_child_count() > 0
                && std::iter::successors(node.parent(), Node::parent).any(calls_macro))
    }

    fn text(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    fn changes_of(&self, node: Node) -> Vec<Change> {
        let is_statement = node.kind().ends_with("_statement");
        let site = match self.is_constant(node) {
            true => Site::Alone,
            false if is_statement => Site::Statement,
            false => Site::Expression,
        };
        let change = |after: String| Change {
            line: node.start_position().row + 1,
            before: self.text(node).into(),
            site: if self.differs_in_a_schema(node, &after) {
                Site::Alone
            } else {
                site
            },
            after,
            range: node.byte_range(),
            swaps_names: node.kind() == "identifier",
        };
        let replacements = if is_statement {
            self.statement(node)
        } else {
            self.expression(node)
        };
        replacements.into_iter().map(change).collect()
    }

    fn statement(&self, node: Node) -> Vec<String> {
        let (nothing, end) = if self.grammar == Grammar::Python {
            ("pass", "")
        } else {
            (";", ";")
        };
        let expression = if node.kind() == "expression_statement" {
            node.named_child(0)
        } else {
            None
        };
        let Some(inner) = expression else {
            return match node.kind() {
                "break_statement" => vec![nothing.into()],
                "continue_statement" => vec![nothing.into(), format!("break{end}")],
                _ => Vec::new(),
            };
        };
        let mut replacements = match inner.kind() {
            "assignment_expression" | "augmented_assignment" | "update_expression" => {
                self.with_other_operators(node, inner)
            }
            _ => Vec::new(),
        };
        // Without its only assignment, a plain variable does not compile in Java and is undefined in Python.
        let sets_variable = inner
            .child_by_field_name("left")
            .is_some_and(|left| left.kind() == "identifier");
        let may_define = sets_variable && replacements.is_empty() && self.grammar == Grammar::Java;
        if !may_define && inner.kind() != "string" {
            replacements.push(nothing.into());
        }
        replacements
    }

    fn expression(&self, node: Node) -> Vec<String> {
        let text = self.text(node);
        match node.kind() {
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator" => {
                let mut replacements = self.with_other_operators(node, node);
                let is_logic = node
                    .child_by_field_name("operator")
                    .is_some_and(|operator| ["&&", "||", "and", "or"].contains(&operator.kind()));
                if is_logic {
                    for side in ["left", "right"]
                        .into_iter()
                        .filter_map(|side| node.child_by_field_name(side))
                    {
                        replacements.push(self.text(side).to_owned());
                    }
                }
                replacements
            }
            "unary_expression" | "unary_operator" | "not_operator"
                if text.starts_with(['!', '-', 'n']) =>
            {
                node.named_child(0)
                    .map(|operand| self.text(operand).to_owned())
                    .into_iter()
                    .collect()
            }
            "number_literal" | "integer" | "decimal_integer_literal" => self.other_numbers(node),
            // Java would no longer know that `while (true)` never falls through.
            "true" | "false" if parent_kind(node) != "parenthesized_expression" => {
                let pairs = [
                    ("true", "false"),
                    ("false", "true"),
                    ("True", "False"),
                    ("False", "True"),
                ];
                pairs
                    .iter()
                    .filter(|(word, _)| *word == text)
                    .map(|(_, other)| (*other).into())
                    .collect()
            }
            "char_literal" | "character_literal" | "string_literal" | "string" => {
                other_symbols(text)
            }
            "identifier" if is_read(node) => self.other_axes(node),
            _ => Vec::new(),
        }
    }

    /// The text of `outer`, once for each other operator in each place of `node`.
    fn with_other_operators(&self, outer: Node, node: Node) -> Vec<String> {
        let mut replacements = Vec::new();
        for operator in node
            .children(&mut node.walk())
            .filter(|child| !child.is_named())
        {
            let start = &self.text[outer.start_byte()..operator.start_byte()];
            let end = &self.text[operator.end_byte()..outer.end_byte()];
            replacements.extend(
                other_operators(operator.kind())
                    .iter()
                    .map(|other| [start, other, end].concat()),
            );
        }
        replacements
    }

    fn other_numbers(&self, node: Node) -> Vec<String> {
        let Ok(number) = self.text(node).parse::<i32>().map(i64::from) else {
            return Vec::new();
        };
        // An array that is one larger is never wrong.
        let larger = (parent_kind(node) != "array_declarator").then_some(number + 1);
        let written = |number: i64| {
            if number < 0 {
                format!("({number})")
            } else {
                number.to_string()
            }
        };
        larger
            .into_iter()
            .chain([number - 1])
            .map(written)
            .collect()
    }

    /// GCC reports an unknown name only once in a function, so it could not sort many of them out of a schema.
    fn other_axes(&self, node: Node) -> Vec<String> {
        let name = self.text(node);
        let pairs = AXES
            .into_iter()
            .flat_map(|(one, other)| [(one, other), (other, one)]);
        let swapped = pairs.flat_map(|(one, other)| {
            name.match_indices(one)
                .map(move |(at, _)| [&name[..at], other, &name[at + one.len()..]].concat())
        });
        swapped
            .filter(|other| self.names.is_known_at(other, node.start_byte()))
            .take(1)
            .collect()
    }

    fn is_constant(&self, node: Node) -> bool {
        std::iter::successors(Some(node), Node::parent).any(|inner| {
            let is_scalar = || !self.text(inner).contains('{');
            let says = |word: &str| {
                self.text(inner)
                    .split_whitespace()
                    .take(4)
                    .any(|each| each == word)
            };
            match inner.kind() {
                "template_argument_list" | "enumerator" | "switch_label" | "bitfield_clause" => {
                    true
                }
                "declaration" | "field_declaration" | "local_variable_declaration" => {
                    let is_static = parent_kind(inner) == "translation_unit" || says("static");
                    says("constexpr")
                        || (is_static
                            && (self.grammar == Grammar::C
                                || (says("const") || says("final"))
                                    && is_scalar()
                                    && !self.text(inner).contains('"')))
                }
                _ => matches!(
                    (parent_kind(inner), field(inner)),
                    ("array_declarator", Some("size")) | ("case_statement", Some("value"))
                ),
            }
        })
    }
}

/// Whether a name stands for its value here, and is not declared, called or assigned to.
fn is_read(node: Node) -> bool {
    let parent = parent_kind(node);
    let is_operand = [
        "binary",
        "boolean",
        "comparison",
        "subscript",
        "array_access",
        "argument_list",
    ]
    .iter()
    .any(|kind| parent.contains(kind));
    let is_assigned_from = parent.contains("assignment") && field(node) == Some("right");
    is_operand
        || is_assigned_from
        || ["tuple", "expression_list", "return_statement"].contains(&parent)
}

/// For a literal that holds only symbols of the puzzle: another symbol, or the same symbols less one.
fn other_symbols(literal: &str) -> Vec<String> {
    let Some((quote, inside)) = ["'", "\""]
        .into_iter()
        .find_map(|quote| Some((quote, literal.strip_prefix(quote)?.strip_suffix(quote)?)))
    else {
        return Vec::new();
    };
    let others: Vec<String> = match SYMBOLS.find(inside) {
        _ if !inside.chars().all(|symbol| SYMBOLS.contains(symbol)) => Vec::new(),
        Some(at) if inside.len() == 1 => {
            vec![SYMBOLS.chars().cycle().skip(at + 1).take(1).collect()]
        }
        _ => (0..inside.len())
            .map(|at| [&inside[..at], &inside[at + 1..]].concat())
            .collect(),
    };
    others
        .into_iter()
        .map(|other| format!("{quote}{other}{quote}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutants(text: &str, grammar: Grammar) -> Vec<String> {
        changes(text, grammar)
            .unwrap()
            .iter()
            .map(|change| change.applied_to(text))
            .collect()
    }

    #[test]
    fn python_gets_each_kind_of_change_and_its_comments_and_strings_none() {
        let found = mutants(
            "if r < 0 and g[c] in '|+':  # 1 < 2\n    n += 1\nprint('a < 1')\n",
            Grammar::Python,
        );
        for part in [
            "r <= 0",
            "c < 0",
            "< (-1)",
            " or g",
            "if g[c] in",
            "g[r]",
            "not in",
            "'+'",
            "n -= 1",
            "    pass",
        ] {
            assert!(found.iter().any(|mutant| mutant.contains(part)), "{part}");
        }
        assert!(
            found
                .iter()
                .all(|mutant| mutant.contains("# 1 < 2") && !mutant.contains("a <="))
        );
    }

    #[test]
    fn a_name_is_swapped_only_for_one_that_is_known_there() {
        let text = "void f() { for (int i;;) { g(i); for (int j;;) h(i); k(i); } }";
        let found = mutants(text, Grammar::Cpp).concat();
        assert_eq!(
            ["g(j)", "h(j)", "k(j)"].map(|call| found.contains(call)),
            [false, true, false]
        );
    }

    #[test]
    fn what_the_compiler_must_know_is_marked_constant() {
        let sites = |text: &str, grammar| {
            changes(text, grammar)
                .unwrap()
                .iter()
                .map(|change| (change.after.clone(), change.site))
                .collect::<Vec<_>>()
        };
        let table = "int d[2] = {7};";
        let expected = |site| {
            vec![
                ("1".into(), Site::Alone),
                ("8".into(), site),
                ("6".into(), site),
            ]
        };
        assert_eq!(
            (sites(table, Grammar::Cpp), sites(table, Grammar::C)),
            (expected(Site::Expression), expected(Site::Alone))
        );
        assert_eq!(
            sites("class A { static final char M = 'M'; }", Grammar::Java),
            [("'Z'".into(), Site::Alone)]
        );
    }
}
