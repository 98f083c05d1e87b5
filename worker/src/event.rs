//! What happens to a worker, for whoever reports on it.

#[derive(Clone, Debug)]
pub enum Event {
    Waiting { reason: String },
    Joined,
    Disconnected,
}
