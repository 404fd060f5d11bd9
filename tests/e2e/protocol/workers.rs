//! Whatever a page starts runs as it would with no host attached.

use std::io::Write;

use ace_client::cdp::Session;
use ace_client::launch::{BrowserProcess, LaunchOptions};
use ace_tests::{Site, Tab, eval, eventually};
use serde_json::{Value, json};

/// Each starter resolves with a word from the code that it has started.
const PAGE: &str = r#"<p>Helpers</p><div id=painted style="height: 9px; background: paint(dot)"></div><script>
const heard = (port) => new Promise((resolve) => port.onmessage = (event) => resolve(event.data));
const told = (name) => new Promise((resolve) => addEventListener('message', ({data}) => data.startsWith?.(name) && resolve(data)));
const frame = (src) => document.body.append(Object.assign(document.createElement('iframe'), {src}));
const starters = {
  classic: () => heard(new Worker('/worker.js')),
  module: () => heard(new Worker('/worker.js', {type: 'module'})),
  blob: () => heard(new Worker(URL.createObjectURL(new Blob(['postMessage("blob")'])))),
  nested: () => heard(new Worker('/outer.js')),
  fetching: () => heard(new Worker('/fetching.js')),
  shared: () => heard(new SharedWorker('/shared.js').port),
  async service() {
    navigator.serviceWorker.register('/service.js');
    (await navigator.serviceWorker.ready).active.postMessage('');
    return heard(navigator.serviceWorker);
  },
  async audio() {
    const context = new OfflineAudioContext(1, 128, 8000);
    await context.audioWorklet.addModule('/audio.js');
    const word = heard(new AudioWorkletNode(context, 'probe').port);
    context.startRendering();
    return word;
  },
  paint: () => CSS.paintWorklet.addModule('/paint.js').then(() => 'paint'),
  frame: () => (frame('/inner?frame'), told('?frame')),
  otherSite: () => (frame('{{OTHER_ORIGIN}}/inner?other'), told('?other')),
  popup: () => (open('/inner?popup'), told('?popup')),
};
const words = {};
const start = () => Object.entries(starters).forEach(async ([name, starter]) => words[name] = await starter());
</script>"#;

const SCRIPTS: [(&str, &str); 7] = [
    ("/worker.js", "postMessage(Object.getOwnPropertyNames(self).length)"),
    ("/outer.js", "new Worker('/worker.js').onmessage = (event) => postMessage(event.data)"),
    ("/fetching.js", "fetch('/slow?body=fetched').then((r) => r.text()).then(postMessage)"),
    ("/shared.js", "onconnect = (event) => event.ports[0].postMessage('shared')"),
    ("/service.js", "onmessage = (event) => event.source.postMessage('service')"),
    (
        "/audio.js",
        "registerProcessor('probe', class extends AudioWorkletProcessor { constructor() { super(); this.port.postMessage('audio') } process() {} })",
    ),
    ("/paint.js", "registerPaint('dot', class { paint() {} })"),
];

const INNER: &str = "<script>new Worker('/worker.js').onmessage = (event) =>
    (opener ?? parent).postMessage(`${location.search} ${event.data} ${Reflect.ownKeys(window).length}`, '*')</script>";

async fn words(session: &Session, site: &Site) -> Value {
    site.page("/inner", INNER);
    SCRIPTS.iter().for_each(|(path, script)| drop(site.file(path, "text/javascript", *script)));
    session.send("Page.navigate", json!({"url": site.page("/", PAGE)})).await.unwrap();
    eventually("the page", async || {
        (eval(session, "typeof start").await == "function").then_some(())
    })
    .await;
    session
        .send("Runtime.evaluate", json!({"expression": "start()", "userGesture": true}))
        .await
        .unwrap();
    let silent = "Object.keys(starters).filter((name) => !(name in words)).join()";
    eventually("every helper to answer", async || {
        let silent = eval(session, silent).await;
        println!("silent: {silent}");
        (silent == "").then_some(())
    })
    .await;
    eval(session, "Object.keys(starters).map((name) => words[name])").await
}

#[tokio::test]
async fn every_kind_of_worker_frame_and_window_runs_and_sees_nothing_new() {
    let tab = Tab::with("<p>Read before</p>").await;
    let hosted = words(&tab.session, &tab.site).await;
    tab.read().await;

    // The same binary, with no bridge and no use of ACE.
    let mut options = LaunchOptions::default();
    if tab.host.kind().is_none() {
        let Some(patched) = std::env::var_os("ACE_PATCHED_BROWSER") else {
            let notice =
                b"SKIPPED the comparison of workers: the binary behind ACE_ENDPOINT is unknown\n";
            return std::io::stderr().write_all(notice).unwrap();
        };
        options.browser = Some(patched.into());
    }
    let process = BrowserProcess::launch(&options).await.unwrap();
    let browser = Session::connect(process.endpoint()).await.unwrap();
    let target = browser.send("Target.createTarget", json!({"url": "about:blank"})).await.unwrap();
    let bare = browser.attach(target["targetId"].as_str().unwrap()).await.unwrap();
    assert_eq!(hosted, words(&bare, &tab.site).await);
}
