use std::fs;
use std::path::{Path, PathBuf};

use plagbench_download::hub::{HubSettings, Name, Repository};
use plagbench_download::{Client, DEFAULT_TIMEOUT};

use crate::server::{ABC, Server};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
/// What `printf abc | git hash-object --stdin` prints.
const ABC_IN_GIT: &str = "f2ba8f84ab5c1bce84a7b441cb1959cfc7093b7f";
const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";

/// A hub that describes every file as `abc`, and gives `download` to whoever downloads it.
fn hub(etag: &'static str, download: &'static str) -> Server {
    Server::new(move |request, _| match request.starts_with("HEAD") {
        true => format!("200 OK\r\nETag: W/\"{etag}\"\r\nX-Repo-Commit: {COMMIT}\r\n\r\n"),
        false => download.to_owned(),
    })
}

fn settings(server: &Server, cache: &Path) -> HubSettings {
    let token = Some("secret".to_owned());
    HubSettings {
        cache: cache.to_owned(),
        endpoint: server.url.clone(),
        token,
        is_offline: false,
        timeout: DEFAULT_TIMEOUT,
    }
}

fn get(name: &str, file: &str, settings: HubSettings) -> Result<Option<PathBuf>, String> {
    let repository = Repository::new(Name::parse(name).unwrap(), settings);
    repository.with_client(Client::direct(DEFAULT_TIMEOUT)).get(file).map_err(|error| error.to_string())
}

#[test]
fn files_are_kept_as_the_python_client_keeps_them_and_come_from_one_commit() {
    let cache = tempfile::tempdir().unwrap();
    let server = hub(ABC_IN_GIT, WHOLE);
    let model = cache.path().join("models--owner--name");
    for (file, up) in [("config.json", "../.."), ("1_Pooling/config.json", "../../..")] {
        let path = get("owner/name", file, settings(&server, cache.path())).unwrap().unwrap();
        assert_eq!(path, model.join("snapshots").join(COMMIT).join(file));
        assert_eq!(fs::read_link(&path).unwrap(), Path::new(up).join("blobs").join(ABC_IN_GIT));
        assert_eq!(fs::read(path).unwrap(), b"abc");
    }
    assert_eq!(fs::read_to_string(model.join("refs/main")).unwrap(), COMMIT);
    assert!(cache.path().join(format!(".locks/models--owner--name/{ABC_IN_GIT}.lock")).exists());
    assert!(server.requests()[2].starts_with(&format!("HEAD /owner/name/resolve/{COMMIT}/1_Pooling/config.json ")));

    for name in ["owner/name", &format!("owner/name@{COMMIT}")] {
        assert!(get(name, "config.json", settings(&server, cache.path())).unwrap().is_some());
    }
    let offline = HubSettings { is_offline: true, ..settings(&server, cache.path()) };
    assert_eq!(get("owner/name", "other.json", offline), Err("HF_HUB_OFFLINE is set".to_owned()));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn an_error_page_is_never_stored_and_one_that_another_client_stored_is_replaced() {
    let cache = tempfile::tempdir().unwrap();
    let weights = |server: Server| get("owner/name", "model.safetensors", settings(&server, cache.path()));
    let blobs = cache.path().join("models--owner--name/blobs");
    for (download, cause) in [("503 Down\r\n\r\n<html>", "503"), ("200 OK\r\n\r\n<html>", "wrong checksum")] {
        assert!(weights(hub(ABC, download)).unwrap_err().contains(cause));
        assert_eq!(blobs.read_dir().unwrap().count(), 0);
    }
    weights(hub(ABC, WHOLE)).unwrap();
    fs::write(blobs.join(ABC), "<html>").unwrap();
    assert_eq!(fs::read(weights(hub(ABC, WHOLE)).unwrap().unwrap()).unwrap(), b"abc");
}

#[test]
fn a_renamed_model_is_followed_to_its_storage_which_never_sees_the_token() {
    let cache = tempfile::tempdir().unwrap();
    let storage = Server::new(|_, _| WHOLE.to_owned());
    let location = format!("{}/blob", storage.url);
    let server = Server::new(move |request, number| match request.contains("/old/") {
        _ if number == 0 => "429 Busy\r\nRetry-After: 0\r\n\r\n".to_owned(),
        true => "307 Moved\r\nLocation: /owner/new/resolve/main/weights\r\n\r\n".to_owned(),
        false => format!(
            "302 Found\r\nLocation: {location}\r\nX-Linked-Etag: \"{ABC}\"\r\nX-Linked-Size: 3\r\n\
             X-Repo-Commit: {COMMIT}\r\nETag: \"other\"\r\nContent-Length: 0\r\n\r\n"
        ),
    });
    let path = get("owner/old", "weights", settings(&server, cache.path())).unwrap().unwrap();
    assert_eq!(fs::read(path).unwrap(), b"abc");
    assert!(server.requests().iter().all(|request| request.contains("Bearer secret")));
    assert!(!storage.requests()[0].contains("secret"));
}

#[test]
fn the_hubs_refusals_are_put_in_plain_words() {
    let cache = tempfile::tempdir().unwrap();
    let ask = |name: &str, answer: String| {
        get(name, "config.json", settings(&Server::new(move |_, _| format!("{answer}\r\n\r\n")), cache.path()))
    };
    assert_eq!(ask("owner/name", "404 Not Found\r\nX-Error-Code: EntryNotFound".to_owned()), Ok(None));
    for (answer, cause) in [
        ("401 No\r\nX-Error-Message: Invalid username or password.", "no such model: check its name"),
        ("404 No\r\nX-Error-Code: RepoNotFound", "no such model"),
        ("404 No\r\nX-Error-Code: RevisionNotFound", "no revision `v2`"),
        ("401 No\r\nX-Error-Code: GatedRepo", "gated"),
        ("500 Down", "500"),
        ("302 Found\r\nLocation: /again", "redirects"),
        (&format!("200 OK\r\nETag: {ABC}\r\nX-Repo-Commit: ../elsewhere"), "no valid commit"),
        (&format!("200 OK\r\nETag: ../elsewhere\r\nX-Repo-Commit: {COMMIT}"), "no valid checksum"),
    ] {
        let message = ask("owner/name@v2", answer.to_owned()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    let other_commit = format!("200 OK\r\nETag: {ABC}\r\nX-Repo-Commit: {COMMIT}");
    assert!(ask(&format!("owner/name@{ABC_IN_GIT}"), other_commit).unwrap_err().contains("no valid commit"));
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);
}
