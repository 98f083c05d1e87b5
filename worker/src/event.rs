//! What happens to a worker, for whoever reports on it.

#[derive(Clone, Debug)]
pub enum WorkerEvent {
    Waiting { reason: String },
    Joined,
    Disconnected,
}
