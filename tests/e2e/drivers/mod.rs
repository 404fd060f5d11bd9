//! Playwright and Puppeteer, the real packages, keep working, and can send the three commands.

use ace_tests::{Site, TestHost, apps_folder};
use tokio::process::Command;

const FORM: &str = r#"<title>Order</title><label>Item <input></label>
    <button onclick="out.textContent = 'Ordered ' + document.querySelector('input').value">Order</button>
    <button id=ask onclick="out.textContent = confirm('Sure?')">Ask</button>
    <button id=popup onclick="window.open('/slow?body=Popup')">Popup</button><p id=out></p>
    <iframe src="{{OTHER_ORIGIN}}/slow?body=<p>Framed</p>"></iframe>"#;

async fn drive(driver: &str) {
    // A driver takes over every tab of its browser, and so cannot share one with other tests.
    let (host, site) = (TestHost::launch(&Default::default()).await, Site::start().await);
    // Both are given the HTTP address, so that discovery is tried too.
    let endpoint = host.endpoint().replace("ws://", "http://");
    let endpoint = endpoint.split("/devtools").next().unwrap();
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/e2e/drivers/drive.cjs"));
    node.args([driver, endpoint, &site.page("/", FORM)]);
    let output = node.env("NODE_PATH", apps_folder().join("node_modules")).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, b"done\n");
    host.connect().await.send("Browser.getVersion", serde_json::json!({})).await.unwrap();
}

#[tokio::test]
async fn playwright_connects_over_cdp() {
    drive("playwright").await;
}

#[tokio::test]
async fn puppeteer_connects() {
    drive("puppeteer").await;
}
