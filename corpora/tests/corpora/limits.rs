use std::fs::File;

use plagbench_corpora::{MAX_TEXT_BYTES, Pair};

use crate::support::*;

/// Overwrites the size that the zip's directory states for each file.
fn claiming(size: u32, mut zip: Vec<u8>) -> Files {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    Files::default().with("c.zip", zip)
}

#[test]
fn a_whole_book_is_read_and_a_larger_file_than_the_limit_is_not() {
    let folder = pan13().with("src/y.txt", "A line of a long book.\n".repeat(200_000)).written();
    assert_eq!(read(folder.path()).unwrap().entries[1].src_chars, 4_600_000);
    File::create(folder.path().join("src/y.txt")).unwrap().set_len(MAX_TEXT_BYTES as u64 + 1).unwrap();
    assert_refused(read(folder.path()), &["y.txt", "limit of 32 MiB"]);
}

#[test]
fn a_zip_that_expands_too_far_is_refused_by_its_directory() {
    assert_refused(claiming(4_000_000_000, pan13().zipped()).read_at("c.zip"), &["c.zip", "limit of 32 GiB"]);
    assert_refused(claiming(40_000_000, pan13().zipped()).read_at("c.zip"), &["pairs", "limit of 32 MiB"]);
    assert_refused(claiming(2_000_000_000, pan13().in_zip("in.zip").zipped()).read_at("c.zip"), &["limit of 1 GiB"]);
}

#[test]
fn no_name_in_pairs_or_xml_leads_out_of_the_corpus() {
    let folder = Files::default().with("private.txt", "Not part of any corpus.").written();
    let absolute = folder.path().join("private.txt").display().to_string();
    for name in ["../../private.txt", "..\\..\\private.txt", &absolute] {
        let by_pairs = texts().with("pairs", format!("a.txt {name}"));
        let by_xml = texts().with("a.xml", document("a.txt", &feature("plagiarism", name, [0, 1, 0, 1])));
        for files in [by_pairs, by_xml] {
            assert_refused(files.under("c").with("private.txt", "Beside it.").read_at("c"), &["private.txt"]);
        }
    }
}

#[test]
fn no_name_in_a_zip_leads_out_of_it_or_into_the_name_of_a_detection_file() {
    let files = pan13().with("../src/x.txt", "Planted.").with("src/../../y.txt", "Planted.");
    let folder = files.in_zip("deep/c.zip").written();
    assert_clean(read(&folder.path().join("deep/c.zip")));
    assert_eq!([folder.path(), &folder.path().join("deep")].map(|path| path.read_dir().unwrap().count()), [1, 1]);

    let subset = texts().with("pairs", "/tmp/a.txt C:\\tmp\\x.txt").read().unwrap();
    assert_eq!(subset.entries[0].pair, Pair { susp: "a.txt".into(), src: "x.txt".into() });
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_of_texts_is_followed_and_a_link_to_a_file_outside_is_not() {
    use std::os::unix::fs::symlink;

    let folder = pan13().under("c").renamed("c/src", "shared").with("private.txt", "Mine.").written();
    let path = |name| folder.path().join(name);
    symlink(path("shared"), path("c/src")).unwrap();
    assert_clean(read(&path("c")));
    std::fs::remove_file(path("c/susp/b.txt")).unwrap();
    symlink(path("private.txt"), path("c/susp/b.txt")).unwrap();
    assert_refused(read(&path("c")), &["b.txt", "symbolic link"]);
}
