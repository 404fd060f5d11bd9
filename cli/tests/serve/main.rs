//! `ace serve` and `ace doctor`, run as programs.
#![cfg(unix)]

mod access;
mod lifetime;
mod proxy;

use std::process::{Output, Stdio};

use ace_client::cdp::{Session, socket_url};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

/// A running `ace serve`, with a temporary folder of its own.
struct Server {
    endpoint: String,
    process: Child,
    temporary: TempDir,
}

fn ace(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ace"));
    command.args(args).env_remove("ACE_TOKEN").kill_on_drop(true);
    command
}

/// What a command that must fail says.
fn complaint(output: Output) -> String {
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

impl Server {
    async fn start(args: &[&str]) -> Self {
        let temporary = TempDir::new().unwrap();
        let mut command = ace(&["serve", "--port", "0"]);
        command.args(args).env("TMPDIR", temporary.path()).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let endpoint = lines.next_line().await.unwrap().expect("it prints its endpoint");
        Self { endpoint, process, temporary }
    }

    async fn connect(&self) -> Session {
        Session::connect(&self.endpoint).await.unwrap()
    }

    fn request(&self, method: reqwest::Method, path: &str) -> reqwest::RequestBuilder {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        client.request(method, format!("{}{path}", self.endpoint))
    }

    fn get(&self, path: &str) -> reqwest::RequestBuilder {
        self.request(reqwest::Method::GET, path)
    }

    async fn raw_socket(&self) -> RawSocket {
        RawSocket::open(&socket_url(&self.endpoint).await.unwrap()).await
    }
}

/// Shows every message, as no client library does.
struct RawSocket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl RawSocket {
    async fn open(url: &str) -> Self {
        Self(tokio_tungstenite::connect_async(url).await.unwrap().0)
    }

    async fn send(&mut self, text: impl ToString) {
        self.0.send(text.to_string().into()).await.unwrap();
    }

    async fn receive(&mut self) -> Value {
        serde_json::from_str(self.0.next().await.unwrap().unwrap().to_text().unwrap()).unwrap()
    }

    /// The very next message must be the answer.
    async fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 7, "method": method, "params": params})).await;
        let mut answer = self.receive().await;
        assert!(answer["id"] == 7 && answer["error"].is_null(), "{method} gave {answer}");
        answer["result"].take()
    }
}
