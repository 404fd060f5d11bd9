//! Selecting and replacing words in a field or an editor.

use ace_tests::Tab;
use serde_json::json;

use super::{Outcome, act};

async fn replace(tab: &Tab, field: &str, old: &str, new: &str) -> Outcome {
    act(tab, field, json!({"action": "replace", "text": old, "value": new})).await
}

#[tokio::test]
async fn words_in_a_field_are_replaced_and_the_rest_stays() {
    let tab = Tab::with(
        "<meta charset=utf-8><textarea id=notes aria-label=Notes>🙂 first\nsecond line</textarea>
        <input id=mail type=email aria-label=Mail value=kim@example.test>",
    )
    .await;
    for (old, new, all) in [
        ("first", "1st", "🙂 1st\nsecond line"),
        (" line", "", "🙂 1st\nsecond"),
        ("second", "second\nthird", "🙂 1st\nsecond\nthird"),
        ("1st\nsecond", "one", "🙂 one\nthird"),
    ] {
        assert_eq!(
            replace(&tab, "Notes", old, new).await.effect("value_changed")["afterValue"],
            all
        );
    }
    replace(&tab, "Mail", "example", "post").await;
    assert_eq!(tab.eval("mail.value").await, "kim@post.test");
}

#[tokio::test]
async fn an_editors_words_are_found_across_its_formatting_which_stays() {
    let tab = Tab::with(
        "<div id=note contenteditable aria-label=Note><p>Open   on <b>Monday</b> <i>at nine</i></p>
        <p>Closed on Friday</p></div>",
    )
    .await;
    let selected =
        act(&tab, "Note", json!({"action": "select_text", "text": "on Monday at"})).await;
    assert_eq!(selected.rest["selection"], "range");
    assert_eq!(tab.eval("String(getSelection())").await, "on Monday at");
    replace(&tab, "Note", "nine\nClosed on Friday", "nine\nClosed on Sunday").await;
    let html = tab.eval("note.innerHTML").await.to_string();
    ace_tests::assert_shows(html, &["<b>Monday</b> <i>at nine</i></p>", "on Sunday</p>"]);
}

#[tokio::test]
async fn words_that_are_missing_repeated_or_secret_change_nothing() {
    let tab = Tab::with(
        "<input aria-label=Sum value='1 + 1'><input aria-label=Fixed value=kept readonly>
        <input type=password aria-label=Key value=heron><button>Go</button>
        <script>let edits = 0; oninput = () => edits++</script>",
    )
    .await;
    for (field, old, code) in [
        ("Sum", "1", "invalid_value"),
        ("Sum", "2", "invalid_value"),
        ("Sum", "", "invalid_value"),
        ("Fixed", "kept", "readonly"),
        ("Go", "Go", "unsupported"),
    ] {
        assert_eq!(replace(&tab, field, old, "x").await.code(), code, "{field} {old}");
    }
    let (right, wrong) =
        (replace(&tab, "Key", "her", "x").await, replace(&tab, "Key", "z", "x").await);
    assert_eq!((right.code(), &right.result), (&json!("invalid_value"), &wrong.result));
    assert_eq!(tab.eval("edits").await, 0);
}
