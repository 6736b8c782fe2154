// What stands beside the line: its text box, terms, similar lines and history.

import { $, button, counted, debounced, fill, gameText, h, toast, when } from "./dom.js";
import { comment } from "./drafts.js";
import { api, filters, goTo, on, state, tell } from "./state.js";
import { area, insert, write } from "./typing.js";

const KINDS = { correction: "Corrected", approval: "Approved", comment: "Comment" };
const byline = (...facts) => h("p.quiet", facts.filter(Boolean).join(" · "));
const use = (text) => button("Use", () => write(text), "link");
const translation = (text) => gameText("", text, state.target, state.rows.get(state.active).tags);

function section(id, title, items) {
  $(id).hidden = !items.length;
  fill($(id), h("h2", title), items);
}

function drawFacts(details = {}) {
  const id = state.active;
  const isFiltered = Object.keys(filters()).some((name) => name !== "scene");
  fill(
    $("facts"),
    h(".item", isFiltered && button("Show in context", () => goTo(id), "link"), h("p.quiet", id)),
    [details.note, details.context].map((text) => text && h("p.text", { dir: "auto" }, text)),
  );
}

function drawBox({ box }) {
  $("box").hidden = !box;
  if (!box) return;
  const isOver = (at) => box.cells[at] > box.width || (box.most_rows && at >= box.most_rows);
  const rows = box.rows.map((row, at) => h(isOver(at) ? ".over" : "", row));
  const frame = h(".window", { lang: state.target.code, dir: state.target.dir }, rows);
  frame.style.setProperty("--cells", box.width);
  frame.style.setProperty("--rows", Math.min(box.most_rows ?? 2, 4));
  const taken = box.most_rows ? `${rows.length} of ${counted(box.most_rows, "row")}` : counted(rows.length, "row");
  const tone = box.rows.some((_, at) => isOver(at)) ? "error" : "quiet";
  fill($("box"), frame, h("", h("h3", "Text box"), h(`p.${tone}`, taken), byline(`${box.width} cells wide`)));
}

function term(entry) {
  const renderings = [entry.translation, ...entry.alternatives].filter(Boolean).join(", ");
  const node = h(
    ".item",
    entry.proposed ? button("Review", () => review(node, entry), "link") : entry.translation && button("Insert", () => insert(entry.translation), "link"),
    h("bdi", { lang: state.about.source.code }, entry.term),
    renderings && [" → ", h("bdi", { lang: state.target.code }, h("strong", renderings))],
    entry.proposed && [" ", h("span.badge.proposed", "Proposed")],
    byline(entry.note, entry.forbidden.length && `Never: ${entry.forbidden.join(", ")}`),
  );
  return node;
}

async function review(node, entry) {
  const field = h("input", { value: entry.translation, required: true, dir: state.target.dir, ariaLabel: `Translation of ${entry.term}` });
  const effect = h("p.quiet", "Counting lines…");
  const send = (path, translation) => api(path, { term: entry.term, translation });
  const fail = (error) => fill(effect, h("span.error", error.message));
  const onsubmit = (event) => {
    event.preventDefault();
    send("term", field.value).then(() => {
      toast(`“${entry.term}” is in the glossary.`);
      area.focus();
      tell("changed");
    }, fail);
  };
  node.querySelector(".link").remove();
  node.append(h("form.field", { onsubmit }, field, h("button.primary", "Accept")), effect);
  field.select();
  await send("term/preview", entry.translation || entry.term).then(({ lines }) => {
    effect.textContent = `Once it is accepted, the next run translates ${counted(lines, "line")} again. Reviewed lines stay.`;
  }, fail);
}

function similar(line) {
  const source = gameText(".quiet", line.source, state.about.source, state.rows.get(state.active).tags);
  return h(".item", use(line.text), source, translation(line.text), byline(`${line.percent}% alike`, line.line_id));
}

function history({ decisions, versions }) {
  const { text } = state.rows.get(state.active);
  const version = (shown, ...facts) => h(".item", shown !== text && use(shown), translation(shown), byline(...facts));
  const made = new Set(versions.map((each) => each.text));
  const decided = decisions.map((entry) => {
    const facts = [KINDS[entry.kind] + (entry.by ? ` by ${entry.by}` : ""), entry.date && when(entry.date)];
    if (entry.kind === "comment") return h(".item", h("p.text", { dir: "auto" }, entry.comment), byline(...facts));
    const earlier = entry.replaces.filter((each) => !made.has(each)).reverse();
    return [version(entry.text, ...facts, entry.comment), earlier.map((each) => version(each, "Replaced"))];
  });
  const answered = versions.map((each) => {
    const facts = [each.model ?? each.agent, each.date && when(each.date)];
    return each.is_text ? version(each.text, ...facts) : h(".item", byline(each.text), byline(...facts));
  });
  return decided.length || answered.length ? [decided, answered] : h("p.quiet", "Nothing yet.");
}

const loadSoon = debounced(120, async () => {
  const id = state.active;
  if (id === null) return;
  const details = await api(`details?${new URLSearchParams({ line: id })}`).catch((error) => error);
  if (id !== state.active) return;
  if (details instanceof Error) return fill($("history"), h("p.error", details.message));
  drawFacts(details);
  if (!$("terms").contains(document.activeElement)) section("terms", "Glossary", details.terms.map(term));
  section("similar", "Similar reviewed lines", details.similar.map(similar));
  fill($("history"), history(details));
  $("panel").classList.remove("stale");
});

on("active", () => {
  $("panel").hidden = state.active === null;
  $("panel").classList.add("stale"); // Its buttons are still the last line's.
  state.active === null ? drawBox({}) : drawFacts();
  loadSoon();
});
on("row", (id) => id === state.active && loadSoon());
on("refreshed", loadSoon);
on("checked", drawBox);

$("flag").onsubmit = (event) => {
  event.preventDefault();
  comment(state.active, $("comment").value).then(
    () => {
      $("comment").value = "";
      area.focus();
    },
    (error) => toast(`Not saved. ${error.message}`),
  );
};
