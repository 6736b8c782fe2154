// What the page knows, the address that it keeps its place in, and its calls to the server.

export const FILTERS = ["q", "show", "speaker", "since", "scene"];

export const state = {
  about: null,
  target: null,
  overview: null,
  page: null,
  rows: new Map(),
  active: null,
  /** By line id: {text, version, error, isConflict, isSaving}. Typed, and not yet on disk. */
  drafts: new Map(),
};

/** Parts of the page tell each other here: "row" (with its id), "active", "progress", "filters" and the like. */
const events = new EventTarget();
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));

export const address = () => new URLSearchParams(location.search);
export const filters = () => Object.fromEntries([...address()].filter(([name]) => FILTERS.includes(name)));

/** Null takes a key out. */
export function setAddress(changes, how = "replaceState") {
  const query = address();
  for (const [name, value] of Object.entries(changes)) value === null ? query.delete(name) : query.set(name, value);
  history[how](null, "", `?${query}`);
}

export function setFilters(changes, how = "pushState") {
  setAddress({ line: null, ...changes }, how);
  tell("filters");
}

/** The line in its scene, whatever the filters were. */
export const goTo = (line) => setFilters({ ...Object.fromEntries(FILTERS.map((name) => [name, null])), line });

export async function call(path, body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(path, body ? posting : {});
  } catch {
    throw new Error("The editor's server does not answer. Start it again with `rentl review open`.");
  }
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Error(await response.text());
  const data = await response.json();
  if (response.ok) return data;
  const problems = (data.problems ?? []).slice(0, 3).map((each) => `${each.file}${each.row ? `, line ${each.row}` : ""}: ${each.message}`);
  const unsaid = problems.filter((problem) => !data.message.includes(problem));
  throw new Error([data.message, ...unsaid, data.next_action].filter(Boolean).join("\n"));
}

export const api = (path, body) => call(`api/${encodeURIComponent(state.target.code)}/${path}`, body);
