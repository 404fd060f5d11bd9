use ace_tests::{Tab, eventually};
use serde_json::json;

use super::{click, names, read};

#[tokio::test]
async fn each_parameter_adds_or_keeps_what_it_says() {
    let tab = Tab::with(
        r#"<title>Shelf</title><base href="/books/"><p hidden>No</p><p style="opacity: 0">Nor</p>
        <nav><a href="atlas?page=2">Atlas</a> <a href=index>Index</a></nav><button>Borrow</button>"#,
    )
    .await;
    let plain = read(&tab, json!({})).await;
    assert_eq!(plain["title"], "Shelf");
    assert!(!["href", "bounds", "omitted"].iter().any(|field| plain.to_string().contains(field)));

    let link = tab.node("Atlas").await.id;
    let scoped =
        read(&tab, json!({"rootId": link, "includeLinks": true, "includeDebugInfo": true})).await;
    let node = &scoped["content"];
    assert_eq!(
        (&node["href"], &node["tag"]),
        (&json!(tab.site.url("/books/atlas?page=2")), &json!("a"))
    );
    assert_eq!(node["bounds"]["x"], 8);
    assert_eq!(
        (&scoped["omitted"]["hidden"], &scoped["omitted"]["transparent"]),
        (&json!(1), &json!(1))
    );
    let described =
        tab.session.send("DOM.describeNode", json!({"backendNodeId": node["backendNodeId"]}));
    assert_eq!(described.await.unwrap()["node"]["nodeName"], "A");

    for (method, params) in [
        ("Ace.getAIPageContent", json!({"rootId": 999_999})),
        ("Ace.getAIPageContent", json!({"includeLinks": "yes"})),
        ("Ace.performDOMAction", json!({"id": link, "action": "tickle"})),
        ("Ace.performDOMAction", json!({"id": "1", "action": "click"})),
        ("Ace.performDOMAction", json!({"action": "click"})),
    ] {
        assert!(tab.session.send(method, params.clone()).await.is_err(), "{params}");
    }
}

#[tokio::test]
async fn generated_and_transformed_text_reads_as_it_is_drawn() {
    let tab = Tab::with(
        r#"<style>#a::before { content: "Note: " } #a::after { content: "!" } #b::first-letter { float: left }</style>
        <p id=a style="text-transform: uppercase">straße</p><p id=b>Once upon</p><ol start=4><li>Fourth</ol>
        <pre>a  b
c</pre><p style="color: transparent">Unseen</p>
        <p style="color: transparent; background: red text">Painted</p><p id=half></p>
        <script>half.textContent = 'x\ud800y'</script>"#,
    )
    .await;
    let names = names(&tab).await.join("|");
    for wanted in ["NOTE: STRASSE!", "nce upon", "4. Fourth", "a  b\nc", "Painted", "x\u{fffd}y"] {
        assert!(names.contains(wanted), "{wanted:?} is not in {names:?}");
    }
    assert!(!names.contains("Unseen"));
}

#[tokio::test]
async fn what_was_shown_and_is_skipped_now_is_out() {
    let tab = Tab::with(
        r#"<details id=d open><summary>More</summary>Folded</details><div id=c>Cached</div>
        <div style="height: 9000px"></div><div style="content-visibility: auto"><p>Far</p><p hidden>No</p><button>Go</button></div>"#,
    )
    .await;
    tab.eval("d.open = false; c.style.contentVisibility = 'hidden'").await;
    assert_eq!(names(&tab).await, ["More", "Far", "Go"]);
    assert_eq!(click(&tab, "Go").await.result["ok"], true);
}

#[tokio::test]
async fn clips_and_covers_follow_the_order_of_painting() {
    let tab = Tab::with(
        r#"<style>section { position: relative; height: 60px } .cover { position: absolute; inset: 0; background: teal }</style>
        <section style="isolation: isolate">Above a sunken cover<div class=cover style="z-index: -1"></div></section>
        <section>Above a later clip<div style="overflow: hidden; margin-top: -20px; height: 40px; background: teal"></div></section>
        <section>Under a filter<div class=cover style="filter: opacity(.5)"></div></section>
        <section>Under padding<div class=cover style="padding: 25px; background-clip: content-box"></div></section>
        <section>Covered<div class=cover></div></section>
        <p style="clip-path: inset(50%)">Inset</p><p style="clip-path: circle(0)">Circle</p>
        <p style="position: absolute; clip: rect(0 0 0 0)">Rect</p><p style="scale: 0">Scaled</p>
        <div style="contain: paint; height: 0"><p>Contained</p></div>
        <div style="overflow: hidden; height: 0; transform: scale(1)"><p style="position: fixed">Held</p></div>
        <div dir=rtl style="overflow: auto; width: 200px"><p style="width: 900px; text-align: left">Leftmost</p></div>
        <div style="overflow: auto; height: 50px; display: flex; flex-direction: column-reverse">
          <div style="flex: 0 0 500px"></div><p>Topmost</p></div>"#,
    )
    .await;
    let kept = [
        "Above a sunken cover",
        "Above a later clip",
        "Under a filter",
        "Under padding",
        "Leftmost",
        "Topmost",
    ];
    assert_eq!(names(&tab).await, kept);
}

#[tokio::test]
async fn an_opaque_backdrop_hides_the_page() {
    let tab = Tab::with(
        "<style>::backdrop { background: white }</style><p>Behind</p><dialog id=d><button>Close</button></dialog>
        <script>d.showModal()</script>",
    )
    .await;
    assert_eq!(names(&tab).await, ["Close"]);
    assert!(tab.read().await.content.descendants().any(|node| node.modal));
}

