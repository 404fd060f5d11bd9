//! Where a session's socket and lock are: in a folder that is the owner's alone.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::PathBuf;

use ace_client::Error;
use anyhow::{Context, Result, ensure};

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
        let user = rustix::process::geteuid().as_raw();
        let base = std::env::var_os("XDG_RUNTIME_DIR").filter(|folder| !folder.is_empty());
        let folder =
            base.map_or_else(std::env::temp_dir, PathBuf::from).join(format!("ace-{user}"));
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        let found = fs::symlink_metadata(&folder)?;
        ensure!(
            found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0,
            "{} is not a folder for you alone; remove it, or set XDG_RUNTIME_DIR",
            folder.display()
        );
        Ok(folder)
    }

    pub fn open_log(&self) -> Result<File> {
        let file = OpenOptions::new().create(true).append(true).mode(0o600).open(&self.log);
        file.with_context(|| format!("cannot write {}; set ACE_LOG_FILE", self.log.display()))
    }

    /// Held while a session starts, so that two commands cannot both start it.
    pub fn lock(&self) -> Result<File> {
        let file = OpenOptions::new().create(true).append(true).mode(0o600).open(&self.lock)?;
        file.lock()?;
        Ok(file)
    }
}
