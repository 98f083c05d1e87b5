//! The binary, driven as users drive it.

mod completions;
mod support;
