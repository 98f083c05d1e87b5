//! The folder of an experiment: its runs, a link to the run of each cell, its tables and its plots.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use plagbench_corpora::write_file;
use plagbench_evaluator::{Format, Layout, Overview, PLOT_START};

/// An empty file by which the folder is known again, so that no file of the user's is replaced.
const MARK: &str = ".plagbench-experiment";
const RUNS: &str = "runs";

pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Takes a folder that is new, empty, or an experiment's.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let claim = || {
            fs::create_dir_all(path)?;
            let is_ours = path.join(MARK).exists() || path.read_dir()?.next().is_none();
            ensure!(is_ours, "it holds other files, and is not the folder of an experiment; choose another --out");
            Ok(File::create(path.join(MARK))?)
        };
        claim().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The latest run folder for `key`, if there is one, and the next. A changed detector gets a new folder.
    pub fn run_folders(&self, key: &str) -> (Option<PathBuf>, PathBuf) {
        let names = self.0.join(RUNS).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let latest =
            names.filter_map(|name| name.to_str()?.strip_prefix(key)?.strip_prefix('-')?.parse::<u32>().ok()).max();
        let folder = |number: u32| self.0.join(RUNS).join(format!("{key}-{number}"));
        (latest.map(folder), folder(latest.unwrap_or(0) + 1))
    }

    /// Makes `cells/CORPUS/SYSTEM` lead to a run folder, for `eval` and `report`.
    pub fn link(&self, corpus: &str, system: &str, run: &Path) -> anyhow::Result<()> {
        let folder = self.0.join("cells").join(file_name(corpus));
        let (link, target) = (folder.join(file_name(system)), Path::new("../..").join(run.strip_prefix(&self.0)?));
        let replace = || {
            fs::create_dir_all(&folder)?;
            if link.is_symlink() {
                fs::remove_file(&link)?;
            }
            symlink(target, &link)
        };
        replace().with_context(|| format!("cannot write {}", link.display()))
    }

    /// Writes the table in every format, and replaces the plots.
    pub fn save(&self, overview: &Overview, layout: Layout) -> anyhow::Result<()> {
        let write = |path: PathBuf, text: &str| {
            write_file(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
        };
        for format in Format::ALL {
            let extension = match format {
                Format::Table => "txt",
                Format::Markdown => "md",
                Format::Latex => "tex",
                Format::Json | Format::Csv => format.name(),
            };
            write(self.0.join(format!("table.{extension}")), &overview.render_with(format, layout))?;
        }
        // A plot that is not drawn again would pass for one of these results.
        let plots = self.0.join("plots");
        for path in plots.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if fs::read_to_string(&path).is_ok_and(|text| text.starts_with(PLOT_START)) {
                fs::remove_file(path)?;
            }
        }
        overview.plots().iter().try_for_each(|plot| write(plots.join(&plot.file), &plot.svg))
    }
}

/// A user's name as one file name. Different names stay different.
fn file_name(name: &str) -> String {
    let escaped = |(at, c): (usize, char)| match c {
        '/' | '%' | '\0'..' ' => format!("%{:02X}", c as u8),
        '.' if at == 0 => "%2E".to_owned(),
        _ => c.to_string(),
    };
    if name.is_empty() { "%".to_owned() } else { name.char_indices().map(escaped).collect() }
}
