use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::samples::*;

const RELABELLED: Option<&str> = Some("has been relabelled");
const REUSED: Option<&str> = Some("has been reused for another record");

fn shown(nodes: Value) -> Shown {
    let (page, mut shown) = (Arc::new(page(nodes)), Shown::default());
    shown.note(&page, page.content.descendants().map(|node| node.id));
    shown.known = Some(page);
    shown
}

fn change(id: u32, before: Value, after: Value) -> Option<&'static str> {
    let now = page(after).content;
    shown(before).change(id, &now, &now)
}

/// The first row's button is 19. Cells are split at `|`.
fn table(rows: [&str; 2]) -> Value {
    let row = |id: u32, cells: &str| {
        let cell = |(id, text)| json!({"id": id, "role": "cell", "text": text});
        let mut cells: Vec<_> = (id + 1..).zip(cells.split('|')).map(cell).collect();
        cells.push(group(id + 8, "cell", [button(id + 9, "Remove")]));
        json!({"id": id, "role": "row", "children": cells})
    };
    json!([group(2, "table", [row(10, rows[0]), row(20, rows[1])])])
}

#[test]
fn a_count_or_a_time_in_a_name_is_no_new_label() {
    for (old, new) in [
        ("Resend in 30s", "Resend in 9s"),
        ("Resend code in 2 seconds", "Resend code in 1 second"),
        ("Resend in 1", "Resend"),
        ("Skip (5)", "Skip (4)"),
        ("Skip 5", "Skip 4"),
        ("Inbox", "Inbox (1)"),
        ("Inbox (1204)", "Inbox (1205)"),
        ("Bid 1:00", "Bid 0:59"),
        ("1 reply", "2 replies"),
        ("No replies", "1 reply"),
        ("999 likes", "1.2k likes"),
        ("count is 0", "count is 1"),
        ("Upload 45%", "Upload 46%"),
        ("Saved just now", "Saved 2 minutes ago"),
        ("Saved 59 seconds ago", "Saved a minute ago"),
        ("vor 2 Minuten", "vor 3 Minuten"),
        ("3分钟前", "4分钟前"),
        ("Birch", "✓ Birch"),
    ] {
        assert_eq!(change(2, json!([button(2, old)]), json!([button(2, new)])), None, "{old}");
    }
}

#[test]
fn another_word_number_or_sum_is_a_new_label() {
    for (old, new) in [
        ("Follow", "Unfollow"),
        ("Delete", "Delete all"),
        ("Cancel order 7", "Cancel order 8"),
        ("Refund 1041", "Refund 1077"),
        ("Close #12", "Close #13"),
        ("Open SKU-08", "Open SKU-09"),
        ("Block guest1", "Block guest2"),
        ("Pay $10", "Pay $500"),
        ("Size S", "Size M"),
        ("+", "×"),
    ] {
        let found = change(2, json!([button(2, old)]), json!([button(2, new)]));
        assert_eq!(found, RELABELLED, "{old}");
    }
    let series = |a, b| json!([button(2, a), button(3, b)]);
    assert_eq!(change(2, series("Gate 1", "Gate 2"), series("Gate 2", "Gate 3")), RELABELLED);
}

#[test]
fn a_value_or_a_state_is_no_change() {
    let filled = with(field(2, "City", "Oslo"), json!({"disabled": true}));
    assert_eq!(change(2, json!([field(2, "City", "")]), json!([filled])), None);
    let edited = |first| json!([group(2, "listitem", [first, button(5, "Delete")])]);
    assert_eq!(change(5, edited(text(3, "Milk")), edited(field(4, "Edit", "Milk"))), None);
}

#[test]
fn a_row_is_known_by_what_names_its_record() {
    for (old, other, new, expected) in [
        ("Apples", "Plums", "Pears", REUSED),
        ("Order 1041|2 min ago", "Order 1042|3 min ago", "Order 1077|2 min ago", REUSED),
        ("Parcel 1", "Parcel 2", "Parcel 3", REUSED),
        ("1041|Kim", "1042|Lou", "1077|Kim", REUSED),
        ("Order|41", "Order|42", "Order|77", REUSED),
        ("1|Apples", "2|Plums", "1|Pears", REUSED),
        ("Fruit|Apples|Oslo", "Fruit|Plums|Oslo", "Fruit|Pears|Oslo", REUSED),
        ("Pending|Kim", "Shipped|Lou", "Pending|Max", REUSED),
        ("Kim|Lunch", "Lou|Rota", "Kim|Contract", REUSED),
        ("09:15", "09:30", "10:15", REUSED),
        ("Order 1041|2 minutes ago", "Order 1042|just now", "Order 1041|1 hour ago", None),
        ("just now|Kim", "1 day ago|Lou", "2 minutes ago|Kim", None),
        ("Lamp|3|$12.50|0:59", "Desk|1|$90.00|0:10", "Lamp|4|$13.00|0:58", None),
        ("Lamp|3 bids", "Desk|1 bid", "Lamp|4 bids", None),
        ("Kim|Pending", "Lou|Shipped", "Kim|Shipped", None),
        ("Kernel|Compiling", "Shell|Done", "Kernel|Linking", None),
        ("Kim", "Lou", "Kim|Starred by you", None),
        ("1|Apples", "2|Plums", "2|Apples", None),
    ] {
        assert_eq!(change(19, table([old, other]), table([new, other])), expected, "{old}");
    }
    assert_eq!(change(19, table(["Kim", "Lou"]), table(["Kim", "Max"])), None);
}

