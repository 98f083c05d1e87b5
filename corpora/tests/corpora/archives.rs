use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::*;

#[test]
fn wrapping_and_clutter_change_nothing_in_a_folder_or_a_zip() {
    let clutter = Files::default()
        .with(".DS_Store", b"\0\0\0\x01Bud1")
        .with("02-no-obfuscation/._a-x.xml", b"\0\x05\x16\x07")
        .with("susp/Thumbs.db", b"\xD0\xCF\x11\xE0")
        .with("susp/.ipynb_checkpoints/a.txt", "Older.")
        .with("README.txt", "About.")
        .with("metadata.xml", "<dataset><title>Ours</title></dataset>");
    for wrapper in ["", "pan/", "My Downloads/pan (1)/"] {
        let files = pan13().and(clutter.clone()).renamed("", wrapper).and(pan13().under("__MACOSX"));
        assert_clean(files.read());
        assert_clean(files.in_zip("c.zip").read_at("c.zip"));
    }
}

#[test]
fn a_zip_may_have_backslashes_or_lie_in_a_zip() {
    assert_clean(pan13().renamed("/", "\\").in_zip("c.ZIP").read_at("c.ZIP"));
    assert_clean(pan13().under("c").in_zip("inner.zip").in_zip("outer.zip").read_at("outer.zip"));
}

#[test]
fn several_corpora_are_listed_by_paths_that_open_them() {
    let other = pan13().with("susp/b.txt", "Other words.");
    let folders = pan13().under("test").and(other.clone().under("train"));
    let zips = pan13().under("c").in_zip("test.zip").and(other.under("c").in_zip("train.zip"));
    for files in [folders, zips] {
        let folder = files.in_zip("all.zip").written();
        let message = read(&folder.path().join("all.zip")).unwrap_err().to_string();
        let listed: Vec<&str> = message.lines().skip(1).map(str::trim).collect();
        assert_eq!(listed.len(), 2, "{message}");
        assert_clean(read(listed[0].as_ref()));
        assert_clean(read(&folder.path().join("all.zip/test")));
        assert_eq!(read(listed[1].as_ref()).unwrap().entries[1].susp_chars, 12);
    }
}

#[test]
fn a_cut_or_damaged_zip_is_named() {
    let zip = pan13().zipped();
    assert_refused(Files::default().with("c.zip", &zip[..zip.len() / 2]).read_at("c.zip"), &["c.zip", "readable zip"]);
    let mut damaged = zip.clone();
    damaged[zip.windows(9).position(|name| name == b"src/x.txt").unwrap() + 20] ^= 1;
    assert_refused(Files::default().with("c.zip", damaged).read_at("c.zip"), &["c.zip", "x.txt"]);
}

#[test]
fn a_zip_of_more_than_65535_entries_without_zip64_loses_no_file() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let clutter = (0..65_540).map(|number| (format!(".{number}"), Vec::new()));
    let files = Vec::from_iter(clutter.chain(pan13().0));
    for (name, content) in &files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(content).unwrap();
    }
    // As macOS does, write only the short end record, with the low 16 bits of the count.
    let mut zip = zip.finish().unwrap().into_inner();
    let zip64 = zip.split_off(zip.windows(4).rposition(|at| at == b"PK\x06\x06").unwrap());
    let count = (files.len() as u16).to_le_bytes();
    zip.extend([b"PK\x05\x06\0\0\0\0".as_slice(), &count, &count, &zip64[40..44], &zip64[48..52], &[0, 0]].concat());
    assert_clean(Files::default().with("c.zip", zip).read_at("c.zip"));
}
