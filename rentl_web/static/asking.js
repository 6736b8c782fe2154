// Asking the model for another wording of the line.

import { $, button, debounced, fill, gameText, h, number } from "./dom.js";
import { api, on, state } from "./state.js";
import { area, write } from "./typing.js";

/** By line id, so that an answer that was paid for is still there when its line is opened again. */
const answers = new Map();
const price = ({ cost, tokens, model }) => [cost === "unknown" ? "price unknown" : cost, tokens && `${number(tokens)} tokens`, model].filter(Boolean).join(" · ");
const request = () => ({ line_id: state.active, instruction: $("instruction").value });

function draw() {
  const id = state.active, answer = answers.get(id);
  const drop = () => {
    answers.delete(id);
    draw();
    area.focus();
  };
  $("ask").querySelector("button").disabled = Boolean(answer?.isWaiting);
  if (!answer) return fill($("answer"));
  if (answer.isWaiting) return fill($("answer"), h("p.quiet", "The model is writing…"));
  if (answer instanceof Error) return fill($("answer"), h("p.error", answer.message));
  const accept = () => {
    write(answer.text);
    drop();
  };
  fill(
    $("answer"),
    gameText(".suggestion", answer.text, state.target, state.rows.get(id).tags),
    h("p.quiet", price(answer)),
    h(".actions", button("Accept", accept, "primary"), button("Drop", drop)),
  );
}

const quoteSoon = debounced(200, async () => {
  const id = state.active;
  if (id === null || answers.has(id)) return;
  const said = await api("quote", request()).then(
    (quote) => h("p.quiet", `Estimate: ${price(quote)}`),
    (error) => h("p.error", error.message),
  );
  if (id === state.active && !answers.has(id)) fill($("answer"), said);
});

$("ask").onsubmit = async (event) => {
  event.preventDefault();
  const id = state.active;
  answers.set(id, { isWaiting: true });
  $("instruction").focus();
  draw();
  answers.set(id, await api("ask", request()).catch((error) => error));
  if (id !== state.active) return;
  draw();
  if (document.activeElement === $("instruction")) $("answer").querySelector(".primary")?.focus();
};
$("instruction").onfocus = $("instruction").oninput = quoteSoon;
on("active", draw);
