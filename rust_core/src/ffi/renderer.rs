//! The core's part in a renderer: scenes, plans and comparisons.

use std::sync::Arc;

use bridge::{OpKind, OutcomeKind};

use super::{decode, encode, text};
use crate::action::aim::Role;
use crate::action::{self, AfterPress, Focus, Holder, Op, Outcome, Verdict};
use crate::capture::Capture;
use crate::effects::{Noise, Watch};
use crate::page::{Sent, refusal};
use crate::scene::{Attribute, Background, Caret, Clip, Facts, Key, Point, Port, Record, Rect};
use crate::wire::ReadParams;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// The variants of the core's `Op`. The browser process does the rest of a drag.
    enum OpKind {
        None,
        Show,
        Reveal,
        ScrollBy,
        Hover,
        Press,
        Release,
        Grab,
        Abandon,
        OfferFiles,
        Focus,
        CaretToEnd,
        Key,
        ReplaceText,
        SelectRange,
        Compose,
        Paste,
        ReadValue,
        PickValue,
        Commit,
        Select,
        SetFiles,
    }

    /// An `Op`, with the fields of all variants.
    struct Op {
        kind: OpKind,
        is_secondary: bool,
        count: u8,
        /// For a key, its text is.
        is_guarded: bool,
        follows: bool,
        at_once: bool,
        text: String,
        key: String,
        code: String,
        key_code: u8,
        alt: bool,
        control: bool,
        meta: bool,
        shift: bool,
        /// For a range, the key and the offset of each end.
        options: Vec<u32>,
        x: f32,
        y: f32,
        files: Vec<String>,
    }

    /// The variants of the core's `Outcome`, and those of its `Focus`.
    enum OutcomeKind {
        Done,
        Scrolled,
        Pressed,
        FocusOnTarget,
        FocusNearby,
        FocusElsewhere,
        Value,
        Stopped,
        FocusLeft,
        Diverted,
        Cancelled,
        Gone,
        Unseen,
    }

    /// An `Outcome`, with the fields of `AfterPress` and `Holder`.
    struct Outcome {
        kind: OutcomeKind,
        is_under_pointer: bool,
        is_gone: bool,
        has_moved: bool,
        went_on_blur: bool,
        length: u32,
        /// Negative for none.
        max_length: i32,
        width: f32,
        has_twin: bool,
        /// Not a number, for none.
        value: f64,
    }

    extern "C++" {
        include!("ace/rust_core/src/scene/records.rs.h");
        type Record = crate::scene::Record;
        type Attribute = crate::scene::Attribute;
        type Port = crate::scene::Port;
        type Clip = crate::scene::Clip;
        type Background = crate::scene::Background;
        type Rect = crate::scene::Rect;
        type Point = crate::scene::Point;
        type Caret = crate::scene::Caret;
    }

    extern "Rust" {
        type Scene;
        #[cxx_name = "IsRelevantAttribute"]
        fn is_relevant_attribute(name: &[u8]) -> bool;
        #[allow(clippy::too_many_arguments)]
        #[cxx_name = "NewScene"]
        fn new_scene(
            records: &[Record],
            attributes: &[Attribute],
            ports: &[Port],
            clips: &[Clip],
            backgrounds: &[Background],
            strings: &[u8],
            caret: &Caret,
            truncated: bool,
        ) -> Box<Scene>;
        #[cxx_name = "Share"]
        fn share(self: &Scene) -> Box<Scene>;
        /// Before it is shared.
        #[cxx_name = "Follow"]
        fn follow(self: &mut Scene, earlier: &Scene);

        type TreeSender;
        #[cxx_name = "NewTreeSender"]
        fn new_tree_sender() -> Box<TreeSender>;
        /// `order` and `held` are as the browser process gives them.
        #[cxx_name = "Encode"]
        fn encode_tree(self: &mut TreeSender, scene: &Scene, order: &[u8], held: &[u8]) -> String;

        type FrameWatch;
        #[cxx_name = "NewFrameWatch"]
        fn new_frame_watch(before: Box<Scene>) -> Box<FrameWatch>;
        #[cxx_name = "Plan"]
        fn plan(self: &mut FrameWatch, is_goal: bool, key: u32, params: &[u8]) -> String;
        #[cxx_name = "RenewFence"]
        fn renew_fence(
            self: &mut FrameWatch,
            now: &Scene,
            terms: &[u8],
            has_stopped: bool,
        ) -> String;
        #[cxx_name = "IsFenced"]
        fn is_fenced(self: &FrameWatch, path: &[u32], is_pointer: bool) -> bool;
        #[cxx_name = "Node"]
        fn node(self: &FrameWatch, is_goal: bool) -> u32;
        #[cxx_name = "Surfaces"]
        fn surfaces(self: &FrameWatch, is_goal: bool) -> &[u32];
        #[cxx_name = "Points"]
        fn points(self: &FrameWatch, is_goal: bool, boxes: &[Rect], viewport: &Rect) -> Vec<Point>;
        #[cxx_name = "Accepts"]
        fn accepts(self: &FrameWatch, is_goal: bool, path: &[u32]) -> bool;
        #[cxx_name = "ObscuredBy"]
        fn obscured_by(self: &FrameWatch, is_goal: bool, path: &[u32]) -> String;
        #[cxx_name = "Keep"]
        fn keep(self: &mut FrameWatch, after: Box<Scene>);
        /// Compares the scene that was kept. Empty if there is none.
        #[cxx_name = "Compare"]
        fn compare(self: &mut FrameWatch, noise: &[u8]) -> String;

        #[cxx_name = "EncodeStale"]
        fn encode_stale() -> String;
        #[cxx_name = "DecodeOp"]
        fn decode_op(op: &[u8]) -> Op;
        #[cxx_name = "EncodeOutcome"]
        fn encode_outcome(outcome: &Outcome) -> String;
    }
}

