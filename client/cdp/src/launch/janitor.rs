//! Cleans up after a browser, however this program ends.
//!
//! No handler runs on SIGKILL, so the work belongs to a second process. It waits for the end of
//! its standard input, which the system closes when this program goes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Reads the browser's process id, waits for the end of input, and cleans up.
#[cfg(unix)]
const SCRIPT: &str = r#"
trap '' HUP INT TERM
PATH=$PATH:/usr/bin:/bin
if read -r browser; then
  read -r _
  if [ -n "$ACE_GENTLY" ] && kill -s TERM -- "-$browser"; then
    for _ in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 "$browser" && sleep 0.2; done
  fi
  kill -s KILL -- "-$browser"
fi
for _ in 1 2 3 4 5; do rm -rf -- "$ACE_FOLDER" && break; sleep 0.2; done
"#;

#[cfg(windows)]
const SCRIPT: &str = "$browser = [Console]::In.ReadLine(); [void][Console]::In.ReadToEnd(); \
    if ($browser) { taskkill /T /F /PID $browser }; \
    foreach ($try in 1..10) { \
      Remove-Item -LiteralPath $env:ACE_FOLDER -Recurse -Force; \
      if (Test-Path -LiteralPath $env:ACE_FOLDER) { Start-Sleep -Milliseconds 200 } else { break } }";

#[cfg(unix)]
const SHELL: &[&str] = &["/bin/sh", "-c"];
#[cfg(windows)]
const SHELL: &[&str] = &["powershell", "-NoProfile", "-NonInteractive", "-Command"];

/// Owns a temporary folder and one browser. Dropping it waits until both are gone.
#[derive(Debug)]
pub(super) struct Janitor {
    process: Child,
    folder: PathBuf,
}

impl Janitor {
    /// With `gently`, the browser is given a moment to save its profile.
    pub(super) fn start(gently: bool) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("ace-").tempdir()?;

        let mut command = Command::new(SHELL[0]);
        command.args(&SHELL[1..]).arg(SCRIPT);
        command.env("ACE_FOLDER", folder.path()).env("ACE_GENTLY", if gently { "1" } else { "" });
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        lead_own_group(&mut command);
        Ok(Self { process: command.spawn()?, folder: folder.keep() })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts the browser, with its own temporary files inside the folder.
    pub(super) fn spawn(
        &mut self,
        browser: &mut tokio::process::Command,
    ) -> io::Result<tokio::process::Child> {
        lead_own_group(browser.as_std_mut());
        let child = browser.env("TMPDIR", &self.folder).kill_on_drop(true).spawn()?;
        if let (Some(input), Some(id)) = (&mut self.process.stdin, child.id()) {
            input.write_all(format!("{id}\n").as_bytes())?;
        }
        Ok(child)
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // This closes its input first.
        _ = self.process.wait();
    }
}

/// Keeps a signal for our group from the process, and lets one signal reach all that it starts.
fn lead_own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}
