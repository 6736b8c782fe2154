// The keyboard.

import { $, COMMAND, IS_MAC, isComposing } from "./dom.js";
import { confirm, move } from "./list.js";
import { openReplace } from "./replacing.js";
import { search, toggleScenes } from "./scenes.js";
import { state, tell } from "./state.js";
import { area, insertMissingTag, isUntouched } from "./typing.js";

const type = () => state.active !== null && area.focus();
const showKeys = () => $("keys").showModal();
const find = () => $("q").select();
const undo = () => tell("undo");
const down = () => move(1);
const up = () => move(-1);

const WITH_COMMAND = { k: () => $("instruction").select(), f: find };
const NOT_TYPING = { arrowdown: down, arrowup: up, j: down, k: up, a: confirm, u: undo, r: openReplace, "/": find, "?": showKeys };
const REPEATING = [down, up];

/** On a Cyrillic or Arabic layout, the key's place stands in for its letter. */
const keyOf = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "").replace("Comma", ",")).toLowerCase();

function actionFor(event) {
  const key = keyOf(event), inArea = event.target === area;
  const inField = event.target.matches("input, select, textarea");
  if (event.altKey) return !event.ctrlKey && event.target.tagName !== "SELECT" && { arrowdown: down, arrowup: up }[key];
  if (IS_MAC ? event.metaKey : event.ctrlKey) {
    if (key === "enter") return (inArea || !inField) && (() => confirm(event.shiftKey));
    if (event.shiftKey) return null;
    if (key === "z") return (!inField || (inArea && isUntouched())) && undo;
    return key === "," ? inArea && insertMissingTag : WITH_COMMAND[key];
  }
  if (event.ctrlKey || event.metaKey) return null;
  if (key === "escape") return () => (toggleScenes(false), $("lines").focus());
  if (key === "enter" && event.target === $("q")) return () => (search(), $("lines").focus());
  if (key === "enter") return event.target.matches("#lines, body") && type;
  return !inField && NOT_TYPING[key];
}

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || !event.key || !state.overview || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(action)) action(); // A key that is held down must not approve a scene.
});

$("open-keys").onclick = showKeys;
for (const key of document.querySelectorAll("[data-command]")) key.prepend(`${COMMAND} `);
for (const each of document.querySelectorAll("[data-closes]")) each.onclick = () => each.closest("dialog").close();
