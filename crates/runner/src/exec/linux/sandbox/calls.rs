//! The system calls that a confined program may not make, because this kernel's Landlock does not govern them.

use std::collections::BTreeMap;

use anyhow::Result;
use landlock::ABI;
use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// Each leads to the network, to other processes, or to state that outlasts the program.
const REFUSED: &[c_long] = &[
    libc::SYS_socket,
    libc::SYS_bind,
    libc::SYS_connect,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_mark,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_syslog,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// These take a process id first. For any but the caller, which is 0, they succeed and do nothing, since runtimes
/// call them on their own threads and complain of a refusal.
const SCHEDULING: &[c_long] = &[
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// These change a file's mode, owner, times or attributes. A linker needs them, and runs none of the program's code.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // `fchmodat2`, `setxattrat`, `removexattrat` and `file_setattr` have one number on all processors.
    452,
    463,
    466,
    469,
];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

const SOCKET_TYPE_MASK: u64 = 0xf;
/// The calls that open a file, each with the place of its flags.
#[cfg(target_arch = "x86_64")]
const OPENS: &[(c_long, u8)] = &[(libc::SYS_openat, 2), (libc::SYS_open, 1)];
#[cfg(not(target_arch = "x86_64"))]
const OPENS: &[(c_long, u8)] = &[(libc::SYS_openat, 2)];
/// `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR` change a file that is open only for reading.
const CHANGING_IOCTLS: [u64; 2] = [0x4008_6602, 0x401c_5820];
/// `F_SETOWN` and `F_SETOWN_EX`, and the ioctls `FIOSETOWN` and `SIOCSPGRP`, have the kernel signal any process.
const OWNER_FCNTLS: [u64; 2] = [8, 15];
const OWNER_IOCTLS: [u64; 2] = [0x8901, 0x8902];

/// Calls of the x32 interface have this bit, and would otherwise pass every filter under their other numbers.
const X32_CALLS: u32 = 0x4000_0000;

/// Filters this thread and all that it starts.
pub(super) fn install(filter: &BpfProgram) -> Result<()> {
    Ok(seccompiler::apply_filter(filter)?)
}

/// A filter that goes by a call's number alone. Each rule is a comparison, a number, and what to do if it holds.
pub(super) fn by_number(rules: &[(u32, u32, u32)]) -> BpfProgram {
    let step = |code: u32, k: u32, skipped_if_false: u8| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skipped_if_false,
        k,
    };
    let mut filter = vec![step(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    for &(comparison, call, action) in rules {
        filter.push(step(BPF_JMP | comparison | BPF_K, call, 1));
        filter.push(step(BPF_RET | BPF_K, action, 0));
    }
    filter.push(step(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0));
    filter
}

/// Refuses the calls that the other filters cannot see into. Libraries go back from `clone3` to `clone`.
pub(super) fn unseen_calls() -> BpfProgram {
    let unknown = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
    by_number(&[
        (BPF_JGE, X32_CALLS, unknown),
        (BPF_JEQ, libc::SYS_clone3 as u32, unknown),
    ])
}

pub(super) fn filters(
    is_tool: bool,
    landlock: ABI,
    listener_refuses_sockets: bool,
) -> Result<[BpfProgram; 4]> {
    let when = |argument: u8, test: SeccompCmpOp, value: u64| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value,
        )?])
    };
    let metadata = if is_tool {
        Vec::new()
    } else {
        [METADATA, OLD_METADATA].concat()
    };
    let mut rules: BTreeMap<c_long, Vec<SeccompRule>> = REFUSED
        .iter()
        .chain(&metadata)
        .map(|&call| (call, Vec::new()))
        .collect();
    if listener_refuses_sockets {
        rules.remove(&libc::SYS_socket);
    }
    let on_another = vec![when(0, SeccompCmpOp::Ne, 0)?];
    rules.insert(libc::SYS_prlimit64, on_another.clone());
    // Runtimes use pairs of streams as pipes, but either end of a pair of datagram sockets can send to any address.
    let is_type = |kind: i32| when(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), kind as u64);
    rules.insert(
        libc::SYS_socketpair,
        vec![is_type(libc::SOCK_DGRAM)?, is_type(libc::SOCK_RAW)?],
    );
    let new_users = libc::CLONE_NEWUSER as u64;
    rules.insert(
        libc::SYS_clone,
        vec![when(0, SeccompCmpOp::MaskedEq(new_users), new_users)?],
    );
    let is_one_of = |requests: &[u64]| -> Result<Vec<SeccompRule>> {
        requests
            .iter()
            .map(|&request| Ok(when(1, SeccompCmpOp::Eq, request)?))
            .collect()
    };
    rules.insert(libc::SYS_ioctl, is_one_of(&CHANGING_IOCTLS)?);
    let mode = libc::O_ACCMODE as u64;
    let truncate = libc::O_TRUNC as u64;
    for &(call, flags) in OPENS {
        // A file that is opened for neither reading nor writing passes Landlock, and still takes ioctls.
        rules.insert(call, vec![when(flags, SeccompCmpOp::MaskedEq(mode), mode)?]);
        if landlock < ABI::V3 {
            rules.entry(call).or_default().push(when(
                flags,
                SeccompCmpOp::MaskedEq(mode | truncate),
                truncate,
            )?);
        }
    }
    // A filter cannot see what these act on. Libraries do without a call that the kernel does not have.
    let mut absent = BTreeMap::from([(libc::SYS_openat2, Vec::new())]);
    if landlock < ABI::V3 {
        rules.insert(libc::SYS_truncate, Vec::new());
    }
    if landlock < ABI::V6 {
        rules.insert(libc::SYS_fcntl, is_one_of(&OWNER_FCNTLS)?);
        rules
            .entry(libc::SYS_ioctl)
            .or_default()
            .extend(is_one_of(&OWNER_IOCTLS)?);
        absent.insert(libc::SYS_pidfd_send_signal, Vec::new());
    }
    let ignored = SCHEDULING
        .iter()
        .map(|&call| (call, on_another.clone()))
        .collect();
    Ok([
        filter(rules, libc::EPERM)?,
        filter(ignored, 0)?,
        filter(absent, libc::ENOSYS)?,
        unseen_calls(),
    ])
}

fn filter(rules: BTreeMap<c_long, Vec<SeccompRule>>, error: i32) -> Result<BpfProgram> {
    let rules = rules
        .into_iter()
        .map(|(call, rules)| (call as _, rules))
        .collect();
    let action = SeccompAction::Errno(error as u32);
    Ok(SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        action,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()?)
}
