//! Who may use the endpoint. Whoever can has all that the browser has, local files included.

use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{Request, StatusCode};
use subtle::ConstantTimeEq;
use url::form_urlencoded;

pub(super) struct Access {
    token: Option<String>,
}

impl Access {
    pub(super) fn new(token: Option<&str>) -> Self {
        Self { token: token.filter(|token| !token.is_empty()).map(str::to_owned) }
    }

    /// The statuses for `Origin` and `Host` are Chromium's.
    pub(super) fn check<B>(&self, request: &Request<B>) -> Result<(), (StatusCode, &'static str)> {
        if request.headers().contains_key(ORIGIN) {
            return Err((
                StatusCode::FORBIDDEN,
                "Web pages may not use this endpoint. Connect without an Origin header.",
            ));
        }
        match &self.token {
            Some(token) if !gives_token(request, token) => Err((
                StatusCode::UNAUTHORIZED,
                "Give the token, as ?token=TOKEN or Authorization: Bearer TOKEN.",
            )),
            None if may_be_rebound(request) => Err((
                StatusCode::INTERNAL_SERVER_ERROR,
                "The Host header must be an IP address or localhost.",
            )),
            _ => Ok(()),
        }
    }

    /// What lets a client in at an address that discovery hands out.
    pub(super) fn query(&self) -> Option<String> {
        let token = self.token.as_ref()?;
        Some(form_urlencoded::Serializer::new(String::new()).append_pair("token", token).finish())
    }

    /// The query without its token. The rest stays as written: `/json/new?URL` is no form.
    pub(super) fn strip(&self, query: &str) -> String {
        let is_token = |part: &&str| self.token.as_ref().is_some_and(|own| names_token(part, own));
        query.split('&').filter(|part| !is_token(part)).collect::<Vec<_>>().join("&")
    }
}

fn gives_token<B>(request: &Request<B>, token: &str) -> bool {
    let header = request.headers().get(AUTHORIZATION);
    let bearer = header.and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    bearer.is_some_and(|given| given.ct_eq(token.as_bytes()).into())
        || names_token(request.uri().query().unwrap_or_default(), token)
}

fn names_token(query: &str, token: &str) -> bool {
    form_urlencoded::parse(query.as_bytes())
        .any(|(name, given)| name == "token" && given.as_bytes().ct_eq(token.as_bytes()).into())
}

/// A site can point its own name at this machine, and its pages then count as same-origin.
fn may_be_rebound<B>(request: &Request<B>) -> bool {
    let Some(header) = request.headers().get(HOST) else { return false };
    let Ok(authority) = Authority::try_from(header.as_bytes()) else { return true };
    match url::Host::parse(authority.host()) {
        Ok(url::Host::Domain(name)) => name != "localhost" && !name.ends_with(".localhost"),
        Ok(url::Host::Ipv4(_) | url::Host::Ipv6(_)) => false,
        Err(_) => true,
    }
}
