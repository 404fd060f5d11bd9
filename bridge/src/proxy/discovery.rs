//! Plain HTTP, above all `/json/*`: the browser's answers, with the proxy's address in them.

use ace_cdp::Session;
use hyper::body::Incoming;
use hyper::{Request, StatusCode, header};
use serde_json::{Value, json};
use url::Position;

use super::{Proxy, Response, plain};
use crate::upstream::{Denial, gone};

pub(super) fn asks_version(request: &Request<Incoming>) -> bool {
    request.uri().path().trim_end_matches('/') == "/json/version"
}

fn own_name(request: &Request<Incoming>) -> Option<&str> {
    request.headers().get(header::HOST)?.to_str().ok()
}

impl Proxy {
    pub(super) async fn forward(&self, request: Request<Incoming>) -> reqwest::Result<Response> {
        let query = self.access.strip(request.uri().query().unwrap_or_default());
        let query = if query.is_empty() { self.upstream.url.query() } else { Some(&*query) };
        let mut url = self.upstream.url.clone();
        _ = url.set_scheme(&url.scheme().replace("ws", "http"));
        url.set_path(request.uri().path());
        url.set_query(query);

        let client = ace_cdp::http_client(&url)?;
        let answer = client.request(request.method().clone(), url).send().await?;
        let (status, headers) = (answer.status(), answer.headers().clone());
        let mut body = answer.bytes().await?;
        if let Some(own) = own_name(&request)
            && let Ok(mut json) = serde_json::from_slice::<Value>(&body)
        {
            match &mut json {
                Value::Array(targets) => targets.iter_mut().for_each(|one| self.redirect(one, own)),
                one => self.redirect(one, own),
            }
            body = format!("{json:#}\n").into();
        }
        let mut response = plain(status, body);
        response.headers_mut().extend(headers);
        response.headers_mut().remove(header::CONTENT_LENGTH);
        response.headers_mut().remove(header::TRANSFER_ENCODING);
        Ok(response)
    }

    /// Over the one socket, since a hosted browser has no such page, or starts another browser for it.
    pub(super) async fn version(&self, request: &Request<Incoming>) -> Result<Response, Denial> {
        let browser = Session::over(self.upstream.open(self.upstream.url.path()).await?);
        let about = browser.send("Browser.getVersion", json!({})).await.map_err(gone)?;
        let mut version = json!({
            "Browser": about["product"],
            "Protocol-Version": about["protocolVersion"],
            "User-Agent": about["userAgent"],
            "V8-Version": about["jsVersion"],
            "WebKit-Version": format!("537.36 ({})", about["revision"].as_str().unwrap_or_default()),
            "webSocketDebuggerUrl": self.upstream.url.as_str(),
        });
        self.redirect(&mut version, own_name(request).unwrap_or("localhost"));
        let mut response = plain(StatusCode::OK, format!("{version:#}\n"));
        let kind = header::HeaderValue::from_static("application/json; charset=UTF-8");
        response.headers_mut().insert(header::CONTENT_TYPE, kind);
        Ok(response)
    }

    /// Points a target's addresses at the proxy, under the name that the client used for it.
    fn redirect(&self, target: &mut Value, own: &str) {
        let browser = &self.upstream.url[Position::BeforeHost..Position::AfterPort];
        if let Some(Value::String(url)) = target.get_mut("devtoolsFrontendUrl") {
            *url = url.replace(browser, own);
        }
        if let Some(Value::String(url)) = target.get_mut("webSocketDebuggerUrl")
            && let Ok(socket) = url::Url::parse(url)
        {
            let query = self.access.query().map(|query| format!("?{query}")).unwrap_or_default();
            *url = format!("ws://{own}{}{query}", socket.path());
        }
    }
}
