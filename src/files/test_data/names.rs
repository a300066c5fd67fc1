//! Telling inputs from answers by their names, and pairing them.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Input,
    Answer,
    /// It is the answer unless there is one that says so, in which case it is some program's output.
    Output,
}

/// What a file is for, and two keys that its partner shares: without the last word for its role, and without them all.
pub(super) fn role(name: &str) -> Option<(Role, [String; 2])> {
    let name = name.to_lowercase();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let file = name.rsplit('/').next()?;
    let extension = file.rsplit_once('.').map(|(_, extension)| extension);
    let is_text =
        |extension: &str| ["txt", "dat", "a"].contains(&extension) || role_of(extension).is_some();
    if extension.is_some_and(|extension| {
        !is_text(extension) && !extension.starts_with(|first: char| first.is_ascii_digit())
    }) {
        return None;
    }
    let name = name
        .strip_suffix(".a")
        .map_or(name.clone(), |stem| format!("{stem}.ans"));
    let words = runs(&name, char::is_alphabetic);
    let Some(last) = words.iter().rposition(|word| role_of(word).is_some()) else {
        return is_number(file).then(|| (Role::Input, [format!("{name}.*"), format!("{name}.*")]));
    };
    let key = |from: usize| {
        words
            .iter()
            .enumerate()
            .map(|(at, word)| {
                if at >= from && role_of(word).is_some() {
                    "*"
                } else {
                    word
                }
            })
            .collect()
    };
    Some((role_of(words[last])?, [key(last), key(0)]))
}

fn role_of(word: &str) -> Option<Role> {
    match word {
        "in" | "inp" | "input" | "inputs" => Some(Role::Input),
        "ans" | "answer" | "answers" => Some(Role::Answer),
        "out" | "output" | "outputs" => Some(Role::Output),
        _ => None,
    }
}

/// Whether it is `01.in` or `cijevi.in.1`. A corpus that has such names is those files alone.
pub(super) fn is_usual_input(name: &str) -> bool {
    let is_number = |number: &str| {
        number.starts_with(|first: char| first.is_ascii_digit()) && !number.contains(['/', '.'])
    };
    name.ends_with(".in")
        || name
            .rsplit_once(".in.")
            .is_some_and(|(_, number)| is_number(number))
}

/// The text, cut wherever `is_kind` changes.
fn runs(mut text: &str, is_kind: fn(char) -> bool) -> Vec<&str> {
    let mut runs = Vec::new();
    while let Some(first) = text.chars().next() {
        let (run, rest) = text.split_at(
            text.find(|next| is_kind(next) != is_kind(first))
                .unwrap_or(text.len()),
        );
        runs.push(run);
        text = rest;
    }
    runs
}

/// As a person sorts names: 1, 2, 10.
pub(crate) fn natural_order(one: &str, other: &str) -> Ordering {
    let key = |name| {
        runs(name, |symbol| symbol.is_ascii_digit())
            .into_iter()
            .map(|run| (run.parse::<u128>().unwrap_or(u128::MAX), run))
    };
    key(one).cmp(key(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_pairs_an_input_with_its_answer_and_other_files_have_no_role() {
        let layouts = "01.in 01.out,t/01 t/01.a,input/input1.txt output/output1.txt,in/1.in out/1.out,in1.txt ans1.txt,\
                       1.in.txt 1.out.txt,A.INP A.OUT,3/input 3/output,cijevi.in.1a cijevi.out.1a,way-out.in way-out.ans";
        for (input, answer) in layouts.split(',').map(|pair| pair.split_once(' ').unwrap()) {
            let (first, keys) = role(input).unwrap();
            let (second, partner) = role(answer).unwrap();
            assert!(
                first == Role::Input && second != Role::Input && keys[1] == partner[1],
                "{input}"
            );
        }
        assert!(
            [
                "input_validators/validate.cpp",
                "notes.txt",
                "gen/GEN",
                "main.py"
            ]
            .iter()
            .all(|name| role(name).is_none())
        );
        assert!(
            ["1.in", "2.in", "10.in", "a.in"]
                .is_sorted_by(|one, other| natural_order(one, other).is_lt())
        );
    }
}