#[test]
fn a_card_or_a_heading_is_a_record_and_the_rest_of_the_page_is_not() {
    let card = |id, name| group(id, "", [text(id + 1, name), button(id + 2, "Buy")]);
    let cards = |name| json!([card(10, name), card(20, "Desk")]);
    assert_eq!(change(12, cards("Lamp"), cards("Sofa")), REUSED);
    assert_eq!(change(22, cards("Lamp"), cards("Sofa")), None);

    let pane = |title, tip| json!([{"id": 2, "role": "heading", "text": title}, text(3, tip), button(4, "Refund")]);
    assert_eq!(change(4, pane("Order 1041", "Sunny"), pane("Order 1077", "Sunny")), REUSED);
    assert_eq!(change(4, pane("Order 1041", "Sunny"), pane("Order 1041", "Rain")), None);
}

#[test]
fn an_earlier_step_may_change_what_is_around_a_lone_control_but_not_a_row_or_a_name() {
    let wizard = |title, name| json!([group(2, "", [text(3, title), button(4, name)])]);
    let (seen, start) = (shown(wizard("Address", "Next")), page(wizard("Address", "Next")));
    let after = |nodes| seen.change(4, &page(nodes).content, &start.content);
    assert_eq!(after(wizard("Delivery", "Next")), None);
    assert_eq!(after(wizard("Payment", "Pay")), RELABELLED);

    let (rows, shifted) = (table(["Kim", "Lou"]), page(table(["Lou", "Max"])));
    assert_eq!(shown(rows.clone()).change(19, &shifted.content, &page(rows).content), REUSED);
}

#[test]
fn only_the_ids_that_were_printed_are_shown_anew_however_many_reads_follow() {
    let nodes = |name| (2..12).map(|id| button(id, name)).collect::<Value>();
    let mut shown = shown(nodes("Follow"));
    for id in 3..12 {
        shown.note(&Arc::new(page(nodes("Block"))), [id]);
    }
    let now = page(nodes("Block")).content;
    let changed: Vec<_> = (2..12).filter(|&id| shown.change(id, &now, &now).is_some()).collect();
    assert_eq!(changed, [2]);
    assert!(ids_in(r#"[3:a] \[4] [img] [5]b [6 button "\[7"]"#).eq([3, 5, 6]));
}

#[test]
fn tabs_and_connections_get_ids_apart_and_the_first_gets_small_ones() {
    let numbering = Numbering::default();
    let read = |numbering: &Numbering, tab, nodes| {
        let lease = numbering.lease(tab);
        let first = lease.min_id;
        lease.settle(first + nodes - 1);
        first
    };
    let firsts =
        [("A", 30), ("A", 5), ("B", 10), ("A", 1)].map(|(tab, n)| read(&numbering, tab, n));
    assert_eq!(firsts, [1, 31, 200, 400]);
    let tab = |name: &str| Some(Owner::Tab(name.into()));
    let owners = [35, 205, 400, 401].map(|id| numbering.owner(id));
    assert_eq!(owners, [tab("A"), tab("B"), tab("A"), None]);

    let next = Numbering::default();
    next.follow(&numbering);
    assert_eq!((read(&next, "C", 1), next.owner(205)), (600, Some(Owner::Earlier)));
}

#[test]
fn reads_that_overlap_get_room_apart() {
    let numbering = Numbering::default();
    let (first, second) = (numbering.lease("A"), numbering.lease("B"));
    assert_eq!((first.min_id, second.min_id), (1, 100_001));
    second.settle(100_050);
    first.settle(50);
    let owners = [50, 100_050].map(|id| numbering.owner(id).unwrap());
    assert_eq!(owners, ["A", "B"].map(|tab| Owner::Tab(tab.into())));
}
