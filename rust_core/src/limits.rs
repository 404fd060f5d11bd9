//! Every limit and deadline. docs/limits.md states them for users.

/// Nodes of one frame's scene. A host stops there and marks the scene truncated.
pub const SCENE_NODES: usize = 1_000_000;
/// Bytes of one frame's strings. A host stops there and marks the scene truncated.
pub const SCENE_TEXT: usize = 64 << 20;
/// Bytes of one node's text or value.
pub const NODE_TEXT: usize = 1 << 20;
/// Bytes of a computed name, and of any attribute that a node repeats.
pub const NAME: usize = 2_000;
/// Options listed for one select. The rest can still be chosen.
pub const OPTIONS: usize = crate::wire::LISTED_OPTIONS;
/// Levels of the tree.
pub const DEPTH: usize = 48;
/// Entries of `dropped`.
pub const DROPPED: usize = 1_000;
/// Ids remembered for one document. Past it, those missing from the latest read go stale.
pub const IDS: usize = 2_000_000;

/// Earlier revisions from which a session can have a delta...
pub const REVISIONS: usize = 64;
/// ...while no more nodes than this have changed in them. The one before the latest always stays.
pub const PAST_NODES: usize = 10_000;

/// Characters of one `type` action.
pub const TYPED: usize = 10_000;
/// Lines of an `input` that go in as if typed. Blink lays the field out after each, so more go in as
/// one piece.
pub const LINES_TYPED: usize = 50;
/// Files of one `upload`.
pub const FILES: usize = 32;

/// Entries of `added` and of `removed`; also the most effects of one kind.
pub const EXCERPTS: usize = 16;
/// Bytes of one excerpt.
pub const EXCERPT: usize = 200;

/// A page that has not answered for this long is hung.
pub const HUNG_MS: u32 = 5_000;
/// A frame in another process that has not answered for this long is left out.
pub const FRAME_MS: u32 = 2_000;
/// The longest `waitMs` and `waitForReadyMs`.
pub const WAIT_MS: u32 = 120_000;
/// A document is ready this long after it was created, whatever it is still waiting for.
pub const READY_CAP_MS: f64 = 5_000.0;
/// An action waits for a timer, a task or an animation of its own that takes at most this long.
pub const DELAY_MS: f64 = 1_500.0;
/// A timer of at most this delay is pending work, also where it may not be an action's.
pub const SHORT_TIMER_MS: f64 = 500.0;
/// How long after an action's last input its fence still stops what the page's scripts press.
pub const FENCE_MS: u32 = 2_000;
