//! The `ace` binary, run as a user runs it.

#[cfg(target_os = "linux")]
mod consent;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(unix)]
mod hosted;
#[cfg(unix)]
mod install;
#[cfg(unix)]
mod log;
#[cfg(unix)]
mod mcp;
#[cfg(unix)]
mod pdf;
#[cfg(unix)]
mod popups;
#[cfg(unix)]
mod read;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod released_api;
#[cfg(unix)]
mod session;
#[cfg(target_os = "linux")]
mod shared_tab;
mod systems;
#[cfg(unix)]
mod watch;

use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A user with a working directory and sessions of their own.
struct User {
    home: TempDir,
}

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl User {
    fn new() -> Self {
        // A socket's path is short, and macOS's temporary folder is not.
        let base = if cfg!(target_os = "macos") { "/tmp".into() } else { std::env::temp_dir() };
        Self { home: tempfile::tempdir_in(base).unwrap() }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.home)
            .env("XDG_RUNTIME_DIR", self.home.path())
            .env("XDG_DATA_HOME", self.home.path())
            .env("HOME", self.home.path())
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("ACE_LOG")
            .env_remove("ACE_LOG_FILE")
            .env_remove("ACE_SESSION");
        command.stdin(Stdio::null());
        command
    }

    fn run(&self, args: &[&str]) -> Ran {
        self.run_with(args, &[])
    }

    fn run_with(&self, args: &[&str], variables: &[(&str, &str)]) -> Ran {
        let mut ace = self.command(env!("CARGO_BIN_EXE_ace"));
        let output = ace.args(args).envs(variables.iter().copied()).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, args: &[&str]) -> String {
        let Ran { code, out, err } = self.run(args);
        assert_eq!(code, 0, "ace {args:?}:\n{out}{err}");
        out
    }

    /// The output of a command that must end with this code.
    #[cfg(target_os = "linux")]
    #[track_caller]
    fn fails(&self, expected: i32, args: &[&str]) -> String {
        let Ran { code, out, err } = self.run(args);
        assert_eq!(code, expected, "ace {args:?}:\n{out}{err}");
        out + &err
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.home.path().join(name), content).unwrap();
    }
}

impl Drop for User {
    fn drop(&mut self) {
        for session in ["default", "second"] {
            self.run(&["close", "--session", session]);
        }
    }
}
