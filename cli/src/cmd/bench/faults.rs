//! What is wrong with an experiment file. All faults are gathered, so that one error names them all.

use std::collections::BTreeSet;
use std::path::Path;

use crate::cmd::output::Usage;

/// The number of a line, and what is wrong there.
pub type LineFault = (usize, String);

#[derive(Default)]
pub struct Faults(BTreeSet<LineFault>);

impl Faults {
    pub fn add(&mut self, fault: LineFault) {
        self.0.insert(fault);
    }

    /// Gives the value of a step that went well, and keeps the fault of one that did not.
    pub fn keep<T>(&mut self, outcome: Result<T, LineFault>) -> Option<T> {
        outcome.map_err(|fault| self.add(fault)).ok()
    }

    pub fn into_result(self, file: &Path) -> Result<(), Usage> {
        let lines =
            Vec::from_iter(self.0.iter().map(|(line, fault)| format!("{}, line {line}: {fault}", file.display())));
        if lines.is_empty() { Ok(()) } else { Err(Usage(lines.join("\n"))) }
    }
}
