use ace_client::launch::LaunchOptions;
use ace_client::wire::Fault;
use ace_client::{Browser, Delivery, Error, Options, Read, Step, Verb};
use ace_tests::{Agent, Site, TestHost, assert_shows, eventually};
use serde_json::json;

#[tokio::test]
async fn a_crashed_tab_is_named_and_navigating_revives_it() {
    let mut agent = Agent::with("<button>Go</button>").await;
    for way_out in [Step::new(Verb::Reload), Step::open(agent.site.url("/"))] {
        drop(agent.session().send("Page.crash", json!({})));
        eventually("the crash", async || {
            matches!(agent.read(&Read::default()).await, Err(Error::Fault(Fault::Crashed)))
                .then_some(())
        })
        .await;
        assert_shows(agent.attempt(Step::click("Go")).await, &["refused", "crashed: "]);
        assert_shows(agent.must(way_out).await, &[r#"button "Go""#]);
    }
}

#[tokio::test]
async fn a_hung_page_has_ways_out() {
    let mut agent = Agent::with("<button onclick='for (;;);'>Spin</button>").await;
    for way_out in [Step::new(Verb::Stop), Step::new(Verb::Reload)] {
        let receipt = agent.attempt(Step::click("Spin")).await;
        assert!(!receipt.ok && !receipt.last().retry_safe, "{receipt}");
        agent.must(way_out).await;
        assert_shows(agent.outline().await, &["Spin"]);
    }
    // Here the client has not seen it hang.
    drop(agent.session().send("Runtime.evaluate", json!({"expression": "for (;;);"})));
    assert_shows(agent.must(Step::open(agent.site.page("/next", "<p>Free"))).await, &["Free"]);
}

#[tokio::test]
async fn a_closed_tab_is_an_error_and_the_next_works() {
    let mut agent = Agent::with("<p>Here").await;
    agent.browser.attach(agent.target_id()).await.unwrap().close().await.unwrap();
    assert!(matches!(agent.read(&Read::default()).await, Err(Error::TargetClosed)));
    agent.browser.open(&agent.site.url("/")).await.unwrap();
}

#[tokio::test]
async fn a_browser_that_dies_mid_action_leaves_the_outcome_unknown() {
    let (host, site) = (TestHost::launch(&LaunchOptions::default()).await, Site::start().await);
    let browser = Browser::connect(host.endpoint(), Options::default()).await.unwrap();
    let html = r#"<button onclick="r = new XMLHttpRequest; r.open('GET', '/hang', false); r.send()">Pay</button>"#;
    let mut page = browser.open(&site.page("/", html)).await.unwrap();

    let kill = async {
        eventually("the click", async || (site.hits("/hang") > 0).then_some(())).await;
        drop(host);
    };
    let receipt = tokio::join!(page.act(Step::click("Pay")), kill).0.unwrap();
    let step = receipt.last();
    assert!(!receipt.ok && step.delivery != Delivery::Refused && !step.retry_safe, "{receipt}");
    assert!(matches!(page.read(&Read::default()).await, Err(Error::Disconnected)));
    assert_eq!(site.hits("/hang"), 1);
}
