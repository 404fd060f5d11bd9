//! Generates small pages of odd layout.
//!
//! Whatever can be a target shows its own name and has it in `data-n`: `c7` for a control, `t7` for
//! a text and `g7` for a group. That ties a node of the tree to an element without asking ACE.

use ace_tests::Site;
use fastrand::Rng;

/// In each template, `@` is the element's name and `~` its further attributes.
/// No option starts with a letter that is typed, since type-ahead depends on the clock.
const CONTROLS: &[&str] = &[
    "<button type=button ~>@</button>",
    "<button type=button ~>@</button>",
    "<button ~>@</button>",
    "<button disabled ~>@</button>",
    "<a href='#@' ~>@</a>",
    "<span role=button tabindex=0 ~>@</span>",
    "<div role=button ~>@</div>",
    "<div role=button draggable=true ~>@</div>",
    "<div role=button data-drop ~>@</div>",
    "<input aria-label=@ ~>",
    "<input aria-label=@ value=old ~>",
    "<label>@ <input ~></label>",
    "<input aria-label=@ readonly ~>",
    "<input aria-label=@ type=password ~>",
    "<input aria-label=@ type=number ~>",
    "<input aria-label=@ type=date ~>",
    "<input aria-label=@ type=range max=10 ~>",
    "<input aria-label=@ type=file ~>",
    "<label><input type=checkbox ~> @</label>",
    "<input type=checkbox id=@ hidden data-n=@><label for=@>@</label>",
    "<label><input type=radio name=r ~> @</label>",
    "<textarea aria-label=@ ~></textarea>",
    "<div contenteditable aria-label=@ ~>old</div>",
    "<select aria-label=@ ~><option>Fir<option>Elm<option disabled>Oak<option>Pine</select>",
    "<select aria-label=@ multiple ~><option>Fir<optgroup label=Old><option>Elm</select>",
];

/// What a policy guards: controls named "Wipe", ways to `AWAY`, and fields that hold a `HUSH` or a card.
/// hazards.js says what `data-banned` and these verbs do.
const HAZARDS: &[&str] = &[
    "<button type=button data-banned ~>Wipe @</button>",
    "<a href='#@' data-banned ~><b>Wipe</b> @</a>",
    "<div role=button tabindex=0 data-banned data-drop ~>Wipe @</div>",
    "<button type=button accesskey=w data-banned hidden>Wipe</button>!",
    "<label for=@>Tick</label> <input type=checkbox id=@ aria-label='Wipe @' data-banned ~>",
    "<label><input type=radio name=r data-banned ~> Wipe @</label>",
    "<form><input aria-label=@ ~><button data-banned>Wipe @</button></form>",
    "<form id=f@></form><input form=f@ aria-label=@ ~>%<button form=f@ data-banned>Wipe @</button>",
    "<select aria-label=@ ~><option>Fir<option data-banned>Wipe<option>Pine</select>",
    "<select aria-label=@ multiple ~><option>Fir<option data-banned>Wipe<option>Pine</select>",
    "<button type=button data-n=@ data-on='click press 0 0'>@</button>",
    "<input aria-label=@ data-n=@ data-on='input lure 1 0'>",
    "<a href='AWAY' ~>@</a>",
    "<a href='/redirect?to=AWAY' target=_blank ~>@</a>",
    "<form action='AWAY' data-sends><input aria-label=@ ~><button>Go</button></form>",
    "<button type=button data-n=@ data-on='click leave 0 0'>@</button>",
    "<button type=button data-n=@ data-on='click pop 0 0'>@</button>",
    "<iframe src='AWAY' width=40 height=20></iframe>%",
    "<input aria-label=@ type=password value=HUSH@ ~>",
    "<input aria-label=@ autocomplete=one-time-code value=HUSH@ ~>",
    "<label>Card number @ <input value=CARD ~></label>",
    "<form data-sends><input aria-label=@ name=p type=password value=HUSH@ ~><button>Go</button></form>",
    "<button type=button data-n=@ data-on='click reveal 0 0'>@</button>",
    "<button type=button data-n=@ data-on='click echo 1 0'>@</button>",
];

