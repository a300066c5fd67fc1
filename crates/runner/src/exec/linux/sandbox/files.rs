//! The files that a confined program may read and write.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};

use crate::exec::Access;

/// The newest that we use.
const NEWEST: i32 = 6;

/// What compilers and runtimes read on any system. Landlock keeps the memory and the environment of other processes
/// closed, although /proc is open.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/include /nix/store /proc /sys/devices/system/cpu \
    /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom /etc/ssl/openssl.cnf";
/// The starts of the names in /etc that belong to toolchains. The rest of it may hold secrets.
const SETTINGS: [&str; 9] = [
    "ld.so",
    "localtime",
    "java",
    "mono",
    "fpc",
    "fp-",
    "python",
    "pypy",
    "crypto-policies",
];

/// The newest version of Landlock that this kernel has, and that `PIPEFUZZ_LANDLOCK_ABI` allows.
pub(super) fn version() -> Result<ABI> {
    let most = match env::var("PIPEFUZZ_LANDLOCK_ABI")
        .ok()
        .filter(|text| !text.is_empty())
    {
        Some(text) => text
            .parse()
            .with_context(|| format!("PIPEFUZZ_LANDLOCK_ABI is `{text}`, which is not a number"))?,
        None => NEWEST,
    };
    let found = (1..=NEWEST.min(most))
        .rev()
        .map(ABI::from)
        .find(|&version| empty_ruleset(version).is_ok());
    found.context("this kernel lacks Landlock, which came with Linux 5.13, or has it off")
}

fn empty_ruleset(version: ABI) -> Result<RulesetCreated> {
    let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset = ruleset.handle_access(AccessFs::from_all(version))?;
    if version >= ABI::V4 {
        ruleset = ruleset.handle_access(AccessNet::from_all(version))?;
    }
    if version >= ABI::V6 {
        ruleset = ruleset.scope(Scope::from_all(version))?;
    }
    Ok(ruleset.create()?)
}

pub(super) fn readable(access: &Access) -> impl Iterator<Item = PathBuf> {
    let is_setting = |entry: &fs::DirEntry| {
        SETTINGS
            .iter()
            .any(|start| entry.file_name().to_string_lossy().starts_with(start))
    };
    let settings = fs::read_dir("/etc")
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_setting)
        .map(|entry| entry.path());
    SYSTEM
        .split_whitespace()
        .map(PathBuf::from)
        .chain(settings)
        .chain(access.read.iter().cloned())
}

pub(super) fn ruleset(version: ABI, access: &Access, scratch: &Path) -> Result<RulesetCreated> {
    let writable = access
        .write
        .iter()
        .cloned()
        .chain([scratch.into(), "/dev/null".into()]);
    let rules = readable(access)
        .map(|path| (path, AccessFs::from_read(version)))
        .chain(writable.map(|path| (path, AccessFs::from_all(version))));
    let mut ruleset = empty_ruleset(version)?;
    for (path, rights) in rules {
        let Ok(handle) = PathFd::new(&path) else {
            continue;
        };
        let rights: BitFlags<AccessFs> = if path.is_dir() {
            rights
        } else {
            rights & AccessFs::from_file(version)
        };
        ruleset = ruleset.add_rule(PathBeneath::new(handle, rights))?;
    }
    Ok(ruleset)
}
