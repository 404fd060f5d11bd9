// Written by client/schema/generate.py. Change its sources, and run it.

/** Names a node. It is stable for the element's life, and never reused for another element of the same page, in this document or a later one. */
export type NodeId = number;

/** Something to do to a node. */
export type Action = 'click' | 'double_click' | 'right_click' | 'mousemove' | 'focus' | 'input' | 'input_submit' | 'type' | 'keydown' | 'change' | 'select' | 'scroll' | 'drag' | 'upload' | 'select_text' | 'replace';

/** A key that is held during a pointer action. */
export type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift';

/** Why an action failed. Only after `outcome_unknown` may it have been delivered in full. */
export type Code = 'stale_id' | 'disabled' | 'readonly' | 'inert' | 'obscured' | 'unsupported' | 'missing_argument' | 'invalid_value' | 'cancelled' | 'dialog_open' | 'crashed' | 'hung' | 'outcome_unknown' | 'forbidden';

/** Whether what an action started has ended. */
export type PageState = 'settled' | 'loading' | 'blocked' | 'timeout' | 'unknown';

/** The kinds of effect. */
export type EffectKind = 'navigation' | 'new_target' | 'same_page_mutation' | 'value_changed' | 'focus_changed' | 'download' | 'dialog' | 'file_chooser' | 'scrolled' | 'failed' | 'no_op';

/** One option of a native select, or one suggestion for a field. */
export interface SelectOption {
  /** What a person reads. */
  text: string;
  /** What the `select` action takes. */
  value: string;
  /** It is chosen. */
  selected: boolean;
  /** It cannot be chosen. */
  disabled: boolean;
  /** The label of its group. */
  group?: string;
}

/** How far a scroller is scrolled and how far it goes, in CSS pixels. Zeros are omitted. */
export interface Scroll {
  /** From the left end. */
  x?: number;
  /** From the top. */
  y?: number;
  /** The greatest `x`. */
  maxX?: number;
  /** The greatest `y`. */
  maxY?: number;
}

/** A box in CSS pixels, from the origin of its own frame's document. */
export interface Bounds {
  /** Its left edge. */
  x: number;
  /** Its top edge. */
  y: number;
  /** Its width. */
  width: number;
  /** Its height. */
  height: number;
}

/** Something that a person can see or use. Empty and false fields are omitted, except `checked`, `expanded` and `pressed` on a node that has that state. */
export interface Node {
  /** Absent only in the empty content of a page that cannot be read. */
  id?: NodeId;
  /** An ARIA role name. Plain text and plain groups have none. */
  role?: string;
  /** Its own text; for a button, link or heading, its name. */
  text?: string;
  /** A control's or container's name. */
  label?: string;
  /** A field's hint. */
  placeholder?: string;
  /** The live value, unless it is a secret. */
  value?: string;
  /** A secret field holds a value. */
  filled?: boolean;
  /** What is particular to this node and possible now. */
  action?: Action[];
  /** A native select's options, or a field's suggestions. */
  options?: SelectOption[];
  /** Several options or files can be chosen. */
  multiple?: boolean;
  /** `true`, `false` or `"mixed"`. */
  checked?: unknown;
  /** On a node that can be expanded. */
  expanded?: boolean;
  /** On a toggle button. */
  pressed?: boolean;
  /** A chosen tab, option, row or cell. */
  selected?: boolean;
  /** It is the current one of its set: `true`, `page`, `step`, `location`, `date` or `time`. */
  current?: string;
  /** How its column or row is sorted: `ascending`, `descending` or `other`. */
  sort?: string;
  /** The columns that a cell takes, if more than one. */
  colSpan?: number;
  /** The rows that a cell takes, if more than one. */
  rowSpan?: number;
  /** It cannot be used now. */
  disabled?: boolean;
  /** Its value cannot be edited. */
  readonly?: boolean;
  /** Its form needs a value here. */
  required?: boolean;
  /** It has the keyboard focus. */
  focused?: boolean;
  /** It blocks the rest of the page. */
  modal?: boolean;
  /** It is visible, but takes no input. */
  inert?: boolean;
  /** An input's type, where its role does not tell. */
  type?: string;
  /** A heading's or tree item's level. */
  level?: number;
  /** The lowest value, in the format of `value`. */
  min?: string;
  /** The highest value, in the format of `value`. */
  max?: string;
  /** The distance between two values that it takes. */
  step?: string;
  /** The longest value, in UTF-16 code units. */
  maxLength?: number;
  /** The validation message of a field that the user has touched or submitted. */
  invalid?: string;
  /** On a scroller with more to show. */
  scroll?: Scroll;
  /** A link's address, with `includeLinks`. */
  href?: string;
  /** On a frame that could not be inlined: the target to attach to and read. */
  targetId?: string;
  /** Its box, with `includeDebugInfo`. */
  bounds?: Bounds;
  /** Its tag name, with `includeDebugInfo`. */
  tag?: string;
  /** Its id in the DOM domain, with `includeDebugInfo`, in the page's own process. */
  backendNodeId?: number;
  /** In reading order. */
  children?: Node[];
  /** In a delta, in place of `children`. */
  childIds?: NodeId[];
}

