use std::path::Path;
use std::time::Duration;

use plagbench_download::hub::HubSettings;

fn settings(home: &Path, variables: &[(&str, &str)]) -> HubSettings {
    let value = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
    HubSettings::from_variables(value, home)
}

#[test]
fn the_cache_is_where_the_python_client_has_it() {
    let home = tempfile::tempdir().unwrap();
    for (variables, cache) in [
        (&[("HF_HOME", "")][..], ".cache/huggingface/hub"),
        (&[("XDG_CACHE_HOME", "~/x")], "x/huggingface/hub"),
        (&[("XDG_CACHE_HOME", "~/x"), ("HF_HOME", "~/hf")], "hf/hub"),
        (&[("HF_HOME", "~/hf"), ("HF_HUB_CACHE", "~/${JOB}/$JOB/$UNSET"), ("JOB", "7")], "7/7/$UNSET"),
    ] {
        assert_eq!(settings(home.path(), variables).cache, home.path().join(cache));
    }
}

#[test]
fn switches_tokens_and_timeouts_are_read_as_the_python_client_reads_them() {
    let home = tempfile::tempdir().unwrap();
    let read = |variables: &[(&str, &str)]| settings(home.path(), variables);
    for (value, is_on) in [("1", true), ("YES", true), ("on", true), ("True", true), ("0", false), ("", false)] {
        assert_eq!(read(&[("HF_HUB_OFFLINE", value)]).is_offline, is_on, "{value}");
    }
    std::fs::write(home.path().join("token"), "saved\n").unwrap();
    assert_eq!(read(&[("HF_HOME", "~")]).token.as_deref(), Some("saved"));
    assert_eq!(read(&[("HF_HOME", "~"), ("HF_TOKEN", "given")]).token.as_deref(), Some("given"));
    assert_eq!(read(&[("HF_HOME", "~"), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]).token, None);
    assert_eq!(read(&[("HF_HUB_DOWNLOAD_TIMEOUT", "5")]).timeout, Duration::from_secs(5));
}
