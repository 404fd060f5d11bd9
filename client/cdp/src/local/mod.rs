//! Sockets that only their owner can reach, each known by the path of a file.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
mod system;

use std::io;
use std::path::PathBuf;

pub use system::{Listener, Stream, connect, make_private_folder, peer_process, spawn_apart};

/// Where the host of shared tabs is. The browser starts that and a client may be given no
/// environment, so this rests on the home folder alone.
pub fn sharing_folder() -> io::Result<PathBuf> {
    let data = match std::env::home_dir() {
        Some(home) if cfg!(target_os = "linux") => Some(home.join(".local/share")),
        _ => dirs::data_local_dir(),
    };
    let folder = data
        .ok_or(io::Error::other("there is no home folder; set HOME"))?
        .join("ace")
        .join("sharing");
    make_private_folder(&folder)?;
    Ok(folder)
}

/// Where agents reach that host.
pub fn agents_socket() -> io::Result<PathBuf> {
    Ok(sharing_folder()?.join("agents.sock"))
}
