//! Who is let in, and what a careless client can cost the others.

use ace_client::cdp::{Session, socket_url};
use futures_util::SinkExt;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::{Server, ace, complaint};

async fn handshake(url: &str, header: Option<(&'static str, &str)>) -> u16 {
    let mut request = url.into_client_request().unwrap();
    if let Some((name, value)) = header {
        request.headers_mut().insert(name, value.parse().unwrap());
    }
    match tokio_tungstenite::connect_async(request).await {
        Ok((_, response)) => response.status().as_u16(),
        Err(tungstenite::Error::Http(response)) => response.status().as_u16(),
        Err(error) => panic!("{error}"),
    }
}

#[tokio::test]
async fn a_foreign_origin_or_host_is_refused() {
    let server = Server::start(&[]).await;
    assert!(server.endpoint.starts_with("http://127.0.0.1:"));
    let url = socket_url(&server.endpoint).await.unwrap();
    for (header, value, status) in [
        ("Origin", "https://site.example", 403),
        ("Origin", "null", 403),
        ("Host", "site.example", 500),
        ("Host", "127.0.0.1.site.example:9222", 500),
    ] {
        assert_eq!(handshake(&url, Some((header, value))).await, status, "{value}");
        assert_eq!(
            server.get("/json/list").header(header, value).send().await.unwrap().status(),
            status
        );
    }
    for host in ["localhost:9222", "[::1]:9222", "127.0.0.1"] {
        assert_eq!(handshake(&url, Some(("Host", host))).await, 101, "{host}");
    }
}

#[tokio::test]
async fn another_address_needs_a_token() {
    for token in [&[][..], &["--token", ""]] {
        let output =
            ace(&["serve", "--port", "0", "--address", "0.0.0.0"]).args(token).output().await;
        assert!(complaint(output.unwrap()).contains("needs a token"));
    }
}

#[tokio::test]
async fn a_token_guards_discovery_and_sockets() {
    let server = Server::start(&["--token", "open sesame"]).await;
    for path in ["/json/version", "/json/version?token=open", "/json/list?token="] {
        assert_eq!(server.get(path).send().await.unwrap().status(), 401, "{path}");
    }
    let version = server.get("/json/version").bearer_auth("open sesame").send().await.unwrap();
    let version: Value = version.json().await.unwrap();
    let url = version["webSocketDebuggerUrl"].as_str().unwrap();
    assert_eq!(handshake(url, None).await, 101);
    assert_eq!(handshake(url.split_once('?').unwrap().0, None).await, 401);
    Session::connect(&format!("{}?token=open+sesame", server.endpoint)).await.unwrap();

    let tab = server.request(reqwest::Method::PUT, "/json/new?about:blank&token=open+sesame");
    let tab: Value = tab.send().await.unwrap().json().await.unwrap();
    assert_eq!(tab["url"], "about:blank");
}

#[tokio::test]
async fn bad_messages_get_errors_and_harm_nobody() {
    let server = Server::start(&[]).await;
    let bystander = server.connect().await;
    let mut socket = server.raw_socket().await;
    let deep =
        format!(r#"{{"id":1,"method":"Ace.getAIPageContent","params":{}}}"#, "[".repeat(100_000));
    for text in [
        "",
        "not JSON",
        "[1]",
        r#"{"method":"Ace.getAIPageContent"}"#,
        r#"{"id":"one","method":"Ace.getAIPageContent"}"#,
        r#"{"id":1,"method":"Ace.getAIPageContent","sessionId":"unknown"}"#,
        &deep,
    ] {
        socket.send(text).await;
        assert!(socket.receive().await["error"]["message"].is_string(), "{text:.60}");
    }
    socket.call("Browser.getVersion", json!({})).await;

    // The header of a masked text frame of a terabyte.
    let header = [&[0x81, 0xff][..], &(1u64 << 40).to_be_bytes(), &[0; 4]].concat();
    socket.0.get_mut().write_all(&header).await.unwrap();
    assert!(socket.receive().await["error"]["message"].as_str().unwrap().contains("100 MiB"));
    bystander.send("Browser.getVersion", json!({})).await.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_client_that_stops_reading_costs_little_memory() {
    const ANSWERS: usize = 100;
    let server = Server::start(&[]).await;
    let peak_kib = || {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.process.id().unwrap()));
        let status = status.unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<usize>().unwrap()
    };
    let bystander = server.connect().await;
    let tab = bystander.send("Target.createTarget", json!({"url": "about:blank"})).await.unwrap();
    let id = tab["targetId"].as_str().unwrap();
    let page = bystander.attach(id).await.unwrap();
    let url = format!("{}/devtools/page/{id}", server.endpoint.replace("http", "ws"));
    let mut socket = crate::RawSocket::open(&url).await;

    let before = peak_kib();
    let params = json!({"expression": "window.sent = (window.sent ?? 0) + 1, 'x'.repeat(1 << 20)"});
    for id in 0..ANSWERS {
        let command = json!({"id": id, "method": "Runtime.evaluate", "params": params});
        socket.0.send(Message::text(command.to_string())).await.unwrap();
    }
    ace_tests::eventually("every answer to be made", async || {
        (ace_tests::eval(&page, "window.sent").await == ANSWERS).then_some(())
    })
    .await;
    assert!(peak_kib() - before < 20 << 10, "it grew from {before} to {} KiB", peak_kib());
    for id in 0..ANSWERS {
        assert_eq!(socket.receive().await["id"], id, "nothing is lost");
    }
}
