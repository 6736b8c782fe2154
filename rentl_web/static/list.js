// The page of lines, and moving through it.

import { $, button, counted, fill, h, number, withCode } from "./dom.js";
import { save, takeRow } from "./drafts.js";
import { isOpen, remarks, source, target, who } from "./rows.js";
import { FILTERS, address, api, filters, on, setAddress, setFilters, state, tell } from "./state.js";
import { area, looksWhole, mount, redraw } from "./typing.js";

const nodes = new Map();
let latest = 0;
let isBusy = false;

const ids = () => [...nodes.keys()];
const isTyping = () => document.activeElement === area;
const showsOpenLines = () => ["unreviewed", "needs_review"].includes(filters().show);

export function showMessage(title, text, action) {
  nodes.clear();
  state.active = null;
  fill($("lines"), h(".empty", h("h2", title), text && h("p", withCode(text)), action));
  tell("active");
}

function drawRow(id) {
  const row = state.rows.get(id);
  if (id === state.active) redraw();
  else if (nodes.has(id)) fill(nodes.get(id), h(".who", who(row)), source(row), target(row), h(".remarks", remarks(row)));
}

export function activate(id, typing = isTyping()) {
  const before = state.active;
  if (id !== before) {
    state.active = id;
    nodes.get(before)?.classList.remove("active");
    nodes.get(id).classList.add("active");
    mount(nodes.get(id));
    if (before) drawRow(before);
    setAddress({ line: id });
    tell("active");
  }
  if (typing) area.focus({ preventScroll: true });
  nodes.get(id).scrollIntoView({ block: "nearest" });
}

/** `start` is a place in the script; without it, the page is that of the address's line. */
export async function load({ start = null, atEnd = false, typing = isTyping() } = {}) {
  const ticket = ++latest, line = address().get("line");
  const where = start !== null ? { start } : line !== null ? { line } : {};
  const page = await api(`lines?${new URLSearchParams({ ...filters(), ...where })}`).catch((error) => error);
  if (ticket !== latest) return;
  if (page instanceof Error) return showMessage("The lines cannot be shown", page.message, button("Try again", () => load()));
  Object.assign(state, { page, active: null });
  nodes.clear();
  const drawn = page.rows.map((row, at) => {
    takeRow(row);
    nodes.set(row.line_id, h(".row", { onclick: () => clicked(row.line_id) }));
    drawRow(row.line_id);
    const isNewScene = row.scene !== null && row.scene !== page.rows[at - 1]?.scene;
    return [isNewScene && h("h2.scene", h("bdi", row.scene)), nodes.get(row.line_id)];
  });
  fill($("lines"), drawn);
  $("lines").scrollTop = 0;
  $("previous").disabled = page.previous === null;
  $("next").disabled = page.next === null;
  const range = page.total > page.rows.length ? `${number(page.before + 1)}–${number(page.before + page.rows.length)} of ` : "";
  $("count").textContent = range + counted(page.total, "line");
  if (page.total) return activate(nodes.has(line) && start === null ? line : ids().at(atEnd ? -1 : 0), typing);
  const isDone = showsOpenLines() && !filters().q;
  const showAll = () => setFilters(Object.fromEntries(FILTERS.map((name) => [name, null])));
  showMessage(isDone ? "Nothing is left to review here" : "No line matches", "", button("Show all lines", showAll));
}

/** Lines stay in place, even those that the filters would no longer show. */
export async function refreshRows() {
  const ticket = latest, wanted = ids();
  const rows = await api("rows", { line_ids: wanted });
  if (ticket !== latest) return;
  const hasMoved = rows.length < wanted.length || rows.some((row) => row.source !== state.rows.get(row.line_id).source);
  if (hasMoved || !wanted.length) return load();
  for (const row of rows) {
    takeRow(row);
    drawRow(row.line_id);
  }
}

function clicked(id) {
  if (id !== state.active && getSelection().isCollapsed) activate(id, true);
}

/** Keys that are pressed while it waits must not land in the line that is being left. */
async function whileBusy(job) {
  isBusy = area.readOnly = true;
  try {
    return await job();
  } finally {
    isBusy = area.readOnly = false;
  }
}

export async function move(step, isWanted = () => true) {
  if (isBusy || !state.active) return;
  const inOrder = step > 0 ? ids() : ids().reverse();
  const id = inOrder.slice(inOrder.indexOf(state.active) + 1).find(isWanted);
  const start = step > 0 ? state.page.next : state.page.previous;
  if (id !== undefined) activate(id);
  else if (start !== null) await whileBusy(() => load({ start, atEnd: step < 0 }));
}

/** Among unreviewed lines, it passes those that were settled together with an earlier one. */
const goOn = () => move(1, (id) => !showsOpenLines() || !["approved", "corrected"].includes(state.rows.get(id).state));

export async function confirm(isAlone = false) {
  if (isBusy || !state.active) return;
  const id = state.active, row = state.rows.get(id);
  if (!state.drafts.has(id) && !isOpen(row)) return goOn();
  // The next line may be one of those that change with it.
  const changesOthers = row.uses > 1 || row.repeats > 0;
  const isPlain = !changesOthers && looksWhole() && (state.drafts.get(id)?.version ?? row.version) === row.version;
  const saving = save(row, isAlone).then(async (isSaved) => {
    if (isSaved && changesOthers) await refreshRows().catch(() => {}); // The pulse tells what is wrong.
    return isSaved;
  });
  if (isPlain || ((await whileBusy(() => saving)) && id === state.active)) await goOn();
}

export const isShown = (id) => nodes.has(id);

// The list shrinks when a text box or a notice appears.
new ResizeObserver(() => isTyping() && nodes.get(state.active)?.scrollIntoView({ block: "nearest" })).observe($("lines"));
on("row", drawRow);
on("confirm", (isAlone) => {
  area.focus();
  confirm(Boolean(isAlone));
});
$("previous").onclick = () => load({ start: state.page.previous, typing: true });
$("next").onclick = () => load({ start: state.page.next, typing: true });
