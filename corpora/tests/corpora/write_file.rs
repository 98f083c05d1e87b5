use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use plagbench_corpora::write_file;

#[test]
fn a_file_is_replaced_and_never_written_in_place_and_keeps_its_links_and_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link, earlier] = ["new/report", "link", "earlier"].map(|name| folder.path().join(name));
    write_file(&path, b"first").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(&path, &earlier).unwrap();
    symlink(&path, &link).unwrap();

    write_file(&link, b"second").unwrap();
    assert_eq!([&earlier, &path].map(|path| fs::read_to_string(path).unwrap()), ["first", "second"]);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink());
    assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 1);
}
