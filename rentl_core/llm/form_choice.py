"""What has been learnt about how a model wants to be asked.

Each request finds its own way past rejections, and a form is adopted only once it has brought an answer. So nobody
waits for a first slow reply, the search costs each slot only unbilled rejections, and an error that has nothing to do
with the form cannot change it.
"""

from dataclasses import replace

from rentl_core.llm.base import ModeMemory, Question
from rentl_core.llm.forms import STREAM, Form, Forms
from rentl_core.llm.servers import Server
from rentl_schemas.config.endpoints import StructuredMode

_UNREADABLE_REPLIES_PER_MODE = 3


class FormChoice:
    def __init__(self, forms: Forms, memory: ModeMemory, key: str, remembered: StructuredMode | None) -> None:
        self.forms = forms
        self.form = forms.first(remembered)
        self.thinks = False
        """Whether a reply has shown thinking."""
        self._memory = memory
        self._withheld: frozenset[str] = frozenset()
        self._key = key
        self._remembered = remembered
        self._has_answered = False
        self._has_given_json = False
        self._unreadable = 0

    def fit(self, server: Server) -> None:
        if server != self.forms.server:
            self.forms = Forms(self.forms.settings, self.forms.endpoint, server)

    def limit(self, form: Form, question: Question) -> int:
        """A question's own limit is for the visible reply, so it does not hold where the model may think."""
        asked_to = self.forms.settings.reasoning_effort not in (None, "none")
        at_least_a_little = bool(form.thinking_step and self.forms.thinking(form))
        return self.forms.limit(question, thinks=self.thinks or asked_to or at_least_a_little)

    def streamed_without_usage(self) -> None:
        """A whole reply may report it, and budgets and costs depend on that."""
        self._withheld = frozenset([STREAM])
        self._adopt(self.form)

    def after_rejection(self, tried: list[Form], question: Question, said: str) -> Form | None:
        """The next form for a request that has been through `tried`, if any is left."""
        if self._has_answered and self.form not in tried:
            return self.form
        alternatives = self.forms.alternatives(tried[-1], question, said, guess=not self._is_proven_for(question))
        return next((form for form in alternatives if form not in tried), None)

    def unreadable(self, tried: list[Form], question: Question) -> None:
        """Some servers accept a mode and then return nothing usable in it."""
        if question.reply_schema is None or self._has_given_json or tried[0] != self.form:
            return
        self._unreadable += 1
        if self._unreadable >= _UNREADABLE_REPLIES_PER_MODE:
            modes, form = self.forms.modes, tried[-1]
            self.form = replace(form, mode=modes[(modes.index(form.mode) + 1) % len(modes)])
            self._unreadable = 0

    async def answered(self, tried: list[Form], question: Question) -> None:
        if self._is_proven_for(question) and len(tried) == 1:
            return
        self._has_answered = True
        if question.reply_schema is None:  # Plain text says nothing about the way to get JSON.
            self._adopt(replace(tried[-1], mode=self.form.mode))
            return
        self._has_given_json = True
        self._adopt(tried[-1])
        if self.form.mode != self._remembered and len(self.forms.modes) > 1:
            self._remembered = self.form.mode
            await self._memory.remember_mode(self._key, self.form.mode)

    def _adopt(self, form: Form) -> None:
        self.form = replace(form, left_out=form.left_out | self._withheld)

    def _is_proven_for(self, question: Question) -> bool:
        return self._has_answered if question.reply_schema is None else self._has_given_json
