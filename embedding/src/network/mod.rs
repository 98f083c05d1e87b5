//! The neural network: from sequences of tokens to one vector for each token.

mod aligned;
mod attention;
mod bert;
mod dense;
mod gelu;
mod integers;
mod linear;
#[cfg(target_arch = "x86_64")]
mod vnni;
mod weights;

pub(crate) use bert::Bert;
pub(crate) use dense::Dense;
pub(crate) use linear::{Linear, QuantisedRows};
