"use strict";
// The address's fragment holds the filters and the page, so links and the Back button work.
// Game text reaches the page only as text nodes.

const PAGE_SIZE = 200;
const FILTERS = ["search", "language", "show", "finding", "route", "scene"];
const SEVERITIES = ["critical", "major", "minor", "info"];
const ORIGINS = {
  edited: "edited", correction: "corrected", existing: "from the script", set_aside: "set aside", to_do: "to do",
};
const isReviewed = (target, at) => target.state[at] === "approved" || target.state[at] === "corrected";
const SHOW = {
  changed: ["Changed in this run", (target, at) => target.changed[at]],
  human: ["By people", (target, at) => target.origin[at] === "correction" || target.origin[at] === "existing"],
  reviewed: ["Reviewed", (target, at) => isReviewed(target, at)],
  needs_review: ["Flagged for review", (target, at) => target.state[at] === "needs_review"],
  machine: ["Not yet reviewed", (target, at) => target.state[at] === "machine"],
  edited: ["Edited by a model", (target, at) => target.origin[at] === "edited"],
  set_aside: ["Set aside", (target, at) => target.origin[at] === "set_aside"],
  to_do: ["To do", (target, at) => target.origin[at] === "to_do"],
};

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const number = (count) => count.toLocaleString("en");
const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;
let data, state, pageCount;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function unpack() {
  const packed = new Response(fromBase64(byId("data").textContent)).body;
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries([...FILTERS, "page", "line"].map((name) => [name, given.get(name) ?? ""]));
  if (!Object.hasOwn(data.targets, state.language)) state.language = Object.keys(data.targets)[0];
  if (!Object.hasOwn(SHOW, state.show)) state.show = "";
}

const fragment = (values) => "#" + new URLSearchParams(Object.entries(values).filter(([, value]) => value));

function go(changes, how = "pushState") {
  history[how](null, "", fragment({ ...state, page: "", line: "", ...changes }));
  draw();
}