/** A download that has begun. */
export interface Download {
  /** Its id in the Browser domain's download events. */
  guid: string;
  /** Where it comes from. */
  url: string;
  /** The name that the server or the page proposes. */
  suggestedFilename: string;
}

/** A request that an action sent, and how it ended. */
export interface SentRequest {
  /** The HTTP method; `SEND` for a message on a WebSocket. */
  method: string;
  /** Its address without credentials, query and fragment, which may hold secrets. */
  url: string;
  /** The HTTP status, once there is one. */
  status?: number;
  /** What a 401 or 407 asks for. */
  challenge?: string;
  /** Why there was no response. */
  error?: string;
  /** It has not ended. */
  pending?: boolean;
}

/** What an action left in place of the earlier caret or selection. */
export type Selection = 'none' | 'caret' | 'range';

/** One thing that an action caused. */
export interface Effect {
  /** The action. */
  action: Action;
  /** The node that it was aimed at. */
  targetNodeId: NodeId;
  /** Whether more may follow. */
  pageState: PageState;
  /** The host cannot tell whether this action, an earlier one or the page itself caused it. */
  uncertain?: boolean;
  /** What happened. */
  effect: EffectKind;
  /** For `navigation`: the address before the action. */
  beforeUrl?: string;
  /** For `navigation`: the address now. */
  afterUrl?: string;
  /** For `navigation`: the document stayed. */
  sameDocument?: boolean;
  /** For `new_target`: the target to attach to. */
  newTargetId?: string;
  /** For `new_target`: the address that it opened with. */
  url?: string;
  /** For `same_page_mutation`: excerpts of text that came, even if it has gone again. */
  added?: string[];
  /** For `same_page_mutation`: excerpts of text that went. */
  removed?: string[];
  /** For `same_page_mutation`: only looks changed, such as an icon, a class or a style. */
  restyled?: boolean;
  /** For `value_changed`: the control, which need not be the action's target. */
  nodeId?: NodeId;
  /** For `value_changed`, unless the value is a secret. */
  beforeValue?: string;
  /** For `value_changed`, unless the value is a secret. */
  afterValue?: string;
  /** For `focus_changed`: the node that has the focus; the root when none in the tree does. */
  focusedId?: NodeId;
  /** For `download`. */
  download?: Download;
  /** For `dialog`: `alert`, `confirm`, `prompt` or `beforeunload`. */
  dialogType?: string;
  /** For `dialog`: what it says. */
  message?: string;
  /** For `file_chooser`: the file input to upload to. */
  inputId?: NodeId;
  /** For `failed`: the cause and the next step. */
  reason?: string;
  /** For `failed`. */
  code?: Code;
}

/** Which browser to start, and how. */
export interface Launch {
  /** The browser's program. By default it is `ACE_BROWSER`, or one that is installed. */
  browser?: string;
  /** Shows its window. */
  headed?: boolean;
  /** A profile folder to use and keep. */
  profile?: string;
  /** Further flags for it. */
  browserArgs?: string[];
}

/** What holds for all pages of a context. */
export interface Settings {
  /** Works apart from the browser's other tabs and cookies. A new context always does. */
  isolated?: boolean;
  /** With `connect("chrome")`: works in the one tab that has this in its title or address. */
  tab?: string;
  /** Or in all the tabs of the one window that has such a tab. */
  window?: string;
  /** Width and height in CSS pixels; 1280 by 720 unless there is a window. */
  viewport?: number[];
  /** A language tag, such as `nb-NO`. */
  locale?: string;
  /** An IANA name, such as `Asia/Tokyo`. */
  timezone?: string;
  /** In place of the browser's own. */
  userAgent?: string;
  /** `SCHEME://[USER:PASSWORD@]HOST:PORT`, for every request. */
  proxy?: string;
  /** For the requests to the first origin that is opened. */
  headers?: Record<string, string>;
  /** The origins that get the headers instead. */
  headerOrigins?: string[];
  /** Saved logins to start with, in Playwright's `storageState` format. */
  state?: string;
  /** A folder in which to record every step. */
  trace?: string;
  /** A policy file that binds every call. */
  policy?: string;
  /** Where downloads go. Without it they are denied. */
  downloads?: string;
  /** The folders that uploads may come from. */
  uploads?: string[];
  /** The environment variables whose values a step can write as its `secret`. */
  secrets?: string[];
}

/** What a step does. */
export type Verb = 'click' | 'double_click' | 'right_click' | 'mousemove' | 'focus' | 'input' | 'input_submit' | 'type' | 'keydown' | 'change' | 'select' | 'scroll' | 'drag' | 'upload' | 'open' | 'back' | 'reload' | 'stop' | 'wait' | 'wait_gone' | 'wait_download' | 'find' | 'select_text' | 'replace' | 'forward' | 'read' | 'screenshot' | 'eval';

