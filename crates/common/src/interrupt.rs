//! Ctrl-C, turned into a flag that long work looks at.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result};
#[cfg(unix)]
use signal_hook::consts::{SIGINT, SIGTERM};

pub const EXIT_CODE: i32 = 130;
const POLL: Duration = Duration::from_millis(50);
/// How long work has to end in good order after a signal.
const GRACE: Duration = Duration::from_millis(700);

static CLEANUPS: AtomicUsize = AtomicUsize::new(0);
static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error that unwinds a job whose result is no longer wanted.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// While one lives, only a second signal cuts the process short.
pub struct Cleanup(());

impl Cleanup {
    pub fn begin() -> Cleanup {
        CLEANUPS.fetch_add(1, Ordering::SeqCst);
        Cleanup(())
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        CLEANUPS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// From here on SIGINT and SIGTERM set the flag. Work that does not look at it in time is cut short, and a second
/// signal ends the process at once.
pub fn listen() -> Result<()> {
    set_flag_or_exit()?;
    let watch = || {
        while !requested() {
            thread::sleep(POLL);
        }
        thread::sleep(GRACE);
        while CLEANUPS.load(Ordering::SeqCst) > 0 {
            thread::sleep(GRACE);
        }
        std::process::exit(EXIT_CODE);
    };
    thread::Builder::new()
        .spawn(watch)
        .map(drop)
        .context("cannot handle Ctrl-C")
}

#[cfg(unix)]
fn set_flag_or_exit() -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, EXIT_CODE, Arc::clone(&REQUESTED))
            .context("cannot handle Ctrl-C")?;
    }
    only_set_flag()
}

/// The console's own handler also hears Ctrl-Break, and works under Wine, where signal-hook's crashes.
#[cfg(windows)]
fn set_flag_or_exit() -> Result<()> {
    let handler = || {
        if REQUESTED.swap(true, Ordering::SeqCst) {
            std::process::exit(EXIT_CODE);
        }
    };
    ctrlc::set_handler(handler).context("cannot handle Ctrl-C")
}

/// From here on SIGINT and SIGTERM set the flag and never end the process.
#[cfg(unix)]
pub fn only_set_flag() -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))
            .context("cannot handle Ctrl-C")?;
    }
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if requested() {
        Err(Interrupted.into())
    } else {
        Ok(())
    }
}
