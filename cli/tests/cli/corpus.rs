use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::scored;
use crate::support::{Desk, Outcome};

fn zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The words of the line of standard output that starts with `name`.
#[track_caller]
fn row<'a>(outcome: &'a Outcome, name: &str) -> Vec<&'a str> {
    outcome.stdout.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace().skip(1).collect()
}

#[test]
fn pan13_works_by_name_once_its_zip_of_zips_is_in_the_cache() {
    let desk = Desk::new();
    desk.run("corpus check pan13-test").expect(1, &["corpus fetch pan13"]);
    assert_eq!(row(&desk.run("corpus list"), "pan13-test").last(), Some(&"pan13`"));

    let parts = [("training-corpus-2013-01-21", 1), ("test-corpus1-2013-03-08", 2), ("test-corpus2-2013-01-21", 3)];
    let inner = parts.map(|(part, size)| {
        let folder = format!("pan13-text-alignment-{part}");
        let pairs: String = (0..size).map(|n| format!("a{n}.txt b.txt\n")).collect();
        let names = (0..size).map(|n| format!("susp/a{n}.txt")).chain(["src/b.txt".into(), "pairs".into()]);
        (format!("{folder}.zip"), zip(names.map(|name| (format!("{folder}/{name}"), pairs.clone().into()))))
    });
    desk.write("cache/pan13-text-alignment-test-and-training.zip", zip(inner));
    assert_eq!(row(&desk.run("corpus list"), "pan13-test").last(), Some(&"fetched"));
    assert_eq!(row(&desk.run("corpus check pan13-train").expect(0, &[]), "all"), ["1"]);
    assert_eq!(row(&desk.run("corpus check pan13-test").expect(0, &[]), "all"), ["3"]);
}

#[test]
fn a_mirror_that_sends_another_file_is_refused() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let request = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let request = Vec::from_iter(request);
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nSign in").unwrap();
        request
    });
    let desk = Desk::new();
    let mut fetch = desk.command("corpus fetch pan13-train");
    // The server is also the proxy for every other host, so even a fault in the command cannot reach one.
    fetch.env("PLAGBENCH_MIRROR", format!("{address}/files/")).env("ALL_PROXY", address).env("NO_PROXY", "127.0.0.1");
    Outcome::from(fetch.output().unwrap()).expect(1, &["wrong checksum", "by its path"]);
    assert_eq!(server.join().unwrap()[0], "GET /files/pan13-text-alignment-test-and-training.zip HTTP/1.1");
    desk.run("corpus check pan13-train").expect(1, &["not downloaded"]);
}

#[test]
fn what_cannot_be_fetched_is_explained() {
    let desk = Desk::new();
    desk.run("corpus fetch cheema").expect(1, &["cheema15-english-2015-05-24.zip", "path"]);
    desk.run("run alvi").expect(1, &["alvi15-english-2015-05-24.zip", "path"]);
    desk.run("corpus fetch pan31").expect(2, &["pan13-test"]);
    assert!(desk.run("corpus fetch sample").expect(0, &[]).stdout.contains("built in"));
}

#[test]
fn the_sample_has_no_flaws() {
    let checked = Desk::new().run("corpus check sample").expect(0, &[]);
    assert_eq!(row(&checked, "01-no-plagiarism"), ["3", "0", "0", "0"]);
    assert!(checked.stdout.ends_with("No flaws found.\n"), "{}", checked.stdout);
}

#[test]
fn check_lists_every_flaw_beside_the_counts_and_exits_1() {
    let desk = scored::desk();
    std::fs::remove_file(desk.path("corpus/src/t00.txt")).unwrap();
    desk.write("corpus/susp/s05.txt", "Short.");
    let checked = desk.run("corpus check corpus").expect(1, &[]);
    assert_eq!(row(&checked, "all"), ["12", "8", "8", "0"]);
    for words in ["`t00.txt` is missing", "s05.txt 0+10 of 6 characters", "past the end of its text: 1"] {
        assert!(checked.stdout.contains(words), "{}", checked.stdout);
    }
}
