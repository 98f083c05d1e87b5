use crate::support::{Desk, Outcome};

#[test]
fn completions_know_the_subcommands() {
    let script = Desk::new().run("completions bash").expect(0, &[]).stdout;
    assert!(script.contains("complete ") && script.contains("completions"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Outcome::from(Desk::new().command("completions zsh").stdout(writer).output().unwrap());
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
}
