//! The conformance cases, with their ACE commands and navigations going through the extension.
//!
//! The runner also sizes its tab and asks the page by script, which no agent may. Those commands go
//! through the tests' own debugging port.

use std::collections::HashMap;

use ace_client::cdp::Session;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};

use super::person::Person;

/// docs/bridge.md says why each cannot pass on a shared tab.
const EXCEPTIONS: &[&str] = &["hidden-upload", "drop-zone", "geolocation-prompt", "window-print"];

struct Case {
    agent: Session,
    tab: Value,
    through_extension: Session,
    through_port: Session,
}

/// `anchors` has a shared tab for each site. The cases run in tabs that the agent opens from it.
async fn open(
    person: &Person,
    anchors: &mut HashMap<String, String>,
    url: &str,
    size: Value,
) -> Case {
    let site = url.rsplit_once('/').unwrap().0;
    if !anchors.contains_key(site) {
        anchors.insert(site.to_owned(), person.share(&format!("{site}/")).await.id);
    }
    let agent = person.raw_connection().await;
    ace_tests::eventually("the last case's end", async || agent.attach(&anchors[site]).await.ok())
        .await;
    let tab = agent.send("Target.createTarget", json!({"url": "about:blank"})).await.unwrap();
    let id = tab["targetId"].as_str().unwrap();
    let (through_extension, through_port) =
        (agent.attach(id).await.unwrap(), person.attach(id).await.session);
    through_port.send("Emulation.setDeviceMetricsOverride", size).await.unwrap();
    Case { agent, tab, through_extension, through_port }
}

async fn serve(person: &Person, anchors: &mut HashMap<String, String>, runner: TcpStream) {
    let mut runner = tokio_tungstenite::accept_async(runner).await.unwrap();
    let (mut case, mut size) = (None::<Case>, Value::Null);
    while let Some(Ok(message)) = runner.next().await {
        let command: Value = message.to_text().unwrap().parse().unwrap();
        let (method, params) = (command["method"].as_str().unwrap(), command["params"].clone());
        if method == "Page.navigate" && case.is_none() {
            case = Some(open(person, anchors, params["url"].as_str().unwrap(), size.take()).await);
        }
        let answer = match (&case, method) {
            (Some(case), "Runtime.evaluate") => case.through_port.send(method, params).await,
            (Some(case), _) => case.through_extension.send(method, params).await,
            (None, "Browser.setDownloadBehavior") => person.browser.send(method, params).await,
            (None, "Target.attachToTarget") => Ok(json!({"sessionId": "later"})),
            (None, _) => {
                size = params;
                Ok(json!({}))
            }
        };
        let answer = match answer {
            Ok(result) => json!({"id": command["id"], "result": result}),
            Err(error) => json!({"id": command["id"], "error": error}),
        };
        runner.send(answer.to_string().into()).await.unwrap();
    }
    if let Some(Case { agent, tab, .. }) = case {
        _ = agent.send("Target.closeTarget", tab).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it takes minutes, so .ci/run runs it"]
async fn the_cases_pass_through_the_extension() {
    let (person, mut anchors) = (Person::new().await, HashMap::new());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut runner = tokio::process::Command::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/conformance/run.py"
    ));
    runner.arg(format!("ws://{}/", listener.local_addr().unwrap()));
    let serving = async {
        loop {
            Box::pin(serve(&person, &mut anchors, listener.accept().await.unwrap().0)).await;
        }
    };
    let output =
        tokio::select! { output = runner.output() => output.unwrap(), never = serving => never };
    let report = String::from_utf8(output.stdout).unwrap();
    println!("{report}");
    let failed = report.lines().filter_map(|line| line.strip_prefix("FAIL ")?.split(':').next());
    assert_eq!(failed.collect::<Vec<_>>(), EXCEPTIONS);
    assert!(report.contains("ok   "), "{}", String::from_utf8_lossy(&output.stderr));
}
