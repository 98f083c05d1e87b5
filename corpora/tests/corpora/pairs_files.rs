use crate::support::*;

#[test]
fn pairs_may_be_typed_and_saved_in_many_ways() {
    for pairs in [
        "a.txt x.txt\r\nb.txt y.txt\r\n",
        "a.txt x.txt\rb.txt y.txt",
        "a.txt\tx.txt\n  b.txt \t y.txt \n",
        "\n\nb.txt y.txt\n \na.txt x.txt\nb.txt y.txt\n\n",
        "\"a.txt\",\"x.txt\"\nb.txt;y.txt;\n",
        "# two pairs\nsusp/a.txt src\\x.txt\nB y.TXT\n",
    ] {
        let files = pan13().without("/pairs").with("pairs", pairs);
        assert_clean(files.read());
        assert_clean(files.renamed("pairs", "pairs.txt").read());
    }
}

#[test]
fn names_may_hold_spaces() {
    let files = texts().renamed("a.txt", "my essay, final.txt").with("pairs", "my essay, final.txt x.txt");
    assert_eq!(outline(files.read()), ["my essay, final.txt x.txt [] 0"]);
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [("b.txt", "does not name"), ("b.txt y.txt x.txt", "does not name"), ("y.txt b.txt", "first")]
    {
        assert_refused(pan13().with("pairs", format!("a.txt x.txt\r\n{line}")).read(), &["pairs: line 2", cause]);
    }
}

#[test]
fn pairs_that_would_share_a_detection_file_are_refused() {
    let files = texts().with("susp/a-b.txt", "One.").with("src/b-x.txt", "Two.");
    assert_refused(files.with("pairs", "a-b.txt x.txt\na.txt b-x.txt").read(), &["a-b-x.xml"]);
}
