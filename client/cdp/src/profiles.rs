//! Where the browsers that people use every day keep their profiles.

use std::path::{Path, PathBuf};

/// Each browser's name, then its folder on Linux, on macOS and on Windows.
const FOLDERS: &[[&str; 4]] = &[
    ["chrome", "google-chrome", "Google/Chrome", r"Google\Chrome\User Data"],
    ["chrome", "google-chrome-beta", "Google/Chrome Beta", r"Google\Chrome Beta\User Data"],
    ["chrome", "google-chrome-unstable", "Google/Chrome Dev", r"Google\Chrome Dev\User Data"],
    ["chrome", "google-chrome-canary", "Google/Chrome Canary", r"Google\Chrome SxS\User Data"],
    ["chromium", "chromium", "Chromium", r"Chromium\User Data"],
    ["edge", "microsoft-edge", "Microsoft Edge", r"Microsoft\Edge\User Data"],
];

/// The default user data folders, each with its browser's name. They need not exist.
pub fn everyday() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let column = if cfg!(windows) { 3 } else { 1 + usize::from(cfg!(target_os = "macos")) };
    FOLDERS
        .iter()
        .filter_map(move |row| Some((row[0], dirs::config_local_dir()?.join(row[column]))))
}

/// Whether it is one of Chrome's own, or a profile in one. Other browsers can still be debugged there.
pub(crate) fn is_googles(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let folder = real(folder).unwrap_or_default();
    everyday()
        .filter_map(|(name, own)| real(&own).filter(|_| name == "chrome"))
        .any(|own| folder.starts_with(own))
}
