//! Which fields hold a secret, and what a client must know to keep values from a model.

use super::Semantics;
use super::field::{self, FieldKind, input_type};
use crate::limits;
use crate::scene::Flag;
use crate::text::start_of;
use crate::wire::{Private, SelectOption};

const PURPOSES: [&str; 5] =
    ["current-password", "new-password", "one-time-code", "cc-number", "cc-csc"];
/// Of a name without its spaces and signs.
const CARD_PHRASES: &[&str] = &[
    "cardnum",
    "cardnr",
    "ccnum",
    "creditcard",
    "debitcard",
    "paymentcard",
    "securitycode",
    "cardcode",
    "cardverification",
    "kartennummer",
    "kartenprüf",
    "numérodecarte",
    "numérodelacarte",
    "cryptogramme",
    "númerodetarjeta",
    "númerodelatarjeta",
    "códigodeseguridad",
    "kaartnummer",
    "kortnummer",
];
/// Whole words of a name, or a whole name without its spaces and signs.
const CARD_WORDS: &[&str] = &["cvc", "cvv", "cvn", "csc", "cardno", "ccno", "cardcvc", "cardcvv"];
/// The field is about a card without being its number, or the card pays nothing.
const OTHER_WORDS: &[&str] = &[
    "holder",
    "cardholder",
    "name",
    "owner",
    "type",
    "brand",
    "exp",
    "expiry",
    "expiration",
    "month",
    "year",
    "zip",
    "limit",
    "last",
    "library",
    "loyalty",
    "membership",
];
/// The fewest digits of a card's number.
const CARD_DIGITS: usize = 12;
/// Nodes of a label that are searched for such words.
const MOST_NODES: usize = 24;
/// Secret fields of one frame that a client is told of, and the bytes of each.
const MOST_SECRETS: usize = 64;
const SECRET_BYTES: usize = 4_096;

impl Semantics<'_> {
    pub fn is_secret(&self, node: usize) -> bool {
        let scene = self.scene;
        let mut purposes =
            scene.attribute(node, "autocomplete").unwrap_or_default().split_ascii_whitespace();
        scene.has(node, Flag::Masked)
            || input_type(scene, node) == "password"
            || purposes.any(|own| PURPOSES.iter().any(|secret| secret.eq_ignore_ascii_case(own)))
            || self.is_for_a_card(node)
    }

    fn is_for_a_card(&self, node: usize) -> bool {
        let scene = self.scene;
        let may_be = match self.field(node) {
            Some(FieldKind::Text) => matches!(input_type(scene, node), "text" | "tel" | "number"),
            Some(FieldKind::Select) => field::option_nodes(scene, node)
                .take(MOST_NODES)
                .map(|option| field::option(scene, option))
                .any(|option| [option.text, option.value].iter().any(|own| masked(own) != *own)),
            _ => false,
        };
        let attributes = ["name", "id", "aria-label", "placeholder"].into_iter();
        may_be
            && (attributes.filter_map(|name| scene.attribute(node, name)).any(names_a_card)
                || self.is_labelled_for_a_card(node))
    }

    fn is_labelled_for_a_card(&self, node: usize) -> bool {
        let scene = self.scene;
        let mut labels = self.relations.labels(node).to_vec();
        labels.extend(self.relations.referred_to(node, "aria-labelledby"));
        if labels.is_empty() && !scene.has_attribute(node, "aria-label") {
            labels.extend(self.caption(node));
        }
        labels.into_iter().any(|label| {
            let texts =
                scene.subtree(label).take(MOST_NODES).filter(|&own| scene.has(own, Flag::Text));
            let texts = texts.filter(|own| !scene.subtree(node).contains(own));
            let words: Vec<_> =
                texts.map(|own| start_of(scene.text(own), limits::EXCERPT)).collect();
            names_a_card(&words.join(" "))
        })
    }

    /// The options of a select for cards show only their last digits, and are chosen by those.
    pub fn options_of(&self, select: usize) -> impl Fn(usize) -> SelectOption {
        let (scene, is_secret) = (self.scene, self.is_secret(select));
        move |node| {
            let mut option = field::option(scene, node);
            if is_secret {
                (option.text, option.value) = (masked(&option.text), masked(&option.value));
            }
            option
        }
    }

    /// Once the tree has been built, since that makes the names.
    pub fn private(&self) -> Vec<Private> {
        let scene = self.scene;
        let secret = |node: usize| {
            let kind =
                self.field(node).filter(|kind| kind.takes_input() && self.is_secret(node))?;
            let secret = Some(start_of(&self.value(node, kind), SECRET_BYTES).to_owned());
            Some(build!(Private { id: scene.key(node), secret }))
        };
        let mut embedded = self.embedded.take();
        embedded.sort();
        embedded.dedup();
        let embedded = embedded
            .into_iter()
            .map(|(node, embedded)| build!(Private { id: scene.key(node), embedded }));
        (1..scene.len()).filter_map(secret).take(MOST_SECRETS).chain(embedded).collect()
    }
}

fn names_a_card(name: &str) -> bool {
    let mut spaced = String::new();
    for c in start_of(name, limits::EXCERPT).chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    let spaced = spaced.to_lowercase();
    let (squeezed, words) = (spaced.replace(' ', ""), || spaced.split(' '));
    (CARD_PHRASES.iter().any(|phrase| squeezed.contains(phrase))
        || words().chain([&*squeezed]).any(|word| CARD_WORDS.contains(&word)))
        && !words().any(|word| OTHER_WORDS.contains(&word))
}

/// If the text holds as many digits as a card's number, all but the last four become dots.
fn masked(text: &str) -> String {
    let digits = |run: &&str| run.bytes().filter(u8::is_ascii_digit).count();
    let runs = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, ' ' | '-'));
    runs.filter(|run| digits(run) >= CARD_DIGITS).fold(text.to_owned(), |text, run| {
        let number = run.trim_matches([' ', '-']);
        text.replace(number, &format!("•••• {}", &number[number.len() - 4..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_known_by_its_words() {
        for name in [
            "Card number",
            "cardNumber",
            "cc_num",
            "payment[cvv2]",
            "CVC",
            "Security code",
            "Card no.",
        ] {
            assert!(names_a_card(name), "{name}");
        }
        for name in [
            "Name on credit card",
            "Credit card type",
            "Library card number",
            "Card notes",
            "Postcode",
        ] {
            assert!(!names_a_card(name), "{name}");
        }
    }

    #[test]
    fn only_a_long_number_is_masked() {
        assert_eq!(masked("Visa 4242 4242 4242 4242 (12/28)"), "Visa •••• 4242 (12/28)");
        assert_eq!(masked("Expires 2028-12"), "Expires 2028-12");
    }
}