/** One thing to do. */
export interface Step {
  /** What to do. */
  action: Verb;
  /** The target's id. */
  id?: NodeId;
  /** The target's name. */
  name?: string;
  /** The target's role. */
  role?: string;
  /** Text in the target's row, card or section. */
  near?: string;
  /** What to write, wait for, find or run. */
  text?: string;
  /** A key such as `Escape`, or a chord such as `Control+a`. */
  key?: string;
  /** The option to choose, or the new words. */
  value?: string;
  /** The whole set of options to choose. */
  values?: string[];
  /** CSS pixels to scroll to the right. */
  deltaX?: number;
  /** CSS pixels to scroll down. */
  deltaY?: number;
  /** The id of the node to drop on. */
  toId?: NodeId;
  /** The name of the node to drop on. */
  toName?: string;
  /** The files to upload, or the one to save a picture in. */
  files?: string[];
  /** The address to open. */
  url?: string;
  /** How long to wait, in place of the default. */
  timeoutMs?: number;
  /** The target's CSS selector. */
  css?: string;
  /** Takes only the whole name. */
  exact?: boolean;
  /** Where to point: CSS pixels from the left edge of the target or, with none, of the viewport. */
  x?: number;
  /** The same, from the top edge. */
  y?: number;
  /** Where a drag ends: from the left edge of the node to drop on or, with none, like `x`. */
  toX?: number;
  /** The same, from the top edge. */
  toY?: number;
  /** Keys to hold during a pointer action. */
  modifiers?: Modifier[];
  /** Draws the controls' ids on a picture. */
  marks?: boolean;
  /** Takes a picture of the whole page. */
  full?: boolean;
  /** In place of `text`: the name of one of the context's `secrets`. */
  secret?: string;
}

/** A part of a node that a read can keep. */
export type Field = 'id' | 'name' | 'text' | 'value' | 'state' | 'options' | 'href';

/** What happened to a line since the last read. */
export type Change = 'added' | 'updated' | 'removed' | 'moved' | 'landmark';

/** A line of a view. */
export interface Line {
  /** The node that it shows; zero for a remark. */
  id: NodeId;
  /** Its text, with its indentation. */
  text: string;
  /** In a view of changes. */
  change?: Change;
}

/** Lines for a model. */
export interface View {
  /** All of it, as a model reads it. */
  text: string;
  /** What fits the budget. */
  lines: Line[];
  /** How many lines did not fit. */
  more: number;
}

/** Whether a step reached the page. After `unknown` it may have. */
export type Delivery = 'dispatched' | 'refused' | 'unknown';

/** Whether a control is as a step should have left it. */
export type Postcondition = 'verified' | 'unchanged' | 'differs' | 'unverifiable';

/** What went wrong. */
export interface Failure {
  /** A stable name for the kind of cause. */
  code: string;
  /** The cause and the next step. */
  message: string;
}

/** What came of one step. */
export interface StepResult {
  /** What was asked for. */
  action: Verb;
  /** The node that the target resolved to. */
  id?: NodeId;
  /** That node's name. */
  label?: string;
  /** Whether it reached the page. */
  delivery: Delivery;
  /** The bridge had no trusted route, and fired the events by script. */
  synthetic?: boolean;
  /** Why it was refused, or what went wrong afterwards. */
  error?: Failure;
  /** Whether the control is as the step should have left it. */
  postcondition: Postcondition;
  /** Doing it again cannot do anything twice. */
  retrySafe: boolean;
  /** What it caused. */
  effects: Effect[];
  /** The HTTP status of the document that it led to, if that is 400 or more. */
  status?: number;
  /** What that document's 401 or 407 asks for. */
  challenge?: string;
  /** The requests that it sent. */
  requests?: SentRequest[];
  /** The uncaught exceptions that it caused. */
  exceptions?: string[];
  /** It moved the caret or the selection. */
  selection?: Selection;
  /** Text that came and went again, validation messages, and the fate of downloads. */
  messages?: string[];
  /** The paths of the downloads that have been saved. */
  downloads?: string[];
  /** No node had the whole name, and `label` is the one that was taken for it. */
  inexact?: boolean;
  /** What a script came to. */
  value?: unknown;
}

/** What came of some steps, and the page afterwards. */
export interface Receipt {
  /** All of it, as a model reads it. */
  text: string;
  /** Every step ran, and none failed. */
  ok: boolean;
  /** The steps that ran, in order. Only the last can have failed. */
  steps: StepResult[];
  /** How many were not run, after a failure. */
  skipped: number;
  /** The effects of the last step that ran. */
  effects: Effect[];
  /** What changed, or the page itself if it is a new one, or what the steps have found. */
  view: View;
  /** What went wrong after the steps, such as saving a picture. */
  error?: Failure;
}

/** A page as the protocol gives it. */
export interface Tree {
  /** The document's address. */
  url: string;
  /** Its title. */
  title?: string;
  /** Whether it has been stable. */
  ready: boolean;
  /** Its HTTP status, if that is 400 or more. */
  status?: number;
  /** What a 401 or 407 asks for. */
  challenge?: string;
  /** The root. */
  content: Node;
  /** A stated limit cut the tree. */
  truncated?: boolean;
}

/** An open tab. */
export interface Tab {
  /** What `attach` takes. */
  targetId: string;
  /** Its title. */
  title: string;
  /** Its address. */
  url: string;
}
