//! The signals by which a user or a scheduler asks for an orderly stop.

use std::io;

use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};

/// A runtime for the network. One thread is enough, since all heavy work is done on others.
pub fn runtime() -> io::Result<Runtime> {
    // Bounds the texts that are being read at once.
    const BLOCKING_THREADS: usize = 8;
    Builder::new_current_thread().enable_all().max_blocking_threads(BLOCKING_THREADS).build()
}

/// Resolves on Ctrl-C or SIGTERM. Must be called on the runtime.
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
