//! Plain HTTP, above all `/json/*`: the browser's answers, with the proxy's address in them.

use hyper::body::Incoming;
use hyper::{Request, header};
use serde_json::Value;
use url::Position;

use super::{Proxy, Response, plain};

impl Proxy {
    pub(super) async fn forward(&self, request: Request<Incoming>) -> reqwest::Result<Response> {
        let query = self.access.strip(request.uri().query().unwrap_or_default());
        let query = if query.is_empty() { self.upstream.query() } else { Some(&*query) };
        let mut url = self.upstream.clone();
        _ = url.set_scheme("http");
        url.set_path(request.uri().path());
        url.set_query(query);

        let client = reqwest::Client::builder().no_proxy().build()?;
        let answer = client.request(request.method().clone(), url).send().await?;
        let (status, headers) = (answer.status(), answer.headers().clone());
        let mut body = answer.bytes().await?;
        if let Some(own) = request.headers().get(header::HOST).and_then(|host| host.to_str().ok())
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

    /// Points a target's addresses at the proxy, under the name that the client used for it.
    fn redirect(&self, target: &mut Value, own: &str) {
        let browser = &self.upstream[Position::BeforeHost..Position::AfterPort];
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
