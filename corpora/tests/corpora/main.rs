//! Corpora and detections as people pack, save and spoil them.

mod archives;
mod check;
mod detections;
mod encodings;
mod layouts;
mod limits;
mod pairs_files;
mod support;
mod truth;