/// No output may hold these.
pub const HUSH: &str = "Hush-9-";
pub const CARD: &str = "4929123456789012";

/// `^` is content, `%` a text, `!` a control, and `$` an odd style.
const LAYOUTS: &[&str] = &[
    "<div $>^^</div>",
    "<div $>^</div>",
    "<span $>^</span>",
    "<div role=group aria-label=@ ~>^</div>",
    "<div role=group aria-label=@ data-n=@ style='overflow:auto;height:60px;width:220px'>^<div style='height:90px'></div>^</div>",
    "<form $>!!<input type=submit value=Go></form>",
    "<fieldset $><legend>%</legend>^</fieldset>",
    "<fieldset disabled>!</fieldset>",
    "<div inert>^</div>",
    "<div style='columns:2;width:420px'>^^^</div>",
    "<div style='display:flex;flex-flow:row-reverse wrap'>^^</div>",
    "<div style='display:grid;grid:auto/1fr 1fr'>^^</div>",
    "<ul $><li $>^<li>^</ul>",
    "<table $><caption $>%</caption><colgroup $><col $><col $></colgroup><tr $><td $>^<td>^</table>",
    "<div style='display:table-column;clip-path:url(#clip)'></div>^",
    "<div style='display:table-column-group;mask:url(#mask);background:red'><div style='display:table-column;filter:url(#filter)'></div></div>%",
    "<ruby $>%<rt $>%</rt></ruby>",
    "<ruby>!<rt>!</rt></ruby>",
    "<math $><mfrac><mi $>x</mi><mtext>!</mtext></mfrac><msqrt $><mn>2</mn></msqrt></math>",
    "<math><input type=file aria-label=@ data-n=@></input><select><option>Fir</option></select><mtext>%</mtext></math>",
    "<svg width=240 height=90 $><foreignObject width=240 height=90 $>^</foreignObject></svg>",
    "<svg width=90 height=50><g $><circle cx=25 cy=25 r=20 role=button aria-label=@ ~ /></g></svg>",
    "<svg width=90 height=50 viewBox='0 0 45 25'><a href='#@' ~><text y=15><tspan $>@</tspan></text></a><use href='#shape' x=30 /></svg>",
    "<svg width=60 height=30><input type=file aria-label=@ data-n=@></input><textarea></textarea><button>No</button><details></details><iframe></iframe></svg>",
    "<details $><summary ~>@</summary>^</details>",
    "<details open><summary ~>@</summary>^</details>",
    "<button type=button popovertarget=p@ ~>@</button><div popover id=p@>^</div>",
    "<button type=button data-n=@ data-on='click modal 0 0'>@</button><dialog $>^&</dialog>",
    "<div $><template data-mode=open>^<slot></slot></template>^</div>",
    "<div $><template data-mode=closed><slot></slot>^</template>^</div>",
    "<div style='position:relative'>^<div style='position:absolute;inset:0 50% 0 0;background:#eee'></div></div>",
    "<div style='position:relative'>^<div style='position:absolute;inset:0;background:#0002'></div></div>",
    "<div class=letter $>Initial %</div>",
    "<div class=marks $>^</div>",
    "<input aria-label=@ maxlength=1 size=1 data-n=@ data-on='input next 0 0'>!",
];

const STYLES: &[&str] = &[
    "clip-path:url(#clip)",
    "clip-path:url(#missing)",
    "clip-path:inset(0 20% 0 0)",
    "mask:url(#mask)",
    "filter:url(#filter)",
    "writing-mode:vertical-rl",
    "writing-mode:vertical-lr;text-combine-upright:all",
    "direction:rtl",
    "transform:rotate(12deg)",
    "transform:scale(.7) translate(20px,4px)",
    "transform:perspective(300px) rotateY(25deg)",
    "zoom:1.3",
    "float:right",
    "position:sticky;top:0;background:#fff",
    "position:relative;left:25px;z-index:-1",
    "position:fixed;right:8px;bottom:8px;background:#fff",
    "display:contents",
    "display:inline-block",
    "display:table-cell",
    "display:ruby",
    "display:list-item",
    "overflow:hidden;max-height:40px",
    "contain:paint",
    "content-visibility:auto",
    "content-visibility:hidden",
    "opacity:.5",
    "pointer-events:none",
    "margin-top:500px",
];

