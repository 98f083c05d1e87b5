//! The list of methods. Adding one takes a module and a line here.

use crate::MethodSpec;

/// The most accurate method.
pub const DEFAULT_METHOD: &str = "learned";

/// Every method, in the order in which `plagbench methods` lists them.
pub const METHODS: &[MethodSpec] = &[
    crate::learned::LEARNED,
    crate::learned::SEMANTIC,
    crate::topic::SPEC,
    crate::topic::refined::SPEC,
    crate::sanchez_perez::SPEC_2014,
    crate::sanchez_perez::SPEC_2015,
    crate::pan_baseline::SPEC,
];
