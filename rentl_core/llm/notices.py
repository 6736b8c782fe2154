"""Words what a user should know about requests that did get an answer."""

import json
from collections.abc import Iterator

from rentl_core.llm.base import Notice, Question
from rentl_core.llm.forms import STREAM, Form, Forms

Topic = str


def about_form(forms: Forms, form: Form, question: Question, rejection: str) -> Iterator[tuple[Notice, Topic]]:
    """What was given up on the way to `form`. Only a setting of the user's or a profile's is worth a warning."""
    model, effort = forms.settings.model_id, forms.settings.reasoning_effort

    def notice(message: str, *, is_chosen: bool) -> Notice:
        return Notice(level="warn" if is_chosen else "info", model=model, message=f"{message} It said: {rejection}")

    if dropped := " and ".join(sorted(form.left_out & {*forms.given, *question.sampling})):
        yield notice(f"{model} rejects {dropped}, so requests go without it.", is_chosen=True), dropped
    if form.thinking_step:
        wanted = f'reasoning_effort = "{effort}"' if effort else "the switch that turns thinking off"
        instead = f"with {json.dumps(fields)}" if (fields := forms.thinking(form)) else "without it"
        yield notice(f"{model} rejects {wanted}, so requests go {instead}.", is_chosen=bool(effort)), "effort"
    if STREAM in form.left_out:
        message = f"{model} does not stream, so timeout_s applies to a whole reply."
        yield notice(message, is_chosen=False), STREAM


def about_thinking(forms: Forms) -> Notice:
    model = forms.settings.model_id
    if forms.server.dialect.least_thinking or forms.settings.reasoning_effort:
        remedy = "It could not be turned off; a model that does not think may be quicker and cheaper."
    else:
        remedy = (
            'To turn it off, try reasoning_effort = "none" on the model, or the server\'s own switch in extra_body.'
        )
    return Notice(
        level="warn", model=model, message=f"{model} thinks before it answers, which counts as output. {remedy}"
    )
