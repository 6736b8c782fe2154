// In right-to-left text, a text area mirrors a tag's brackets and reorders its parts, so that {/b} reads {b/}.
// There, each tag stands between invisible marks that keep it left to right. They never leave the text area.

import { cut } from "./dom.js";

// Unicode's isolates, each with an invisible separator that tells it from one that the text has of its own.
const OPEN = "\u2066\u2063";
const CLOSE = "\u2063\u2069";
const MARKS = new RegExp(`${OPEN}|${CLOSE}`, "g");
const MARKED = new RegExp(`${OPEN}.*?${CLOSE}`, "gs");

export const unmarked = (text) => text.replace(MARKS, "");
export const marked = (text, tags) => cut(text, tags).map((piece, at) => (at % 2 ? OPEN + piece + CLOSE : piece)).join("");

/** Makes each tag one token to the caret, to Backspace and to the clipboard. `shown` gives a text its marks. */
export function keepTagsWhole(area, shown) {
  const tokens = () => Array.from(area.value.matchAll(MARKED), ({ 0: token, index }) => [index, index + token.length]);
  const insert = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
  let before = [0, 0];
  let isMarking = false;
  let isComposing = false;

  function stepOverTags() {
    if (isComposing) return;
    const ends = [area.selectionStart, area.selectionEnd];
    const moved = ends.map((at, side) => {
      const token = tokens().find(([start, end]) => start < at && at < end);
      const isLeaving = token?.includes(before[side]) && Math.abs(at - before[side]) <= OPEN.length;
      if (isLeaving) return token.find((edge) => edge !== before[side]);
      return token ? token[ends[0] === ends[1] ? 1 : side] : at;
    });
    before = moved;
    if (String(moved) !== String(ends)) area.setSelectionRange(...moved, area.selectionDirection);
  }

  /** For a tag that was typed out. Only the part that differs is replaced, as a step that the browser can undo. */
  function markNewTags({ inputType }) {
    const [present, wanted] = [area.value, shown(unmarked(area.value))];
    if (isMarking || isComposing || inputType?.startsWith("history") || present === wanted) return;
    const after = present.length - area.selectionEnd;
    let [head, tail] = [0, 0];
    while (present[head] === wanted[head]) head += 1;
    while (tail < Math.min(present.length, wanted.length) - head && present.at(-1 - tail) === wanted.at(-1 - tail)) tail += 1;
    isMarking = true;
    area.setSelectionRange(head, present.length - tail);
    insert(wanted.slice(head, wanted.length - tail));
    isMarking = false;
    area.setSelectionRange(wanted.length - after, wanted.length - after);
  }

  function copyUnmarked(event) {
    const selected = area.value.slice(area.selectionStart, area.selectionEnd);
    if (selected === unmarked(selected)) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", unmarked(selected));
    if (event.type === "cut") insert("");
  }

  area.addEventListener("beforeinput", (event) => {
    if (isComposing) return;
    stepOverTags();
    const side = ["Forward", "Backward"].findIndex((way) => event.inputType.startsWith("delete") && event.inputType.endsWith(way));
    const token = area.selectionStart === area.selectionEnd && tokens().find((each) => each[side] === area.selectionStart);
    if (token) area.setSelectionRange(...token);
  });
  // Not within the event, where a browser may refuse another edit.
  area.addEventListener("input", (event) => isMarking || setTimeout(() => document.activeElement === area && markNewTags(event)));
  document.addEventListener("selectionchange", () => document.activeElement === area && stepOverTags());
  area.addEventListener("keyup", stepOverTags);
  area.addEventListener("compositionstart", () => (isComposing = true));
  area.addEventListener("compositionend", () => (isComposing = false));
  area.addEventListener("copy", copyUnmarked);
  area.addEventListener("cut", copyUnmarked);
}
