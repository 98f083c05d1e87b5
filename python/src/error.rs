//! The package's exception.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyException;

pyo3::create_exception!(plagbench, Error, PyException, "Input that cannot be used, or a run that failed.");

pub fn raise(cause: impl Display) -> PyErr {
    Error::new_err(cause.to_string())
}

/// An exception on its way through the library, from a Python detector back to its caller.
pub struct Raised(pub PyErr);

impl From<plagbench::Error> for Raised {
    fn from(error: plagbench::Error) -> Self {
        Self(raise(error))
    }
}
