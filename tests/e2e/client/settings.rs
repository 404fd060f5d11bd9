//! How the browser appears to pages, and where headers and credentials go.

use std::sync::{Arc, Mutex};

use ace_client::{Browser, Error, Options, Read, Settings, Step, Verb};
use ace_tests::{Agent, Site, TestHost, assert_hides, assert_shows, eval, eventually};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

const ABOUT: &str = "[navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.userAgent].join(' ')";
const SIZE: &str = "`${innerWidth}x${innerHeight}`";

fn options(set: impl FnOnce(&mut Settings)) -> Options {
    let mut options = Options::default();
    options.isolated = true;
    set(&mut options.settings);
    options
}

async fn with(set: impl FnOnce(&mut Settings)) -> Agent {
    Agent::start(Site::start().await, options(set)).await
}

async fn requested(site: &Site, paths: &[&str]) {
    for path in paths {
        eventually(path, async || (site.hits(path) > 0).then_some(())).await;
    }
}

#[tokio::test]
async fn frames_popups_and_workers_have_the_settings_from_their_first_line() {
    let mut agent = with(|settings| {
        settings.locale = Some("nb-NO".into());
        settings.timezone = Some("Asia/Tokyo".into());
        settings.user_agent = Some("Probe/1".into());
    })
    .await;
    let tell = |who: &str| format!("fetch('/told/{who}', {{headers: {{about: {ABOUT}}}}})");
    for who in ["frame", "popup", "tab"] {
        agent.site.page(&format!("/{who}"), &format!("<script>{}</script>", tell(who)));
    }
    agent.site.file("/worker", "text/javascript", tell("worker"));
    agent
        .show(&format!(
            r#"<iframe src="{{{{OTHER_ORIGIN}}}}/frame"></iframe> <button onclick="window.open('/popup')">Popup</button>
            <a target=_blank href="{{{{OTHER_ORIGIN}}}}/tab">Tab</a> <script>new Worker('/worker'); {}</script>"#,
            tell("top")
        ))
        .await;
    agent.must(Step::click("Popup")).await;
    agent.must(Step::click("Tab")).await;
    for who in ["top", "frame", "worker", "popup", "tab"] {
        let told = format!("/told/{who}");
        requested(&agent.site, &[&told]).await;
        assert_eq!(agent.site.header(&told, "about").unwrap(), "nb-NO Asia/Tokyo Probe/1", "{who}");
    }
    for path in ["/", "/frame", "/popup", "/tab"] {
        assert_eq!(agent.site.header(path, "user-agent").unwrap(), "Probe/1", "{path}");
        assert_shows(agent.site.header(path, "accept-language").unwrap(), &["nb-NO"]);
    }

    let neighbour = Browser::connect(agent.host.endpoint(), options(|_| {})).await.unwrap();
    let page = neighbour.open(&agent.site.url("/popup")).await.unwrap();
    assert_hides(eval(page.session(), ABOUT).await, &["nb-NO", "Tokyo", "Probe"]);
}

#[tokio::test]
async fn a_header_goes_to_the_first_origin_and_no_other() {
    let headers = [("X-Key", "k1"), ("Cookie", "team=blue")];
    let mut agent =
        with(|own| own.headers = headers.map(|(k, v)| (k.into(), v.into())).into()).await;
    let (home, away) = (agent.site.url(""), agent.site.cross_site_url(""));
    agent.site.page("/away/frame", &format!("<img src=/away/inner><img src={home}/home/inner>"));
    agent.site.page("/away/page", "Away");
    agent
        .show(&format!(
            r#"<img src=/home/image><img src={away}/away/image><img src="/redirect?to={away}/away/hop">
            <img src="{away}/redirect?to={home}/home/hop"> <iframe src={away}/away/frame></iframe>
            <a href=/home/tab target=_blank>Tab</a> <script>fetch('/home/post', {{method: 'POST', body: 'x'}})</script>"#
        ))
        .await;
    agent.must(Step::click("Tab")).await;
    let at_home = ["/", "/home/image", "/home/hop", "/home/inner", "/home/tab", "/home/post"];
    requested(&agent.site, &at_home).await;
    agent.must(Step::open(format!("{away}/away/page"))).await;
    for path in at_home {
        assert_eq!(agent.site.header(path, "x-key").as_deref(), Some("k1"), "{path}");
    }
    assert_eq!(agent.site.header("/", "cookie").as_deref(), Some("team=blue"));
    for path in ["/away/image", "/away/hop", "/away/frame", "/away/inner", "/away/page"] {
        assert_eq!(headers.map(|(name, _)| agent.site.header(path, name)), [None, None], "{path}");
    }
}

