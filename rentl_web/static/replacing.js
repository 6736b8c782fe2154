// The dialog for find and replace.

import { $, button, counted, debounced, difference, fill, h, number, toast } from "./dom.js";
import { inTurn } from "./drafts.js";
import { api, filters, state, tell } from "./state.js";

const FLAGS = ["whole_words", "ignore_case", "is_regex"];
const skipped = new Set();
let previewed = null;
let latest = 0;

function drawButton() {
  const count = previewed ? previewed.total - skipped.size : 0;
  $("confirm-replace").disabled = !count;
  $("confirm-replace").textContent = count ? `Replace in ${counted(count, "line")}` : "Replace";
}

function change({ line_id, before, after }) {
  const onchange = ({ target }) => {
    target.checked ? skipped.delete(line_id) : skipped.add(line_id);
    drawButton();
  };
  const box = h("input", { type: "checkbox", checked: !skipped.has(line_id), onchange });
  return h("label", box, difference(before, after, state.target), h("span.quiet", { title: line_id }, line_id));
}

async function preview(notice) {
  const ticket = ++latest;
  const flags = Object.fromEntries(FLAGS.map((name) => [name, $(name).checked]));
  const wanted = { old: $("old").value, new: $("new").value, ...flags, filters: filters() };
  if (!wanted.old) return fill($("preview"), h("p.quiet", "The lines that would change are shown here first."));
  const found = await api("replace/preview", wanted).catch((error) => error);
  if (ticket !== latest) return;
  if (found instanceof Error) return fill($("preview"), h("p.error", found.message));
  for (const id of skipped) if (!found.lines.some((line) => line.line_id === id)) skipped.delete(id);
  previewed = { wanted, total: found.total, revision: found.revision };
  const shown = found.total > found.lines.length ? ` The first ${number(found.lines.length)} are shown.` : "";
  const alone = found.left_alone_total ? ` ${counted(found.left_alone_total, "line")} would be left alone.` : "";
  fill(
    $("preview"),
    notice && h("p.error", notice),
    h("p.quiet", (found.total ? `${counted(found.total, "line")} would change.${shown}` : "No line would change.") + alone),
    found.lines.map(change),
    found.left_alone.map((line) => h("p.quiet", `${line.line_id} is left alone. ${line.reason}`)),
  );
  drawButton();
}

const previewSoon = debounced(250, preview);

function forget() {
  latest += 1;
  previewed = null;
  drawButton();
}

export function openReplace() {
  const scope = Object.keys(filters()).length ? "the lines that your filters show" : "all lines";
  $("replace-scope").textContent = `In the translations of ${scope}. Tags are never changed.`;
  $("replace").showModal();
  $("old").select();
  forget();
  preview();
}

for (const name of ["old", "new", ...FLAGS]) {
  $(name).oninput = () => {
    forget();
    previewSoon();
  };
}
$("confirm-replace").onclick = async () => {
  const { wanted, revision } = previewed;
  forget();
  try {
    const { lines } = await inTurn(() => api("replace", { ...wanted, revision, skipped: [...skipped] }));
    skipped.clear();
    $("replace").close();
    toast(`Replaced in ${counted(lines, "line")}.`, button("Undo", () => tell("undo")));
    tell("changed");
  } catch (error) {
    preview(`Nothing was replaced. ${error.message}`);
  }
};
$("open-replace").onclick = openReplace;
