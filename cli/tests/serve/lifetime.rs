//! Finding a browser, and leaving nothing behind.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use ace_client::cdp::Session;
use ace_client::launch::{BrowserProcess, LaunchOptions};
use ace_tests::{Site, eval, eventually};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

use crate::{Server, ace, complaint};

async fn process_ids(browser: &Session) -> Vec<String> {
    let info = browser.send("SystemInfo.getProcessInfo", json!({})).await.unwrap();
    info["processInfo"]
        .as_array()
        .unwrap()
        .iter()
        .map(|process| process["id"].to_string())
        .collect()
}

async fn any_runs(ids: &[String]) -> bool {
    let states = Command::new("ps").args(["-o", "stat=", "-p", &ids.join(",")]).output().await;
    String::from_utf8(states.unwrap().stdout).unwrap().lines().any(|state| !state.starts_with('Z'))
}

async fn signal(server: &mut Server, name: &str) {
    let kill = format!("kill -s {name} {}", server.process.id().unwrap());
    assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    server.process.wait().await.unwrap();
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

#[tokio::test]
async fn no_signal_leaves_a_browser_or_a_profile() {
    // Under `nohup` a child would inherit the ignoring of this signal, but not a handler.
    _ = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup());
    for name in ["INT", "TERM", "HUP", "KILL"] {
        let mut server = Server::start(&[]).await;
        let ids = process_ids(&server.connect().await).await;
        assert!(any_runs(&ids).await && !is_empty(server.temporary.path()));
        signal(&mut server, name).await;
        eventually(&format!("the clean-up after SIG{name}"), async || {
            (!any_runs(&ids).await && is_empty(server.temporary.path())).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn it_ends_with_its_browser() {
    let mut server = Server::start(&[]).await;
    server.connect().await.send("Browser.close", json!({})).await.ok();
    assert!(!server.process.wait().await.unwrap().success());
    assert!(is_empty(server.temporary.path()));
}

#[tokio::test]
async fn an_attached_browser_is_left_running() {
    let browser = BrowserProcess::launch(&LaunchOptions::default()).await.unwrap();
    let direct = Session::connect(browser.endpoint()).await.unwrap();
    let tabs = async || {
        let targets = direct.send("Target.getTargets", json!({"filter": [{"type": "page"}]})).await;
        targets.unwrap()["targetInfos"].as_array().unwrap().len()
    };
    let before = eventually("the first tab", async || Some(tabs().await).filter(|&n| n > 0)).await;
    for name in ["TERM", "KILL"] {
        let mut server = Server::start(&["--attach", browser.endpoint()]).await;
        assert_eq!(process_ids(&server.connect().await).await[0], process_ids(&direct).await[0]);
        signal(&mut server, name).await;
        assert_eq!(tabs().await, before);
    }
}

#[tokio::test]
async fn a_named_profile_keeps_its_storage() {
    let (site, folder) = (Site::start().await, TempDir::new().unwrap());
    let profile = folder.path().join("mon profil é");
    let url = site.page(
        "/",
        "<script>visits = localStorage.visits = +(localStorage.visits ?? 0) + 1</script>",
    );
    for visit in 1..=2 {
        let mut server = Server::start(&["--profile", profile.to_str().unwrap()]).await;
        let browser = server.connect().await;
        let tab = browser.send("Target.createTarget", json!({"url": url})).await.unwrap();
        let page = browser.attach(tab["targetId"].as_str().unwrap()).await.unwrap();
        let visits = eventually("the script", async || eval(&page, "window.visits").await.as_u64());
        assert_eq!(visits.await, visit);
        signal(&mut server, "INT").await;
        assert!(is_empty(server.temporary.path()));
    }
}

/// A program that says how it was called, and fails.
fn fake_browser(folder: &Path, name: &str) -> String {
    let path = folder.join(name);
    fs::write(&path, format!("#!/bin/sh\necho \"I am {name}: $*\" >&2\nexit 3\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.to_str().unwrap().to_owned()
}

#[tokio::test]
async fn the_flag_comes_before_the_variable_and_that_before_the_path() {
    let folder = TempDir::new().unwrap();
    let [flagged, variable, _] =
        ["flagged", "variable", "google-chrome"].map(|name| fake_browser(folder.path(), name));
    let run = async |args: &[&str], variable: &str| {
        let mut doctor = ace(&["doctor"]);
        doctor.args(args).env("ACE_BROWSER", variable).env("PATH", folder.path());
        complaint(doctor.env("TMPDIR", folder.path()).output().await.unwrap())
    };
    assert!(run(&["--browser", &flagged], &variable).await.contains("I am flagged"));
    assert!(run(&[], &variable).await.contains("I am variable"));
    let said = run(&["--headed"], "").await;
    assert!(said.contains("I am google-chrome") && said.contains("exit status: 3"), "{said}");
    assert!(!said.contains("--headless"));
    let is_root = Command::new("id").arg("-u").output().await.unwrap().stdout == b"0\n";
    assert_eq!(said.contains("--no-sandbox"), is_root);
    assert!(run(&[], "/no/such/browser").await.contains("ACE_BROWSER names /no/such/browser"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "a failed start leaves no folder");
}

#[tokio::test]
async fn a_port_in_use_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let said = complaint(ace(&["serve", "--port", &port]).output().await.unwrap());
    assert!(said.contains(&port) && said.contains("choose another --port"), "{said}");
}

#[tokio::test]
async fn the_doctor_reads_a_page() {
    let output = ace(&["doctor"]).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    let report = String::from_utf8(output.stdout).unwrap();
    let steps: Vec<_> = report.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(steps, ["browser", "version", "host", "read", "sharing"]);
}
