//! The languages that can be mutated, and reading their syntax trees.

use anyhow::Result;
use pipefuzz_runner::compile::Language;
use tree_sitter::{Node, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    C,
    Cpp,
    Python,
    Java,
}

impl Grammar {
    pub(super) fn parser(self) -> Result<Parser> {
        let mut parser = Parser::new();
        parser.set_language(&match self {
            Grammar::C => tree_sitter_c::LANGUAGE.into(),
            Grammar::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Grammar::Python => tree_sitter_python::LANGUAGE.into(),
            Grammar::Java => tree_sitter_java::LANGUAGE.into(),
        })?;
        Ok(parser)
    }

    pub(super) fn of(language: &Language) -> Option<Grammar> {
        let all = [
            ("c", Grammar::C),
            ("cpp", Grammar::Cpp),
            ("py", Grammar::Python),
            ("java", Grammar::Java),
        ];
        all.into_iter()
            .find(|(extension, _)| language.extensions[0] == *extension)
            .map(|(_, grammar)| grammar)
    }
}

pub(super) fn parent_kind(node: Node) -> &'static str {
    node.parent().map_or("", |parent| parent.kind())
}

/// The name that its parent has for it.
pub(super) fn field(node: Node) -> Option<&'static str> {
    let parent = node.parent()?;
    let index = parent
        .children(&mut parent.walk())
        .position(|child| child == node)?;
    parent.field_name_for_child(index as u32)
}
