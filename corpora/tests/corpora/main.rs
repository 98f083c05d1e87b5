//! Corpora and detections as people pack, save and spoil them.

mod archives;
mod check;
mod collections;
mod detections;
mod documents;
mod encodings;
mod export;
mod json_lines;
mod layouts;
mod limits;
mod pairs_files;
mod rows;
mod search;
mod shifts;
mod support;
mod truth;
mod write_file;
