//! The list of methods. Adding one takes a module and a line here.

use crate::MethodSpec;

/// The most accurate method.
pub const DEFAULT_METHOD: &str = "topic";

/// Every method, in the order in which `plagbench methods` lists them.
pub const METHODS: &[MethodSpec] = &[crate::topic::SPEC];
