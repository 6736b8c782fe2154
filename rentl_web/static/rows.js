// The parts of a line that look the same whether or not it is being edited.

import { shownText } from "./drafts.js";
import { gameText, h, withCode } from "./dom.js";
import { filters, state } from "./state.js";

const STATES = { approved: "Approved", corrected: "Corrected", needs_review: "Needs review" };

/** Whether it has a text that awaits approval. */
export const isOpen = (row) => row.text !== null && ["machine", "needs_review"].includes(row.state);

function badge(row) {
  const draft = state.drafts.get(row.line_id);
  if (draft?.isSaving) return h("span.badge", "Saving…");
  if (draft?.error || draft?.isConflict) return h("span.badge.failed", draft.error ? "Not saved" : "Conflict");
  if (draft) return h("span.badge.unsaved", "Unsaved");
  if (row.origin === "set_aside") return h("span.badge.set_aside", "Set aside");
  if (row.origin === "copied" && row.text !== row.source) return h("span.badge", { title: "As the glossary has it" }, "Glossary");
  if (row.origin === "copied") return h("span.badge", { title: "Nothing to translate" }, "Copied");
  return STATES[row.state] && h(`span.badge.${row.state}`, { title: row.by ? `By ${row.by}` : "" }, STATES[row.state]);
}

export const who = (row) => [row.speaker && h("bdi", { lang: state.about.source.code }, row.speaker), badge(row)];
export const source = (row) => gameText(".source", row.source, state.about.source, row.tags, filters().q);

export function target(row) {
  const text = shownText(row);
  return text ? gameText(".target", text, state.target, row.tags, filters().q) : h(".target.missing", "Not translated");
}

export const remark = (tone, label, text) => h(`p.remark.${tone}`, h(`span.badge.${tone}`, label), withCode(text));

export function remarks(row, findings = row.findings) {
  const error = state.drafts.get(row.line_id)?.error;
  return [
    error && remark("failed", "Not saved", error),
    row.reason && remark("set_aside", "Reason", row.reason),
    findings.map((each) => remark(each.severity, each.severity, [each.message, each.suggestion].filter(Boolean).join(" "))),
  ];
}
