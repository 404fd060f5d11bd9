//! Named pipes. Every user sees all pipes' names, so each has a new one, which its file holds.

use std::hash::{BuildHasher, RandomState};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::{fs, io};

pub use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

pub struct Listener(LocalSocketListener);

impl Listener {
    /// Replaces what an earlier process has left there.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let name = format!("ace-{:016x}", RandomState::new().hash_one(path));
        let owner_alone = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        let options = ListenerOptions::new().name(name.as_str().to_ns_name::<GenericNamespaced>()?);
        let listener = options.security_descriptor(owner_alone).create_tokio()?;
        fs::write(path, name)?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        self.0.accept().await
    }
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    Stream::connect(fs::read_to_string(path)?.to_ns_name::<GenericNamespaced>()?).await
}

pub fn peer_process(stream: &Stream) -> Option<u32> {
    stream.peer_creds().ok()?.pid()
}

/// A folder under the user's profile inherits that one's access list.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// Starts a process that is to outlive this one, and so must not hold this one's output open.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    for handle in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: the call reads no memory, and fails harmlessly on a handle that is not valid.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP).spawn()
}
