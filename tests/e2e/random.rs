//! A short run of the random driver: on the host under test, and against the patched browser if
//! `ACE_PATCHED_BROWSER` names one.

use std::io::Write;
use std::process::Command;

use ace_client::launch::find_browser;

fn drive(arguments: &[&str]) {
    let mut driver = Command::new(env!("CARGO_BIN_EXE_ace-random"));
    let output =
        driver.args(["--actions", "400", "--steps", "40"]).args(arguments).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
fn actions_reach_their_targets() {
    drive(&["--seed", "1"]);
}

#[test]
fn the_hosts_agree() {
    let Ok(patched) = std::env::var("ACE_PATCHED_BROWSER") else {
        // Unlike `eprintln!`, this gets past the test runner.
        let notice = b"SKIPPED the random comparison: ACE_PATCHED_BROWSER is not set\n";
        std::io::stderr().write_all(notice).unwrap();
        return;
    };
    let stock = find_browser(&Default::default()).unwrap();
    drive(&["--seed", "1001", "--browser", &patched, "--browser", stock.to_str().unwrap()]);
}
