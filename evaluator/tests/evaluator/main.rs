mod comparison;
mod findings;
mod measures;
mod model;
mod support;
mod tables;
mod tuning;
