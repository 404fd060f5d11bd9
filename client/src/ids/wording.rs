//! Whether two texts name the same thing, though a count or a time in them has moved on.

use crate::text::fold;

const TIME_UNITS: &[&str] = &[
    "ms", "s", "m", "h", "d", "w", "y", "sec", "second", "min", "minute", "hr", "hour", "day",
    "wk", "week", "mo", "month", "yr", "year",
];
/// The other words of a countdown or an age, which come and go as time passes.
const TIME_WORDS: &[&str] = &[
    "a",
    "about",
    "after",
    "ago",
    "almost",
    "an",
    "few",
    "in",
    "just",
    "last",
    "left",
    "less",
    "moment",
    "now",
    "over",
    "remaining",
    "than",
    "today",
    "yesterday",
];
/// A figure beside one of these counts something, as it does beside a plural.
const COUNTING: &[&str] = &[
    "available",
    "badge",
    "bag",
    "basket",
    "cart",
    "clicked",
    "comment",
    "count",
    "counter",
    "downvote",
    "in",
    "inbox",
    "is",
    "left",
    "like",
    "more",
    "new",
    "of",
    "online",
    "qty",
    "quantity",
    "remaining",
    "reply",
    "score",
    "selected",
    "star",
    "stock",
    "total",
    "unread",
    "upvote",
    "vote",
];
/// A figure after one of these says which one it is.
const NAMING: &[&str] = &[
    "account", "case", "id", "invoice", "issue", "item", "no", "nr", "number", "order", "record",
    "ref", "room", "row", "seat", "task", "ticket", "user",
];
const SCALES: &[&str] = &["k", "b", "kb", "mb", "gb", "x"];

/// How far two texts differ, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    /// At most in a count or a time.
    None,
    /// In a figure that may count, or may say which one it is: "Lamp 3".
    Figure,
    /// In a sum of money.
    Amount,
    /// In a word, or in a figure that says which one it is: "Order 1041".
    Name,
}

/// A text, as its words and its figures.
#[derive(Debug)]
pub(super) struct Wording {
    /// Folded, and without those that tell a time.
    pub words: Vec<String>,
    /// Each with what a change of it would come to.
    figures: Vec<(String, Difference)>,
    /// What tells "+" from "×".
    marks: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Figure,
    Mark,
}

struct Token {
    class: Class,
    /// Folded.
    text: String,
    is_capital: bool,
    /// No space comes before it.
    is_joined: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let of_class = |class| tokens.iter().filter(move |token| token.class == class);
        let is_timed = of_class(Class::Word)
            .any(|word| matches!(&*word.text, "ago" | "just" | "yesterday"))
            || of_class(Class::Figure).any(|figure| figure.text.contains(':'))
            || tokens.windows(2).any(|pair| {
                pair[0].class == Class::Figure && is_among(TIME_UNITS, &pair[1].text)
                    || pair[0].text == "in" && pair[1].class == Class::Figure
            });
        let tells_time =
            |word: &str| is_timed && (is_among(TIME_UNITS, word) || is_among(TIME_WORDS, word));
        let is_scale = |at: usize| {
            at > 0 && tokens[at - 1].class == Class::Figure && SCALES.contains(&&*tokens[at].text)
        };
        let places = || tokens.iter().enumerate();
        Self {
            words: places()
                .filter(|&(at, token)| token.class == Class::Word && !is_scale(at))
                .map(|(_, word)| word.text.clone())
                .filter(|word| !tells_time(word))
                .collect(),
            figures: places()
                .filter(|(_, token)| token.class == Class::Figure)
                .map(|(at, figure)| (figure.text.clone(), weigh(&tokens, at)))
                .collect(),
            marks: of_class(Class::Mark).filter(|_| !is_timed).map(|mark| &*mark.text).collect(),
        }
    }

    /// Whether a figure in it says which one it is.
    pub fn is_numbered(&self) -> bool {
        self.figures.iter().any(|&(_, weight)| weight == Difference::Name)
    }

    /// Whether it is a figure and no more, and may say which one it is.
    pub fn is_bare_figure(&self) -> bool {
        self.words.is_empty() && self.figures.iter().any(|figure| figure.1 == Difference::Figure)
    }

    /// Whether the two have the same words, whatever their figures.
    pub fn reads_like(&self, other: &Self) -> bool {
        if self.figures.is_empty() && other.figures.is_empty() {
            return self.words == other.words;
        }
        // "No replies", "1 reply" and "2 replies" are one text.
        let stems = |wording: &Self| -> Vec<String> {
            let words = wording.words.iter().filter(|word| *word != "no");
            words.map(|word| singular(word).trim_end_matches(['e', 'i', 'y']).to_owned()).collect()
        };
        stems(self) == stems(other)
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let is_only_marks = |wording: &Self| wording.words.is_empty() && wording.figures.is_empty();
        if !self.reads_like(other)
            || is_only_marks(self) && is_only_marks(other) && self.marks != other.marks
        {
            return Difference::Name;
        }
        let differences: Vec<_> = if self.figures.len() == other.figures.len() {
            let pairs = self.figures.iter().zip(&other.figures);
            pairs.filter(|(a, b)| a.0 != b.0).map(|(a, b)| a.1.min(b.1)).collect()
        } else {
            let lost = |figure: &&(String, _)| other.figures.iter().all(|own| own.0 != figure.0);
            self.figures.iter().filter(lost).map(|figure| figure.1).collect()
        };
        differences.into_iter().max().unwrap_or(Difference::None)
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(word)
}

