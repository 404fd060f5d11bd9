//! What an action starts is awaited, and what never ends is not.

use ace_tests::{Echo, Tab};
use serde_json::json;

use super::{act, click, names};

#[tokio::test]
async fn a_reply_over_a_socket_is_awaited_to_its_last_message() {
    let echo = Echo::start().await;
    let tab = Tab::with(&format!(
        r#"<button onclick="socket.send('900 Booked')">One</button>
        <button onclick="socket.send('5 Begun\n5 Running…\n1800 Total 7')">Several</button>
        <button onclick="socket.send('')">Ignored</button><p id=out></p>
        <script>const socket = new WebSocket('{}'); socket.onmessage = (event) => out.textContent = event.data</script>"#,
        echo.url
    ))
    .await;
    click(&tab, "One").await.assert_adds("Booked");
    click(&tab, "Several").await.assert_adds("Total 7");
    let ignored = click(&tab, "Ignored").await;
    assert_eq!(
        ignored.rest["requests"],
        json!([{"method": "SEND", "url": echo.url, "pending": true}])
    );
}

#[tokio::test]
async fn a_page_that_draws_itself_from_a_socket_opens_with_its_content() {
    let echo = Echo::start().await;
    let tab = Tab::with(&format!(
        "<div id=out></div><script>const socket = new WebSocket('{}');
        socket.onopen = () => socket.send('1000 Balance'); socket.onmessage = (event) => out.textContent = event.data</script>",
        echo.url
    ))
    .await;
    assert_eq!(names(&tab).await, ["Balance"]);
}

#[tokio::test]
async fn a_workers_answer_and_a_posted_task_are_awaited() {
    let tab = Tab::blank().await;
    tab.site.file(
        "/sum.js",
        "text/javascript",
        "onmessage = () => setTimeout(postMessage, 700, 'Sum 42')",
    );
    let page = "<button onclick='worker.postMessage(1)'>Sum</button>
        <button onclick='scheduler.postTask(() => out.textContent = `Sum 43`, {delay: 700})'>Post</button><p id=out></p>
        <script>const worker = new Worker('/sum.js'); worker.onmessage = (event) => out.textContent = event.data</script>";
    tab.goto(&tab.site.page("/", page)).await;
    click(&tab, "Sum").await.assert_adds("Sum 42");
    click(&tab, "Post").await.assert_adds("Sum 43");
}

#[tokio::test]
async fn a_debounce_is_awaited_with_the_request_that_it_sends() {
    let tab = Tab::with(
        "<input aria-label=Search oninput='clearTimeout(timer); timer = setTimeout(search, 1200, value)'><p id=out></p>
        <script>let timer; const search = async (words) => out.textContent = await (await fetch(`/slow?ms=300&body=Found ${words}`)).text()</script>",
    )
    .await;
    act(&tab, "Search", json!({"action": "input", "text": "a"})).await.assert_adds("Found a");
    act(&tab, "Search", json!({"action": "type", "text": "bc"})).await.assert_adds("Found abc");
}

#[tokio::test]
async fn an_animation_and_a_view_transition_are_awaited() {
    let tab = Tab::with(
        "<button onclick='out.textContent = `Sliding`; out.animate({translate: `9px`}, 1200).onfinish = () => out.textContent = `Slid`'>Slide</button>
        <button onclick='document.startViewTransition(() => out.textContent = `Swapping`).finished.then(() => out.textContent = `Swapped`)'>Swap</button>
        <p id=out></p>",
    )
    .await;
    click(&tab, "Slide").await.assert_adds("Slid");
    click(&tab, "Swap").await.assert_adds("Swapped");
}

#[tokio::test]
async fn a_stream_and_a_long_poll_are_not_awaited() {
    let tab = Tab::with(
        "<button onclick='new EventSource(`/events`); out.textContent = `Live`'>Stream</button>
        <button onclick='fetch(`/events`); out.textContent = `Tuned`'>Fetch</button>
        <button onclick='fetch(`/hang`); out.textContent = `Subscribed`'>Poll</button><p id=out></p>",
    )
    .await;
    for (name, text) in [("Stream", "Live"), ("Fetch", "Tuned"), ("Poll", "Subscribed")] {
        click(&tab, name).await.assert_adds(text);
    }
}

#[tokio::test]
async fn the_reading_of_an_uploaded_file_is_awaited() {
    let tab = Tab::with(
        "<input type=file aria-label=Scan onchange='count(this.files[0])'><p id=out></p><script>
        async function count(file) {
          for (let n = 0; n < 30; n++) await file.text();
          out.textContent = 'Counted';
        }</script>",
    )
    .await;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a").unwrap();
    act(&tab, "Scan", json!({"action": "upload", "files": [file.path()]}))
        .await
        .assert_adds("Counted");
}
