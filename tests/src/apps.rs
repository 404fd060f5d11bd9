use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/apps");

/// Where the pinned packages are. The first call on a machine installs them.
pub fn apps_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> =
        LazyLock::new(|| output(&mut Command::new(format!("{SCRIPTS}/install"))).trim().into());
    &FOLDER
}

/// The real applications, served with a database of their own until this is dropped.
pub struct Apps {
    server: Child,
    served: Served,
}

#[derive(Deserialize)]
struct Served {
    origin: String,
    database: PathBuf,
    corpus: BTreeMap<String, String>,
}

impl Apps {
    /// Starts the server.
    pub fn start() -> Self {
        let mut server = Command::new("python3")
            .arg(format!("{SCRIPTS}/serve.py"))
            .arg(apps_folder())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("python3 runs");
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { served: serde_json::from_str(&line).expect("the server starts"), server }
    }

    /// The address of `path`.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.served.origin)
    }

    /// The name and address of each page of the benchmark corpus.
    pub fn corpus(&self) -> &BTreeMap<String, String> {
        &self.served.corpus
    }

    /// The rows, as arrays, that a query finds in Django's database.
    pub fn query(&self, sql: &str) -> Value {
        let script = "import json, sqlite3, sys\n\
            print(json.dumps(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()))";
        let mut python = Command::new("python3");
        python.args(["-c", script]).arg(&self.served.database).arg(sql);
        serde_json::from_str(&output(&mut python)).unwrap()
    }
}

impl Drop for Apps {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.server.wait().ok();
    }
}

fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