fn is_relevant_attribute(name: &[u8]) -> bool {
    crate::scene::is_relevant_attribute(&text(name))
}

#[expect(clippy::too_many_arguments, reason = "cxx has no struct of slices")]
fn new_scene(
    records: &[Record],
    attributes: &[Attribute],
    ports: &[Port],
    clips: &[Clip],
    backgrounds: &[Background],
    strings: &[u8],
    caret: &Caret,
    truncated: bool,
) -> Box<Scene> {
    let scene = crate::scene::Scene::new(Facts {
        records: records.into(),
        attributes: attributes.into(),
        ports: ports.into(),
        clips: clips.into(),
        backgrounds: backgrounds.into(),
        strings: text(strings),
        caret: *caret,
        truncated,
    });
    Box::new(Scene(Arc::new(scene.into())))
}

struct Scene(Arc<Capture>);

impl Scene {
    fn share(&self) -> Box<Self> {
        Box::new(Self(self.0.clone()))
    }

    fn follow(&mut self, earlier: &Self) {
        if let Some(capture) = Arc::get_mut(&mut self.0) {
            capture.follow(&earlier.0);
        }
    }
}

#[derive(Default)]
struct TreeSender(Sent);

fn new_tree_sender() -> Box<TreeSender> {
    Box::default()
}

impl TreeSender {
    fn encode_tree(&mut self, scene: &Scene, order: &[u8], held: &[u8]) -> String {
        let (include_debug_info, include_links, keeps, is_fresh) =
            decode(order).unwrap_or_default();
        let tree = scene.0.tree(&build!(ReadParams { include_debug_info, include_links }));
        if keeps {
            let (edition, tree) = self.0.next(tree, decode(held), is_fresh);
            encode(&(Some(edition), &*tree))
        } else {
            encode(&((), &*tree.whole()))
        }
    }
}

/// A watch, and the scene that it is to compare next.
struct FrameWatch {
    watch: Watch,
    after: Option<Box<Scene>>,
}

#[expect(clippy::boxed_local, reason = "C++ can hold a Rust value only in a box")]
fn new_frame_watch(before: Box<Scene>) -> Box<FrameWatch> {
    Box::new(FrameWatch { watch: Watch::of(before.0), after: None })
}

fn role(is_goal: bool) -> Role {
    if is_goal { Role::Goal } else { Role::Target }
}

impl FrameWatch {
    fn plan(&mut self, is_goal: bool, key: u32, params: &[u8]) -> String {
        let plan = |params| self.watch.plan(role(is_goal), key, &params);
        encode(&action::parse(params).map_or_else(|_| Verdict::stale(), plan))
    }

    fn renew_fence(&mut self, now: &Scene, terms: &[u8], has_stopped: bool) -> String {
        let fenced = self.watch.renew_fence(&now.0, &decode(terms).unwrap_or_default());
        encode(&action::fence::Fenced { has_stopped, ..fenced })
    }

    fn is_fenced(&self, path: &[u32], is_pointer: bool) -> bool {
        self.watch.fence().holds(path, is_pointer)
    }

    fn node(&self, is_goal: bool) -> u32 {
        self.watch.node(role(is_goal))
    }

    fn surfaces(&self, is_goal: bool) -> &[u32] {
        &self.watch.aim(role(is_goal)).surfaces
    }

    fn points(&self, is_goal: bool, boxes: &[Rect], viewport: &Rect) -> Vec<Point> {
        self.watch.aim(role(is_goal)).points(boxes, *viewport)
    }

    fn accepts(&self, is_goal: bool, path: &[u32]) -> bool {
        self.watch.accepts(role(is_goal), path)
    }

    fn obscured_by(&self, is_goal: bool, path: &[u32]) -> String {
        encode(&self.watch.obscured_by(role(is_goal), path))
    }

    fn keep(&mut self, after: Box<Scene>) {
        self.after = Some(after);
    }

