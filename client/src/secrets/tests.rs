use serde_json::json;

use super::*;
use crate::samples::*;

/// Knows a secret that was written on a page with a field "Password".
fn knowing(secret: &str) -> Known {
    let (mut known, before) =
        (Known::default(), page(json!([with(field(2, "Password", ""), json!({"filled": true}))])));
    let mut input = ActionParams::new(2, Action::Input);
    input.text = Some(secret.into());
    known.before_action(&input, false, &before.content).unwrap();
    known.after_action();
    known
}

fn filtered(secret: &str, shown: &str) -> String {
    let mut page = page(json!([text(9, shown)])).into();
    knowing(secret).filter_page(&mut page);
    page.content.children[0].text.clone()
}

#[test]
fn a_distinct_secret_goes_in_every_form() {
    for (secret, shown, left) in [
        ("Otter-7391", "Wrong: OTTER-7391!", "Wrong: •••!"),
        ("grey otter/7", "/?q=grey+otter%2F7", "/?q=•••"),
        ("4242424242424242", "Card 4242 4242 4242 4242", "Card •••"),
        ("Otter-7391", "You typed Otter-7…", "You typed •••…"),
        ("482913", "Code 482913, order 9482913", "Code •••, order 9482913"),
        ("swordfish", "It was swordfish then", "It was ••• then"),
    ] {
        assert_eq!(filtered(secret, shown), left);
    }
}

#[test]
fn a_plain_secret_garbles_no_sentence() {
    for (secret, shown) in [
        ("1", "Step 1 of 12"),
        ("123", "123"),
        ("demo", "Load the demo data"),
        ("password", "Forgot your password?"),
    ] {
        assert_eq!(filtered(secret, shown), shown);
    }
    assert_eq!(filtered("7391", "Your PIN: 7391"), "Your PIN: •••");
}

#[test]
fn an_address_loses_even_the_shortest() {
    let mut url = "https://shop.example/12?page=112&pin=12#pin=12".to_owned();
    knowing("12").filter_address(&mut url);
    assert_eq!(url, "https://shop.example/12?page=112&pin=•••#pin=•••");
}
