//! What the formats of the ICPC problem package share.

use anyhow::{Result, ensure};
use uuid::Uuid;

use crate::export::contents::{self, Group};
use crate::export::{License, Package, Rights, manifest};
use crate::files::test_stem;
use crate::selection::TestSet;
use crate::test_data::MANIFEST;

pub(super) fn check_options(count: usize, rights: &Rights, name: &str) -> Result<Vec<&'static str>> {
    ensure!(count >= 2, "a package needs a sample and a secret test; raise --cases");
    let is_owned_and_free = rights.license == Some(License::PublicDomain) && rights.owner.is_some();
    ensure!(!is_owned_and_free, "a package in the public domain has no --rights-owner");
    let is_short_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let needs_owner =
        rights.license.is_some_and(|license| !matches!(license, License::Unknown | License::PublicDomain));
    let warnings = [
        (
            needs_owner && rights.owner.is_none(),
            "With no --rights-owner, judges take the task's source, COCI, for the owner.",
        ),
        (!is_short_name, "Judges want a package's name to be lower-case letters and digits: rename it to cijevi, say."),
    ];
    Ok(warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect())
}

pub(super) fn tests_and_programs(set: &TestSet) -> Result<Package> {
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
    package.add(MANIFEST, manifest::manifest(set, &paths)?);
    package.add("input_validators/validate.cpp", contents::input_validator(set.profile));
    contents::add_solutions(&mut package, set);

    Ok(package)
}

/// Adds `problem.yaml`, which must come last. `version` and `time_limit` are lines of it that one format lacks.
pub(super) fn add_metadata(package: &mut Package, rights: &Rights, version: &str, time_limit: &str) {
    let license = rights.license.unwrap_or(License::Unknown).name();
    // A JSON string is a YAML string too, whatever it holds.
    let owner = rights.owner.as_ref().map(|owner| format!("rights_owner: {}\n", serde_json::json!(owner)));
    let rights = format!("license: {}\n{}", license, owner.unwrap_or_default());
    // Made from the contents, so that the same options give the same package, and any other gets another id.
    let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, (package.digest() + &rights).as_bytes());
    let limits = format!("limits:\n{time_limit}  memory: 128\n");
    package.add("problem.yaml", format!("{version}name: Cijevi\nuuid: {uuid}\nsource: COCI 2008/09\n{rights}{limits}"));
}
