//! The environment variables that the hub's Python client reads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::DEFAULT_TIMEOUT;

/// Where the hub and its cache are, and how the hub is asked.
#[derive(Clone)]
pub struct HubSettings {
    pub cache: PathBuf,
    pub endpoint: String,
    pub token: Option<String>,
    pub is_offline: bool,
    pub timeout: Duration,
}

impl HubSettings {
    pub fn from_environment() -> Self {
        Self::from_variables(|name| std::env::var(name).ok(), &dirs::home_dir().unwrap_or_default())
    }

    /// `user_home` is what `~` stands for.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>, user_home: &Path) -> Self {
        let first = |names: &[&str]| names.iter().find_map(|name| variable(name).filter(|value| !value.is_empty()));
        let is_on = |names: &[&str]| {
            first(names).is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase()))
        };
        let path = |names: &[&str]| {
            let value = first(names)?;
            let value = shellexpand::env_with_context_no_errors(&value, &variable);
            let value = Path::new(&*value);
            Some(value.strip_prefix("~").map_or_else(|_| value.to_owned(), |rest| user_home.join(rest)))
        };
        let user_cache = path(&["XDG_CACHE_HOME"]).unwrap_or_else(|| user_home.join(".cache"));
        let home = path(&["HF_HOME"]).unwrap_or_else(|| user_cache.join("huggingface"));
        let saved_token = || std::fs::read_to_string(path(&["HF_TOKEN_PATH"]).unwrap_or(home.join("token"))).ok();
        let token = first(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(saved_token);
        let token = token.map(|token| token.trim().to_owned());
        let endpoint = first(&["HF_ENDPOINT"]);
        let seconds = first(&["HF_HUB_DOWNLOAD_TIMEOUT"]).and_then(|seconds| seconds.parse::<u32>().ok());
        Self {
            cache: path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).unwrap_or_else(|| home.join("hub")),
            endpoint: endpoint.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').to_owned(),
            token: token.filter(|token| !token.is_empty() && !is_on(&["HF_HUB_DISABLE_IMPLICIT_TOKEN"])),
            is_offline: is_on(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]),
            timeout: seconds
                .filter(|&seconds| seconds > 0)
                .map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into())),
        }
    }
}
