//! The core's part in a renderer: scenes, plans and comparisons.

use bridge::{Planned, StepKind};

use super::{encode, text};
use crate::action::{self, Plan, Step, aim};
use crate::effects::{Noise, Progress, Rhythms, Watch, awaits};
use crate::readiness::Activity;
use crate::scene::{Attribute, Background, Clip, Facts, Point, Port, Record, Rect, Scene};
use crate::tree::FrameTree;
use crate::wire::ReadParams;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// The variants of the core's `Step`.
    enum StepKind {
        Hover,
        Click,
        Drag,
        Reveal,
        Focus,
        ReplaceText,
        PickValue,
        CaretToEnd,
        Press,
        Commit,
        Select,
        ScrollBy,
        SetFiles,
    }

    /// A `Step`, with the fields of all variants.
    struct Step {
        kind: StepKind,
        is_secondary: bool,
        count: u8,
        strict: bool,
        text: String,
        key: String,
        code: String,
        key_code: u8,
        alt: bool,
        control: bool,
        meta: bool,
        shift: bool,
        options: Vec<u32>,
        x: f32,
        y: f32,
        files: Vec<String>,
    }

    #[derive(Default)]
    struct Planned {
        label: String,
        refusal: String,
        /// The nodes to aim at, for an action with the pointer.
        surfaces: Vec<u32>,
        steps: Vec<Step>,
    }

    extern "C++" {
        include!("ace/rust_core/src/scene/records.rs.h");
        include!("ace/rust_core/src/signals.rs.h");
        type Record = crate::scene::Record;
        type Attribute = crate::scene::Attribute;
        type Port = crate::scene::Port;
        type Clip = crate::scene::Clip;
        type Background = crate::scene::Background;
        type Rect = crate::scene::Rect;
        type Point = crate::scene::Point;
        type Activity = crate::signals::Activity;
        type Progress = crate::signals::Progress;
    }

    extern "Rust" {
        type Scene;
        #[cxx_name = "IsRelevantAttribute"]
        fn is_relevant_attribute(name: &[u8]) -> bool;
        #[cxx_name = "NewScene"]
        fn new_scene(
            records: &[Record],
            attributes: &[Attribute],
            ports: &[Port],
            clips: &[Clip],
            backgrounds: &[Background],
            strings: &[u8],
            truncated: bool,
        ) -> Box<Scene>;
        #[cxx_name = "EncodeTree"]
        fn encode_tree(scene: &Scene, include_debug_info: bool, include_links: bool) -> String;

        type FrameWatch;
        #[cxx_name = "NewFrameWatch"]
        fn new_frame_watch(before: Box<Scene>) -> Box<FrameWatch>;
        #[cxx_name = "Plan"]
        fn plan(self: &mut FrameWatch, target: u32, params: &[u8]) -> Planned;
        #[cxx_name = "Accepts"]
        fn accepts(self: &FrameWatch, path: &[u32]) -> bool;
        #[cxx_name = "ObscuredBy"]
        fn obscured_by(self: &FrameWatch, path: &[u32]) -> String;
        #[cxx_name = "Compare"]
        fn compare(
            self: &mut FrameWatch,
            after: &Scene,
            restless: &[u32],
            touched: &[u32],
        ) -> String;
        #[cxx_name = "PointsOf"]
        fn points_of(boxes: &[Rect], viewport: &Rect) -> Vec<Point>;

        type Rhythms;
        #[cxx_name = "NewRhythms"]
        fn new_rhythms() -> Box<Rhythms>;
        #[cxx_name = "Note"]
        fn record(self: &mut Rhythms, node: u32, now_ms: f64);
        #[cxx_name = "Expects"]
        fn expects(self: &Rhythms, node: u32, now_ms: f64) -> bool;

        #[cxx_name = "Awaits"]
        fn awaits(length_ms: f64, since_cause_ms: f64) -> bool;
        #[cxx_name = "EncodeActivity"]
        fn encode_activity(activity: &Activity) -> String;
        #[cxx_name = "EncodeProgress"]
        fn encode_progress(progress: &Progress) -> String;
    }
}

fn is_relevant_attribute(name: &[u8]) -> bool {
    crate::scene::is_relevant_attribute(&text(name))
}

