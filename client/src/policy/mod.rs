//! What an agent may see and do.

mod ban;
mod guard;
pub(crate) mod origins;
#[cfg(test)]
mod tests;
mod withhold;

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use url::Url;

pub(crate) use guard::{Guard, Warden};

use crate::text::{bare_name, decode, mistake, quote};
use crate::wire::{ActionChanges, Ban, Bans, PageContent};
use crate::{Error, PageInfo, Result};

/// Rules that bind every call of a [`Browser`](crate::Browser) and its pages, but no command that
/// is sent on a [`Session`](crate::cdp::Session). The default allows everything.
///
/// ```
/// let policy = ace_client::Policy::parse(r#"
///     name = "Support desk"
///     behavior = "Answer tickets. Never close an account."
///     allowed_origins = ["https://desk.example"]
///
///     [[ban]]
///     name = "Delete"
///     near = "Account"
/// "#)?;
/// assert_eq!(policy.name(), "Support desk");
/// # Ok::<(), ace_client::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Policy {
    name: String,
    behavior: String,
    bans: Vec<Ban>,
    judge: Bans,
    allowed_origins: Option<Vec<String>>,
    withhold_values: bool,
    /// Someone wrote it, and it is not the default.
    is_given: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyFile {
    name: String,
    #[serde(default)]
    behavior: String,
    #[serde(default)]
    ban: Vec<BanEntry>,
    allowed_origins: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    withhold_values: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `name` and, if wanted, `near`")]
struct BanEntry {
    name: Spanned<String>,
    near: Option<Spanned<String>>,
}

impl Policy {
    /// Reads a policy file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let in_file = |cause: String| Error::Invalid(format!("policy {}: {cause}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| in_file(error.to_string()))?;
        Self::parse(bytes).map_err(|error| in_file(error.to_string()))
    }

    /// Parses a policy's TOML.
    pub fn parse(toml: impl AsRef<[u8]>) -> Result<Self> {
        let text = decode(toml.as_ref())?.replace("\r\n", "\n");
        let file: PolicyFile = toml::from_str(&text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            mistake(&text, at, format_args!("{} (a policy is TOML)", error.message()))
        })?;
        let phrase = |words: Spanned<String>| match bare_name(words.get_ref()) {
            phrase if phrase.is_empty() => Err(mistake(&text, words.span().start, "it is empty")),
            phrase => Ok(phrase),
        };
        let ban =
            |BanEntry { name, near }| Ok(Ban::new(phrase(name)?, near.map(phrase).transpose()?));
        let origin = |written: Spanned<String>| {
            origins::parse(written.get_ref().trim()).ok_or_else(|| {
                let expected = "an origin such as \"https://shop.example\", with no path";
                let message = format!("{} is not {expected}", quote(written.get_ref()));
                mistake(&text, written.span().start, message)
            })
        };
        let origins = file.allowed_origins.map(|list| list.into_iter().map(origin).collect());
        let bans: Vec<_> = file.ban.into_iter().map(ban).collect::<Result<_>>()?;
        Ok(Self {
            name: file.name,
            behavior: file.behavior.trim().to_owned(),
            judge: ban::prepare(&bans),
            bans,
            allowed_origins: origins.transpose()?,
            withhold_values: file.withhold_values,
            is_given: true,
        })
    }

    /// What refusals call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its words to the agent. The first view of each page begins with them.
    pub fn behavior(&self) -> &str {
        &self.behavior
    }

    /// Whether an action must be checked against the page as it is now.
    pub(crate) fn judges_actions(&self) -> bool {
        !self.bans.is_empty() || self.limits_origins()
    }

    pub(crate) fn limits_origins(&self) -> bool {
        self.allowed_origins.is_some()
    }

    pub(crate) fn withholds(&self) -> bool {
        self.withhold_values
    }

    /// What a host's refusal of a banned control means.
    pub(crate) fn banned(&self) -> Error {
        self.forbids(
            "bans a control in this action's way, and it got nothing; do the task without it",
        )
    }

    fn forbids(&self, what: impl std::fmt::Display) -> Error {
        Error::Forbidden(format!("the policy {} {what}", quote(&self.name)))
    }

    pub(crate) fn check_address(&self, url: &str) -> Result<()> {
        let Some(allowed) = &self.allowed_origins else { return Ok(()) };
        let origin = Url::parse(url).map_or_else(|_| "null".into(), |url| origins::of(&url));
        if matches!(url, "about:blank" | "chrome-error://chromewebdata/")
            || allowed.contains(&origin)
        {
            return Ok(());
        }
        let allowed = allowed.join(", ");
        Err(self.forbids(format_args!("does not allow {}; stay within: {allowed}", quote(&origin))))
    }

    /// A picture shows what the tree withholds.
    pub(crate) fn check_picture(&self) -> Result<()> {
        if self.withhold_values {
            return Err(
                self.forbids("withholds values, and a picture would show them; read instead")
            );
        }
        Ok(())
    }

    /// A script could do all that a policy forbids.
    pub(crate) fn check_script(&self) -> Result<()> {
        if self.is_given {
            return Err(self.forbids("allows no script; read the page, and act on its nodes"));
        }
        Ok(())
    }

    /// With its cookies, an agent could go on where no policy binds it.
    pub(crate) fn check_export(&self) -> Result<()> {
        if self.is_given {
            return Err(
                self.forbids("lets no login leave the session; save it in one without a policy")
            );
        }
        Ok(())
    }

    /// Whether a search fits would tell a value letter by letter.
    pub(crate) fn check_search(&self, by: &str) -> Result<()> {
        if self.withhold_values {
            return Err(self.forbids(format_args!("withholds values, and {by} could reveal them")));
        }
        Ok(())
    }

    /// Whether the agent sees less than the host gives.
    pub(crate) fn censors(&self) -> bool {
        !self.bans.is_empty() || self.withhold_values
    }

    /// Leaves what the agent may see.
    pub(crate) fn censor(&self, page: &mut PageContent) {
        self.hide_banned(&mut page.content);
        if self.withhold_values {
            withhold::in_page(page);
            self.censor_address(&mut page.url);
        }
    }

    /// Of a tab that may not be read, only its origin is told.
    pub(crate) fn censor_tab(&self, tab: &mut PageInfo) {
        if !tab.url.is_empty() && self.check_address(&tab.url).is_err() {
            tab.title = "not allowed by the policy".into();
            tab.url = Url::parse(&tab.url).map(|url| origins::of(&url)).unwrap_or_default();
        }
        self.censor_address(&mut tab.title);
        self.censor_address(&mut tab.url);
    }

    /// A form that is sent by GET puts its values in the address.
    fn censor_address(&self, url: &mut String) {
        if self.withhold_values {
            withhold::in_address(url);
        }
    }

    /// A host's refusal may name what is in the way.
    pub(crate) fn censor_reason(&self, reason: &mut String, page: &PageContent) {
        let (start, end) = (reason.find('"'), reason.rfind('"'));
        let Some(name) =
            start.zip(end).map(|(start, end)| start + 1..end).filter(|own| !own.is_empty())
        else {
            return;
        };
        if self.names_banned(&reason[name.clone()])
            || self.withhold_values && withhold::may_be_value(&reason[name.clone()], page)
        {
            reason.replace_range(name, "…");
        }
    }

    /// `pages` are those before and after the action, uncensored.
    pub(crate) fn censor_changes(&self, changes: &mut ActionChanges, pages: &[&PageContent]) {
        for effect in &mut changes.effects {
            self.hide_banned_excerpts(&mut effect.kind);
            if self.withhold_values {
                withhold::in_effect(&mut effect.kind, pages);
            }
        }
        for exception in &mut changes.exceptions {
            if self.withhold_values || self.names_banned(exception) {
                withhold::in_exception(exception);
            }
        }
        if self.withhold_values {
            changes.requests.iter_mut().for_each(withhold::in_request);
        }
    }
}
