use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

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

/// Answers one request with a file that is not the corpus, and gives the request's first line.
fn answer(mut stream: impl Read + Write) -> io::Result<String> {
    let lines = BufReader::new(&mut stream).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let request: Vec<String> = lines.collect::<Result<_, _>>()?;
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nSign in")?;
    stream.flush()?;
    Ok(request.into_iter().next().unwrap_or_default())
}

/// Runs `corpus fetch` with these variables, in which `SERVER` is a server on loopback that `serve`s one connection.
fn fetch(
    desk: &Desk,
    variables: &[(&str, &str)],
    serve: impl FnOnce(TcpStream) -> io::Result<String> + Send + 'static,
) -> (Outcome, io::Result<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let server = std::thread::spawn(move || serve(listener.accept()?.0));
    let mut command = desk.command("corpus fetch pan13-train");
    // The server is also the proxy for every other host, so even a fault in the command cannot reach one.
    command.env("ALL_PROXY", format!("http://{address}")).env("NO_PROXY", "127.0.0.1");
    command.envs(variables.iter().map(|(name, value)| (name, value.replace("SERVER", &address))));
    let outcome = command.output().unwrap().into();
    // If the command never connected, this ends the server's wait.
    drop(TcpStream::connect(address));
    (outcome, server.join().unwrap())
}

const REQUEST: &str = "GET /files/pan13-text-alignment-test-and-training.zip HTTP/1.1";

#[test]
fn a_mirror_that_sends_another_file_is_refused() {
    let desk = Desk::new();
    let (outcome, request) = fetch(&desk, &[("PLAGBENCH_MIRROR", "http://SERVER/files/")], answer);
    outcome.expect(1, &["wrong checksum", "by its path"]);
    assert_eq!(request.unwrap(), REQUEST);
    desk.run("corpus check pan13-train").expect(1, &["not downloaded"]);
}

#[test]
fn a_socks_proxy_is_used_and_a_mistyped_proxy_is_not_skipped() {
    // RFC 1928: a greeting with its methods, then a request for an IPv4 address.
    let socks = |mut stream: TcpStream| {
        let mut greeting = [0; 2];
        stream.read_exact(&mut greeting)?;
        assert_eq!(greeting[0], 5);
        stream.read_exact(&mut vec![0; greeting[1].into()])?;
        stream.write_all(&[5, 0])?;
        stream.read_exact(&mut [0; 10])?;
        stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0])?;
        answer(stream)
    };
    let through = |proxy| [("PLAGBENCH_MIRROR", "http://SERVER/files"), ("ALL_PROXY", proxy), ("NO_PROXY", "")];
    let (outcome, request) = fetch(&Desk::new(), &through("socks5://SERVER"), socks);
    outcome.expect(1, &["wrong checksum"]);
    assert_eq!(request.unwrap(), REQUEST);
    fetch(&Desk::new(), &through("sock://SERVER"), answer).0.expect(1, &["ALL_PROXY is not the address"]);
}

#[test]
#[allow(deprecated, reason = "the test's server needs no post-quantum key exchange")]
fn the_certificates_of_ssl_cert_file_are_trusted() {
    let desk = Desk::new();
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    desk.write("ours.pem", ours.cert.pem());
    desk.write("other.pem", other.cert.pem());
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(ours.signing_key.serialize_der().into());
    let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![ours.cert.der().clone()], key).unwrap());
    for (file, cause) in [("ours.pem", "wrong checksum"), ("other.pem", "certificate"), ("none.pem", "SSL_CERT_FILE")] {
        let connection = rustls::ServerConnection::new(config.clone()).unwrap();
        let variables = [("PLAGBENCH_MIRROR", "https://SERVER/files"), ("SSL_CERT_FILE", file), ("SSL_CERT_DIR", "")];
        fetch(&desk, &variables, |stream| answer(rustls::StreamOwned::new(connection, stream))).0.expect(1, &[cause]);
    }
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

#[test]
fn a_json_lines_corpus_in_a_legacy_encoding_is_run_and_scored_once_that_is_named() {
    let desk = Desk::new();
    let copy = "A caf# on the corner sold bread, cheese and wine to all who passed it on their way to the old harbour.";
    let case = r#"{"this_offset": 0, "this_length": 102, "source_offset": 0, "source_length": 102}"#;
    let line = |id| format!(r#"{{"id": "{id}", "susp": "{copy}", "src": "{copy}", "cases": [{case}]}}"#) + "\n";
    // These ids would share the name of a detection file, and 0x8E is MacRoman's é.
    let lines = line("a/1.1") + &line("2.1") + &line("2.2");
    desk.write("c.jsonl", Vec::from_iter(lines.bytes().map(|byte| if byte == b'#' { 0x8E } else { byte })));
    desk.run("run c.jsonl").expect(1, &["c.jsonl: line 1", "--encoding"]);
    let run = desk.run("run c.jsonl --encoding macintosh --method pan-baseline --out run --format json").expect(0, &[]);
    assert!(run.json()["all"]["macro"]["recall"].as_f64().unwrap() > 0.95, "{}", run.stdout);

    desk.write("c.jsonl", lines.replace('#', "é"));
    let scored = desk.run("eval c.jsonl run --format json").expect(0, &[]);
    assert_eq!(scored.json()["all"]["macro"], run.json()["all"]["macro"]);
}
