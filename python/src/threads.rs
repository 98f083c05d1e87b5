//! Keeps Python responsive during long work: its other threads run, and Ctrl-C raises at once.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use std::{mem, process};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::raise;

/// How often Python gets to run its signal handlers.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The pools that no call is using, and the process whose threads they hold. It is locked only under the GIL, so never
/// during a fork.
static IDLE_POOLS: Mutex<(u32, Vec<ThreadPool>)> = Mutex::new((0, Vec::new()));

fn idle_pools() -> MutexGuard<'static, (u32, Vec<ThreadPool>)> {
    let mut idle = IDLE_POOLS.lock().expect("no holder panics");
    if idle.0 != process::id() {
        // A forked child has none of its parent's threads, so it can neither use their pools nor shut them down.
        mem::forget(mem::replace(&mut *idle, (process::id(), Vec::new())));
    }
    idle
}

/// Work that goes on without the GIL. It has a pool to itself, since rayon's global one would not survive a fork.
pub struct BackgroundWork<T> {
    result: Receiver<T>,
    pool: Option<ThreadPool>,
}

impl<T: Send + 'static> BackgroundWork<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> PyResult<Self> {
        // Without a handler, a panic would abort the interpreter.
        let new_pool = || ThreadPoolBuilder::new().panic_handler(drop).build().map_err(raise);
        let pool = idle_pools().1.pop().map_or_else(new_pool, Ok)?;
        let (sender, result) = mpsc::channel();
        pool.spawn(move || drop(sender.send(work())));
        Ok(Self { result, pool: Some(pool) })
    }

    /// Waits for the result, or until a signal handler raises.
    pub fn wait(&mut self, py: Python) -> PyResult<T> {
        loop {
            let receiver = &mut self.result;
            match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(result) => {
                    idle_pools().1.extend(self.pool.take());
                    return Ok(result);
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Err(raise("plagbench has a bug: see its panic above")),
            }
        }
    }
}

/// For work that has no effect but its result. After Ctrl-C it runs to its end unobserved.
pub fn compute<T: Send + 'static, E: std::fmt::Display>(
    py: Python,
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> PyResult<T> {
    BackgroundWork::start(move || work().map_err(raise))?.wait(py)?
}
