//! `ace extension`: puts the extension in place, and registers this program as its native host.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ace_bridge::shared::{self, FILES, HOST_NAME, ORIGIN};
use ace_cdp::local;
use ace_client::Error;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::driver::Reply;

const REINSTALL: &str = "run `ace extension install`";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Register the native host for this user, and say how to load the extension
    Install {
        /// Also for the browser that has this user data folder; may be repeated
        #[arg(long = "profile", value_name = "DIR")]
        profiles: Vec<PathBuf>,
    },
    /// Undo that
    Uninstall,
}

impl Command {
    pub async fn run(self) -> Result<Reply> {
        match self {
            Self::Install { profiles } => install(profiles),
            Self::Uninstall => uninstall().await,
        }
    }
}

fn folder() -> io::Result<PathBuf> {
    Ok(local::sharing_folder()?.with_file_name("extension"))
}

/// It has a line for each manifest that has been written.
fn record() -> io::Result<PathBuf> {
    Ok(local::sharing_folder()?.join("registered"))
}

fn registered() -> io::Result<Vec<PathBuf>> {
    Ok(fs::read_to_string(record()?).unwrap_or_default().lines().map(PathBuf::from).collect())
}

fn install(named: Vec<PathBuf>) -> Result<Reply> {
    if let Some(missing) = named.iter().find(|folder| !folder.is_dir()) {
        Err(Error::Invalid(format!("--profile {}: no such folder", missing.display())))?;
    }
    let mut manifests = registered()?;
    manifests.extend(places::for_manifests(named)?);
    manifests.sort();
    manifests.dedup();
    ensure!(
        !manifests.is_empty(),
        "found no profile of Chrome, Edge or Chromium; start the browser once, or name its folder with --profile"
    );
    let (folder, program) = (folder()?, std::env::current_exe()?);
    FILES.iter().try_for_each(|(name, content)| write(&folder.join(name), content))?;
    let lines: String = manifests.iter().map(|path| format!("{}\n", path.display())).collect();
    write(&record()?, lines.as_bytes())?;
    let manifest = json!({
        "name": HOST_NAME, "description": "ACE", "path": program, "type": "stdio", "allowed_origins": [ORIGIN],
    });
    for path in &manifests {
        write(path, format!("{manifest:#}\n").as_bytes())?;
        places::announce(Some(path))?;
    }
    let text = format!(
        "The host is registered:\n{lines}\nNow load the extension, or reload it after an upgrade:\n\
         1. Open chrome://extensions (in Edge, edge://extensions), and switch on Developer mode.\n\
         2. Press Load unpacked, and choose {}\n\
         3. Pin it in the toolbar's menu of extensions, or its badge will not show.\n\
         4. On the page to share, press Alt+Shift+S or the extension's button, and then Share this tab.\n\
         Then try: ace --shared read",
        folder.display()
    );
    Ok(Reply::new(text, json!({"ok": true, "extension": folder, "manifests": manifests})))
}

async fn uninstall() -> Result<Reply> {
    // The popup goes with its files, and nobody could press Stop.
    if let Ok(hub) = ace_cdp::Session::connect("shared").await {
        hub.send(ace_cdp::sharing::END_ALL, json!({})).await?;
    }
    let or_gone = |outcome: io::Result<()>| {
        outcome
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    };
    for path in registered()?.into_iter().chain([record()?]) {
        or_gone(fs::remove_file(&path))
            .with_context(|| format!("cannot remove {}", path.display()))?;
    }
    places::announce(None)?;
    or_gone(fs::remove_dir_all(folder()?))?;
    let text = "Nothing is shared, and the host is no longer registered. Remove the extension at chrome://extensions.";
    Ok(Reply::new(text, json!({"ok": true})))
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// For `ace doctor`.
pub(super) fn check() -> Result<String> {
    let (manifests, folder) = (registered()?, folder()?);
    ensure!(!manifests.is_empty(), "not set up; to share a tab of your own browser, {REINSTALL}");
    for path in &manifests {
        let manifest: Value =
            serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default();
        ensure!(
            manifest["allowed_origins"] == json!([ORIGIN]),
            "{} is missing or altered; {REINSTALL}",
            path.display()
        );
        let program = manifest["path"].as_str().unwrap_or_default();
        ensure!(
            Path::new(program).is_file(),
            "the host was at {program}, and has moved; {REINSTALL}"
        );
    }
    let is_current = FILES
        .iter()
        .all(|(name, content)| fs::read(folder.join(name)).is_ok_and(|own| own == *content));
    ensure!(is_current, "the extension's files are not this version's; {REINSTALL}");
    Ok(format!("ok: the host is registered, and the extension is at {}", folder.display()))
}

/// As the browser's native host.
pub async fn serve_browser(origin: &str) -> ! {
    let carried = async {
        ensure!(origin == ORIGIN, "only ACE's own extension may start this host");
        Ok(shared::carry(tokio::process::Command::new(std::env::current_exe()?).arg("hub")).await?)
    };
    let code = i32::from(carried.await.inspect_err(|error| eprintln!("error: {error:#}")).is_err());
    // The runtime would wait for the thread that reads standard input.
    std::process::exit(code)
}

pub(super) async fn serve_hub() -> Result<ExitCode> {
    crate::daemon::leave_terminal();
    shared::serve().await?;
    Ok(ExitCode::SUCCESS)
}

/// A browser looks for a host's manifest in its own user data folder.
#[cfg(unix)]
mod places {
    use super::*;

    pub fn for_manifests(named: Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
        let usual = ace_cdp::profiles::everyday()
            .map(|(_, folder)| folder)
            .filter(|folder| folder.is_dir());
        let within = |folder: PathBuf| {
            std::path::absolute(folder.join(format!("NativeMessagingHosts/{HOST_NAME}.json")))
        };
        usual.chain(named).map(within).collect()
    }

    pub fn announce(_: Option<&Path>) -> Result<()> {
        Ok(())
    }
}

/// The registry names one manifest, for all of a user's profiles.
#[cfg(windows)]
mod places {
    use windows_registry::CURRENT_USER;

    use super::*;

    pub fn for_manifests(_: Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
        Ok(vec![local::sharing_folder()?.join(format!("{HOST_NAME}.json"))])
    }

    pub fn announce(manifest: Option<&Path>) -> Result<()> {
        for browser in [r"Google\Chrome", "Chromium", r"Microsoft\Edge"] {
            let key = format!(r"Software\{browser}\NativeMessagingHosts\{HOST_NAME}");
            match manifest {
                Some(path) => CURRENT_USER.create(key)?.set_string("", path.to_string_lossy())?,
                None if CURRENT_USER.open(&key).is_ok() => CURRENT_USER.remove_tree(key)?,
                None => {}
            }
        }
        Ok(())
    }
}
