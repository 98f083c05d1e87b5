//! Takes pairs from a coordinator, runs the whole pipeline on them, and sends the passages back.

mod command;
mod connection;
mod detectors;
mod error;
mod method;
mod session;

pub use command::{Template, TemplateError};
pub use connection::Join;
pub use error::Error;
pub use session::{Config, Event, work};