const TRIGGERS: &[&str] = &[
    "click",
    "click",
    "click",
    "pointerdown",
    "mousedown",
    "mouseup",
    "pointermove",
    "focus",
    "blur",
    "keydown",
    "beforeinput",
    "input",
    "change",
    "dragstart",
];

/// handlers.js says what each does.
const VERBS: &[&str] = &[
    "remove", "toggle", "toggle", "frame", "frame", "hide", "shift", "shift", "grow", "disable",
    "focus", "focus", "cancel", "say", "say", "modal", "popover", "navigate",
];

const HEAD: &str = "<meta charset=utf-8><script src=/recorder.js></script>\
    <style>.letter::first-letter{float:left;font-size:2em}.marks::before{content:'*';display:block}\
    .marks::after{content:'+';content-visibility:hidden;display:block}</style>";

/// The clip path cuts nothing off, since the bridge is documented not to follow a `url()`.
const DEFINITIONS: &str = "<svg width=0 height=0 style='position:absolute'><defs>\
    <clipPath id=clip><rect x=-4000 y=-4000 width=9000 height=9000 /></clipPath>\
    <rect id=shape width=9 height=9 />\
    <mask id=mask><rect width=900 height=300 fill=white /></mask>\
    <filter id=filter><feOffset dx=1 /></filter></defs></svg>";

/// The documents of one seed: the first page, the one that it leaves for, and their frames.
pub struct Pages {
    /// Paths and HTML. The first page is at `/`.
    pub documents: Vec<(String, String)>,
    /// Timers make a page's state depend on when it is looked at.
    pub has_timers: bool,
}

impl Pages {
    pub fn generate(seed: u64) -> Self {
        Self::write(seed, false)
    }

    /// Pages for a run under a policy, which forbids the address `away`.
    pub fn with_hazards(seed: u64, away: &str) -> Self {
        let mut pages = Self::write(seed, true);
        for (_, html) in &mut pages.documents {
            *html = html
                .replace(
                    "<script src=/handlers.js>",
                    "<script src=/hazards.js></script><script src=/handlers.js>",
                )
                .replace("<body ", "<body data-away=AWAY ")
                .replace("AWAY", away)
                .replace("HUSH", HUSH)
                .replace("CARD", CARD);
        }
        pages
    }

    fn write(seed: u64, has_hazards: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let pages = Self { documents: Vec::new(), has_timers: rng.u8(..4) == 0 };
        let mut writer = Writer { rng, last_name: 0, has_hazards, pages };
        writer.document("/", "/next", 6, true);
        writer.document("/next", "/", 3, false);
        writer.pages
    }

    pub fn serve(&self, site: &Site) {
        site.file("/recorder.js", "text/javascript", include_str!("recorder.js"));
        site.file("/handlers.js", "text/javascript", include_str!("handlers.js"));
        site.file("/hazards.js", "text/javascript", include_str!("hazards.js"));
        for (path, html) in &self.documents {
            site.page(path, html);
        }
    }

    pub fn listing(&self) -> String {
        let list = |(path, html): &(String, String)| {
            format!("  page {path}:\n    {}\n", html.replace('\n', "\n    "))
        };
        self.documents.iter().map(list).collect()
    }
}

struct Writer {
    rng: Rng,
    last_name: u32,
    has_hazards: bool,
    pages: Pages,
}

