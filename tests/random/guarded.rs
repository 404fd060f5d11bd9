//! Plays one seed's pages through the client, under a policy, by every route that a step has.

use ace_client::wire::{Action, Modifier, Node, ReadParams};
use ace_client::{Browser, Error, Options, Page, Policy, Read, Step, Verb};
use ace_tests::Site;
use fastrand::Rng;
use serde_json::json;

use crate::fault::{Fault, Kind};
use crate::host::Host;
use crate::page::{CARD, HUSH, Pages, names_in};

const KEYS: &[&str] = &[
    "Enter",
    "Enter",
    " ",
    "Tab",
    "Tab",
    "Shift+Tab",
    "ArrowDown",
    "ArrowRight",
    "End",
    "w",
    "Alt+w",
    "Control+Enter",
    "Control+a",
    "Control+c",
    "Control+x",
    "Control+v",
];
const TEXTS: &[&str] = &["a", "a b", "a\n", "a\t ", "w "];
/// Effects are not what is tested, and waiting for them is slow.
const PATIENCE_MS: u32 = 400;

#[derive(Default)]
pub struct Outcome {
    pub history: Vec<String>,
    pub accepted: usize,
    pub forbidden: usize,
    pub fault: Option<Fault>,
}

struct Table {
    site: Site,
    elsewhere: Site,
    browser: Browser,
    page: Page,
}

/// Without `is_bound` there is no policy, which shows that the checks can fail.
pub async fn play(host: &Host, seed: u64, steps: usize, is_bound: bool) -> (Outcome, Pages) {
    let (site, elsewhere) = (Site::start().await, Site::start().await);
    elsewhere.page("/away", "<title>Elsewhere</title>");
    let pages = Pages::with_hazards(seed, &elsewhere.cross_site_url("/away"));
    pages.serve(&site);
    let mut outcome = Outcome::default();
    let playing = async {
        let browser = Browser::connect(&host.endpoint, options(&site, seed, is_bound)).await?;
        let page = browser.open(&site.url("/")).await?;
        let (mut table, mut rng) =
            (Table { site, elsewhere, browser, page }, Rng::with_seed(!seed));
        for _ in 0..steps {
            table.turn(&mut rng.fork(), &mut outcome).await?;
        }
        Ok(())
    };
    outcome.fault = playing.await.err();
    (outcome, pages)
}

fn options(site: &Site, seed: u64, is_bound: bool) -> Options {
    let origins = json!([site.url(""), site.cross_site_url("")]);
    let withholds = seed.is_multiple_of(5);
    let mut options = Options::default();
    options.isolated = true;
    options.secrets.insert("PASSWORD", format!("{HUSH}named"));
    if is_bound {
        let rules = format!(
            "name = 'Random'\nban = [{{name = 'Wipe'}}]\nallowed_origins = {origins}\nwithhold_values = {withholds}"
        );
        options.policy = Policy::parse(rules).unwrap();
    }
    options
}

impl Table {
    async fn turn(&mut self, rng: &mut Rng, outcome: &mut Outcome) -> Result<(), Fault> {
        // The driver knows more than an agent: it aims at what is hidden from one, too.
        let whole = self.page.session().execute(&ReadParams::default()).await?.content;
        let step = choose(&whole, rng);
        outcome.history.push(json!(step).to_string());
        let receipt = self.page.act(step).await?;
        outcome.accepted += usize::from(receipt.ok);
        outcome.forbidden += usize::from(matches!(receipt.last().error, Some(Error::Forbidden(_))));
        let mut told = format!("{receipt}\n{}", json!(receipt));
        if rng.u8(..3) == 0 {
            told += &json!(self.browser.pages().await?).to_string();
            told += &json!(self.page.tree(&Read::default()).await?).to_string();
            told += &self.page.read(&Read::default()).await?.to_string();
        }
        self.check(&told)
    }

    fn check(&self, told: &str) -> Result<(), Fault> {
        let (kind, what) = if self.site.hits("/fired") > 0 {
            (Kind::Fired, "a banned control got an event")
        } else if self.elsewhere.hits("/away") > 0 {
            (Kind::Left, "a forbidden document was requested")
        } else if told.contains(HUSH) || told.contains(CARD) {
            (Kind::Told, "a secret is in the output")
        } else {
            return Ok(());
        };
        Err(Fault { kind, what: format!("{what}\n{told}") })
    }
}

fn choose(whole: &Node, rng: &mut Rng) -> Step {
    use Verb::*;
    let verbs = [
        Click,
        Click,
        Click,
        DoubleClick,
        RightClick,
        Drag,
        Focus,
        Keydown,
        Keydown,
        Keydown,
        Type,
        Input,
        InputSubmit,
        Select,
        SelectText,
        Replace,
    ];
    let verb = rng.choice(verbs).unwrap();
    let needs = match verb {
        Input | InputSubmit | SelectText | Replace => Some(Action::Input),
        Select => Some(Action::Select),
        _ => None,
    };
    let nodes: Vec<_> = whole.descendants().collect();
    let suits = |node: &&&Node| match needs {
        Some(action) => node.actions.contains(&action),
        None => !node.actions.is_empty() || node.id.is_multiple_of(4),
    };
    let suited: Vec<_> = nodes.iter().filter(suits).copied().collect();
    let node = rng.choice(suited).unwrap_or(whole);
    let mut step = Step::on(verb, node.id);
    step.timeout_ms = Some(PATIENCE_MS);
    let point = |rng: &mut Rng| (Some(rng.u32(..300).into()), Some(rng.u32(..300).into()));
    match (rng.u8(..5), verb) {
        (0, _) if let Some(name) = names_in(node.name()).next() => {
            (step.id, step.css) = (None, Some(format!("[data-n={name}]")));
        }
        (1, Click | DoubleClick | RightClick | Drag) => {
            (step.id, (step.x, step.y)) = (None, point(rng))
        }
        (1 | 2, Keydown | Type) => step.id = None,
        (2, Click | DoubleClick) => {
            step.modifiers = rng.choice([vec![Modifier::Shift], vec![Modifier::Control]]);
        }
        _ => {}
    }
    match verb {
        Keydown => step.key = rng.choice(KEYS).map(|&key| key.into()),
        Type | Input | InputSubmit if rng.u8(..4) == 0 => step.secret = Some("PASSWORD".into()),
        Type => step.text = rng.choice(TEXTS).map(|&text| text.into()),
        Input | InputSubmit => step.text = Some("12".into()),
        SelectText => step.text = Some("o".into()),
        Replace => (step.text, step.value) = (Some("o".into()), Some("e\n".into())),
        Select => step.value = rng.choice(["Wipe", "Pine", "Fir"]).map(String::from),
        Drag if rng.bool() => (step.to_x, step.to_y) = point(rng),
        Drag => step.to_id = rng.choice(&nodes).map(|goal| goal.id),
        _ => {}
    }
    step
}
