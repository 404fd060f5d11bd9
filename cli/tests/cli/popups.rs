use ace_tests::{Site, assert_hides, assert_shows, eventually};

use crate::User;

const OPENER: &str = r#"<p id=state>Signed out</p><button onclick="popup = window.open('/popup', 'login', 'width=400')">Sign in</button>
    <button onclick="state.textContent = 'Wrong page'">Allow</button>
    <script>onmessage = ({data}) => state.textContent = data</script>"#;

async fn enter_popup(html: &str) -> (User, Site) {
    let (user, site) = (User::new(), Site::start().await);
    site.page("/popup", html);
    user.ok(&["open", &site.page("/", OPENER)]);
    let receipt = user.ok(&["click", "Sign in"]);
    user.ok(&["tabs", "--switch", &receipt.split_once("opened tab ").expect(&receipt).1[..8]]);
    user.ok(&["wait", "Allow"]);
    (user, site)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_click_that_closes_its_popup_is_ok_and_leads_back_to_the_opener() {
    let (user, _site) = enter_popup(
        "<button onclick=\"opener.postMessage('Signed in'); window.close()\">Allow</button>",
    )
    .await;
    let receipt = user.ok(&["click", "Allow"]);
    assert_shows(&receipt, &["ok click \"Allow\""]);
    let after = user.ok(&["wait", "Signed in"]);
    assert_shows(receipt + &after, &["back at tab ", "Signed in"]);
    assert!(user.ok(&["tabs"]).starts_with("* "));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_step_for_a_popup_that_has_closed_by_itself_does_not_reach_the_opener() {
    let (user, site) = enter_popup(
        "<button>Allow</button><script>onpagehide = () => navigator.sendBeacon('/gone');
        setInterval(async () => (await fetch('/leave')).ok && window.close(), 50)</script>",
    )
    .await;
    site.page("/leave", "");
    eventually("its closing", async || (site.hits("/gone") > 0).then_some(())).await;
    let refused = user.run(&["click", "Allow"]);
    assert_eq!(refused.code, 6);
    assert_shows(refused.out + &refused.err, &["back at tab "]);
    let opener = user.ok(&["read"]);
    assert_shows(&opener, &["Signed out"]);
    assert_hides(opener, &["Wrong page"]);
}
