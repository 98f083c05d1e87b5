use plagbench_generator::{RewriteRequest, Rewriter};

fn rewrite(script: &str, texts: &[&str]) -> Result<Vec<String>, String> {
    let rewriter = Rewriter { program: "sh".into(), arguments: vec!["-c".into(), script.into()] };
    let requests = texts.iter().map(|&text| RewriteRequest { text: text.into(), level: "de".into(), seed: 7 });
    rewriter.rewrite(&Vec::from_iter(requests), || ()).map_err(|error| error.to_string())
}

#[test]
fn answers_may_come_in_any_order_and_after_all_requests_were_read() {
    let long = "𠮷 owl\n".repeat(30_000);
    assert_eq!(
        rewrite("sed s/owl/Eule/g | sort -r", &["an owl", &long]).unwrap(),
        ["an Eule", &long.replace("owl", "Eule")]
    );
}

#[test]
fn a_rewriter_that_fails_is_reported_with_the_cause() {
    for (script, words) in [
        ("head -n 1", "after 1 of 2 answers"),
        ("cat; exit 3", "exit status: 3"),
        ("echo loading; cat", "it printed `loading`"),
        ("sed p", "no open request has this id"),
        (r#"echo '{"id": "2", "error": "quota"}'"#, "on the passage `b`: \"quota\""),
        (r#"echo '{"id": "1", "text": " "}'"#, "a blank one"),
    ] {
        let error = rewrite(script, &["a", "b"]).unwrap_err();
        assert!(error.contains(words), "{script}: {error}");
    }
}
