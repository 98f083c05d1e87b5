//! Takes work from a coordinator: it ranks sources, or aligns pairs with a method or with someone's own program.

mod command;
mod connection;
mod encoder;
mod error;
mod event;
mod lease;
mod method;
mod outside;
mod pair;
mod prepared_cache;
mod session;
mod slots;
mod stream;

pub use connection::Join;
pub use error::Error;
pub use event::WorkerEvent;
pub use method::detection;
pub use outside::{Identity, Template, TemplateError, WITHHELD_VARIABLE, is_code};
pub use pair::OutsideSetting;
pub use session::{WorkerConfig, work};
pub use slots::cores;
