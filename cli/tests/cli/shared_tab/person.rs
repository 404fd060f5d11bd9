//! A person who has the extension. The tests watch their browser through a debugging port of their own.

use std::path::PathBuf;

use ace_bridge::shared::ORIGIN;
use ace_client::cdp::Session;
use ace_tests::{Site, eval, eventually};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;

use crate::User;
use crate::desktop::Desktop;

pub struct Person {
    pub user: User,
    pub desktop: Desktop,
    pub browser: Session,
    pub site: Site,
}

pub struct Tab {
    pub id: String,
    pub session: Session,
}

impl Tab {
    pub async fn eval(&self, script: &str) -> Value {
        eval(&self.session, script).await
    }

    pub async fn until(&self, condition: &str) {
        let params = json!({"expression": format!("!!({condition})")});
        let holds = async || {
            (self.session.send("Runtime.evaluate", params.clone()).await.ok()?["result"]["value"]
                == true)
                .then_some(())
        };
        eventually(condition, holds).await;
    }
}

/// Another extension, which puts its own frame in a page as a password manager does.
fn neighbour(user: &User) -> PathBuf {
    let (folder, everywhere) = (user.home.path().join("other"), ["<all_urls>"]);
    std::fs::create_dir(&folder).unwrap();
    let manifest = json!({
        "manifest_version": 3, "name": "Other", "version": "1",
        "content_scripts": [{"matches": everywhere, "js": ["page.js"], "run_at": "document_start"}],
        "web_accessible_resources": [{"matches": everywhere, "resources": ["menu.html"]}],
    });
    user.write("other/manifest.json", manifest.to_string());
    user.write("other/menu.html", "Menu");
    user.write(
        "other/page.js",
        "addEventListener('menu', () => document.body.insertAdjacentHTML('beforeend',
            `<iframe src=${chrome.runtime.getURL('menu.html')}></iframe>`))",
    );
    folder
}

impl Person {
    pub async fn new() -> Self {
        Self::after(|_| {}).await
    }

    /// `prepare` runs between the installation and the browser's start.
    pub async fn after(prepare: impl FnOnce(&User)) -> Self {
        let user = User::new();
        let mut desktop = Desktop::of(&user).await;
        let installed: Value = user.ok(&["extension", "install", "--json"]).parse().unwrap();
        prepare(&user);
        let (own, other) = (installed["extension"].as_str().unwrap(), neighbour(&user));
        let extension = format!("--load-extension={own},{}", other.display());
        let address = desktop
            .start_browser(&user, &[&extension, "--remote-debugging-port=0", "about:blank"])
            .await;
        let person = Self {
            user,
            desktop,
            browser: Session::connect(&address).await.unwrap(),
            site: Site::start().await,
        };
        eventually("the extension", async || person.target("worker.js").await).await;
        person
    }

    pub fn socket(&self) -> PathBuf {
        self.user.home.path().join(".local/share/ace/sharing/agents.sock")
    }

    /// As a program that has no client of ours would connect.
    pub async fn raw_connection(&self) -> Session {
        let stream = tokio::net::UnixStream::connect(self.socket()).await.unwrap();
        let (commands, answers) =
            WebSocketStream::from_raw_socket(stream, Role::Client, None).await.split();
        Session::over(ace_cdp::Link { commands: Box::pin(commands), answers: Box::pin(answers) })
    }

    /// The id of a target whose address ends so.
    pub async fn target(&self, end: &str) -> Option<String> {
        let all = self.browser.send("Target.getTargets", json!({})).await.unwrap();
        let found = all["targetInfos"]
            .as_array()?
            .iter()
            .find(|own| own["url"].as_str().unwrap().ends_with(end))?;
        Some(found["targetId"].as_str()?.to_owned())
    }

    pub async fn attach(&self, id: &str) -> Tab {
        Tab { session: self.browser.attach(id).await.unwrap(), id: id.to_owned() }
    }

    /// In a new tab, in front.
    pub async fn visit(&self, url: &str) -> Tab {
        let made = self.browser.send("Target.createTarget", json!({"url": url})).await.unwrap();
        let tab = self.attach(made["targetId"].as_str().unwrap()).await;
        tab.until("location.href != 'about:blank' && document.readyState == 'complete' && !document.hidden").await;
        tab
    }

    pub async fn share_page(&self, path: &str, html: &str) -> Tab {
        self.share(&self.site.page(path, html)).await
    }

    pub async fn share(&self, url: &str) -> Tab {
        let tab = self.visit(url).await;
        self.press("Share this tab", "This tab is shared").await;
        tab
    }

    /// Opens it by its shortcut, and waits until it has these words.
    pub async fn popup(&self, words: &str) -> Tab {
        self.desktop.press("alt+shift+s");
        let address = format!("{ORIGIN}popup.html");
        let popup =
            self.attach(&eventually("the popup", async || self.target(&address).await).await).await;
        popup
            .until(&format!(
                "document.hasFocus() && document.body.innerText.includes({})",
                json!(words)
            ))
            .await;
        popup
    }

    pub async fn close_popup(&self) {
        self.desktop.press("Escape");
        eventually("the popup's end", async || {
            self.target("popup.html").await.is_none().then_some(())
        })
        .await;
    }

    /// What the popup says, once it has these words. It must follow the light and the dark.
    pub async fn look(&self, words: &str, picture: &str) -> String {
        let popup = self.popup(words).await;
        let text = popup.eval("document.body.innerText").await;
        for (scheme, ground) in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(32, 33, 36)")] {
            let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
            popup.session.send("Emulation.setEmulatedMedia", features).await.unwrap();
            assert_eq!(popup.eval("getComputedStyle(document.body).backgroundColor").await, ground);
            self.desktop.picture(&format!("{picture}-{scheme}"));
        }
        self.close_popup().await;
        text.as_str().unwrap().to_owned()
    }

    /// By keyboard alone. The popup then has to say `outcome`.
    pub async fn press(&self, button: &str, outcome: &str) {
        let popup = self.popup(button).await;
        for _ in 0..8 {
            if popup.eval("(window.last = document.activeElement).innerText").await == button {
                break;
            }
            self.desktop.press("Tab");
            popup.until("document.activeElement != last").await;
        }
        self.desktop.press("Return");
        popup.until(&format!("document.body.innerText.includes({})", json!(outcome))).await;
        self.close_popup().await;
    }

    /// Waits for the front tab's.
    pub async fn expect_badge(&self, text: &str) {
        let worker = self
            .attach(&eventually("the worker", async || self.target("worker.js").await).await)
            .await;
        let script = "chrome.tabs.query({active: true}).then(([tab]) => chrome.action.getBadgeText({tabId: tab.id}))";
        eventually(&format!("the badge {text:?}"), async || {
            (worker.eval(script).await == text).then_some(())
        })
        .await;
        self.browser
            .send("Target.detachFromTarget", json!({"sessionId": worker.session.id()}))
            .await
            .unwrap();
    }

    /// Waits until the agent's read is refused with these words.
    pub async fn expect_refusal(&self, words: &str) {
        eventually(words, async || {
            let ran = self.user.run(&["read"]);
            (ran.code == 9 && ran.err.contains(words)).then_some(())
        })
        .await;
    }
}
