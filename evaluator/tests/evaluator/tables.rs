use plagbench_evaluator::{Cell, Format, Table};
use serde_json::{Value, json};

fn table(name: &str) -> Table {
    let mut table = Table::new(["name", "n", "score"]);
    table.row([name.into(), 12_usize.into(), (-0.123_456).into()]);
    table.row([Cell::Strong("best".into()), Cell::Empty, 1.0.into()]);
    table.note("1. note");
    table
}

#[test]
fn a_terminal_table_lines_up_wide_characters_and_shows_control_characters() {
    let expected = "\
name           n    score
------------  --  -------
日本\\u{1b}\\n  12  -0.1235
best               1.0000

1. note
";
    assert_eq!(table("日本\x1b\n").render(Format::Table), expected);
}

#[test]
fn csv_keeps_every_digit_and_no_formula() {
    assert_eq!(table("=1+1,\"").render(Format::Csv), "name,n,score\n\"'=1+1,\"\"\",12,-0.123456\nbest,,1.0\n");
}

#[test]
fn json_keeps_names_exactly() {
    let rendered: Value = serde_json::from_str(&table("=\n").render(Format::Json)).unwrap();
    let rows = json!([{"name": "=\n", "n": 12, "score": -0.123_456}, {"name": "best", "n": null, "score": 1.0}]);
    assert_eq!(rendered, json!({"rows": rows, "notes": ["1. note"]}));
}

#[test]
fn markdown_shows_markup_as_text() {
    let expected = r"| name | n | score |
| --- | ---: | ---: |
| a\|\<b\>\[c\](d)\_\* | 12 | -0.1235 |
| **best** |  | 1.0000 |

1\. note
";
    assert_eq!(table("a|<b>[c](d)_*").render(Format::Markdown), expected);
}

#[test]
fn latex_shows_commands_as_text() {
    let expected = r"\begin{tabular}{lrr}
\hline
name & n & score \\
\hline
{[}\textbackslash{}x\{\_\}\&\%\$\#\textasciitilde{}\textasciicircum{}-{}- & 12 & -0.1235 \\
\textbf{best} &  & 1.0000 \\
\hline
\end{tabular}

{\footnotesize\raggedright 1. note\par}
";
    assert_eq!(table(r"[\x{_}&%$#~^--").render(Format::Latex), expected);
}

#[test]
fn a_passage_keeps_its_lines_in_csv_and_is_still_no_formula() {
    let mut table = Table::new(["text"]);
    table.row([Cell::Passage("=one\r\n\ttwo\u{1b}".into())]);
    assert_eq!(table.render(Format::Csv), "text\n\"'=one\r\n\ttwo\\u{1b}\"\n");
}
