//! Tests against servers on loopback.

mod file;
mod hub;
mod server;
mod settings;
