// The line that is being edited. One text area moves from line to line.

import { COMMAND, button, cut, debounced, difference, fill, gameText, h, number } from "./dom.js";
import { setDraft, shownText, typed } from "./drafts.js";
import { keepTagsWhole, marked, unmarked } from "./isolating.js";
import { isOpen, remark, remarks, source, who } from "./rows.js";
import { api, state, tell } from "./state.js";

export const area = h("textarea", { rows: 1, ariaLabel: "Translation", placeholder: "Type the translation" });
const copy = h("div", { ariaHidden: "true" });
const frame = h(".typing", copy, area);
const parts = { who: h(".who"), source: h("div"), remarks: h(".remarks", { ariaLive: "polite" }), actions: h(".actions") };

let checked = null; // The server's word on `checked.typed`.
let hasTyped = false;

const row = () => state.rows.get(state.active);
const tags = () => [...row().tags, ...(checked?.tags ?? [])];
const tagsIn = (text) => cut(text, tags()).filter((_, at) => at % 2);
const withNewlines = (text) => text.replace(/\r\n?/g, "\n");
const forArea = (text) => (state.target.dir === "rtl" ? marked(withNewlines(text), tags()) : withNewlines(text));
const areaText = () => unmarked(area.value);

/** A text area knows only one line end, and the game's text must stay exact. */
function exactText() {
  const saved = row().text ?? "";
  if (areaText() === withNewlines(saved)) return saved;
  return (row().text ?? row().source).includes("\r\n") ? areaText().replaceAll("\n", "\r\n") : areaText();
}

export const isUntouched = () => !hasTyped && !state.drafts.has(state.active);

/** Whether a save is likely to be taken, so that the next line need not wait for it. */
export function looksWhole() {
  const text = shownText(row());
  if (checked?.typed === text) return !checked.fault;
  return text.trim() !== "" && String(tagsIn(text)) === String(tagsIn(row().text ?? row().source));
}

export function mount(node) {
  checked = null;
  hasTyped = false;
  for (const each of [area, copy]) Object.assign(each, { lang: state.target.code, dir: state.target.dir });
  fill(node, parts.who, parts.source, frame, parts.remarks, parts.actions);
  redraw();
}

/** Leaves the text area alone unless the text has changed under it, so that the caret and an input method go on. */
export function redraw() {
  const text = shownText(row());
  if (areaText() !== withNewlines(text)) area.value = forArea(text);
  fill(parts.source, source(row()));
  draw();
  if (checked?.typed !== text) checkSoon();
}

function draw() {
  const line = row(), draft = state.drafts.get(line.line_id);
  const verdict = draft && checked;
  fill(copy, cut(`${area.value}\n`, tags()).map((piece, at) => (at % 2 ? h("span.token", piece) : piece)));
  fill(parts.who, who(line));
  frame.classList.toggle("failed", Boolean(verdict?.fault));
  fill(
    parts.remarks,
    draft && !draft.isSaving && draft.version !== line.version && conflict(line, draft),
    verdict?.fault && !draft.error && remark("failed", "Cannot be saved", verdict.fault),
    verdict && !verdict.fault && verdict.text !== verdict.typed && remark("info", "Saved as", verdict.text),
    remarks(line, findings(line)),
  );
  const label = draft ? "Save" : isOpen(line) ? "Approve" : "Next";
  const hasRepeats = line.repeats > 0 && label !== "Next";
  const length = checked?.max_length && h(`span.quiet.${checked.length > checked.max_length ? "error" : ""}`, `${checked.length} of ${checked.max_length} characters`);
  fill(
    parts.actions,
    length,
    line.uses > 1 && h("span.quiet", `Used in ${number(line.uses)} places`),
    draft && !draft.isSaving && button("Discard", discard),
    hasRepeats && button(["Only this line", h("kbd", `${COMMAND} Shift Enter`)], () => tell("confirm", true)),
    button([label, hasRepeats && ` all ${number(line.repeats + 1)}`, h("kbd", `${COMMAND} Enter`)], () => tell("confirm"), "primary"),
  );
}

/** What people and critics said stays in view while it is being mended. */
function findings(line) {
  if (!checked || line.origin === "copied") return line.findings;
  return [...checked.findings, ...line.findings.filter((each) => !state.overview.checks.includes(each.check))];
}

function conflict(line, draft) {
  const keepMine = () => {
    setDraft(line.line_id, { text: draft.text, version: line.version });
    tell("confirm", draft.isAlone);
  };
  return h(
    ".conflict",
    h("strong", `This line has changed since you opened it${line.by ? `, by ${line.by}` : ""}.`),
    h("p.quiet", "It now reads:"),
    gameText("", line.text ?? "", state.target, line.tags),
    draft.text !== line.text && [h("p.quiet", "Yours would change it so:"), difference(line.text ?? "", draft.text, state.target)],
    h(".actions", button("Save mine", keepMine), button("Keep theirs", discard)),
  );
}

function discard() {
  write(row().text ?? ""); // As typing, so that the browser's undo brings the text back.
  setDraft(state.active, null);
  redraw();
}

export function insert(text) {
  area.focus();
  document.execCommand(text ? "insertText" : "delete", false, forArea(text)); // The only way that the browser can undo.
}

export function write(text) {
  area.focus();
  area.select();
  insert(text);
}

export function insertMissingTag() {
  const present = tagsIn(area.value.slice(0, area.selectionStart) + area.value.slice(area.selectionEnd));
  for (const tag of tagsIn(row().source)) {
    if (!present.includes(tag)) return insert(tag);
    present.splice(present.indexOf(tag), 1);
  }
}

const checkSoon = debounced(120, async () => {
  if (!row()) return;
  const id = state.active, text = shownText(row());
  const verdict = await api("check", { line_id: id, text }).catch(() => null); // A save tells what is wrong.
  if (!verdict || id !== state.active || text !== shownText(row())) return;
  checked = { ...verdict, typed: text };
  draw();
  tell("checked", checked);
});

keepTagsWhole(area, forArea);
area.addEventListener("input", () => {
  hasTyped = true;
  typed(row(), exactText());
  draw();
  checkSoon();
});
parts.source.addEventListener("click", ({ target }) => target.matches(".token") && insert(target.textContent));
