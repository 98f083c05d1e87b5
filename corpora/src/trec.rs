//! TREC's two formats, as trec_eval 10 reads them: a run, which ranks documents for each query, and qrels, which say
//! how relevant each is.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use crate::file_name::{has_extension, split};
use crate::lines::for_each_text_line;
use crate::tree::{FileTree, TreeFile};
use crate::{Encoding, Error, ErrorKind};

/// Whether `path` is a pipe, or a file of no kind that holds a corpus or detections, and so may be a run or qrels.
pub fn is_plain_file(path: &Path) -> bool {
    let is_named_otherwise = ["zip", "xml"].iter().any(|extension| has_extension(&path.to_string_lossy(), extension));
    path.exists() && !path.is_dir() && !is_named_otherwise && FileTree::open(path).is_err()
}

/// The score of each retrieved document, by query.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run(BTreeMap<String, BTreeMap<String, f64>>);

impl Run {
    /// Reads lines of `QUERY Q0 DOCUMENT RANK SCORE TAG`, plain or compressed with gzip. The ranks are ignored.
    pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let mut run = Self::default();
        for file in FileTree::open_documents(path)?.files.values() {
            let layout = ["QUERY", "Q0", "DOCUMENT", "RANK", "SCORE", "TAG"];
            for_each_row(file, encoding, "a TREC run", layout, |[query, _, document, rank, score, tag], rest| {
                // A space in a name would move the rank into the place of the score.
                let is_number = |field: &str| field.parse::<f64>().is_ok();
                if !rest.is_empty() && (!is_number(rank) || (is_number(tag) && !rest[0].starts_with('#'))) {
                    return Err(format!("the name `{document} {rank}` seems to hold a space; write that as `%20`"));
                }
                let number = score.parse().ok().filter(|score: &f64| !score.is_nan());
                let score = number.ok_or_else(|| format!("the score `{score:.60}` is not a number"))?;
                match run.0.entry(query.to_owned()).or_default().insert(document.to_owned(), score) {
                    Some(_) => Err(format!("`{document}` is ranked twice for the query `{query}`")),
                    None => Ok(()),
                }
            })?;
        }
        Ok(run)
    }

    /// Adds a document to a query's ranking. White space in their names, and a `#` at the start, are percent-encoded.
    pub fn add(&mut self, query: &str, document: &str, score: f64) {
        // A score that has no more digits than single precision is ranked alike by all versions of trec_eval.
        let score = (score as f32).to_string().parse().unwrap_or(score);
        self.0.entry(identifier(query)).or_default().insert(identifier(document), score);
    }

    /// A query's documents and scores in the order of trec_eval: by score and then by name, both descending.
    pub fn ranking(&self, query: &str) -> Vec<(&str, f64)> {
        let scores = self.0.get(query).into_iter().flatten().rev();
        // Adding zero turns a negative zero into a positive one, so that the two tie.
        let mut ranking = Vec::from_iter(scores.map(|(document, &score)| (document.as_str(), score + 0.0)));
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }

    pub fn queries(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The documents of all queries, with repeats.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(BTreeMap::keys).map(String::as_str)
    }

    /// Lines of `QUERY Q0 DOCUMENT RANK SCORE TAG`.
    pub fn render(&self, tag: &str) -> String {
        let (mut lines, tag) = (String::new(), identifier(tag));
        for query in self.queries() {
            for (rank, (document, score)) in (1..).zip(self.ranking(query)) {
                writeln!(lines, "{query} Q0 {document} {rank} {score} {tag}").expect("a string can be written to");
            }
        }
        lines
    }
}

/// The relevance of each judged document, by query. A document is relevant from 1 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Qrels(pub BTreeMap<String, BTreeMap<String, i64>>);

impl Qrels {
    /// Reads lines of `QUERY ITERATION DOCUMENT RELEVANCE` from a file, or from the one file of a folder or zip that has
    /// `qrels` in its name.
    pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let tree = FileTree::open_documents(path)?;
        let is_qrels = |name: &str| is_plain_file(path) || split(name).1.to_lowercase().contains("qrels");
        let files = Vec::from_iter(tree.files.iter().filter(|(name, _)| is_qrels(name)).map(|(_, file)| file));
        let [file] = files[..] else {
            let names = String::from_iter(files.iter().map(|file| format!("\n  {}", file.path.display())));
            let cause = match files.len() {
                0 => "holds no `qrels.txt`, against which a TREC run is scored".to_owned(),
                _ => format!("holds several qrels; name one:{names}"),
            };
            return Err(ErrorKind::Invalid(cause).at(path));
        };
        let mut qrels = BTreeMap::<String, BTreeMap<String, i64>>::new();
        let layout = ["QUERY", "ITERATION", "DOCUMENT", "RELEVANCE"];
        for_each_row(file, encoding, "TREC qrels", layout, |[query, _, document, relevance], rest| {
            if rest.first().is_some_and(|field| !field.starts_with('#')) {
                return Err(wrong_count("TREC qrels", &layout, layout.len() + rest.len()));
            }
            let relevance =
                relevance.parse().map_err(|_| format!("the relevance `{relevance:.60}` is not a whole number"))?;
            match qrels.entry(query.to_owned()).or_default().insert(document.to_owned(), relevance) {
                Some(earlier) if earlier != relevance => {
                    Err(format!("`{document}` has already been judged {earlier} for the query `{query}`"))
                }
                _ => Ok(()),
            }
        })?;
        if qrels.is_empty() {
            return Err(ErrorKind::Invalid("holds no judgements".to_owned()).at(&file.path));
        }
        Ok(Self(qrels))
    }
}

/// Hands the fields of each line to `take`, and then those that follow them. Blank lines and comments are skipped.
fn for_each_row<const N: usize>(
    file: &TreeFile,
    encoding: Option<Encoding>,
    format: &str,
    layout: [&str; N],
    mut take: impl FnMut([&str; N], &[&str]) -> Result<(), String>,
) -> Result<(), Error> {
    let mut take_line = |line: &str| {
        let fields = Vec::from_iter(line.split_whitespace());
        let outcome = match fields.split_first_chunk() {
            _ if fields.first().is_none_or(|first| first.starts_with('#')) => Ok(()),
            Some((&fields, rest)) => take(fields, rest),
            None => Err(wrong_count(format, &layout, fields.len())),
        };
        outcome.map_err(ErrorKind::Invalid)
    };
    for_each_text_line(file, encoding, |_, text| text.split('\r').try_for_each(&mut take_line))
}

fn wrong_count(format: &str, layout: &[&str], count: usize) -> String {
    format!("a line of {format} has the {} fields `{}`, not {count}", layout.len(), layout.join(" "))
}

/// The name as a TREC file spells it.
pub fn identifier(name: &str) -> String {
    let mut identifier = String::new();
    for c in name.chars() {
        if c.is_whitespace() || c.is_control() || (c == '#' && identifier.is_empty()) {
            identifier.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            identifier.push(c);
        }
    }
    identifier
}

#[cfg(test)]
mod tests {
    use super::Run;

    #[test]
    fn a_run_is_written_in_the_order_in_which_it_is_scored_and_with_six_fields() {
        let mut run = Run::default();
        for (document, score) in [("a", 1.5), ("week 1/b\n.txt", 7.0), ("c", 1.5 - 1e-12)] {
            run.add("#1\u{a0}essay", document, score);
        }
        let lines =
            ["week%201/b%0A.txt 1 7", "c 2 1.5", "a 3 1.5"].map(|rest| format!("%231%C2%A0essay Q0 {rest} t\n"));
        assert_eq!(run.render("t"), lines.concat());
    }
}
