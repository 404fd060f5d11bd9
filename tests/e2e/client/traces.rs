//! Recording steps, and the page that shows them.

use std::fs;

use ace_client::{Options, Read, Step, trace_page};
use ace_tests::{Agent, Site, assert_hides, assert_shows};
use serde_json::{Value, json};

#[tokio::test]
async fn a_trace_shows_each_step_and_no_secret_and_a_pages_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.trace_folder = Some(folder.path().into());
    let mut agent = Agent::start(Site::start().await, options).await;
    agent
        .show(
            r#"<input aria-label=City> <input type=password id=key aria-label=Key> <button onclick="key.type = 'text'">Show</button>
            <button onclick="alert('Sure')">&lt;/pre>&lt;img src=x onerror="document.title='run'"></button>"#,
        )
        .await;
    let steps = [Step::input("City", "Oslo"), Step::input("Key", "red-heron-9")];
    assert!(agent.batch(&steps, None).await.unwrap().ok);
    assert!(!agent.attempt(Step::input("Passphrase", "grey-heron-4")).await.ok);
    agent.must(Step::click("Show")).await;
    agent.read(&Read::default()).await.unwrap();

    let lines = fs::read_to_string(folder.path().join("trace.jsonl")).unwrap();
    assert_hides(&lines, &["heron"]);
    let entries: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        entries[1]["steps"][0]["step"],
        json!({"action": "input", "name": "City", "text": "Oslo"})
    );
    assert_eq!(entries[3]["steps"][0]["noPicture"], "the page shows a secret");

    let mut viewer = Agent::start(Site::start().await, Options::default()).await;
    let url = viewer.site.file("/", "text/html", trace_page(&folder).unwrap());
    let shown = viewer.must(Step::open(url)).await;
    assert_shows(
        shown,
        &["Calls: 5. Failed: 1.", "verified", "onerror", "No picture: the page shows a secret"],
    );
    let widths = viewer.eval("[...document.images].map((image) => image.naturalWidth > 500)").await;
    assert_eq!(widths, json!([true, true, true, true]));
    viewer.must(Step::click(ace_client::Target::css("nav .failed a"))).await;
    let reached =
        viewer.eval("[document.title, document.querySelector(':target h2').textContent]").await;
    assert_eq!(reached, json!(["Trace", "3. failed: input \"Passphrase\" \"•••\""]));
}

#[test]
fn version_1_opens_also_when_cut_short_and_brings_in_no_other_file() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("run");
    fs::create_dir(&folder).unwrap();
    fs::write(outer.path().join("private"), "private").unwrap();
    let line = r#"{"version":1,"timeMs":5,"tab":"AB","ok":true,"text":"ok click","steps":[{"step":{"action":"click","id":4},"result":{"action":"click"},"tookMs":7,"picture":"../private"}]}"#;
    fs::write(folder.join("trace.jsonl"), format!("{line}\n{}", &line[..40])).unwrap();
    let page = trace_page(&folder).unwrap();
    assert_shows(&page, &["click 4 (7 ms)", "ok click", "damaged", "its file is missing"]);

    fs::write(folder.join("trace.jsonl"), r#"{"version":2}"#).unwrap();
    assert_shows(trace_page(&folder).unwrap_err(), &["upgrade"]);
}
