//! `plagbench._native`: the Rust library as the Python package sees it.
//!
//! Passages and scores cross as JSON, in the forms that the command reads and prints. The docstrings and the friendly
//! signatures are in `python/plagbench/`, where `_native.pyi` mirrors this module.
#![cfg(feature = "extension")]

mod benchmark;
mod error;
mod passages;
mod run;
mod search;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::benchmark::{Benchmark, Selection, System};
    #[pymodule_export]
    use crate::error::Error;
    #[pymodule_export]
    use crate::passages::{Aligner, score};
    #[pymodule_export]
    use crate::run::{main, run};
    #[pymodule_export]
    use crate::search::{Searched, search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
