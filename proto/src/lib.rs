//! The gRPC contract, and the join file that tells a worker where and how to call.

mod convert;
mod join_file;

pub use join_file::{JoinFile, JoinFileError, write_private};

tonic::include_proto!("plagbench");

/// Coordinator and worker must have the same version, or a run could mix two versions of a method.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const VERSION_HEADER: &str = "plagbench-version";
pub const SECRET_HEADER: &str = "plagbench-secret";

/// The name in every run's certificate. Trust comes from pinning the certificate, so no host name is needed.
pub const TLS_NAME: &str = "plagbench";

/// Far above two texts of the largest size that a corpus may hold.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;
