//! What an identifier, such as a class, says of its element's purpose.

use std::sync::OnceLock;

const LONGEST_TOKEN: usize = 80;

/// Words that mark a class as an icon's. What follows one is the icon's name.
static ICON_WORDS: WordList = WordList::new(
    "icon icons ico fa bi mdi ti ri ion pi glyphicon octicon codicon lucide \
    feather tabler anticon dashicons bx ph",
);
/// Words that say how an icon looks, or where it is, and not what it shows.
static EMPTY_WORDS: WordList = WordList::new(
    "btn button link nav item js ui svg img image solid regular light dark \
    brands outline outlined filled fill fw xs sm md lg xl small medium large primary secondary \
    default ghost inline block flex grid relative absolute rounded cursor pointer clickable wrapper \
    container inner form control input material fas far fab active text center items justify auto \
    full only field root size",
);
/// Of any other class or id, only these words are a hint: most name a library, a look or a layout.
static PURPOSES: WordList = WordList::new(
    "account add all apply archive attach avatar back bell bold bookmark \
    calendar cancel cart caret chat check chevron clear clipboard close collapse comment compose \
    config confirm copy create cut decrease decrement delete destroy dismiss down download drag \
    dropdown duplicate edit email erase exit expand expander export favorite favourite filter \
    first flag folder forward fullscreen gear grip hamburger handle heart help hide history home \
    import increase increment info italic last like lock login logo logout mail maximize menu \
    minimize minus more move mute new next notification notifications ok open options paste pause \
    pencil pin play plus port prev previous print profile quantity redo refresh reload remove \
    rename reply reset resize retry run save search send settings share show skip sort star start \
    stop submit switch toggle toggler trash underline undo unlock up upload user volume vote zoom",
);

struct WordList {
    text: &'static str,
    sorted: OnceLock<Vec<&'static str>>,
}

impl WordList {
    const fn new(text: &'static str) -> Self {
        Self { text, sorted: OnceLock::new() }
    }

    fn has(&self, word: &str) -> bool {
        let sorted = self.sorted.get_or_init(|| {
            let mut words: Vec<_> = self.text.split(' ').collect();
            words.sort_unstable();
            words
        });
        let lower = || word.bytes().map(|byte| byte.to_ascii_lowercase());
        sorted.binary_search_by(|known| known.bytes().cmp(lower())).is_ok()
    }
}

/// The words of an identifier; none if it is a utility class.
fn words(token: &str) -> Vec<&str> {
    if token.len() > LONGEST_TOKEN || token.contains([':', '[', '/']) {
        return Vec::new();
    }
    token.split(['-', '_', '#']).filter(|word| !word.is_empty()).collect()
}

fn joined<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(words.collect::<Vec<_>>().join(" ")).filter(|hint| !hint.is_empty())
}

fn is_telling(word: &str) -> bool {
    let is_word = word.len() > 2 && word.chars().all(char::is_alphabetic);
    is_word && !ICON_WORDS.has(word) && !EMPTY_WORDS.has(word) || matches!(word, "x" | "up" | "ok")
}

/// For an identifier that is known to name an icon, as a sprite's does.
pub fn icon_name(token: &str) -> Option<String> {
    joined(words(token).into_iter().filter(|word| is_telling(word)))
}

/// `None` unless the class is an icon's.
pub fn icon_class(class: &str) -> Option<String> {
    let words = words(class);
    let mark = words.iter().position(|word| ICON_WORDS.has(word))?;
    joined(words[mark..].iter().copied().filter(|word| is_telling(word))).or_else(|| purpose(class))
}

pub fn purpose(token: &str) -> Option<String> {
    let parts = words(token).into_iter().flat_map(humps);
    let hint = joined(parts.filter(|word| PURPOSES.has(word)))?.to_lowercase();
    // It says how much only beside what is done, and `corner-all` is a look.
    (hint != "all").then_some(hint)
}

/// `close` and `Button` from `closeButton`.
fn humps(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let is_start =
        |&at: &usize| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase();
    let cuts: Vec<_> =
        [0].into_iter().chain((1..word.len()).filter(is_start)).chain([word.len()]).collect();
    cuts.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
}
