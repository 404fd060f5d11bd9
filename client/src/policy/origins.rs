//! Origins, as a policy writes them.

use url::Url;

/// The origin as a policy writes it. All local files share one.
pub(crate) fn of(url: &Url) -> String {
    if url.scheme() == "file" { "file://".into() } else { url.origin().ascii_serialization() }
}

pub(crate) fn parse(written: &str) -> Option<String> {
    let url = Url::parse(written).ok()?;
    let is_bare = url.path() == "/" && url.query().is_none() && !written.contains(['*', '#', '@']);
    (is_bare && matches!(url.scheme(), "http" | "https" | "file")).then(|| of(&url))
}
