//! Finding, starting and cleaning up a browser.
//!
//! This starts any Chromium, patched or not. For an endpoint that speaks ACE in both cases, use
//! `Host` in the `ace-bridge` crate.

mod find;
mod janitor;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures_util::SinkExt;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use tokio::time::timeout;

pub use find::{BUILT_NAMES, find_browser, installed_browsers};
use janitor::Janitor;

use crate::profiles;

const START_DEADLINE: Duration = Duration::from_secs(60);
const CLOSE_DEADLINE: Duration = Duration::from_secs(5);
const STDERR_LINES_KEPT: usize = 12;

const FLAGS: &[&str] = &[
    "--remote-debugging-port=0",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    // An agent works in tabs that nobody looks at.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // No CDP command can stop a speculation rule's request, so a policy needs them to get no turn.
    "--enable-features=PrefetchMultipleActiveSetSizeLimitForBase:\
     prefetch_multiple_active_set_size_limit_for_base_value/0",
];

/// The system's key store asks for a password, and a throwaway profile has nothing to protect.
const THROWAWAY_FLAGS: &[&str] = &["--password-store=basic", "--use-mock-keychain"];
const HEADLESS_FLAGS: &[&str] = &["--headless", "--mute-audio", "--window-size=1280,720"];

/// Which browser to start, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LaunchOptions {
    /// The executable. Without it, [`find_browser`] looks for one.
    pub browser: Option<PathBuf>,
    /// Shows a window.
    pub headed: bool,
    /// A profile folder to use and keep. Without it, the profile is thrown away.
    pub profile: Option<PathBuf>,
    /// Further flags for the browser.
    pub args: Vec<String>,
}

/// Why no browser is running.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LaunchError {
    /// None is installed in a usual place.
    #[error(
        "found no Chrome, Edge or Chromium; install one (on Debian: apt-get install chromium), \
         or name one with --browser or ACE_BROWSER"
    )]
    NotFound,
    /// The one that was named cannot be run.
    #[error("{named_by} names {}, which is not a program; give the browser's executable", path.display())]
    #[non_exhaustive]
    NotAProgram {
        /// What was named.
        path: PathBuf,
        /// The setting that named it.
        named_by: &'static str,
    },
    /// The profile is that of a browser which a person uses every day.
    #[error(
        "{} is a browser's default folder, which Chrome refuses to debug, and a port there would give \
         away every login. To lend one tab: `ace extension install`, then --shared. To lend the \
         browser: switch on chrome://inspect/#remote-debugging, then --attach chrome",
        path.display()
    )]
    #[non_exhaustive]
    EverydayProfile {
        /// What was named.
        path: PathBuf,
    },
    /// The operating system refused a step.
    #[error("could not {step}: {cause}")]
    #[non_exhaustive]
    System {
        /// What was being done.
        step: String,
        /// The system's answer.
        cause: io::Error,
    },
    /// It ran, but never offered an endpoint.
    #[error("{} {how} before it offered a DevTools endpoint; {}\n{stderr}", browser.display(), advice(stderr))]
    #[non_exhaustive]
    NoEndpoint {
        /// The executable.
        browser: PathBuf,
        /// How it ended.
        how: String,
        /// The last lines that it wrote.
        stderr: String,
    },
}

impl LaunchError {
    fn system(step: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::System { step: step.into(), cause }
    }
}

fn advice(stderr: &str) -> &'static str {
    let says = |words| stderr.contains(words);
    if says("$DISPLAY") || says("X server") {
        "there is no display: leave out --headed, or run under xvfb-run"
    } else if says("ProcessSingleton") || says("existing browser session") {
        "another browser is using that profile: close it, choose another --profile, or work in it \
         with --shared or --attach chrome"
    } else if says("No usable sandbox") {
        "its sandbox cannot start: allow unprivileged user namespaces, or install chromium-sandbox"
    } else if says("error while loading shared libraries") {
        "a library is missing: install it from the system's packages"
    } else {
        "check that it is Chrome, Edge or Chromium, and that it starts by itself"
    }
}

/// A browser that this program started.
///
/// The browser and its throwaway profile go when this is closed or dropped, and also when the
/// program is killed.
#[derive(Debug)]
pub struct BrowserProcess {
    executable: PathBuf,
    endpoint: String,
    keeps_profile: bool,
    child: Child,
    janitor: Option<Janitor>,
}

impl BrowserProcess {
    /// Starts a browser and waits until it accepts connections.
    pub async fn launch(options: &LaunchOptions) -> Result<Self, LaunchError> {
        if let Some(path) = options.profile.clone().filter(|path| profiles::is_googles(path)) {
            return Err(LaunchError::EverydayProfile { path });
        }
        let executable = find_browser(options)?;
        let keeps_profile = options.profile.is_some();
        let mut janitor = Janitor::start(keeps_profile)
            .map_err(LaunchError::system("make a temporary folder for the browser"))?;
        let profile = match &options.profile {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| std::path::absolute(folder))
                .map_err(LaunchError::system(format!("use {} as a profile", folder.display())))?,
            None => janitor.folder().join("profile"),
        };
        let mut child = janitor
            .spawn(&mut command(&executable, &profile, options))
            .map_err(LaunchError::system(format!("start {}", executable.display())))?;

