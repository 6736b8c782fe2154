// The scenes with their progress, and the filters above the lines.

import { $, debounced, fill, h, isComposing, number, when } from "./dom.js";
import { filters, on, setFilters, state } from "./state.js";

const MOST_LISTED = 300;
const reviewed = (progress) => progress.approved + progress.corrected;

function bar(progress) {
  const parts = ["approved", "corrected", "needs_review"].map((name) => {
    const part = h(`.${name}`);
    part.style.width = `${(100 * progress[name]) / (progress.lines || 1)}%`;
    return part;
  });
  return h(".bar", parts);
}

export function toggleScenes(isOpen) {
  $("open-scenes").ariaExpanded = $("scenes").classList.toggle("open", isOpen);
}

function entry(label, scene, progress) {
  const onclick = () => {
    toggleScenes(false);
    $("lines").focus();
    setFilters({ scene });
  };
  const share = h("span.quiet", `${number(reviewed(progress))}/${number(progress.lines)}`);
  return h("button", { onclick, title: scene || label, ariaCurrent: scene === (filters().scene ?? null) }, h("bdi", label), share, bar(progress));
}

/** Names such as "Map004/event2" differ at their ends, so what they share is a heading. */
function sceneEntries(scenes) {
  let last = "";
  return scenes.map((scene) => {
    const [, folder = "", name] = (scene.scene_id || "No scene").match(/^(?:(.+)\/)?(.+)$/s);
    const heading = folder !== last && h("h3", { title: folder }, h("bdi", folder));
    last = folder;
    return [heading, entry(name, scene.scene_id ?? "", scene)];
  });
}

function drawProgress() {
  const { whole, scenes } = state.overview;
  const percent = whole.lines ? Math.floor((100 * reviewed(whole)) / whole.lines) : 100;
  fill($("whole"), h("p.quiet", `${percent}% reviewed`), bar(whole));
  const query = $("scene-search").value.toLowerCase();
  const named = scenes.length === 1 && scenes[0].scene_id === null ? [] : scenes;
  const found = named.filter((scene) => (scene.scene_id ?? "").toLowerCase().includes(query));
  const chosen = found.findIndex((scene) => scene.scene_id === filters().scene);
  const first = chosen < MOST_LISTED ? 0 : chosen - MOST_LISTED / 2;
  const listed = found.slice(first, first + MOST_LISTED);
  fill(
    $("scene-list"),
    entry("All scenes", null, whole),
    sceneEntries(listed),
    found.length > listed.length && h("p.quiet", `${number(found.length - listed.length)} more. Find one by its name.`),
    query && !found.length && h("p.quiet", "No scene has this name."),
  );
}

export function drawFilters() {
  const { speakers, runs } = state.overview;
  const choices = {
    speaker: [["Anyone", ""], ...speakers.map((name) => [name, name])],
    since: [["Any run", ""], ...runs.map((run) => [`Changed since ${when(run.started_at)}`, run.run_id])],
  };
  for (const [name, options] of Object.entries(choices)) {
    const given = filters()[name];
    if (given && !options.some(([, value]) => value === given)) options.push([given, given]);
    fill($(name), options.map(([label, value]) => new Option(label, value)));
  }
  for (const name of ["q", "show", "speaker", "since"]) {
    if ($(name) !== document.activeElement || name !== "q") $(name).value = filters()[name] ?? "";
    $(name).classList.toggle("set", name !== "q" && name in filters());
  }
  drawProgress();
}

export function search() {
  const q = $("q").value || null;
  if (q !== (filters().q ?? null)) setFilters({ q }, filters().q && q ? "replaceState" : "pushState");
}

const searchSoon = debounced(180, search);
$("q").addEventListener("input", (event) => isComposing(event) || searchSoon());
$("q").addEventListener("compositionend", searchSoon);
for (const name of ["show", "speaker", "since"]) $(name).onchange = () => setFilters({ [name]: $(name).value || null });
$("scene-search").oninput = () => state.overview && drawProgress();
$("open-scenes").onclick = () => toggleScenes();
on("progress", debounced(60, drawProgress));
