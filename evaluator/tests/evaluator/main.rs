mod comparison;
mod measures;
mod model;
mod support;
mod tables;
mod tuning;
