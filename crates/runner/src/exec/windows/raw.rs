//! The `unsafe` for Windows: job objects, which the standard library does not offer.
#![allow(unsafe_code)]

use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

/// The memory of any further process is held only by the job's own limit.
const PROCESSES_LISTED: usize = 64;
const TIME_TO_END: Duration = Duration::from_secs(5);

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

fn owned(new_handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: each caller passes what a call has just made, which nothing else owns.
    checked(i32::from(!new_handle.is_null()))
        .map(|()| unsafe { OwnedHandle::from_raw_handle(new_handle) })
}

/// Its processes end when it is dropped, and also when ours is killed.
pub(super) struct Job(OwnedHandle);

#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; PROCESSES_LISTED],
}

impl Job {
    pub(super) fn new(most_committed: Option<u64>) -> io::Result<Job> {
        // SAFETY: both arguments may be null.
        let job = Job(owned(unsafe {
            CreateJobObjectW(ptr::null(), ptr::null())
        })?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | most_committed.map_or(0, |_| JOB_OBJECT_LIMIT_JOB_MEMORY);
        limits.JobMemoryLimit =
            most_committed.map_or(0, |bytes| bytes.try_into().unwrap_or(usize::MAX));
        let class = JobObjectExtendedLimitInformation;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the pointer is to a structure of that class and size.
        checked(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                class,
                (&raw const limits).cast(),
                size,
            )
        })?;
        Ok(job)
    }

    pub(super) fn add_this_process(&self) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), GetCurrentProcess()) })
    }

    pub(super) fn add_and_resume(&self, suspended: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), suspended.as_raw_handle())
        })?;
        // SAFETY: the handle is open.
        checked(i32::from(
            unsafe { NtResumeProcess(suspended.as_raw_handle()) } >= 0,
        ))
    }

    /// `T` must be plain integers.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) -> io::Result<()> {
        let job = self.0.as_raw_handle();
        let size = size_of::<T>() as u32;
        // SAFETY: the call writes at most `size` bytes, and any bytes are a value of `T`.
        checked(unsafe {
            QueryInformationJobObject(
                job,
                class,
                ptr::from_mut(answer).cast(),
                size,
                ptr::null_mut(),
            )
        })
    }

    pub(super) fn cpu(&self) -> io::Result<Duration> {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut totals)?;
        Ok(Duration::from_nanos(
            (totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100,
        ))
    }

    pub(super) fn processes(&self) -> Vec<OwnedHandle> {
        let mut list = ProcessList {
            assigned: 0,
            listed: 0,
            ids: [0; PROCESSES_LISTED],
        };
        // A list that is too short is still filled.
        drop(self.query(JobObjectBasicProcessIdList, &mut list));
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: the call takes only numbers.
        let open = |&id: &usize| owned(unsafe { OpenProcess(rights, 0, id as u32) }).ok();
        list.ids
            .iter()
            .take(list.listed as usize)
            .filter_map(open)
            .collect()
    }

    /// Waits for them too, since a file that is open cannot be removed.
    pub(super) fn end_processes(&self) {
        let processes = self.processes();
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        for process in processes {
            has_ended_within(process.as_handle(), TIME_TO_END);
        }
    }
}

/// Resident bytes.
pub(super) struct Memory {
    pub(super) now: u64,
    pub(super) peak: u64,
}

pub(super) fn memory(process: BorrowedHandle) -> Memory {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the pointer is to a structure of that size. If the call fails, it stays zero.
    unsafe {
        K32GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size_of_val(&counters) as u32,
        )
    };
    Memory {
        now: counters.WorkingSetSize as u64,
        peak: counters.PeakWorkingSetSize as u64,
    }
}

pub(super) fn has_ended_within(process: BorrowedHandle, time: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
}

/// Children inherit the mode.
pub(super) fn hide_crash_dialogs() {
    // SAFETY: the call takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}
