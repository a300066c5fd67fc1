//! Keeping a program's signals to its own processes, where Landlock is too old to.

use libc::c_long;

use super::proc_files::{number, read};

/// Each takes its target first, but for `setpgid`. A program that joined another group could signal it as its own.
pub(super) const CALLS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_setpgid,
];

pub(super) fn refusal(caller: u32, call: &libc::seccomp_data) -> Option<i32> {
    let target = call.args[usize::from(c_long::from(call.nr) == libc::SYS_setpgid)] as i32;
    // The id 0 is the caller's own group. A negative one is the group that this process leads, and -1 is everything.
    if caller == std::process::id() || target == 0 {
        return None;
    }
    let Some(mut above) = parent(target.unsigned_abs()) else {
        return Some(libc::ESRCH);
    };
    // A program's processes all stay below us, since we adopt their orphans.
    while above != std::process::id() {
        let Some(next) = parent(above) else {
            return Some(libc::EPERM);
        };
        above = next;
    }
    (target == -1).then_some(libc::EPERM)
}

fn parent(process: u32) -> Option<u32> {
    let mut room = [0; 256];
    // The name before these fields may hold anything.
    let fields = read(format_args!("/proc/{process}/stat"), &mut room)
        .rsplit(|&byte| byte == b')')
        .next()?;
    fields.split(|&byte| byte == b' ').nth(2).and_then(number)
}
