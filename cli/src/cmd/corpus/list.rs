//! `plagbench corpus list`.

use plagbench_corpora::named::{CORPORA, Origin};
use plagbench_evaluator::{Cell, Format, Table};

use crate::cmd::output;

pub fn run() -> anyhow::Result<()> {
    let mut table = Table::new(["name", "what", "status"]);
    for corpus in CORPORA {
        let status = match corpus.origin {
            Origin::BuiltIn => "built in".to_owned(),
            Origin::Fetched { download, .. } if download.cached().is_ok_and(|path| path.exists()) => "fetched".into(),
            Origin::Fetched { download, .. } => format!("run `plagbench corpus fetch {}`", download.name),
            Origin::ByHand { archive } => {
                table.note(format!("{}: get {archive} from PAN, and give its path as the corpus.", corpus.name));
                "see below".to_owned()
            }
        };
        table.row([corpus.name, corpus.about, &status].map(Cell::from));
    }
    output::print(&table.render(Format::Table))
}