        let mut stderr = BufReader::new(child.stderr.take().expect("stderr is piped"));
        let mut said = VecDeque::new();
        let how = match timeout(START_DEADLINE, read_endpoint(&mut stderr, &mut said)).await {
            Ok(Some(endpoint)) => {
                tokio::spawn(forward_log(stderr));
                return Ok(Self {
                    executable,
                    endpoint,
                    keeps_profile,
                    child,
                    janitor: Some(janitor),
                });
            }
            Ok(None) => match timeout(CLOSE_DEADLINE, child.wait()).await {
                Ok(Ok(status)) => format!("ended ({status})"),
                _ => "fell silent".to_owned(),
            },
            Err(_) => format!("let {} s pass", START_DEADLINE.as_secs()),
        };
        Err(LaunchError::NoEndpoint {
            browser: executable,
            how,
            stderr: Vec::from(said).join("\n"),
        })
    }

    /// The browser-level `ws://` address.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// The program that is running.
    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Waits until the browser has ended, and cleans up after it.
    pub async fn exited(&mut self) {
        _ = self.child.wait().await;
        self.clean_up().await;
    }

    /// Ends the browser, and returns once nothing of it is left.
    pub async fn close(mut self) {
        if self.keeps_profile {
            // Only an orderly end writes cookies and storage to the profile.
            _ = timeout(CLOSE_DEADLINE, self.ask_to_close()).await;
        }
        self.clean_up().await;
        _ = timeout(CLOSE_DEADLINE, self.child.wait()).await;
    }

    async fn ask_to_close(&mut self) -> Option<()> {
        let (mut socket, _) = tokio_tungstenite::connect_async(&self.endpoint).await.ok()?;
        socket.send(r#"{"id":1,"method":"Browser.close"}"#.into()).await.ok()?;
        self.child.wait().await.ok().map(drop)
    }

    async fn clean_up(&mut self) {
        let janitor = self.janitor.take();
        _ = tokio::task::spawn_blocking(move || drop(janitor)).await;
    }
}

fn command(executable: &Path, profile: &Path, options: &LaunchOptions) -> Command {
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile);
    let mut command = Command::new(executable);
    command.args(FLAGS).arg(profile_flag);
    if options.profile.is_none() {
        command.args(THROWAWAY_FLAGS);
    }
    if !options.headed {
        command.args(HEADLESS_FLAGS);
    }
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    // Chromium 150 would tell pages that the language is "en-US@posix", on which `Intl` throws.
    if cfg!(target_os = "linux") && has_posix_locale() {
        command.arg("--accept-lang=en-US");
    }
    command.args(&options.args).arg("about:blank");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

fn has_posix_locale() -> bool {
    let mut settings =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let locale = settings.find(|locale| !locale.is_empty());
    locale.is_none_or(|locale| matches!(locale.split('.').next(), Some("C" | "POSIX")))
}

/// Passes on the lines of a patched browser's engine, and drops the rest: a full pipe would stop it.
async fn forward_log(stderr: BufReader<ChildStderr>) {
    let mut lines = stderr.split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        if let Some(message) = engine_message(&String::from_utf8_lossy(&line)) {
            tracing::debug!(target: "ace::engine", "{message}");
        }
    }
}

/// The browser also writes a page's console messages, which are no part of the log.
fn engine_message(line: &str) -> Option<&str> {
    let (lead, message) = line.split_once("ace-engine: ")?;
    (!lead.contains("CONSOLE")).then(|| message.trim_end())
}

/// Reads up to the line that names the endpoint, and keeps the last of the others in `said`.
async fn read_endpoint(
    stderr: &mut BufReader<ChildStderr>,
    said: &mut VecDeque<String>,
) -> Option<String> {
    let mut lines = stderr.split(b'\n');
    while let Some(line) = lines.next_segment().await.ok()? {
        let line = String::from_utf8_lossy(&line);
        if let Some((_, endpoint)) = line.split_once("DevTools listening on ") {
            return Some(endpoint.trim().to_owned());
        }
        if said.len() == STDERR_LINES_KEPT {
            said.pop_front();
        }
        said.push_back(line.trim_end().to_owned());
    }
    None
}

#[cfg(test)]
mod tests {
    use super::engine_message;

    #[test]
    fn only_the_engines_lines_are_forwarded() {
        assert_eq!(engine_message("[7:INFO:host.cc:9] ace-engine: settled\r"), Some("settled"));
        assert_eq!(engine_message("[7:INFO:CONSOLE:1] \"ace-engine: settled\""), None);
        assert_eq!(engine_message("[7:ERROR:bus.cc:4] no bus"), None);
    }
}
