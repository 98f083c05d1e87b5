//! Keeps Python responsive during long work: its other threads run, and Ctrl-C raises at once.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::error::raise;

/// How often Python gets to run its signal handlers.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Work that goes on in a thread of its own, without the GIL.
pub struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> PyResult<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        Ok(Self(receiver))
    }

    /// Waits for the result, or until a signal handler raises.
    pub fn wait(&mut self, py: Python) -> PyResult<T> {
        loop {
            let receiver = &mut self.0;
            match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(result) => return Ok(result),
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
    Background::start(move || work().map_err(raise))?.wait(py)?
}