#[tokio::test]
async fn live_states_are_read_in_nested_closed_shadow_roots() {
    let tab = Tab::with(
        r#"<label for=f>Outer</label><input id=f><div id=host></div><script>
        const first = host.attachShadow({mode: 'closed'});
        first.innerHTML = '<label for=f>Middle</label><input id=f disabled><div></div>';
        const second = first.lastChild.attachShadow({mode: 'closed'});
        second.innerHTML = '<label for=f>Inner</label><input id=f type=checkbox><span>Press</span>';
        second.getElementById('f').indeterminate = true;
        second.getElementById('f').focus();
        second.lastChild.addEventListener('pointerdown', () => {});
        </script>"#,
    )
    .await;
    assert!(!tab.node("Outer").await.disabled && tab.node("Middle").await.disabled);
    let inner = json!(tab.node("Inner").await);
    assert_eq!((&inner["checked"], &inner["focused"]), (&json!("mixed"), &json!(true)));
    assert_eq!(json!(tab.node("Press").await.actions), json!(["click"]));
}

#[tokio::test]
async fn a_password_shown_before_the_first_read_stays_secret() {
    let tab = Tab::blank().await;
    let page = "<input id=p type=password aria-label=Key value=moss-lantern><script>p.type = 'text'</script>";
    let page = tab.goto(&tab.site.page("/", page)).await;
    assert!(tab.node("Key").await.filled && !json!(page).to_string().contains("moss"));
}

#[tokio::test]
async fn a_read_during_a_navigation_is_never_ready() {
    let tab = Tab::with("<p>Old</p>").await;
    let old = tab.node("Old").await.id;
    let navigation =
        tab.session.send("Page.navigate", json!({"url": tab.site.url("/slow?ms=700&body=New")}));
    eventually("the new page", async || {
        let page = read(&tab, json!({})).await;
        (page["ready"] == true).then(|| assert!(page.to_string().contains("New"), "{page}"))
    })
    .await;
    navigation.await.unwrap();
    assert!(tab.read().await.content.descendants().all(|node| node.id > old));
    for path in ["/status?code=204", "/download?name=a.txt&body=a"] {
        tab.session.send("Page.navigate", json!({"url": tab.site.url(path)})).await.unwrap();
        assert_eq!(names(&tab).await, ["New"]);
    }
}

#[tokio::test]
async fn a_tab_opened_at_an_address_waits_for_its_first_request() {
    let tab = Tab::blank().await;
    let page = "<script>fetch('/slow?ms=900&body=Late').then(r => r.text()).then(t => document.body.append(t))</script>Early";
    let url = tab.site.page("/", page);
    for _ in 0..3 {
        let target = tab.browser.send("Target.createTarget", json!({"url": url})).await.unwrap();
        let session = tab.browser.attach(target["targetId"].as_str().unwrap()).await.unwrap();
        let page =
            session.send("Ace.getAIPageContent", json!({"waitForReadyMs": 20_000})).await.unwrap();
        assert!(page["content"].to_string().contains("Late"), "{page}");
        tab.browser.send("Target.closeTarget", target).await.unwrap();
    }
}

#[tokio::test]
async fn reopening_the_document_starts_readiness_afresh() {
    let tab = Tab::with("<p>First</p>").await;
    tab.eval("document.open(); document.write('<p>Second</p>')").await;
    assert_eq!(read(&tab, json!({})).await["ready"], false);
    tab.eval("document.close()").await;
    assert_eq!(names(&tab).await, ["Second"]);
}

#[tokio::test]
async fn a_page_with_listeners_survives_reads_and_garbage_collection() {
    let tab = Tab::with(
        "<body><script>document.body.innerHTML = '<p style=background:teal>Row'.repeat(2000);
        for (const row of document.body.children) row.addEventListener('click', () => {});</script>",
    )
    .await;
    for _ in 0..6 {
        tab.eval("for (let i = 0, kept = []; i < 1e6; i++) kept[i & 1023] = {i}").await;
        assert_eq!(names(&tab).await.len(), 2000);
    }
}

#[tokio::test]
async fn an_icon_drawn_by_content_is_named_after_its_file() {
    let tab = Tab::blank().await;
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";
    tab.site.file("/delete.svg", "image/svg+xml", picture);
    let page = "<span style='content: url(delete.svg); cursor: pointer'></span>";
    tab.goto(&tab.site.page("/", page)).await;
    assert_eq!(names(&tab).await, ["delete"]);
}

#[tokio::test]
async fn a_control_that_shows_only_a_sign_has_its_tooltip_as_its_label() {
    let tab = Tab::with(
        r#"<a href=/ title="New calendar"><img alt="➕" width=20 height=20></a><button data-tooltip=Bold>B</button>
        <button title=Copy aria-label="Copy link">⧉</button><button data-icon=cross>×</button>
        <a href=/ title="Go to page 2">2</a><button title="Keeps it">OK</button>"#,
    )
    .await;
    let tree = tab.read().await.content;
    let controls = tree.descendants().filter(|node| matches!(&*node.role, "link" | "button"));
    let words: Vec<_> = controls.map(|node| [&*node.label, &*node.text].join("|")).collect();
    assert_eq!(words, ["New calendar|➕", "Bold|B", "Copy link|⧉", "|×", "|2", "|OK"]);
}

#[tokio::test]
async fn a_browser_that_is_launched_has_a_valid_language() {
    let tab = Tab::on(ace_tests::TestHost::launch(&Default::default()).await).await;
    assert!(tab.eval("new Intl.Locale(navigator.language).language").await.is_string());
}
