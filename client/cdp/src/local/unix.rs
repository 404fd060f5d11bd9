//! Unix sockets, in a folder that is the owner's alone.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

use tokio::net::UnixListener;
pub use tokio::net::UnixStream as Stream;
use tokio::process::{Child, Command};

pub struct Listener(UnixListener);

impl Listener {
    /// Replaces what an earlier process has left there.
    pub fn bind(path: &Path) -> io::Result<Self> {
        _ = fs::remove_file(path);
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        Ok(self.0.accept().await?.0)
    }
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    Stream::connect(path).await
}

pub fn peer_process(stream: &Stream) -> Option<u32> {
    stream.peer_cred().ok()?.pid()?.try_into().ok()
}

pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let (found, user) = (fs::symlink_metadata(folder)?, rustix::process::geteuid().as_raw());
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other(format!("{} is not a folder for you alone; remove it", folder.display())))
}

/// Starts a process that is to outlive this one. It leaves the terminal's session by itself.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}
