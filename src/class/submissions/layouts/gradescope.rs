//! `submission_501`, whose students are named in `submission_metadata.yml`.

use std::collections::HashMap;

use pipefuzz_common::escape::visible;
use yaml_rust2::parser::{Event, Parser};

use super::label::{KnownIds, Label, Labels, is_number, labels};
use crate::class::submissions::tree::{Content, Folder, GRADESCOPE_METADATA};

/// By the name of each field, without its colon.
type Submitter = HashMap<String, String>;

pub(super) fn read(folder: &Folder, _: &KnownIds) -> Result<Labels, String> {
    let Some(Content::Text(text)) = folder.get(GRADESCOPE_METADATA).map(|node| &node.content)
    else {
        return Ok(Labels::new());
    };
    let submitters =
        submitters(text).map_err(|error| format!("{GRADESCOPE_METADATA} is damaged: {error}"))?;
    Ok(labels(folder, |name| {
        name.strip_prefix("submission_")
            .filter(|number| is_number(number))?;
        let mut people = submitters.get(name).into_iter().flatten().map(person);
        let mut label = Label::of(name, "");
        match people.next() {
            Some((student, id)) => {
                label.student.name = student;
                label.student.id = id;
            }
            None => {
                label.student.doubt = Some(format!(
                    "{GRADESCOPE_METADATA} does not say whose {name} is."
                ))
            }
        }
        label.student.partners = people.collect();
        Some(label)
    }))
}

/// The name, and the student number or else the address.
fn person(submitter: &Submitter) -> (String, String) {
    let first_of = |fields: [&str; 2]| {
        let value = fields
            .iter()
            .filter_map(|field| submitter.get(*field))
            .find(|value| !["", "~", "null"].contains(&value.as_str()));
        visible(value.map_or(&[], |value| value.as_bytes()), false)
    };
    (first_of(["name", "email"]), first_of(["sid", "email"]))
}

/// It follows the parser's events and builds no tree, since aliases can make a small file's tree huge.
fn submitters(text: &str) -> Result<HashMap<String, Vec<Submitter>>, yaml_rust2::ScanError> {
    enum Level {
        List,
        /// With the key whose value is being read.
        Map(Option<String>),
    }
    let mut found = HashMap::<String, Vec<Submitter>>::new();
    let mut levels = Vec::new();
    let mut parser = Parser::new_from_str(text);
    loop {
        let (event, _) = parser.next_token()?;
        if let [
            Level::Map(Some(submission)),
            Level::Map(Some(key)),
            Level::List,
            rest @ ..,
        ] = &levels[..]
            && key == "submitters"
        {
            let people = found.entry(submission.clone()).or_default();
            match (rest, &event, people.last_mut()) {
                ([], Event::MappingStart(..), _) => people.push(Submitter::new()),
                ([Level::Map(Some(field))], Event::Scalar(value, ..), Some(person)) => {
                    drop(person.insert(field.clone(), value.clone()))
                }
                _ => {}
            }
        }
        let finished = match event {
            Event::StreamEnd => return Ok(found),
            Event::Scalar(value, ..) => value,
            Event::Alias(_) => String::new(),
            Event::MappingEnd | Event::SequenceEnd => {
                levels.pop();
                String::new()
            }
            Event::MappingStart(..) => {
                levels.push(Level::Map(None));
                continue;
            }
            Event::SequenceStart(..) => {
                levels.push(Level::List);
                continue;
            }
            _ => continue,
        };
        // Keys and values take turns.
        if let Some(Level::Map(key)) = levels.last_mut() {
            *key = key
                .is_none()
                .then(|| finished.trim_start_matches(':').into());
        }
    }
}
