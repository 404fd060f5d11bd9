//! Where a session's socket and lock are: in a folder that is the owner's alone.

use std::fs::{self, File, OpenOptions};
use std::path::{Path, PathBuf};

use ace_client::Error;
use anyhow::{Context, Result};

pub struct Place {
    pub socket: PathBuf,
    lock: PathBuf,
    /// `ACE_LOG_FILE`, or else a file beside the socket.
    pub log: PathBuf,
}

impl Place {
    pub fn of(session: &str) -> Result<Self> {
        let is_plain =
            session.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_plain || !(1..=32).contains(&session.len()) {
            Err(Error::Invalid("a session's name is 1 to 32 letters, digits, - or _".into()))?;
        }
        let folder = Self::folder()?;
        let file = |extension| folder.join(session).with_extension(extension);
        let log = std::env::var_os("ACE_LOG_FILE").filter(|path| !path.is_empty());
        let log = log.map_or_else(|| file("log"), PathBuf::from);
        Ok(Self { socket: file("sock"), lock: file("lock"), log })
    }

    /// The sessions that have a socket, which may be one that a killed process has left.
    pub fn sessions() -> Result<Vec<String>> {
        let files = fs::read_dir(Self::folder()?)?
            .flatten()
            .filter_map(|file| file.file_name().into_string().ok());
        let mut names: Vec<_> =
            files.filter_map(|name| Some(name.strip_suffix(".sock")?.to_owned())).collect();
        names.sort();
        Ok(names)
    }

    fn folder() -> Result<PathBuf> {
        #[cfg(unix)]
        let name = format!("ace-{}", rustix::process::geteuid().as_raw());
        #[cfg(windows)]
        let name = "ace-sessions";
        let base = std::env::var_os("XDG_RUNTIME_DIR").filter(|folder| !folder.is_empty());
        let folder = base.map_or_else(std::env::temp_dir, PathBuf::from).join(name);
        let made = ace_cdp::local::make_private_folder(&folder);
        made.with_context(|| format!("cannot use {}; set XDG_RUNTIME_DIR", folder.display()))?;
        Ok(folder)
    }

    pub fn open_log(&self) -> Result<File> {
        let file = append_to(&self.log);
        file.with_context(|| format!("cannot write {}; set ACE_LOG_FILE", self.log.display()))
    }

    /// Held while a session starts, so that two commands cannot both start it.
    pub fn lock(&self) -> Result<File> {
        let file = append_to(&self.lock)?;
        file.lock()?;
        Ok(file)
    }
}

fn append_to(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Windows locks no file that is open only for appending.
    options.create(true).read(true).append(true).open(path)
}
