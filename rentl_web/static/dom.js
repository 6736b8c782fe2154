// Builds the page from nodes, never from HTML, so that script text stays text.

export const $ = (id) => document.getElementById(id);
export const IS_MAC = /Mac|iP/.test(navigator.platform);
export const COMMAND = IS_MAC ? "⌘" : "Ctrl";

/** `name` is a tag with its classes, such as "p.quiet". A plain object among the children sets properties. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) {
    if (child?.constructor === Object) Object.assign(node, child);
    else if (child) node.append(child);
  }
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...children.flat(Infinity).filter(Boolean));
export const button = (label, onclick, kind = "") => h(`button.${kind}`, { type: "button", onclick }, label);
/** Messages put commands between backticks. */
export const withCode = (message) => message.split(/`(rentl [^`]+)`/).map((piece, at) => (at % 2 ? h("code", piece) : piece));
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const when = (date) => new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Safari ends a composition before the key that confirmed it, which then has only this code to tell. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export function debounced(milliseconds, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** The text cut at these strings: every second piece is one of them. */
export function cut(text, strings, flags = "") {
  const longestFirst = strings.filter(Boolean).sort((one, other) => other.length - one.length);
  const escaped = longestFirst.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escaped.length ? text.split(new RegExp(`(${escaped.join("|")})`, flags)) : [text];
}

/** Game text in its language and direction, with its tags as tokens and the search's hits marked. */
export function gameText(name, text, language, tags = [], query = "") {
  const marked = (prose) => cut(prose, [query], "i").map((piece, at) => (at % 2 ? h("mark", piece) : piece));
  const pieces = cut(text, tags).map((piece, at) => (at % 2 ? h("bdi.token", { dir: "ltr" }, piece) : marked(piece)));
  return h(`${name}.text`, { lang: language.code, dir: language.dir }, pieces);
}

/** From the first word that differs to the last. */
export function difference(before, after, language) {
  const words = (text) => Array.from(new Intl.Segmenter(undefined, { granularity: "word" }).segment(text), (each) => each.segment);
  const [old, now] = [words(before), words(after)];
  const head = [], tail = [];
  while (old.length && old[0] === now[0]) head.push(old.shift()), now.shift();
  while (old.length && old.at(-1) === now.at(-1)) tail.unshift(old.pop()), now.pop();
  const pieces = [head.join(""), h("del", old.join("")), h("ins", now.join("")), tail.join("")];
  return h(".text", { lang: language.code, dir: language.dir }, pieces);
}

let toastTimer;
export function toast(message, ...buttons) {
  fill($("toast"), h("span", withCode(message)), buttons);
  $("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), buttons.length ? 10000 : 4000);
}
