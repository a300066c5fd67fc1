//! The files that a confined program may read and write.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};

use crate::exec::Access;

/// The first that can keep a process from signalling others.
const VERSION: ABI = ABI::V6;

/// What compilers and runtimes read on any system. Landlock keeps the memory and the environment of other processes
/// closed, although /proc is open.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/include /nix/store /proc /sys/devices/system/cpu \
    /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom /etc/ssl/openssl.cnf";
/// The starts of the names in /etc that belong to toolchains. The rest of it may hold secrets.
const SETTINGS: [&str; 9] = ["ld.so", "localtime", "java", "mono", "fpc", "fp-", "python", "pypy", "crypto-policies"];

pub(super) fn empty_ruleset() -> Result<RulesetCreated> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(AccessFs::from_all(VERSION))?.handle_access(AccessNet::from_all(VERSION))?;
    Ok(ruleset.scope(Scope::from_all(VERSION))?.create()?)
}

pub(super) fn ruleset(access: &Access, scratch: &Path) -> Result<RulesetCreated> {
    let is_setting =
        |entry: &fs::DirEntry| SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start));
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_setting).map(|entry| entry.path());
    let readable = SYSTEM.split_whitespace().map(PathBuf::from).chain(settings).chain(access.read.iter().cloned());
    let writable = access.write.iter().cloned().chain([scratch.into(), "/dev/null".into()]);
    let rules = readable
        .map(|path| (path, AccessFs::from_read(VERSION)))
        .chain(writable.map(|path| (path, AccessFs::from_all(VERSION))));
    let mut ruleset = empty_ruleset()?;
    for (path, rights) in rules {
        let Ok(handle) = PathFd::new(&path) else { continue };
        let rights: BitFlags<AccessFs> = if path.is_dir() { rights } else { rights & AccessFs::from_file(VERSION) };
        ruleset = ruleset.add_rule(PathBeneath::new(handle, rights))?;
    }
    Ok(ruleset)
}
