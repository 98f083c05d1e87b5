//! Figures in the words that a terminal shows, so that the page and the command agree.

use crate::Cell;

pub(super) fn percent(share: f64) -> String {
    Cell::Share(share).to_string()
}

/// Such as "1 pair" or "5,185 pairs".
pub(super) fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}
