//! A short run of the random driver: on the host under test, and against the patched browser if
//! `ACE_PATCHED_BROWSER` names one.

use std::io::Write;
use std::process::Command;

use ace_client::launch::find_browser;
use ace_tests::assert_shows;

/// Gives what it printed, as an error if it failed.
fn run(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_ace-random")).args(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(said) } else { Err(said) }
}

fn drive(arguments: &[&str]) {
    let arguments = [&["--actions", "400", "--steps", "40"], arguments].concat();
    run(&arguments).unwrap_or_else(|said| panic!("{said}"));
}

#[test]
fn a_policy_holds_where_nothing_would_without_it() {
    drive(&["--guarded"]);
    let unbound = run(&["--guarded", "--unbound", "--actions", "240", "--steps", "20"]);
    assert_shows(unbound.unwrap_err(), &["FAIL Fired", "FAIL Left"]);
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
