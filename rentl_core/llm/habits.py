"""What has been learnt about how a model wants to be asked.

Each request finds its own way past rejections, and a form is adopted only once it has brought an answer. So nobody
waits for a first slow reply, the search costs each slot only unbilled rejections, and an error that has nothing to do
with the form cannot change it.
"""

from dataclasses import replace

from rentl_core.llm.base import ModeMemory, Question
from rentl_core.llm.forms import Form, Forms
from rentl_schemas.config.endpoints import StructuredMode

_UNREADABLE_REPLIES_PER_MODE = 3


class Habits:
    def __init__(self, forms: Forms, memory: ModeMemory, key: str, remembered: StructuredMode | None) -> None:
        self.forms = forms
        self.form = forms.first(remembered)
        self._memory = memory
        self._key = key
        self._remembered = remembered
        self._has_answered = False
        self._has_given_json = False
        self._unreadable = 0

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
            self.form = replace(tried[-1], mode=self.form.mode)
            return
        self.form, self._has_given_json = tried[-1], True
        if self.form.mode != self._remembered and len(self.forms.modes) > 1:
            self._remembered = self.form.mode
            await self._memory.remember_mode(self._key, self.form.mode)

    def _is_proven_for(self, question: Question) -> bool:
        return self._has_answered if question.reply_schema is None else self._has_given_json
