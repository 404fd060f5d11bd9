use ace_client::{Browser, Error, Field, Find, Options, Read, Step, Verb};
use ace_tests::{Agent, assert_hides, assert_shows, id_of};

#[tokio::test]
async fn goes_back_and_reloads() {
    let mut agent = Agent::with("<p>First</p><a href=#part>Part</a>").await;
    agent.must(Step::open(agent.site.page("/second", "<p>Second"))).await;
    assert_shows(agent.must(Step::new(Verb::Back)).await, &["First"]);
    assert_shows(agent.must(Step::click("Part")).await, &["now at ", "#part"]);
    agent.must(Step::new(Verb::Back)).await;
    assert_eq!(agent.eval("location.hash").await, "");
    agent.site.page("/", "<p>Revised");
    assert_shows(agent.must(Step::new(Verb::Reload)).await, &["Revised"]);
}

#[tokio::test]
async fn an_address_that_does_not_load_is_an_error() {
    let mut agent = Agent::with("<p>Here").await;
    for url in ["javascript:document.write('x')", "example.com", "chrome://version"] {
        assert!(matches!(agent.navigate(url).await, Err(Error::Invalid(_))), "{url}");
    }
    let download = agent.site.url("/download?name=a.csv&body=x");
    assert_shows(agent.navigate(&download).await.unwrap_err(), &["a download"]);
    let broken = agent.site.url("/status?code=204&token=sample-secret");
    let error = agent.navigate(&broken).await.unwrap_err();
    assert_eq!(error.code(), "navigation");
    assert_hides(error, &["sample-secret"]);
}

#[tokio::test]
async fn a_new_tab_is_named_listed_attached_and_closed() {
    let mut agent = Agent::with("<a href=/popup target=_blank>More</a>").await;
    agent.site.page("/popup", "<title>Popup</title><p>Details");
    let receipt = agent.must(Step::click("More")).await;
    let id = &receipt.split_once("opened tab ").expect(&receipt).1[..8];

    let mut popup = agent.browser.attach(id).await.unwrap();
    assert_shows(popup.read(&Read::default()).await.unwrap(), &["Details"]);
    assert_eq!(agent.browser.pages().await.unwrap().len(), 2);
    popup.close().await.unwrap();
    assert_eq!(agent.browser.pages().await.unwrap().len(), 1);
    assert!(matches!(agent.browser.attach(id).await, Err(Error::NotFound(_))));
}

#[tokio::test]
async fn isolated_contexts_share_no_cookie_or_tab() {
    let agent = Agent::with("<script>document.cookie = 'user=kim'</script>").await;
    let url =
        agent.site.page("/who", "<script>document.write(document.cookie || 'nobody')</script>");
    let mut options = Options::default();
    options.isolated = true;
    let other = Browser::connect(agent.host.endpoint(), options).await.unwrap();
    for (browser, who, tabs) in [(&agent.browser, "user=kim", 2), (&other, "nobody", 1)] {
        assert_shows(
            browser.open(&url).await.unwrap().read(&Read::default()).await.unwrap(),
            &[who],
        );
        assert_eq!(browser.pages().await.unwrap().len(), tabs);
    }
}

#[tokio::test]
async fn reads_less() {
    let mut agent = Agent::with(
        "<nav><a href=/home>Home</a></nav><p id=note>Two orders</p><table>
        <tr><td><input type=checkbox><td>Lamp<td>12</tr><tr id=desk><td><input type=checkbox><td>Desk<td>90</tr></table>",
    )
    .await;
    let mut read = Read::default();
    read.scope = Some(id_of(&agent.outline().await, " table"));
    let scoped = agent.read(&read).await.unwrap();
    assert_shows(&scoped, &["checkbox] | Lamp | 12"]);
    assert_hides(&scoped, &["Home"]);

    (read.scope, read.fields) = (None, vec![Field::Id, Field::Name, Field::Href]);
    let links = agent.read(&read).await.unwrap();
    assert_shows(&links, &[&agent.site.url("/home")]);
    assert_hides(&links, &["Lamp"]);

    let found = agent.find(&Find::text("desk")).await.unwrap().to_string();
    agent.must(Step::click(id_of(&found, " checkbox"))).await;
    assert_eq!(agent.eval("desk.querySelector('input').checked").await, true);

    agent
        .eval("desk.remove(); note.firstChild.data = 'One order'; document.body.append('Sold')")
        .await;
    let changes = agent.changes(None).await.unwrap();
    assert_shows(&changes, &["~ One order", "+ Sold", "\n- ["]);
    assert_eq!(changes.lines.len(), 3);
    assert_eq!(agent.changes(None).await.unwrap().to_string(), "[no change]");
}

#[tokio::test]
async fn pictures_have_the_size_of_the_viewport_or_the_page() {
    let mut agent = Agent::with("<body style='margin: 0; height: 3000px'><canvas></canvas>").await;
    let height = |png: Vec<u8>| u32::from_be_bytes(png[20..24].try_into().unwrap());
    assert_eq!(height(agent.screenshot().await.unwrap()), agent.eval("innerHeight").await);
    assert_eq!(height(agent.full_screenshot().await.unwrap()), 3000);
}

#[tokio::test]
async fn an_inspection_shows_both_sides_and_takes_no_markup_from_the_page() {
    let markup = r#""&gt;&lt;/title&gt;&lt;/pre&gt;&lt;marquee&gt;"#;
    let mut agent = Agent::with(&format!(
        "<title>{markup}</title><button>Kept {markup}</button><p style='opacity: 0'>Faded {markup}"
    ))
    .await;
    let report = agent.inspect().await.unwrap();
    agent.page.navigate(&agent.site.file("/report", "text/html", report)).await.unwrap();
    assert_eq!(agent.eval("document.querySelector('marquee')").await, serde_json::Value::Null);
    assert_eq!(agent.eval("document.images[0].naturalWidth > 0").await, true);
    let boxes = agent.eval("[...document.querySelectorAll('i')].map(i => i.title).join()").await;
    assert_shows(boxes, &["Kept", "dropped as transparent", "Faded"]);
}

#[tokio::test]
async fn the_credentials_of_an_address_are_never_shown() {
    let mut agent = Agent::with("").await;
    let html = "<a href=/next>Next</a><script>document.write(document.URL)</script>";
    let url = agent.site.page("/staff", html).replace("://", "://kim:sample-secret@");
    agent.site.page("/next", "<p>There");
    let opened = agent.must(Step::open(&url)).await;
    let mut read = Read::default();
    read.fields = vec![Field::Text, Field::Href];
    let tree = agent.tree(&read).await.unwrap();
    let tabs = agent.browser.pages().await.unwrap();
    let clicked = agent.attempt(Step::click("Next")).await;
    let mistyped = agent.navigate(&url.replace("http", "htp")).await.unwrap_err();
    let all = format!("{opened} {tree:?} {tabs:?} {clicked:?} {mistyped}");
    assert_shows(&all, &[&agent.site.url("/staff"), "There"]);
    assert_hides(all, &["sample-secret"]);
}
