//! Noticing what the sandbox refuses a program, which may hide the error and then print a wrong answer.
//!
//! This only reports. Landlock does the refusing, so a program that misleads us here gains no access.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use libc::c_long;
use pipefuzz_common::escape::visible_path;

use super::files;
use crate::exec::Access;

/// What a call does with the path that it names.
#[derive(Clone, Copy)]
enum Use {
    Reads,
    Writes,
    /// The flags after the path tell.
    Opens,
}

/// Each call with the place of its path. One that has it second takes the folder that it starts from first.
const FILE_CALLS: &[(c_long, usize, Use)] = &[
    (libc::SYS_openat, 1, Use::Opens),
    (libc::SYS_mkdirat, 1, Use::Writes),
    (libc::SYS_execve, 0, Use::Reads),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 0, Use::Opens),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_creat, 0, Use::Writes),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_mkdir, 0, Use::Writes),
];

/// Runtimes look for settings in these, and do as well without.
const OPTIONAL: [&str; 6] = ["/etc", "/sys", "/proc", "/dev", "/run", "/usr"];

pub(super) fn calls() -> impl Iterator<Item = c_long> {
    FILE_CALLS
        .iter()
        .map(|&(call, _, _)| call)
        .chain([libc::SYS_socket])
}

pub(super) struct Refusals {
    /// Reading below these is allowed, or is a runtime's own affair.
    readable: Vec<PathBuf>,
    first: Mutex<Option<String>>,
}

impl Refusals {
    pub(super) fn new(access: &Access) -> Refusals {
        let mut readable = Vec::new();
        if access.reports_refusals {
            readable.extend(OPTIONAL.map(PathBuf::from));
            let home = std::env::home_dir().unwrap_or_default();
            for path in files::readable(access) {
                let installation = path
                    .parent()
                    .filter(|above| path.ends_with("bin") && !home.starts_with(above));
                readable.extend(fs::canonicalize(installation.unwrap_or(&path)));
            }
        }
        Refusals {
            readable,
            first: Mutex::default(),
        }
    }

    pub(super) fn take(&self) -> Option<String> {
        self.first
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
    }

    pub(super) fn note(&self, refusal: String) {
        self.first
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(refusal);
    }

    /// Returns the error for a call that is ours to refuse.
    pub(super) fn watch(&self, caller: u32, call: &libc::seccomp_data) -> Option<i32> {
        if c_long::from(call.nr) == libc::SYS_socket {
            let is_network = [libc::AF_INET, libc::AF_INET6].contains(&(call.args[0] as i32));
            // The JVM tries the network whenever it loads its library for files.
            let is_jvm = fs::read_link(format!("/proc/{caller}/exe"))
                .is_ok_and(|path| path.ends_with("java"));
            if is_network && !is_jvm {
                self.note("it uses the network".into());
            }
            return Some(libc::EPERM);
        }
        if caller != std::process::id()
            && let Some(refusal) = self.refused_file(caller, call)
        {
            self.note(refusal);
        }
        None
    }

    fn refused_file(&self, caller: u32, call: &libc::seccomp_data) -> Option<String> {
        let &(_, place, usage) = FILE_CALLS
            .iter()
            .find(|(number, _, _)| *number == c_long::from(call.nr))?;
        let writes = match usage {
            Use::Reads => false,
            Use::Writes => true,
            Use::Opens => call.args[place + 1] as i32 & (libc::O_ACCMODE | libc::O_CREAT) != 0,
        };
        let named = named_path(caller, call, place)?;
        // These lead to the descriptors of whoever follows them.
        if named.starts_with("/proc")
            || (named.starts_with("/dev") && !named.starts_with("/dev/shm"))
        {
            return None;
        }
        // A path whose folder does not exist fails outside the sandbox too.
        let in_its_folder = fs::canonicalize(named.parent()?)
            .ok()?
            .join(named.file_name()?);
        let path = fs::canonicalize(&in_its_folder).unwrap_or(in_its_folder.clone());
        let scratch = fs::canonicalize(std::env::temp_dir()).ok()?;
        if path.starts_with(&scratch) || in_its_folder.starts_with(&scratch) {
            return None;
        }
        if writes {
            return Some(format!("it writes to {}", visible_path(&path)));
        }
        // Node.js looks for this file in every folder above a program.
        let is_optional = path.ends_with("package.json")
            || self.readable.iter().any(|root| path.starts_with(root));
        (path.is_file() && !is_optional).then(|| format!("it reads {}", visible_path(&path)))
    }
}

fn named_path(caller: u32, call: &libc::seccomp_data, place: usize) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(format!("/proc/{caller}/mem"))
        .ok()?
        .read_at(&mut bytes, call.args[place])
        .ok()?;
    let name = Path::new(OsStr::from_bytes(
        bytes[..length].split(|&byte| byte == 0).next()?,
    ));
    let descriptor = if place == 0 {
        libc::AT_FDCWD
    } else {
        call.args[0] as i32
    };
    let start = if descriptor == libc::AT_FDCWD {
        "cwd".into()
    } else {
        format!("fd/{descriptor}")
    };
    Some(
        fs::read_link(format!("/proc/{caller}/{start}"))
            .ok()?
            .join(name),
    )
}
