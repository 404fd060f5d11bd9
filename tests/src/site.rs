use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::any;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// A web server on loopback, for pages written in a test. It also answers:
///
/// | Path | With |
/// |---|---|
/// | `/slow?ms=N&body=TEXT` | that HTML, after that long |
/// | `/hang` | nothing, ever |
/// | `/download?name=F&body=TEXT&ms=N` | an attachment, after that long |
/// | `/broken` | an attachment that breaks off |
/// | `/redirect?to=URL` | a redirect |
/// | `/status?code=N` | that status and no body |
/// | `/private` | a 401 that asks for Basic authentication |
/// | `/events` | an event stream that sends one message and stays open |
pub struct Site {
    port: u16,
    shared: Arc<Mutex<Shared>>,
    server: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    files: HashMap<String, (&'static str, Vec<u8>)>,
    requests: Vec<(String, HeaderMap)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Params {
    ms: u64,
    body: String,
    name: String,
    to: String,
    code: u16,
}

impl Site {
    /// Starts it on a free port.
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::<Mutex<Shared>>::default();
        let router = Router::new().fallback(any(answer)).with_state(shared.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { port, shared, server }
    }

    /// Serves `html` at `path`, in standards mode, and gives its address. `{{OTHER_ORIGIN}}` in it
    /// becomes this server's cross-site origin.
    pub fn page(&self, path: &str, html: &str) -> String {
        let html = html.replace("{{OTHER_ORIGIN}}", &self.cross_site_url(""));
        self.file(path, "text/html; charset=utf-8", format!("<!doctype html>{html}"))
    }

    /// Serves exactly these bytes at `path`, and gives their address.
    pub fn file(&self, path: &str, content_type: &'static str, body: impl Into<Vec<u8>>) -> String {
        self.shared.lock().unwrap().files.insert(path.to_owned(), (content_type, body.into()));
        self.url(path)
    }

    /// The address of `path`.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// An address of `path` that the browser takes for another site.
    pub fn cross_site_url(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    /// How many requests for `path` have arrived.
    pub fn hits(&self, path: &str) -> usize {
        self.shared.lock().unwrap().requests.iter().filter(|seen| seen.0 == path).count()
    }

    /// A header of the latest request for `path`, which must have arrived.
    pub fn header(&self, path: &str, name: &str) -> Option<String> {
        let shared = self.shared.lock().unwrap();
        let request = shared.requests.iter().rfind(|seen| seen.0 == path);
        let (_, headers) = request.unwrap_or_else(|| panic!("{path} was not requested"));
        headers.get(name).map(|value| value.to_str().unwrap().to_owned())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn answer(
    State(shared): State<Arc<Mutex<Shared>>>,
    uri: Uri,
    headers: HeaderMap,
    Query(params): Query<Params>,
) -> Response {
    shared.lock().unwrap().requests.push((uri.path().to_owned(), headers));
    tokio::time::sleep(Duration::from_millis(params.ms)).await;
    match uri.path() {
        "/slow" => axum::response::Html(params.body).into_response(),
        "/hang" => std::future::pending().await,
        "/download" => {
            let disposition = format!("attachment; filename=\"{}\"", params.name);
            ([(header::CONTENT_DISPOSITION, disposition)], params.body.into_bytes()).into_response()
        }
        "/broken" => {
            let end = stream::once(async {
                tokio::time::sleep(Duration::from_millis(200)).await;
                Err(std::io::Error::other("broken off"))
            });
            let body = Body::from_stream(stream::iter([Ok(vec![b'x'; 9000])]).chain(end));
            ([(header::CONTENT_DISPOSITION, "attachment; filename=half.csv")], body).into_response()
        }
        "/redirect" => Redirect::to(&params.to).into_response(),
        "/status" => StatusCode::from_u16(params.code).unwrap().into_response(),
        "/private" => (
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Basic realm=\"staff\"")],
            "Who?",
        )
            .into_response(),
        "/events" => {
            let events =
                stream::iter([Ok::<_, Infallible>("data: first\n\n")]).chain(stream::pending());
            ([(header::CONTENT_TYPE, "text/event-stream")], Body::from_stream(events))
                .into_response()
        }
        path => match shared.lock().unwrap().files.get(path) {
            Some((kind, body)) => ([(header::CONTENT_TYPE, *kind)], body.clone()).into_response(),
            None => (StatusCode::NOT_FOUND, "not found").into_response(),
        },
    }
}