    fn compare(&mut self, noise: &[u8]) -> String {
        let ([restless, touched, styled], is_revised): ([Vec<Key>; 3], bool) =
            decode(noise).unwrap_or_default();
        let noise = Noise { restless: &restless, touched: &touched, styled: &styled, is_revised };
        self.after
            .take()
            .map(|after| encode(&self.watch.compare(&after.0, noise)))
            .unwrap_or_default()
    }
}

fn encode_stale() -> String {
    encode(&refusal::stale())
}

fn decode_op(op: &[u8]) -> bridge::Op {
    use action::key::{ALT, CONTROL, META, Press, SHIFT};
    use bridge::Op as Flat;
    let (op, held): (Option<Op>, u8) = decode(op).unwrap_or_default();
    let held = if let Some(Op::Key { press, .. }) = &op { press.modifiers } else { held };
    let [alt, control, meta, shift] = [ALT, CONTROL, META, SHIFT].map(|bit| held & bit != 0);
    let of = |kind| Flat {
        kind,
        is_secondary: false,
        count: 0,
        is_guarded: false,
        follows: false,
        at_once: false,
        text: String::new(),
        key: String::new(),
        code: String::new(),
        key_code: 0,
        alt,
        control,
        meta,
        shift,
        options: Vec::new(),
        x: 0.0,
        y: 0.0,
        files: Vec::new(),
    };
    let Some(op) = op else { return of(OpKind::None) };
    match op {
        Op::Show => of(OpKind::Show),
        Op::Reveal => of(OpKind::Reveal),
        Op::ScrollBy { x, y } => Flat { x, y, ..of(OpKind::ScrollBy) },
        Op::Hover => of(OpKind::Hover),
        Op::Press { is_secondary, count } => Flat { is_secondary, count, ..of(OpKind::Press) },
        Op::Release { is_secondary, count, is_guarded } => {
            Flat { is_secondary, count, is_guarded, ..of(OpKind::Release) }
        }
        Op::Grab => of(OpKind::Grab),
        Op::Abandon => of(OpKind::Abandon),
        Op::Shut => Flat { is_guarded: true, ..of(OpKind::Abandon) },
        Op::OfferFiles(_) => of(OpKind::OfferFiles),
        Op::Carry { .. } | Op::Drop | Op::Wheel { .. } | Op::DropFiles(_) => of(OpKind::None),
        Op::Focus => of(OpKind::Focus),
        Op::CaretToEnd => of(OpKind::CaretToEnd),
        Op::Key { press: Press { key, code, key_code, text, .. }, guards_text, follows } => {
            Flat { key, code, key_code, text, is_guarded: guards_text, follows, ..of(OpKind::Key) }
        }
        Op::ReplaceText { text, at_once } => Flat { text, at_once, ..of(OpKind::ReplaceText) },
        Op::SelectRange([start, end]) => {
            Flat { options: vec![start.0, start.1, end.0, end.1], ..of(OpKind::SelectRange) }
        }
        Op::Compose(text) => Flat { text, ..of(OpKind::Compose) },
        Op::Paste(text) => Flat { text, ..of(OpKind::Paste) },
        Op::ReadValue => of(OpKind::ReadValue),
        Op::PickValue(text) => Flat { text, ..of(OpKind::PickValue) },
        Op::Commit => of(OpKind::Commit),
        Op::Select(options) => Flat { options, ..of(OpKind::Select) },
        Op::SetFiles(files) => Flat { files, ..of(OpKind::SetFiles) },
    }
}

fn encode_outcome(outcome: &bridge::Outcome) -> String {
    let &bridge::Outcome {
        kind,
        is_under_pointer,
        is_gone,
        has_moved,
        went_on_blur,
        length,
        max_length,
        width,
        has_twin,
        value,
    } = outcome;
    encode(&match kind {
        OutcomeKind::Done => Outcome::Done,
        OutcomeKind::Scrolled => Outcome::Scrolled,
        OutcomeKind::Pressed => {
            Outcome::Pressed(AfterPress { is_under_pointer, is_gone, has_moved, went_on_blur })
        }
        OutcomeKind::FocusOnTarget => Outcome::Focused(Focus::Target),
        OutcomeKind::FocusNearby => Outcome::Focused(Focus::Nearby),
        OutcomeKind::FocusElsewhere => Outcome::Focused(Focus::Elsewhere),
        OutcomeKind::Value => Outcome::Value(value.is_finite().then_some(value)),
        OutcomeKind::Stopped => Outcome::Stopped,
        OutcomeKind::FocusLeft => Outcome::FocusLeft(Holder {
            length,
            max_length: max_length.try_into().ok(),
            width,
            has_twin,
        }),
        OutcomeKind::Diverted => Outcome::Diverted,
        OutcomeKind::Cancelled => Outcome::Cancelled,
        OutcomeKind::Gone => Outcome::Gone,
        _ => Outcome::Unseen,
    })
}