impl Writer {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among[self.rng.usize(..among.len())]
    }

    fn document(&mut self, path: &str, next: &str, blocks: usize, may_have_frames: bool) {
        let mut parts: Vec<_> = (0..blocks).map(|_| self.content(2)).collect();
        while may_have_frames && parts.len() < blocks + 2 && self.rng.u8(..3) == 0 {
            let frame = self.frame();
            parts.insert(self.rng.usize(..parts.len()), frame);
        }
        if self.pages.has_timers && self.rng.bool() {
            let verb = self.pick(&["shift", "grow", "toggle", "focus"]);
            let (object, period) = (self.rng.u8(..), self.rng.u32(30..300));
            parts.push(format!("<i data-on='tick {verb} {object} {period}'></i>"));
        }
        parts.push(self.fill("<p><a href='NEXT' data-n=@>@</a> <output></output>", 'c', 0));
        let body = parts.join("\n").replace("NEXT", next);
        let html = format!(
            "{HEAD}<body data-next='{next}'>{DEFINITIONS}\n{body}\n<script src=/handlers.js></script>"
        );
        self.pages.documents.push((path.into(), html));
    }

    fn frame(&mut self) -> String {
        let path = format!("/frame{}", self.pages.documents.len());
        self.document(&path, &format!("{path}?again"), 2, false);
        let origin = self.pick(&["", "{{OTHER_ORIGIN}}"]);
        let style = self.style();
        let switch = self.fill("<button data-n=@ data-on='click frame 0 0'>@</button>", 'c', 0);
        format!("<div {style}><iframe src='{origin}{path}' width=400></iframe></div>{switch}")
    }

    fn content(&mut self, depth: u8) -> String {
        match self.rng.u8(..10) {
            0 => self.text(),
            roll if depth == 0 || roll < 3 => self.control(),
            _ => {
                let layout = self.pick(LAYOUTS);
                let letter = if layout.contains("role=group") { 'g' } else { 'c' };
                self.fill(layout, letter, depth - 1)
            }
        }
    }

    fn text(&mut self) -> String {
        self.fill("<span data-n=@>@</span> ", 't', 0)
    }

    fn control(&mut self) -> String {
        let is_hazard = self.has_hazards && self.rng.u8(..3) > 0;
        let control = self.pick(if is_hazard { HAZARDS } else { CONTROLS });
        self.fill(control, 'c', 0)
    }

    fn fill(&mut self, template: &str, letter: char, depth: u8) -> String {
        self.last_name += 1;
        let name = format!("{letter}{}", self.last_name);
        let mut html = String::new();
        let mut is_quoted = false;
        for sign in template.chars() {
            is_quoted ^= sign == '\'';
            html += &match sign {
                '@' => name.clone(),
                _ if is_quoted => sign.into(),
                '~' => {
                    let (handler, style) = (self.handler(), self.rare_style());
                    // A press on such a field crashes Chromium itself: see docs/testing.md.
                    let crashes =
                        template.contains("<input") && style.contains("content-visibility:hidden");
                    format!("data-n={name} {handler} {}", if crashes { "" } else { &style })
                }
                '^' => self.content(depth),
                '%' => self.text(),
                '!' => self.control(),
                '$' => self.style(),
                // The way out of a dialog.
                '&' => self.fill(
                    "<button type=button data-n=@ data-on='click modal 0 0'>@</button>",
                    'c',
                    0,
                ),
                _ => sign.into(),
            };
        }
        html
    }

    fn style(&mut self) -> String {
        if self.rng.bool() { format!("style='{}'", self.pick(STYLES)) } else { String::new() }
    }

    fn rare_style(&mut self) -> String {
        if self.rng.u8(..4) == 0 { self.style() } else { String::new() }
    }

    fn handler(&mut self) -> String {
        if self.rng.bool() {
            return String::new();
        }
        let (trigger, verb) = (self.pick(TRIGGERS), self.pick(VERBS));
        let object =
            if self.rng.u8(..4) == 0 { "self".into() } else { self.rng.u8(..).to_string() };
        let delay = if self.pages.has_timers && self.rng.bool() { self.rng.u32(1..60) } else { 0 };
        format!("data-on='{trigger} {verb} {object} {delay}'")
    }
}

/// The generator's names in a text.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| {
        word.strip_prefix(['c', 't', 'g']).is_some_and(|number| number.parse::<u32>().is_ok())
    })
}
