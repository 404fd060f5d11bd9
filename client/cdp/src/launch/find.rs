//! Where browsers are installed.

use std::env;
use std::path::{Path, PathBuf};

use super::{LaunchError, LaunchOptions};

/// These start fastest, but cannot show a window.
const HEADLESS_NAMES: &[&str] =
    &["headless_shell", "chromium-headless-shell", "chrome-headless-shell"];

/// What `gn/package` packs. The first cannot show a window.
#[doc(hidden)]
pub const BUILT_NAMES: [&str; 2] = ["headless_shell", "chrome"];

const NAMES: &[&str] = &[
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "chromium-browser",
    "chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
    "msedge",
];

/// The browser that [`BrowserProcess::launch`](super::BrowserProcess::launch) would start: the
/// one in the options, or else in `ACE_BROWSER`, from `ace install`, on the `PATH`, or in a usual place.
pub fn find_browser(options: &LaunchOptions) -> Result<PathBuf, LaunchError> {
    if let Some(path) = &options.browser {
        return named(path, "--browser");
    }
    if let Some(path) = env::var_os("ACE_BROWSER").filter(|path| !path.is_empty()) {
        return named(path.as_ref(), "ACE_BROWSER");
    }
    let headless = if options.headed { &[] } else { HEADLESS_NAMES };
    let on_path = headless.iter().chain(NAMES).map(PathBuf::from);
    let programs = BUILT_NAMES.iter().skip(options.headed.into());
    programs
        .filter_map(|name| Some(installed_browsers()?.join(name).join(name)))
        .chain(on_path)
        .chain(usual_places())
        .find_map(|path| which::which(path).ok())
        .ok_or(LaunchError::NotFound)
}

/// The folder of `ace install`. Each of [`BUILT_NAMES`] is there in a folder of the same name.
#[doc(hidden)]
pub fn installed_browsers() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("ace").join("browsers"))
}

fn named(path: &Path, named_by: &'static str) -> Result<PathBuf, LaunchError> {
    which::which(path).map_err(|_| LaunchError::NotAProgram { path: path.to_owned(), named_by })
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, &[&str]) = if cfg!(windows) {
        let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"];
        (
            roots.iter().filter_map(env::var_os).map(PathBuf::from).collect(),
            &[
                r"Google\Chrome\Application\chrome.exe",
                r"Chromium\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
            ],
        )
    } else if cfg!(target_os = "macos") {
        (
            ["/".into()].into_iter().chain(env::home_dir()).collect(),
            &[
                "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                "Applications/Chromium.app/Contents/MacOS/Chromium",
                "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            ],
        )
    } else {
        (
            vec!["/".into()],
            &[
                "usr/lib/chromium/chromium",
                "usr/lib64/chromium-browser/chromium-browser",
                "opt/google/chrome/chrome",
                "opt/microsoft/msedge/msedge",
                "snap/bin/chromium",
            ],
        )
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
