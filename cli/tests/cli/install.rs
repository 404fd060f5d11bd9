//! `ace install`, with a script in the place of the patched browser.

use std::fs;

use ace_tests::{Site, assert_hides, assert_shows};

use crate::User;

const NO_BROWSER_NAMED: &[(&str, &str)] = &[("ACE_BROWSER", "")];

fn pack(user: &User, program: &str) {
    let browser = ace_client::launch::find_browser(&Default::default()).unwrap();
    user.write("script", format!("#!/bin/sh\nexec {browser:?} \"$@\""));
    let steps = format!(
        "rm -rf a; install -D script a/{program} && tar czf a.tar.gz a && sha256sum a.tar.gz > a.tar.gz.sha256"
    );
    assert!(user.command("sh").args(["-c", &steps]).status().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_archive_with_the_right_sum_is_installed_and_preferred() {
    let (user, site) = (User::new(), Site::start().await);
    let doctor = || user.run_with(&["doctor"], NO_BROWSER_NAMED).out;
    pack(&user, "headless_shell");
    let read = |name| fs::read(user.home.path().join(name)).unwrap();
    let url = site.file("/a.tar.gz", "application/gzip", read("a.tar.gz"));
    assert_shows(user.run(&["install", &url]).err, &["404", "--sha256"]);
    site.file("/a.tar.gz.sha256", "text/plain", read("a.tar.gz.sha256"));
    assert_hides(doctor(), &["ace install"]);
    for source in [&url, "a.tar.gz"] {
        assert_shows(user.ok(&["install", source]), &["installed"]);
    }
    assert_shows(doctor(), &["from `ace install`", "read     ok"]);

    let refuse = |args: &[&str], cause| {
        let refused = user.run(args);
        assert_eq!(refused.code, 2);
        assert_shows(refused.err, &[cause, "nothing was installed"]);
    };
    refuse(&["install", "a.tar.gz", "--sha256", "00"], "its SHA-256 sum is");
    refuse(&["install", "none.tar.gz"], "No such file");
    pack(&user, "other");
    refuse(&["install", "a.tar.gz"], "no headless_shell or chrome");
    assert_shows(doctor(), &["from `ace install`", "read     ok"]);
    assert_eq!(fs::read_dir(user.home.path().join("ace/browsers")).unwrap().count(), 1);
}
