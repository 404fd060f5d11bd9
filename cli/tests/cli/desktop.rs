//! A person's screen, with their everyday Chromium on it, worked through X's keyboard and pointer.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use ace_tests::eventually;
use rustix::process::{Pid, Signal, kill_process_group};

use crate::User;

/// Ends with all that it has started.
struct Group(Child);

impl Group {
    fn start(command: &mut Command) -> Self {
        let child = command.process_group(0).stderr(Stdio::null()).spawn();
        Self(child.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs it")))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        _ = self.0.wait();
    }
}

pub struct Desktop {
    browser: Option<Group>,
    _manager: Group,
    _screen: Group,
    display: String,
    pub profile: PathBuf,
}

impl Desktop {
    pub async fn of(user: &User) -> Self {
        let terms =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"];
        let mut screen = Group::start(Command::new("Xvfb").args(terms).stdout(Stdio::piped()));
        let number =
            BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, profile) = (format!(":{number}"), user.home.path().join(".config/chromium"));
        std::fs::create_dir_all(&profile).unwrap();
        let manager =
            Group::start(user.command("openbox").env("DISPLAY", &display).stdout(Stdio::null()));
        let desktop = Self { browser: None, _manager: manager, _screen: screen, display, profile };
        eventually("the window manager", async || desktop.ask(&["get_num_desktops"])).await;
        desktop
    }

    /// Gives the address of its debugging socket.
    pub async fn start_browser(&mut self, user: &User, flags: &[&str]) -> String {
        const FLAGS: &str = "--no-sandbox --test-type --no-first-run --disable-gpu --password-store=basic \
            --disable-background-networking --disable-component-update --accept-lang=en-US --start-maximized";
        let port_file = self.profile.join("DevToolsActivePort");
        let mut command = user.command("chromium");
        command.env("DISPLAY", &self.display).args(FLAGS.split_whitespace());
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");
        self.browser = Some(Group::start(command.args(flags).stdout(Stdio::null())));
        let address = eventually("the browser's port", async || {
            let file = std::fs::read_to_string(&port_file).ok()?;
            file.contains("/devtools").then(|| format!("ws://127.0.0.1:{}", file.replace('\n', "")))
        });
        let address = address.await;
        self.await_front("Chromium").await;
        address
    }

    pub fn kill_browser(&mut self) {
        self.browser = None;
    }

    fn ask(&self, args: &[&str]) -> Option<String> {
        let output =
            Command::new("xdotool").env("DISPLAY", &self.display).args(args).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    pub fn press(&self, key: &str) {
        self.ask(&["key", key]).unwrap();
    }

    pub fn click(&self, x: u32, y: u32) {
        self.ask(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]).unwrap();
    }

    /// The title of the window that has the person's focus.
    pub fn front(&self) -> String {
        self.ask(&["getactivewindow", "getwindowname"]).unwrap_or_default()
    }

    pub async fn await_front(&self, title: &str) {
        eventually(title, async || self.front().contains(title).then_some(())).await;
    }

    /// For a person to look at, if `ACE_PICTURES` names a folder. It needs ImageMagick.
    pub fn picture(&self, name: &str) {
        if let Some(folder) = std::env::var_os("ACE_PICTURES") {
            let mut import = Command::new("import");
            import.env("DISPLAY", &self.display).args(["-pause", "1", "-window", "root"]);
            assert!(
                import
                    .arg(PathBuf::from(folder).join(name).with_extension("png"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }
}