fn is_among(words: &[&str], word: &str) -> bool {
    words.contains(&word) || words.contains(&singular(word))
}

fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut is_joined = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let open = tokens.last().filter(|_| is_joined).map(|token| token.class);
        let is_inside_figure = open == Some(Class::Figure)
            && matches!(c, '.' | ',' | ':')
            && chars.peek().is_some_and(|next| next.is_numeric());
        let class = match c {
            _ if c.is_whitespace() => {
                is_joined = false;
                continue;
            }
            _ if c.is_numeric() || is_inside_figure => Class::Figure,
            _ if c.is_alphabetic() => Class::Word,
            _ => Class::Mark,
        };
        match tokens.last_mut() {
            Some(token) if open == Some(class) && class != Class::Mark => token.text.push(c),
            _ => tokens.push(Token {
                class,
                text: c.into(),
                is_capital: c.is_uppercase(),
                is_joined,
            }),
        }
        is_joined = true;
    }
    tokens.iter_mut().for_each(|token| token.text = fold(&token.text));
    tokens
}

/// What a change of the figure at this place comes to, by what stands around it.
fn weigh(tokens: &[Token], at: usize) -> Difference {
    let figure = &tokens[at];
    let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
    let is_mark = |token: Option<&Token>, marks: &str| {
        token.is_some_and(|token| token.class == Class::Mark && marks.contains(&token.text))
    };
    let is_word = |token: &&Token| token.class == Class::Word;
    let is_count_word = |word: &Token| {
        COUNTING.contains(&&*word.text) || word.text.len() > 2 && word.text.ends_with('s')
    };
    // The word before it, across a colon or a bracket.
    let label = tokens[..at].iter().rev().take(2).find(is_word);
    let noun = after.filter(is_word);
    let is_long = figure.text.len() >= 4 && figure.text.chars().all(char::is_numeric);
    let is_in_code = figure.is_joined
        && (before
            .is_some_and(|word| is_word(&word) && word.text.is_ascii() && word.text.len() > 1)
            || at > 1 && is_mark(before, "-_") && tokens[at - 1].is_joined)
        || is_mark(after, "-") && after.is_some_and(|dash| dash.is_joined);
    let has_unit = noun.is_some_and(|noun| {
        is_among(TIME_UNITS, &noun.text) && !(noun.is_capital && noun.text.len() == 1)
            || SCALES.contains(&&*noun.text) && !noun.is_capital
    });

    if is_mark(before, "$€£¥") || is_mark(after, "$€£¥") {
        Difference::Amount
    } else if has_unit || figure.text.contains(':') || is_mark(after, "%/") || is_mark(before, "/")
    {
        Difference::None
    } else if is_mark(before, "#№")
        || is_in_code
        || label.is_some_and(|label| NAMING.contains(&&*label.text))
            && (is_long || !noun.is_some_and(is_count_word))
    {
        Difference::Name
    } else if [label, noun].into_iter().flatten().any(is_count_word)
        || is_mark(before, "([:")
        || figure.text.contains(['.', ','])
    {
        Difference::None
    } else if is_long && (label.is_some() || noun.is_some()) {
        Difference::Name
    } else if noun.is_some_and(|noun| label.map_or(!noun.is_capital, |label| !label.is_capital)) {
        // "3 people", "vor 2 Minuten"
        Difference::None
    } else {
        Difference::Figure
    }
}
