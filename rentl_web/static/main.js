// Starts the page, and keeps it current with the project.

import "./asking.js";
import "./keys.js";
import "./panel.js";
import { $, button, counted, fill, h, toast, withCode } from "./dom.js";
import { inTurn, isSaving, restoreDrafts, setDraft } from "./drafts.js";
import { activate, isShown, load, refreshRows, showMessage } from "./list.js";
import { drawFilters } from "./scenes.js";
import { address, api, call, goTo, on, state, tell } from "./state.js";

const PULSE_MILLISECONDS = 3000;
let hasSaved = false;

function drawNotices({ is_running, error }) {
  const { warnings, to_do } = state.overview;
  fill(
    $("notices"),
    error && h("p.failed", withCode(error.message)),
    to_do && !is_running && !error && h("p", withCode(`${counted(to_do, "line")} still to translate. \`rentl run-pipeline\` does that, and you can work meanwhile.`)),
    is_running && h("p", "A run is going. Your saves are safe, and its lines appear when it ends. ", button("Show them now", () => catchUp("refresh", {}), "link")),
    warnings.map((warning) => h("p.minor", withCode(warning))),
  );
}

async function catchUp(path = "pulse", body = undefined) {
  try {
    const pulse = await api(path, body);
    if (pulse.revision !== state.overview.revision && !isSaving()) {
      const before = state.overview.lines;
      state.overview = await api("overview");
      const { lines, revision } = state.overview;
      drawFilters();
      await (lines === before ? refreshRows() : load());
      state.overview.revision = revision; // A save meanwhile may be newer than these rows.
      tell("refreshed");
    }
    drawNotices(pulse);
  } catch (error) {
    drawNotices({ error });
  }
}

async function keepCurrent() {
  if (!document.hidden) await catchUp();
  setTimeout(keepCurrent, PULSE_MILLISECONDS);
}

async function undo() {
  try {
    const undone = await inTurn(() => api("undo", {}));
    await catchUp();
    isShown(undone.line_id) ? activate(undone.line_id) : goTo(undone.line_id);
    const kept = undone.changed_since ? ` ${counted(undone.changed_since, "line")} changed since, and stayed.` : "";
    toast(`Undone for ${counted(undone.lines, "line")}.${kept}`);
  } catch (error) {
    toast(error.message);
  }
}

function drawDrafts() {
  const unsaved = [...state.drafts.values()].filter((draft) => !draft.isSaving).length;
  hasSaved ||= isSaving();
  $("saving").textContent = isSaving() ? "Saving…" : hasSaved && !unsaved ? "All saved" : "";
  $("unsaved").hidden = !unsaved;
  $("unsaved").textContent = `${unsaved} unsaved`;
}

async function showNextUnsaved() {
  const ids = [...state.drafts.keys()];
  const id = ids[(ids.indexOf(state.active) + 1) % ids.length];
  if (isShown(id)) return activate(id, true);
  const found = await api("rows", { line_ids: [id] }).catch(() => null);
  if (found?.length !== 0) return goTo(id);
  toast(`${id} has left the script. You typed: ${state.drafts.get(id).text}`, button("Discard", () => setDraft(id, null)));
}

async function start() {
  try {
    showMessage("Reading the script…");
    const about = (state.about = await call("about"));
    state.target = about.targets.find(({ code }) => code === address().get("language")) ?? about.targets[0];
    document.title = `${about.name} · ${state.target.name} · rentl`;
    $("game").textContent = about.name;
    fill($("language"), about.targets.map(({ name, code }) => new Option(name, code, false, code === state.target.code)));
    state.overview = await api("overview");
  } catch (error) {
    return showMessage("The project cannot be read", error.message, button("Try again", start));
  }
  restoreDrafts();
  drawFilters();
  await load({ typing: true });
  keepCurrent();
}

on("filters", () => {
  if (!state.overview) return;
  drawFilters();
  load();
});
on("changed", () => catchUp());
on("drafts", drawDrafts);
on("undo", undo);
$("undo").onclick = undo;
$("unsaved").onclick = showNextUnsaved;
$("language").onchange = () => {
  const query = address();
  query.set("language", $("language").value);
  location.search = query;
};
addEventListener("popstate", () => tell("filters"));
addEventListener("beforeunload", (event) => state.drafts.size && event.preventDefault());
start();
