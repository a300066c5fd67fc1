//! The compiler's warnings that point at a real fault.

use crate::compile::CompilerWarning;

/// The last is a guess.
pub(super) const TELLING: [&str; 5] = [
    "return-type",
    "uninitialized",
    "array-bounds",
    "aggressive-loop-optimizations",
    "maybe-uninitialized",
];

/// Reads `line 7:3: warning: what [-Wname]`.
pub(super) fn warning(line: &str) -> Option<CompilerWarning> {
    let (place, rest) = line.strip_prefix("line ")?.split_once(": warning: ")?;
    let (message, name) = rest.rsplit_once(" [-W")?;
    let kind = TELLING
        .iter()
        .position(|telling| name.starts_with(telling))?;
    Some(CompilerWarning {
        line: place.split(':').next()?.parse().ok()?,
        message: message.into(),
        is_a_guess: kind == TELLING.len() - 1,
    })
}
