# Written by client/schema/generate.py. Change its sources, and run it.
"""What the calls take and give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Required, TypeAlias, TypedDict

from msgspec import Struct, field

NodeId: TypeAlias = int
"""Names a node. It is stable for the element's life, and never reused for another element of the same page, in this document or a later one."""


Action: TypeAlias = Literal["click", "double_click", "right_click", "mousemove", "focus", "input", "input_submit", "type", "keydown", "change", "select", "scroll", "drag", "upload", "select_text", "replace"]
"""Something to do to a node."""


Modifier: TypeAlias = Literal["Alt", "Control", "Meta", "Shift"]
"""A key that is held during a pointer action."""


Code: TypeAlias = Literal["stale_id", "disabled", "readonly", "inert", "obscured", "unsupported", "missing_argument", "invalid_value", "cancelled", "dialog_open", "crashed", "hung", "outcome_unknown", "forbidden"]
"""Why an action failed. Only after `outcome_unknown` may it have been delivered in full."""


PageState: TypeAlias = Literal["settled", "loading", "blocked", "timeout", "unknown"]
"""Whether what an action started has ended."""


EffectKind: TypeAlias = Literal["navigation", "new_target", "same_page_mutation", "value_changed", "focus_changed", "download", "dialog", "file_chooser", "scrolled", "failed", "no_op"]
"""The kinds of effect."""


