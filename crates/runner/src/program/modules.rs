//! What to say of a module that a program imports and this machine does not have.

use crate::compile::USUAL_MODULES;

/// `line` is the runtime's message, which has the module's name in quotes.
pub(super) fn missing(line: &str) -> Option<String> {
    let signs = ["No module named '", "Cannot find module '"];
    let (name, _) = signs
        .iter()
        .find_map(|sign| line.split_once(sign))?
        .1
        .split_once('\'')?;
    let mut sentence = format!(
        "the module `{name}` is missing or misspelt ({}).",
        line.trim()
    );
    if let Some(near) = nearest(name) {
        sentence += &format!(" Did you mean `{near}`?");
    }
    Some(sentence)
}

fn nearest(name: &str) -> Option<&'static str> {
    let distance = |usual: &str| strsim::damerau_levenshtein(&name.to_lowercase(), usual);
    let nearest = USUAL_MODULES
        .split_whitespace()
        .min_by_key(|usual| distance(usual))?;
    (nearest != name && distance(nearest) <= name.len().div_ceil(5)).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_a_slip_of_the_fingers_gets_a_suggestion() {
        let names = ["colections", "Queue", "sys", "networkx", "raedline"];
        assert_eq!(
            names.map(nearest),
            [
                Some("collections"),
                Some("queue"),
                None,
                None,
                Some("readline")
            ]
        );
    }
}