/// Answers for every site itself, once it has kim's password. Gives its address, and what it has heard.
async fn proxy() -> (String, Arc<Mutex<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, heard) = (listener.local_addr().unwrap(), Arc::<Mutex<String>>::default());
    let log = heard.clone();
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let log = log.clone();
            tokio::spawn(async move {
                let mut request = vec![0; 8192];
                let length = client.read(&mut request).await?;
                let request = String::from_utf8_lossy(&request[..length]).into_owned();
                *log.lock().unwrap() += &request;
                let head = if !request.contains("Proxy-Authorization: Basic a2ltOnBAc3M=") {
                    "407 Who\r\nProxy-Authenticate: Basic realm=gate"
                } else if request.contains("/private") {
                    "401 Who\r\nWWW-Authenticate: Basic realm=staff"
                } else {
                    "200 OK"
                };
                let rest = "Content-Type: text/html\r\nConnection: close\r\n\r\nBy proxy";
                client.write_all(format!("HTTP/1.1 {head}\r\n{rest}").as_bytes()).await
            });
        }
    });
    (address.to_string(), heard)
}

#[tokio::test]
async fn a_proxy_gets_every_request_and_no_site_gets_its_password() {
    let (address, heard) = proxy().await;
    let mut agent = with(|own| own.proxy = Some(format!("http://kim:p%40ss@{address}"))).await;
    assert_shows(agent.show("Direct").await, &["By proxy"]);
    assert_eq!(agent.site.hits("/"), 0);
    let private = Step::open(agent.site.url("/private"));
    assert_shows(agent.attempt(private).await, &["401"]);
    assert_hides(heard.lock().unwrap(), &["\nAuthorization"]);

    let mut wrong = options(|own| own.proxy = Some(format!("kim:guess@{address}")));
    let browser = Browser::connect(agent.host.endpoint(), wrong.clone()).await.unwrap();
    let refused = browser.new_page().await.unwrap().act(Step::open(agent.site.url("/"))).await;
    assert_shows(refused.unwrap(), &["407"]);

    wrong.isolated = false;
    let error = Browser::connect(agent.host.endpoint(), wrong).await.unwrap_err();
    assert_shows(error, &["--isolated"]);
}

#[tokio::test]
async fn the_viewport_is_the_default_or_the_chosen_one_and_stays() {
    let host = TestHost::launch(&Default::default()).await;
    for (chosen, size) in [(None, "1280x720"), (Some([500, 900]), "500x900")] {
        let browser = Browser::connect(host.endpoint(), options(|own| own.viewport = chosen));
        let browser = browser.await.unwrap();
        let mut page = browser.open("data:text/html,<p style=height:3000px>Long").await.unwrap();
        assert_eq!(eval(page.session(), SIZE).await, size);
        page.full_screenshot().await.unwrap();
        drop(browser.attach(page.target_id()).await.unwrap());
        assert!(page.act(Step::new(Verb::Reload)).await.unwrap().ok);
        page.read(&Read::default()).await.unwrap();
        assert_eq!(eval(page.session(), SIZE).await, size);
    }
}

#[tokio::test]
async fn a_wrong_setting_is_named_without_its_secret() {
    let host = TestHost::start().await;
    let mistakes: [(fn(&mut Settings), _); 6] = [
        (|own| own.timezone = Some("Mars/Olympus".into()), "is no time zone"),
        (|own| own.locale = Some("Norwegian".into()), "is no locale"),
        (|own| own.viewport = Some([0, 9]), "viewport"),
        (|own| own.headers = vec![("Key".into(), "heron\r\nHost: x".into())], "header 1"),
        (|own| own.headers = vec![("Host".into(), "heron".into())], "the browser's own"),
        (|own| own.proxy = Some("socks5://kim:heron@127.0.0.1:9".into()), "SOCKS"),
    ];
    for (set, cause) in mistakes {
        let open =
            async { Browser::connect(host.endpoint(), options(set)).await?.new_page().await };
        let error = open.await.unwrap_err();
        assert!(matches!(error, Error::Invalid(_)), "{error}");
        assert_shows(&error, &[cause]);
        assert_hides(json!([error.to_string(), format!("{:?}", options(set))]), &["heron"]);
    }
}
