//! The signals by which a user or a scheduler asks for an orderly stop.

use std::io;

use tokio::signal::unix::{SignalKind, signal};

/// Resolves on Ctrl-C or SIGTERM, with the one that came. This must be called on the runtime.
pub fn stop_requested() -> io::Result<impl Future<Output = SignalKind>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => SignalKind::interrupt(),
            _ = terminate.recv() => SignalKind::terminate(),
        }
    })
}
