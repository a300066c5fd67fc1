//! The names in a source, with their types and where they can be used.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::field;

/// A name that is declared in one of these is known only to its end.
const SCOPES: [&str; 8] = [
    "compound_statement",
    "block",
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "function_definition",
    "method_declaration",
    "constructor_declaration",
];

pub(super) struct Names<'a>(HashMap<&'a str, Vec<Declaration>>);

struct Declaration {
    type_name: String,
    /// The bytes of the source in which the name is known.
    scope: Range<usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(text: &'a str, nodes: &[Node]) -> Names<'a> {
        let mut names: HashMap<&str, Vec<Declaration>> = HashMap::new();
        for &node in nodes.iter().filter(|node| node.kind() == "identifier") {
            let declarations = names.entry(&text[node.byte_range()]).or_default();
            if let Some(type_name) = declared_type(node, text) {
                let mut outer = std::iter::successors(node.parent(), Node::parent);
                let scope = match outer.find(|outer| SCOPES.contains(&outer.kind())) {
                    Some(outer) => node.start_byte()..outer.end_byte(),
                    None => 0..text.len(),
                };
                declarations.push(Declaration { type_name, scope });
            }
        }
        Names(names)
    }

    /// A name with no declaration that we can read, as in Python, counts as known everywhere.
    pub(super) fn is_known_at(&self, name: &str, byte: usize) -> bool {
        self.0.get(name).is_some_and(|declarations| {
            declarations.is_empty() || declarations.iter().any(|each| each.scope.contains(&byte))
        })
    }

    /// The types that it is declared with, anywhere in the source.
    pub(super) fn types_of(&self, name: &str) -> impl Iterator<Item = &str> {
        let declarations = self.0.get(name).into_iter().flatten();
        declarations.map(|each| each.type_name.as_str())
    }
}

/// The type that a name gets here, if it is being declared.
fn declared_type(name: Node, text: &str) -> Option<String> {
    let mut inner = name;
    let mut shape = String::new();
    while matches!(field(inner), Some("declarator" | "name")) {
        inner = inner.parent()?;
        if let Some(base) = inner.child_by_field_name("type") {
            return Some(shape + &text[base.byte_range()]);
        }
        shape += ["array", "pointer", "function"]
            .into_iter()
            .find(|kind| inner.kind().starts_with(kind))
            .unwrap_or("");
    }
    None
}
