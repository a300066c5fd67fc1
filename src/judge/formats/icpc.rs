//! The ICPC problem package, in its legacy format (Kattis, DOMjudge) and in format 2025-09 (BAPCtools).

use anyhow::Result;
use clap::ValueEnum;
use uuid::Uuid;

use super::contents::{self, Group};
use super::{Format, License, Package, Rights};
use crate::files::test_stem;
use crate::judge::{TestSet, manifest};

pub(super) fn package(set: &TestSet, format: Format, rights: &Rights) -> Result<Package> {
    let mut package = Package::default();
    let mut paths = Vec::new();
    for ((index, test), group) in (0..).zip(&set.tests).zip(contents::groups(set)) {
        let folder = match group {
            Group::Sample => "sample".into(),
            // Judges run groups in the order of their names.
            Group::Secret(profile) => format!("secret/{}-{profile}", profile as usize + 1),
        };
        let stem = format!("data/{folder}/{}", test_stem(index, set.tests.len() as u64));
        paths.push(package.add_test(&stem, "ans", &test.puzzle));
    }
    package.add(manifest::FILE, manifest::manifest(set, &paths)?);
    package.add("input_validators/validate.cpp", contents::input_validator(set.profile));
    contents::add_solutions(&mut package, set);

    let statement = contents::statement_in_latex(set.profile);
    let (version, time_limit) = if format == Format::Kattis {
        package.add("problem_statement/problem.en.tex", statement);
        package.add("domjudge-problem.ini", "timelimit = 1\n");
        ("", "")
    } else {
        package.add("statement/problem.en.tex", statement);
        package.add("solution/solution.en.tex", include_str!("../package/solution.tex"));
        package.add("answer_validators/validate.cpp", contents::ANSWER_VALIDATOR);
        ("problem_format_version: 2025-09\n", "  time_limit: 1.0\n")
    };

    let license = rights.license.unwrap_or(License::Unknown).to_possible_value().unwrap_or_default();
    // A JSON string is a YAML string too, whatever it holds.
    let owner = rights.rights_owner.as_ref().map(|owner| format!("rights_owner: {}\n", serde_json::json!(owner)));
    let rights = format!("license: {}\n{}", license.get_name(), owner.unwrap_or_default());
    // Made from the contents, so that the same options give the same package, and any other gets another id.
    let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, (package.digest() + &rights).as_bytes());
    let limits = format!("limits:\n{time_limit}  memory: 128\n");
    package.add("problem.yaml", format!("{version}name: Cijevi\nuuid: {uuid}\nsource: COCI 2008/09\n{rights}{limits}"));
    Ok(package)
}