function searchPattern() {
  const words = state.search.trim();
  return words ? new RegExp(`(${words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu") : null;
}

const wanted = ([check, severity]) => ["any", `check:${check}`, `severity:${severity}`].includes(state.finding);
const label = ([check, severity]) => `${severity} · ${check.replaceAll("_", " ")}`;
const wording = ([, , message, suggestion]) => (suggestion ? `${message} Suggestion: ${suggestion}` : message);

function fitting(target, pattern) {
  const { show, finding, route, scene } = state;
  const searched = [data.source, target.text, data.speaker, data.id, target.earlier, target.reason];
  const mentions = (each) => pattern.test(label(each)) || pattern.test(wording(each));
  const found = [];
  for (let at = 0; at < data.id.length; at++) {
    if (!target.origin[at] || (route && data.route[at] !== route) || (scene && data.scene[at] !== scene)) continue;
    if ((show && !SHOW[show][1](target, at)) || (finding && !target.findings[at]?.some(wanted))) continue;
    if (!pattern || searched.some((column) => pattern.test(column[at] ?? "")) || target.findings[at]?.some(mentions)) {
      found.push(at);
    }
  }
  return found;
}

function marked(text, pattern) {
  if (!pattern) return [text];
  return text.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
}

// The words that two texts share at their start and end are left plain.
function difference(before, after, language) {
  const words = (text) => Intl.Segmenter
    ? Array.from(new Intl.Segmenter(language, { granularity: "word" }).segment(text), (part) => part.segment)
    : Array.from(text);
  const [old, now] = [words(before), words(after)];
  const most = Math.min(old.length, now.length);
  let head = 0, tail = 0;
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const parts = (all, tag) => [
    all.slice(0, head).join(""),
    element(tag, {}, all.slice(head, all.length - tail).join("")),
    all.slice(all.length - tail).join(""),
  ];
  return [parts(old, "del"), parts(now, "ins")];
}

const passage = (language, parts, extra = "") =>
  element("div", { className: `text ${extra}`, lang: language, dir: data.languages[language].dir }, ...parts);
const tag = (kind, ...parts) => element("span", { className: `tag ${kind}` }, ...parts);
const remark = (...parts) => element("div", { className: "remark" }, ...parts);

function translationCell(target, at, pattern) {
  const { language } = state;
  const [text, earlier, origin] = [target.text[at], target.earlier[at], target.origin[at]];
  const cell = element("td", {});
  if (text !== null && earlier !== undefined && earlier !== text) {
    const [old, now] = difference(earlier, text, language);
    cell.append(
      passage(language, pattern ? marked(text, pattern) : now),
      passage(language, pattern ? marked(earlier, pattern) : old, "earlier"),
    );
  } else if (text !== null) {
    cell.append(passage(language, marked(text, pattern)));
  }
  const tags = [];
  // On a first run every line is new, and saying so each time would be noise.
  if (target.changed[at] && (earlier !== undefined || target.hasOlderWork)) {
    tags.push(tag("changed", earlier === undefined ? "new" : earlier === text ? "redone, same text" : "changed"));
  }
  if (ORIGINS[origin]) tags.push(tag(origin, target.state[at] === "approved" ? "approved" : ORIGINS[origin]));
  if (tags.length) cell.append(remark(...tags, ...marked(target.reason[at] ?? "", pattern)));
  for (const finding of target.findings[at] ?? []) {
    cell.append(remark(tag(finding[1], ...marked(label(finding), pattern)), ...marked(wording(finding), pattern)));
  }
  return cell;
}

function lineRow(target, at, pattern) {
  const href = fragment({ language: state.language, line: data.id[at] });
  const link = element("a", { href, title: `Show ${data.id[at]} among its neighbours` }, ...marked(data.id[at], pattern));
  const speaker = element("bdi", { lang: data.source_language }, ...marked(data.speaker[at], pattern));
  return element(
    "tr", { className: data.id[at] === state.line ? "line chosen" : "line" },
    element("td", { className: "who" }, speaker, link),
    element("td", {}, passage(data.source_language, marked(data.source[at], pattern))),
    translationCell(target, at, pattern),
  );
}

function reviewByScene(target) {
  const scenes = new Map(data.scene.map((scene) => [scene, { lines: 0, reviewed: 0 }]));
  target.origin.forEach((origin, at) => {
    if (!origin || origin === "copied") return;
    const scene = scenes.get(data.scene[at]);
    scene.lines++;
    scene.reviewed += isReviewed(target, at);
  });
  return scenes;
}

function sceneRow(target, at) {
  const { lines, reviewed } = target.scenes.get(data.scene[at]);
  const review = element("span", { className: "quiet" }, lines ? `${number(reviewed)} of ${number(lines)} reviewed` : "");
  const route = element("bdi", { className: "quiet" }, data.route[at]);
  const heading = element("th", { colSpan: 3 }, element("bdi", {}, data.scene[at] || "No scene"), route, review);
  return element("tr", { className: "scene" }, heading);
}

function offer(name, choices, hidden = false) {
  const select = form.elements[name];
  select.replaceChildren();
  for (const [value, text] of choices) select.append(new Option(text, value));
  select.hidden = hidden;
}

function offerNames(name, all) {
  const names = [...new Set(data[name])].filter(Boolean);
  offer(name, [["", all], ...names.map((each) => [each, each])], names.length < 2);
}

function offerFindings() {
  const checks = new Set(Object.values(data.targets).flatMap((each) => Object.values(each.findings).flat().map(([check]) => check)));
  offer("finding", [
    ["", "Findings or not"],
    ["any", "Any finding"],
    ...SEVERITIES.map((severity) => [`severity:${severity}`, `Severity: ${severity}`]),
    ...[...checks].sort().map((check) => [`check:${check}`, check.replaceAll("_", " ")]),
  ], !checks.size);
}

function draw() {
  readState();
  for (const name of FILTERS) {
    if (form.elements[name].value !== state[name]) form.elements[name].value = state[name];
  }
  const target = data.targets[state.language];
  const pattern = searchPattern();
  const found = fitting(target, pattern);
  const chosen = state.line ? found.indexOf(data.id.indexOf(state.line)) : -1;
  pageCount = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const asked = chosen >= 0 ? Math.floor(chosen / PAGE_SIZE) + 1 : parseInt(state.page) || 1;
  state.page = Math.min(Math.max(asked, 1), pageCount);
  const first = (state.page - 1) * PAGE_SIZE;
  const shown = found.slice(first, first + PAGE_SIZE);
  const rows = shown.flatMap((at, place) => {
    const opensScene = place ? data.scene[at] !== data.scene[shown[place - 1]] : data.scene[at];
    return [...(opensScene ? [sceneRow(target, at)] : []), lineRow(target, at, pattern)];
  });
  byId("lines").tBodies[0].replaceChildren(...rows);
  byId("target-name").textContent = data.languages[state.language].name;
  const lines = pageCount > 1
    ? `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)}`
    : counted(found.length, "line");
  // The summary counts findings, and a line may have several.
  const findings = state.finding ? found.reduce((sum, at) => sum + target.findings[at].filter(wanted).length, 0) : 0;
  byId("count").textContent = findings ? `${lines}, with ${counted(findings, "finding")}` : lines;
  byId("all-lines").href = fragment({ language: state.language });
  byId("nothing").hidden = found.length > 0;
  byId("previous").disabled = state.page === 1;
  byId("next").disabled = byId("more").hidden = state.page === pageCount;
  if (byId("script").getBoundingClientRect().top < 0) byId("script").scrollIntoView();
}

function followLink() {
  draw();
  const chosen = document.querySelector(".chosen");
  (chosen?.querySelector("a") ?? byId("lines")).focus({ preventScroll: true });
  (chosen ?? byId("script")).scrollIntoView({ block: chosen ? "center" : "start" });
}

function turn(step) {
  const page = state.page + step;
  if (page >= 1 && page <= pageCount) go({ page });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const action = { "/": () => form.elements.search.focus(), n: () => turn(1), p: () => turn(-1) }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

async function start() {
  for (const time of document.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
  data = await unpack();
  for (const target of Object.values(data.targets)) {
    target.scenes = reviewByScene(target);
    target.hasOlderWork = target.origin.some((origin, at) => origin === "model" && !target.changed[at]);
  }
  const codes = Object.keys(data.targets);
  offer("language", codes.map((code) => [code, data.languages[code].name]), codes.length < 2);
  offer("show", [["", "All lines"], ...Object.entries(SHOW).map(([value, [name]]) => [value, name])]);
  offerFindings();
  offerNames("route", "All routes");
  offerNames("scene", "All scenes");
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target: { name, value } }) =>
    go({ [name]: value }, name === "search" && state.search ? "replaceState" : "pushState"));
  byId("previous").addEventListener("click", () => turn(-1));
  for (const id of ["next", "more"]) byId(id).addEventListener("click", () => turn(1));
  addEventListener("hashchange", followLink);
  addEventListener("keydown", onKey);
  (location.hash ? followLink : draw)();
}

start().catch((error) => {
  byId("count").textContent = `The script cannot be shown; try a newer browser. (${error.message})`;
});
