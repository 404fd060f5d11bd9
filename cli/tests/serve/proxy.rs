//! Through `ace serve`, the browser looks as it does directly.

use ace_tests::{Site, eval};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{RawSocket, Server};

const PAGE: &str = r#"<label>Name <input></label> <button onclick="this.textContent = 'Sent'">Send</button>
<iframe src="{{OTHER_ORIGIN}}/slow?body=Inside"></iframe>"#;

fn id_of(node: &Value, name: &str) -> Option<u64> {
    if node["text"] == name || node["label"] == name {
        return node["id"].as_u64();
    }
    node["children"].as_array()?.iter().find_map(|child| id_of(child, name))
}

async fn new_tab(server: &Server, url: &str) -> Value {
    let request = server.request(Method::PUT, &format!("/json/new?{url}"));
    request.send().await.unwrap().json().await.unwrap()
}

#[tokio::test]
async fn discovery_points_at_the_proxy() {
    let server = Server::start(&[]).await;
    let own = server.endpoint.replace("http", "ws");
    let json =
        async |path: &str| server.get(path).send().await.unwrap().json::<Value>().await.unwrap();
    let tab = new_tab(&server, "about:blank").await;
    let id = tab["id"].as_str().unwrap();
    let list = json("/json/list").await;
    assert!(list.as_array().unwrap().iter().any(|target| target["id"] == id));
    for target in [&tab, &json("/json/version/").await, &list[0], &json("/json").await[0]] {
        assert!(target["webSocketDebuggerUrl"].as_str().unwrap().starts_with(&own), "{target}");
    }
    assert!(json("/json/protocol").await["domains"].is_array());
    let status = async |path: &str| server.get(path).send().await.unwrap().status();
    assert_eq!(status("/json/new").await, 405);
    assert_eq!(status("/json/close/unknown").await, 404);
    assert_eq!(status(&format!("/json/close/{id}")).await, 200);
}

#[tokio::test]
async fn a_page_socket_gets_its_answers_and_nothing_else() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    let tab = new_tab(&server, "about:blank").await;
    let mut socket = RawSocket::open(tab["webSocketDebuggerUrl"].as_str().unwrap()).await;
    for domain in ["Ace", "Page"] {
        socket.call("Page.navigate", json!({"url": site.page("/", PAGE)})).await;
        let page = socket
            .call(&format!("{domain}.getAIPageContent"), json!({"waitForReadyMs": 20_000}))
            .await;
        let click = json!({"id": id_of(&page["content"], "Send"), "action": "click"});
        assert_eq!(socket.call(&format!("{domain}.performDOMAction"), click).await["ok"], true);
        let changes =
            socket.call(&format!("{domain}.getAIPageActionChanges"), json!({"waitMs": 5000})).await;
        assert!(changes["effects"].to_string().contains("Sent"), "{changes}");
    }
}

#[tokio::test]
async fn commands_sent_together_run_in_order() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    let tab = new_tab(&server, &site.page("/", PAGE)).await;
    let mut socket = RawSocket::open(tab["webSocketDebuggerUrl"].as_str().unwrap()).await;
    let page = socket.call("Ace.getAIPageContent", json!({"waitForReadyMs": 20_000})).await;
    let field = id_of(&page["content"], "Name");
    for (id, text) in [(1, "first"), (2, "second")] {
        let params = json!({"id": field, "action": "input", "text": text});
        socket.send(json!({"id": id, "method": "Ace.performDOMAction", "params": params})).await;
    }
    socket.send(json!({"id": 3, "method": "Ace.getAIPageActionChanges"})).await;
    assert_eq!(socket.receive().await["id"], 1);
    assert_eq!(socket.receive().await["id"], 2);
    let changes = socket.receive().await.to_string();
    assert!(changes.contains(r#""beforeValue":"first","afterValue":"second""#), "{changes}");
}

#[tokio::test]
async fn clients_share_ids_but_not_effects() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    let tab = new_tab(&server, &site.page("/", PAGE)).await;
    let one = server.connect().await.attach(tab["id"].as_str().unwrap()).await.unwrap();
    let other = server.connect().await.attach(tab["id"].as_str().unwrap()).await.unwrap();
    let page = one.send("Ace.getAIPageContent", json!({"waitForReadyMs": 20_000})).await.unwrap();
    let click = json!({"id": id_of(&page["content"], "Send"), "action": "click"});
    assert_eq!(other.send("Ace.performDOMAction", click).await.unwrap()["ok"], true);
    let changes =
        |session: &ace_client::cdp::Session| session.send("Ace.getAIPageActionChanges", json!({}));
    assert_eq!(changes(&one).await.unwrap()["effects"], json!([]));
    assert!(changes(&other).await.unwrap()["effects"].to_string().contains("Sent"));
}

#[tokio::test]
async fn a_page_sees_nothing_of_a_read() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    let spy = r"<input type=password><div style='overflow: auto; height: 9px'>a<br>b<br>c</div><script>
        var seen = [], traces = () => Reflect.ownKeys(window).concat(Reflect.ownKeys(document)).map(String);
        for (const name of ['getComputedStyle', 'MutationObserver', 'setTimeout', 'fetch']) {
            window[name] = () => seen.push(name);
        }
        for (const name of ['getBoundingClientRect', 'matches', 'querySelectorAll']) {
            Element.prototype[name] = () => seen.push(name);
        }
        for (const type of ['scroll', 'focusin', 'error', 'message']) addEventListener(type, () => seen.push(type), true);
        new WebKitMutationObserver(() => seen.push('mutation')).observe(document.body, {subtree: true, attributes: true});
        console.debug(Object.defineProperty(new Error, 'stack', {get: () => seen.push('console')}));
        var before = traces();
    </script>";
    let tab = new_tab(&server, &site.page("/", spy)).await;
    let page = server.connect().await.attach(tab["id"].as_str().unwrap()).await.unwrap();
    let read = page.send("Ace.getAIPageContent", json!({"waitForReadyMs": 20_000})).await.unwrap();
    assert_eq!(read["ready"], true);
    assert_eq!(
        eval(&page, "seen.concat(traces().filter(key => !before.includes(key)))").await,
        json!([])
    );
    assert_eq!(
        eval(&page, "Object.getOwnPropertySymbols(window).map(String).filter(s => /ace/.test(s))")
            .await,
        json!([])
    );
}