class SelectOption(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """One option of a native select, or one suggestion for a field."""

    text: str
    """What a person reads."""
    value: str
    """What the `select` action takes."""
    selected: bool
    """It is chosen."""
    disabled: bool
    """It cannot be chosen."""
    group: str | None = None
    """The label of its group."""


class Scroll(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """How far a scroller is scrolled and how far it goes, in CSS pixels. Zeros are omitted."""

    x: int | None = None
    """From the left end."""
    y: int | None = None
    """From the top."""
    max_x: int | None = None
    """The greatest `x`."""
    max_y: int | None = None
    """The greatest `y`."""


class Bounds(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """A box in CSS pixels, from the origin of its own frame's document."""

    x: int
    """Its left edge."""
    y: int
    """Its top edge."""
    width: int
    """Its width."""
    height: int
    """Its height."""


class Node(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """Something that a person can see or use. Empty and false fields are omitted, except `checked`, `expanded` and `pressed` on a node that has that state."""

    id: NodeId | None = None
    """Absent only in the empty content of a page that cannot be read."""
    role: str | None = None
    """An ARIA role name. Plain text and plain groups have none."""
    text: str | None = None
    """Its own text; for a button, link or heading, its name."""
    label: str | None = None
    """A control's or container's name."""
    placeholder: str | None = None
    """A field's hint."""
    value: str | None = None
    """The live value, unless it is a secret."""
    filled: bool | None = None
    """A secret field holds a value."""
    action: list[Action] = field(default_factory=list)
    """What is particular to this node and possible now."""
    options: list[SelectOption] = field(default_factory=list)
    """A native select's options, or a field's suggestions."""
    multiple: bool | None = None
    """Several options or files can be chosen."""
    checked: Any = None
    """`true`, `false` or `"mixed"`."""
    expanded: bool | None = None
    """On a node that can be expanded."""
    pressed: bool | None = None
    """On a toggle button."""
    selected: bool | None = None
    """A chosen tab, option, row or cell."""
    current: str | None = None
    """It is the current one of its set: `true`, `page`, `step`, `location`, `date` or `time`."""
    sort: str | None = None
    """How its column or row is sorted: `ascending`, `descending` or `other`."""
    col_span: int | None = None
    """The columns that a cell takes, if more than one."""
    row_span: int | None = None
    """The rows that a cell takes, if more than one."""
    disabled: bool | None = None
    """It cannot be used now."""
    readonly: bool | None = None
    """Its value cannot be edited."""
    required: bool | None = None
    """Its form needs a value here."""
    focused: bool | None = None
    """It has the keyboard focus."""
    modal: bool | None = None
    """It blocks the rest of the page."""
    inert: bool | None = None
    """It is visible, but takes no input."""
    type: str | None = None
    """An input's type, where its role does not tell."""
    level: int | None = None
    """A heading's or tree item's level."""
    min: str | None = None
    """The lowest value, in the format of `value`."""
    max: str | None = None
    """The highest value, in the format of `value`."""
    step: str | None = None
    """The distance between two values that it takes."""
    max_length: int | None = None
    """The longest value, in UTF-16 code units."""
    invalid: str | None = None
    """The validation message of a field that the user has touched or submitted."""
    scroll: Scroll | None = None
    """On a scroller with more to show."""
    href: str | None = None
    """A link's address, with `includeLinks`."""
    target_id: str | None = None
    """On a frame that could not be inlined: the target to attach to and read."""
    bounds: Bounds | None = None
    """Its box, with `includeDebugInfo`."""
    tag: str | None = None
    """Its tag name, with `includeDebugInfo`."""
    backend_node_id: int | None = None
    """Its id in the DOM domain, with `includeDebugInfo`, in the page's own process."""
    children: list[Node] = field(default_factory=list)
    """In reading order."""
    child_ids: list[NodeId] = field(default_factory=list)
    """In a delta, in place of `children`."""


class Download(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """A download that has begun."""

    guid: str
    """Its id in the Browser domain's download events."""
    url: str
    """Where it comes from."""
    suggested_filename: str
    """The name that the server or the page proposes."""


class SentRequest(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """A request that an action sent, and how it ended."""

    method: str
    """The HTTP method; `SEND` for a message on a WebSocket."""
    url: str
    """Its address without credentials, query and fragment, which may hold secrets."""
    status: int | None = None
    """The HTTP status, once there is one."""
    challenge: str | None = None
    """What a 401 or 407 asks for."""
    error: str | None = None
    """Why there was no response."""
    pending: bool | None = None
    """It has not ended."""


Selection: TypeAlias = Literal["none", "caret", "range"]
"""What an action left in place of the earlier caret or selection."""


class Effect(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """One thing that an action caused."""

    action: Action
    """The action."""
    target_node_id: NodeId
    """The node that it was aimed at."""
    page_state: PageState
    """Whether more may follow."""
    uncertain: bool | None = None
    """The host cannot tell whether this action, an earlier one or the page itself caused it."""
    effect: EffectKind
    """What happened."""
    before_url: str | None = None
    """For `navigation`: the address before the action."""
    after_url: str | None = None
    """For `navigation`: the address now."""
    same_document: bool | None = None
    """For `navigation`: the document stayed."""
    new_target_id: str | None = None
    """For `new_target`: the target to attach to."""
    url: str | None = None
    """For `new_target`: the address that it opened with."""
    added: list[str] = field(default_factory=list)
    """For `same_page_mutation`: excerpts of text that came, even if it has gone again."""
    removed: list[str] = field(default_factory=list)
    """For `same_page_mutation`: excerpts of text that went."""
    restyled: bool | None = None
    """For `same_page_mutation`: only looks changed, such as an icon, a class or a style."""
    node_id: NodeId | None = None
    """For `value_changed`: the control, which need not be the action's target."""
    before_value: str | None = None
    """For `value_changed`, unless the value is a secret."""
    after_value: str | None = None
    """For `value_changed`, unless the value is a secret."""
    focused_id: NodeId | None = None
    """For `focus_changed`: the node that has the focus; the root when none in the tree does."""
    download: Download | None = None
    """For `download`."""
    dialog_type: str | None = None
    """For `dialog`: `alert`, `confirm`, `prompt` or `beforeunload`."""
    message: str | None = None
    """For `dialog`: what it says."""
    input_id: NodeId | None = None
    """For `file_chooser`: the file input to upload to."""
    reason: str | None = None
    """For `failed`: the cause and the next step."""
    code: Code | None = None
    """For `failed`."""


class Launch(TypedDict, total=False):
    """Which browser to start, and how."""

    browser: str | PathLike[str] | None
    """The browser's program. By default it is `ACE_BROWSER`, or one that is installed."""
    headed: bool | None
    """Shows its window."""
    profile: str | PathLike[str] | None
    """A profile folder to use and keep."""
    browser_args: Sequence[str] | None
    """Further flags for it."""


class Settings(TypedDict, total=False):
    """What holds for all pages of a context."""

    isolated: bool | None
    """Works apart from the browser's other tabs and cookies. A new context always does."""
    tab: str | None
    """With `connect("chrome")`: works in the one tab that has this in its title or address."""
    window: str | None
    """Or in all the tabs of the one window that has such a tab."""
    viewport: Sequence[int] | None
    """Width and height in CSS pixels; 1280 by 720 unless there is a window."""
    locale: str | None
    """A language tag, such as `nb-NO`."""
    timezone: str | None
    """An IANA name, such as `Asia/Tokyo`."""
    user_agent: str | None
    """In place of the browser's own."""
    proxy: str | None
    """`SCHEME://[USER:PASSWORD@]HOST:PORT`, for every request."""
    headers: Mapping[str, str] | None
    """For the requests to the first origin that is opened."""
    header_origins: Sequence[str] | None
    """The origins that get the headers instead."""
    state: str | PathLike[str] | None
    """Saved logins to start with, in Playwright's `storageState` format."""
    trace: str | PathLike[str] | None
    """A folder in which to record every step."""
    policy: str | PathLike[str] | None
    """A policy file that binds every call."""
    downloads: str | PathLike[str] | None
    """Where downloads go. Without it they are denied."""
    uploads: Sequence[str | PathLike[str]] | None
    """The folders that uploads may come from."""
    secrets: Sequence[str] | None
    """The environment variables whose values a step can write as its `secret`."""


Verb: TypeAlias = Literal["click", "double_click", "right_click", "mousemove", "focus", "input", "input_submit", "type", "keydown", "change", "select", "scroll", "drag", "upload", "open", "back", "reload", "stop", "wait", "wait_gone", "wait_download", "find", "select_text", "replace", "forward", "read", "screenshot", "eval"]
"""What a step does."""


class Step(TypedDict, total=False):
    """One thing to do."""

    action: Required[Verb]
    """What to do."""
    id: NodeId | None
    """The target's id."""
    name: str | None
    """The target's name."""
    role: str | None
    """The target's role."""
    near: str | None
    """Text in the target's row, card or section."""
    text: str | None
    """What to write, wait for, find or run."""
    key: str | None
    """A key such as `Escape`, or a chord such as `Control+a`."""
    value: str | None
    """The option to choose, or the new words."""
    values: Sequence[str] | None
    """The whole set of options to choose."""
    delta_x: float | None
    """CSS pixels to scroll to the right."""
    delta_y: float | None
    """CSS pixels to scroll down."""
    to_id: NodeId | None
    """The id of the node to drop on."""
    to_name: str | None
    """The name of the node to drop on."""
    files: Sequence[str | PathLike[str]] | None
    """The files to upload, or the one to save a picture in."""
    url: str | None
    """The address to open."""
    timeout_ms: int | None
    """How long to wait, in place of the default."""
    css: str | None
    """The target's CSS selector."""
    exact: bool | None
    """Takes only the whole name."""
    x: float | None
    """Where to point: CSS pixels from the left edge of the target or, with none, of the viewport."""
    y: float | None
    """The same, from the top edge."""
    to_x: float | None
    """Where a drag ends: from the left edge of the node to drop on or, with none, like `x`."""
    to_y: float | None
    """The same, from the top edge."""
    modifiers: Sequence[Modifier] | None
    """Keys to hold during a pointer action."""
    marks: bool | None
    """Draws the controls' ids on a picture."""
    full: bool | None
    """Takes a picture of the whole page."""
    secret: str | None
    """In place of `text`: the name of one of the context's `secrets`."""


Field: TypeAlias = Literal["id", "name", "text", "value", "state", "options", "href"]
"""A part of a node that a read can keep."""


Change: TypeAlias = Literal["added", "updated", "removed", "moved", "landmark"]
"""What happened to a line since the last read."""


class Line(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """A line of a view."""

    id: NodeId
    """The node that it shows; zero for a remark."""
    text: str
    """Its text, with its indentation."""
    change: Change | None = None
    """In a view of changes."""


class View(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """Lines for a model."""

    text: str
    """All of it, as a model reads it."""
    lines: list[Line]
    """What fits the budget."""
    more: int
    """How many lines did not fit."""

    def __str__(self) -> str:
        return self.text


Delivery: TypeAlias = Literal["dispatched", "refused", "unknown"]
"""Whether a step reached the page. After `unknown` it may have."""


Postcondition: TypeAlias = Literal["verified", "unchanged", "differs", "unverifiable"]
"""Whether a control is as a step should have left it."""


class Failure(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """What went wrong."""

    code: str
    """A stable name for the kind of cause."""
    message: str
    """The cause and the next step."""


class StepResult(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """What came of one step."""

    action: Verb
    """What was asked for."""
    id: NodeId | None = None
    """The node that the target resolved to."""
    label: str | None = None
    """That node's name."""
    delivery: Delivery
    """Whether it reached the page."""
    synthetic: bool | None = None
    """The bridge had no trusted route, and fired the events by script."""
    error: Failure | None = None
    """Why it was refused, or what went wrong afterwards."""
    postcondition: Postcondition
    """Whether the control is as the step should have left it."""
    retry_safe: bool
    """Doing it again cannot do anything twice."""
    effects: list[Effect]
    """What it caused."""
    status: int | None = None
    """The HTTP status of the document that it led to, if that is 400 or more."""
    challenge: str | None = None
    """What that document's 401 or 407 asks for."""
    requests: list[SentRequest] = field(default_factory=list)
    """The requests that it sent."""
    exceptions: list[str] = field(default_factory=list)
    """The uncaught exceptions that it caused."""
    selection: Selection | None = None
    """It moved the caret or the selection."""
    messages: list[str] = field(default_factory=list)
    """Text that came and went again, validation messages, and the fate of downloads."""
    downloads: list[str] = field(default_factory=list)
    """The paths of the downloads that have been saved."""
    inexact: bool | None = None
    """No node had the whole name, and `label` is the one that was taken for it."""
    value: Any = None
    """What a script came to."""


class Receipt(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """What came of some steps, and the page afterwards."""

    text: str
    """All of it, as a model reads it."""
    ok: bool
    """Every step ran, and none failed."""
    steps: list[StepResult]
    """The steps that ran, in order. Only the last can have failed."""
    skipped: int
    """How many were not run, after a failure."""
    effects: list[Effect]
    """The effects of the last step that ran."""
    view: View
    """What changed, or the page itself if it is a new one, or what the steps have found."""
    error: Failure | None = None
    """What went wrong after the steps, such as saving a picture."""

    def __str__(self) -> str:
        return self.text


class Tree(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """A page as the protocol gives it."""

    url: str
    """The document's address."""
    title: str | None = None
    """Its title."""
    ready: bool
    """Whether it has been stable."""
    status: int | None = None
    """Its HTTP status, if that is 400 or more."""
    challenge: str | None = None
    """What a 401 or 407 asks for."""
    content: Node
    """The root."""
    truncated: bool | None = None
    """A stated limit cut the tree."""


class Tab(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """An open tab."""

    target_id: str
    """What `attach` takes."""
    title: str
    """Its title."""
    url: str
    """Its address."""