fn new_scene(
    records: &[Record],
    attributes: &[Attribute],
    ports: &[Port],
    clips: &[Clip],
    backgrounds: &[Background],
    strings: &[u8],
    truncated: bool,
) -> Box<Scene> {
    Box::new(Scene::new(Facts {
        records: records.into(),
        attributes: attributes.into(),
        ports: ports.into(),
        clips: clips.into(),
        backgrounds: backgrounds.into(),
        strings: text(strings),
        truncated,
    }))
}

fn encode_tree(scene: &Scene, include_debug_info: bool, include_links: bool) -> String {
    encode(&FrameTree::of(scene, &build!(ReadParams { include_debug_info, include_links })))
}

/// A watch, and the plan that it made last.
struct FrameWatch {
    watch: Watch,
    aim: aim::Aim,
}

#[expect(clippy::boxed_local, reason = "C++ can hold a Rust value only in a box")]
fn new_frame_watch(before: Box<Scene>) -> Box<FrameWatch> {
    Box::new(FrameWatch { watch: Watch::new(*before), aim: aim::Aim::default() })
}

impl FrameWatch {
    fn plan(&mut self, target: u32, params: &[u8]) -> Planned {
        let Ok(params) = action::parse(params) else {
            return Planned {
                refusal: encode(&crate::page::refusal::stale()),
                ..Planned::default()
            };
        };
        match self.watch.plan(target, &params) {
            (label, Err(refusal)) => {
                Planned { label, refusal: encode(&refusal), ..Planned::default() }
            }
            (label, Ok(Plan { aim, steps })) => {
                self.aim = aim.unwrap_or_default();
                let files = params.files.unwrap_or_default();
                let steps = steps.into_iter().map(|step| flatten(step, &files)).collect();
                Planned {
                    label,
                    refusal: String::new(),
                    surfaces: self.aim.surfaces.clone(),
                    steps,
                }
            }
        }
    }

    fn accepts(&self, path: &[u32]) -> bool {
        self.aim.accepts(path)
    }

    fn obscured_by(&self, path: &[u32]) -> String {
        encode(&self.watch.obscured_by(path))
    }

    fn compare(&mut self, after: &Scene, restless: &[u32], touched: &[u32]) -> String {
        encode(&self.watch.compare(after, Noise { restless, touched }))
    }
}

fn flatten(step: Step, files: &[String]) -> bridge::Step {
    use action::key::{ALT, CONTROL, META, SHIFT};
    let of = |kind| bridge::Step {
        kind,
        is_secondary: false,
        count: 0,
        strict: false,
        text: String::new(),
        key: String::new(),
        code: String::new(),
        key_code: 0,
        alt: false,
        control: false,
        meta: false,
        shift: false,
        options: Vec::new(),
        x: 0.0,
        y: 0.0,
        files: Vec::new(),
    };
    match step {
        Step::Hover => of(StepKind::Hover),
        Step::Click { is_secondary, count } => {
            bridge::Step { is_secondary, count, ..of(StepKind::Click) }
        }
        Step::Drag => of(StepKind::Drag),
        Step::Reveal => of(StepKind::Reveal),
        Step::Focus { strict } => bridge::Step { strict, ..of(StepKind::Focus) },
        Step::ReplaceText(text) => bridge::Step { text, ..of(StepKind::ReplaceText) },
        Step::PickValue(text) => bridge::Step { text, ..of(StepKind::PickValue) },
        Step::CaretToEnd => of(StepKind::CaretToEnd),
        Step::Press(action::key::Press { key, code, key_code, text, modifiers }) => {
            let [alt, control, meta, shift] =
                [ALT, CONTROL, META, SHIFT].map(|bit| modifiers & bit != 0);
            bridge::Step {
                key,
                code,
                key_code,
                text,
                alt,
                control,
                meta,
                shift,
                ..of(StepKind::Press)
            }
        }
        Step::Commit => of(StepKind::Commit),
        Step::Select(options) => bridge::Step { options, ..of(StepKind::Select) },
        Step::ScrollBy { x, y } => bridge::Step { x, y, ..of(StepKind::ScrollBy) },
        Step::SetFiles => bridge::Step { files: files.into(), ..of(StepKind::SetFiles) },
    }
}

fn points_of(boxes: &[Rect], viewport: &Rect) -> Vec<Point> {
    aim::points(boxes, *viewport)
}

fn new_rhythms() -> Box<Rhythms> {
    Box::default()
}

fn encode_activity(activity: &Activity) -> String {
    encode(activity)
}

fn encode_progress(progress: &Progress) -> String {
    encode(progress)
}
