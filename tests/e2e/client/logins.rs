//! Saving logins, and starting with them.

use std::fs;

use ace_client::{Browser, Error, Logins, Options, Step};
use ace_tests::{Agent, assert_hides, assert_shows};
use serde_json::{Value, json};

use super::policy::bound_by;

const SHOW: &str =
    "<body><script>document.body.append(document.cookie, ' ', localStorage.who)</script>";

#[tokio::test]
async fn cookies_and_storage_of_sites_that_were_left_come_back_without_a_request() {
    let sign_in = "<script>document.cookie = 'visit=' + location.hostname; \
        document.cookie = 'kept=1; max-age=600'; localStorage.who = 'Kim at ' + location.hostname</script>Hello";
    let mut first = Agent::with(sign_in).await;
    let (home, away) = (first.site.page("/show", SHOW), first.site.cross_site_url("/show"));
    let elsewhere = Step::open(first.site.cross_site_url("/"));
    first.must(elsewhere).await;
    first.must(Step::open("about:blank")).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    first.browser.logins().await.unwrap().save(&file).unwrap();
    assert_eq!(first.browser.pages().await.unwrap().len(), 1);

    let saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let session_cookie = json!({
        "name": "visit", "value": "localhost", "domain": "localhost", "path": "/", "expires": -1.0,
        "httpOnly": false, "secure": false, "sameSite": "Lax",
    });
    assert!(saved["cookies"].as_array().unwrap().contains(&session_cookie), "{saved}");

    let mut options = Options::default();
    (options.isolated, options.logins) = (true, Some(Logins::load(&file).unwrap()));
    let second = Browser::connect(first.host.endpoint(), options).await.unwrap();
    assert_eq!(json!(second.logins().await.unwrap())["origins"], saved["origins"]);
    assert_eq!(first.site.hits("/"), 2);
    let mut page = second.new_page().await.unwrap();
    for (url, host) in [(home, "127.0.0.1"), (away, "localhost")] {
        let shown = page.act(Step::open(url)).await.unwrap();
        assert_shows(shown, &[&format!("visit={host}"), "kept=1", &format!("Kim at {host}")]);
    }
}

#[tokio::test]
async fn a_policy_lets_no_login_out_and_a_guest_brings_none_in() {
    let agent = bound_by("").await;
    assert!(matches!(agent.browser.logins().await, Err(Error::Forbidden(_))));
    let mut options = Options::default();
    (options.is_guest, options.logins) = (true, Some(Logins::default()));
    let refusal = Browser::connect(agent.host.endpoint(), options).await.unwrap_err();
    assert_shows(refusal, &["--isolated"]);
}

#[test]
fn a_file_that_cannot_be_restored_whole_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (content, cause) in [
        (r#"{"cookies": "heron"}"#, "line 1"),
        (r#"{"cookie": []}"#, "unknown field"),
        (r#"{"origins": [{"origin": "file:///"}]}"#, "no http or https origin"),
        (r#"{"origins": [{"origin": "https://a.example", "indexedDB": [{}]}]}"#, "IndexedDB"),
    ] {
        fs::write(&file, content).unwrap();
        let error = Logins::load(&file).unwrap_err();
        assert_shows(&error, &[cause]);
        assert_hides(&error, &["heron"]);
    }
    fs::write(&file, "\u{feff}{\r\n\"cookies\": []\r\n}").unwrap();
    Logins::load(&file).unwrap();
}
