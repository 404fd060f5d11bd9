//! Receipts spend their tokens on what is new.

use ace_client::{Field, Read, Step, Verb};
use ace_tests::{Agent, assert_hides, assert_shows, id_of};

fn menu() -> String {
    let links = (1..=40).map(|n| format!("<a href=/chapter?n={n}>Chapter {n} of the guide</a> "));
    format!("<nav>{}</nav>", links.collect::<String>())
}

#[tokio::test]
async fn what_pages_share_is_one_line_and_keeps_its_ids() {
    let mut agent = Agent::with("Start").await;
    let order = |n| format!("{}<main><h1>Order 104{n}</h1><button>Refund</button></main>", menu());
    let [first, second, third] = [1, 2, 3].map(|n| agent.site.page(&format!("/{n}"), &order(n)));
    agent.site.page("/chapter", "<script>document.write(location.search)</script>");
    let page = agent.must(Step::open(first)).await;
    for next in [second, third] {
        let receipt = agent.must(Step::open(next)).await;
        assert_shows(&receipt, &["[as on the last page: ", "# Order", "Refund"]);
        assert_hides(receipt, &["Chapter 17"]);
    }
    assert_shows(agent.attempt(Step::click(id_of(&page, "\"Refund"))).await, &["stale_id"]);
    assert_shows(agent.must(Step::click(id_of(&page, "Chapter 17"))).await, &["\n?n=17"]);
}

#[tokio::test]
async fn a_reload_gives_the_changes_and_any_alert() {
    let mut agent = Agent::with(&format!(
        "{}<p role=alert>Offline</p><input aria-label=Note>
        <script>document.write(`<p>Visit ${{sessionStorage.n = +(sessionStorage.n ?? 0) + 1}}`)</script>",
        menu()
    ))
    .await;
    let note = id_of(&agent.outline().await, "\"Note");
    let receipt = agent.must(Step::new(Verb::Reload)).await;
    assert_shows(&receipt, &["+ Visit 2", "Offline", "[the rest is as it was]"]);
    assert_hides(receipt, &["Chapter", "Note"]);
    assert_shows(agent.must(Step::input(note, "kept")).await, &["verified"]);
}

#[tokio::test]
async fn a_small_budget_goes_to_dialogs_alerts_and_the_main_content() {
    let mut agent = Agent::with(&format!(
        "{}<main><h1>Invoices</h1></main><p role=alert>Card expired</p>
        <div role=dialog>Unsaved work <button>Keep</button></div>",
        menu()
    ))
    .await;
    let mut read = Read::default();
    read.budget = Some(130);
    let view = agent.read(&read).await.unwrap().to_string();
    let places =
        ["Keep", "Card expired", "Invoices", "[cut"].map(|part| view.find(part).expect(&view));
    assert!(places.is_sorted(), "{view}");
    assert_shows(agent.more(Some(0)), &["Chapter 40"]);
}

#[tokio::test]
async fn of_a_long_line_only_the_change_is_given() {
    let lines: String = (1..=30).map(|n| format!("limit {n} is low\n")).collect();
    let mut agent = Agent::with(&format!("<textarea aria-label=Rules>{lines}</textarea>")).await;
    let mut replace = Step::on(Verb::Replace, "Rules").with_text("17 is low");
    replace.value = Some("17 is high".into());
    let receipt = agent.must(replace).await;
    assert_shows(&receipt, &[r#"textbox "Rules"="limit 1"#, "17 is high"]);
    assert_hides(receipt, &["limit 9", "limit 28"]);
}

#[tokio::test]
async fn the_text_of_a_page_has_that_of_its_links() {
    let mut agent = Agent::with(
        "<table border><tr><th>Ticket<th>Do<tr><td><a href=/7>Broken lamp</a><td><button>Close</button></table>",
    )
    .await;
    let mut read = Read::default();
    read.fields = vec![Field::Text];
    let view = agent.read(&read).await.unwrap().to_string();
    assert_shows(&view, &["Broken lamp"]);
    assert_hides(view, &["Close"]);
}

#[tokio::test]
async fn a_text_that_keeps_changing_by_itself_is_cut_short() {
    let mut agent = Agent::with("<button>Go</button><p id=tip>No tip yet</p>").await;
    let mut receipts = Vec::new();
    for tip in ["save", "print", "share"] {
        agent
            .eval(&format!(
                "tip.textContent = 'Did you know that you can {tip} with a single key?'"
            ))
            .await;
        receipts.push(agent.must(Step::click("Go")).await);
    }
    assert_shows(&receipts[0], &["save with a single key"]);
    assert_shows(&receipts[2], &["[changes by itself: \"Did you know"]);
    assert_hides(&receipts[2], &["single key", "print"]);
}

#[tokio::test]
async fn a_failure_on_a_new_page_folds_its_long_runs() {
    let mut agent = Agent::with("Start").await;
    let tools: String = (1..=12).map(|n| format!("<button>Tool {n}</button>")).collect();
    let row = |n| format!("<tr><td><a href=/{n}>Ticket {n}</a><td>waiting for a reply");
    let rows: String = (1..=80).map(row).collect();
    let body = format!("<main>{tools}<table border>{rows}</table><input aria-label=Reply></main>");
    let steps = [Step::open(agent.site.page("/list", &body)), Step::click("Answer")];
    let receipt = agent.batch(&steps, Some(2000)).await.unwrap();
    let folded = ["[and 9 like these: Tool 4, Tool 5,", "[and 77 like these", "textbox \"Reply\""];
    assert_shows(&receipt, &folded);
    assert_hides(receipt, &["Ticket 40"]);
    assert_shows(agent.more(Some(0)), &["button \"Tool 12\"", "Ticket 4", "Ticket 80"]);
}

#[tokio::test]
async fn a_page_passed_on_the_way_to_its_dialog_comes_when_that_closes() {
    let mut agent = Agent::with("Start").await;
    let body = "<p>Three files</p><button onclick=ask.showModal()>Delete</button>
        <dialog id=ask>Sure? <button onclick=ask.close()>No</button></dialog>";
    let steps = [Step::open(agent.site.page("/files", body)), Step::click("Delete")];
    let receipt = agent.batch(&steps, None).await.unwrap();
    assert_shows(&receipt, &["Sure?"]);
    assert_hides(receipt, &["Three files"]);
    assert_shows(agent.must(Step::click("No")).await, &["Three files"]);
}

#[tokio::test]
async fn a_block_that_moves_whole_is_known_by_its_start() {
    let block =
        |name| (1..=12).map(|n| format!("<p><button>{name} {n}</button>")).collect::<String>();
    let mut agent = Agent::with(&format!(
        "<button onclick=a.before(b)>Swap</button><div id=a>{}</div><div id=b>{}</div>",
        block("North"),
        block("South")
    ))
    .await;
    let receipt = agent.must(Step::click("Swap")).await;
    assert_shows(&receipt, &["th 3\"]\n[9 more lines moved with it]"]);
    assert_hides(receipt, &["th 7"]);
}

#[tokio::test]
async fn a_caption_that_names_its_field_is_said_once() {
    let mut agent =
        Agent::with("<div id=c>Cost centre</div><input aria-labelledby=c><p>Ask your team</p>")
            .await;
    let outline = agent.outline().await;
    assert_eq!(outline.matches("Cost centre").count(), 1, "{outline}");
    assert_shows(outline, &["textbox \"Cost centre\"", "Ask your team"]);
}
