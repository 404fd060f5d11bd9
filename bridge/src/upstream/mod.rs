//! The browser as the bridge and its clients reach it.

mod funnel;

use ace_cdp::Link;
use hyper::StatusCode;
use tokio_tungstenite::tungstenite;
use url::Url;

pub(crate) use funnel::Funnel;

/// How a page's own socket is addressed.
pub(crate) const PAGE_PATH: &str = "/devtools/page/";

#[derive(Clone)]
pub(crate) struct Upstream {
    /// The browser-level socket's address.
    pub url: Url,
    /// With it, every link is a share of one socket. Otherwise each is a socket of its own.
    pub funnel: Option<Funnel>,
}

/// The status and the words with which a link was refused.
pub(crate) type Denial = (StatusCode, String);

impl Upstream {
    /// A link to the browser or to a page, by the path of its socket.
    pub async fn open(&self, path: &str) -> Result<Link, Denial> {
        let Some(funnel) = &self.funnel else {
            let mut url = self.url.clone();
            url.set_path(path);
            return Link::open(&url).await.map_err(|error| match error {
                tungstenite::Error::Http(refusal) => {
                    let body = refusal.body().as_deref().unwrap_or_default();
                    (refusal.status(), String::from_utf8_lossy(body).into_owned())
                }
                error => gone(error),
            });
        };
        match path.strip_prefix(PAGE_PATH) {
            None if path != self.url.path() => {
                Err((StatusCode::NOT_FOUND, "No socket has this path.".into()))
            }
            target_id => funnel.open(target_id).await.map_err(gone),
        }
    }
}

pub(crate) fn gone(cause: impl std::fmt::Display) -> Denial {
    (StatusCode::BAD_GATEWAY, format!("The browser does not answer: {cause}"))
}
