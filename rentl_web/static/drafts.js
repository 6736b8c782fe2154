// Typed texts until they are on disk. The browser keeps them too, so that a closed tab loses none.

import { button, toast } from "./dom.js";
import { api, goTo, state, tell } from "./state.js";

// A key for each line, so that two tabs do not write over each other's.
const prefix = () => `${JSON.stringify([state.about.folder, state.target.code])} `;
let queue = Promise.resolve();
let waiting = 0;

export const isSaving = () => waiting > 0;
export const shownText = (row) => state.drafts.get(row.line_id)?.text ?? row.text ?? "";

export function restoreDrafts() {
  try {
    for (const [key, kept] of Object.entries(localStorage)) {
      if (key.startsWith(prefix())) state.drafts.set(key.slice(prefix().length), JSON.parse(kept));
    }
  } catch {} // Storage may be switched off.
  tell("drafts");
}

export function setDraft(id, draft) {
  draft ? state.drafts.set(id, draft) : state.drafts.delete(id);
  try {
    if (draft) localStorage.setItem(prefix() + id, JSON.stringify({ text: draft.text, version: draft.version }));
    else localStorage.removeItem(prefix() + id);
  } catch {}
  tell("drafts");
}

export function typed(row, text) {
  const { version = row.version, isSaving, isConflict } = state.drafts.get(row.line_id) ?? {};
  setDraft(row.line_id, text === (row.text ?? "") && !isSaving ? null : { text, version, isSaving, isConflict });
}

/** Changes reach the server in the order that they were made. */
export function inTurn(job) {
  waiting += 1;
  tell("drafts");
  const done = queue.then(job).finally(() => {
    waiting -= 1;
    tell("drafts");
  });
  queue = done.catch(() => {});
  return done;
}

export function takeRow(row) {
  const draft = state.drafts.get(row.line_id);
  // It reached the disk, though the page never heard so.
  if (draft && !draft.isSaving && draft.text === row.text && row.origin === "correction") setDraft(row.line_id, null);
  state.rows.set(row.line_id, row);
}

function takeSaved(saved) {
  const { overview } = state;
  // Any other step means that more has changed, which the next pulse fetches.
  if (saved.revision === overview.revision + 1 && saved.lines === 1) overview.revision = saved.revision;
  overview.whole = saved.whole;
  for (const scene of saved.scenes) {
    const at = overview.scenes.findIndex((each) => each.scene_id === scene.scene_id);
    if (at >= 0) overview.scenes[at] = scene;
  }
  state.rows.set(saved.row.line_id, saved.row);
  tell("progress");
}

/** Resolves to whether the text is on disk. */
export function save(row, isAlone) {
  const id = row.line_id, text = shownText(row);
  setDraft(id, { text, version: state.drafts.get(id)?.version ?? row.version, isSaving: true });
  tell("row", id);
  return inTurn(async () => {
    if (!state.drafts.has(id)) return true;
    let failure = null, version;
    try {
      const saved = await api("save", { line_id: id, text, version: state.drafts.get(id).version, is_alone: isAlone });
      takeSaved(saved);
      if (saved.is_conflict) failure = { isConflict: true };
      else version = saved.row.version;
    } catch (error) {
      failure = { error: error.message };
    }
    const draft = state.drafts.get(id) ?? { text, version: row.version };
    if (failure) setDraft(id, { text: draft.text, version: draft.version, isAlone, ...failure });
    else setDraft(id, draft.text === text ? null : { text: draft.text, version });
    tell("row", id);
    if (failure && state.active !== id) {
      toast(`Not saved. ${failure.error ?? "The line has changed meanwhile."}`, button("Show", () => goTo(id)));
    }
    return !failure;
  });
}

export function comment(id, text) {
  return inTurn(async () => {
    const { version } = state.rows.get(id);
    const saved = await api("comment", { line_id: id, comment: text, version });
    takeSaved(saved);
    const draft = state.drafts.get(id);
    if (!saved.is_conflict && draft?.version === version) setDraft(id, { ...draft, version: saved.row.version });
    tell("row", id);
    if (saved.is_conflict) throw new Error("The line has changed meanwhile. Read it, and flag it again.");
  });
}
