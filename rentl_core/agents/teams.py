"""Who works in each phase, and in what order."""

from rentl_core.agents.annotator import Annotator
from rentl_core.agents.base import AGENTS, Agent, Turn
from rentl_core.agents.conversation import ConversationTranslator
from rentl_core.agents.critic import Critic
from rentl_core.agents.editor import Editor
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.agents.plain_text import PlainTextTranslator
from rentl_core.agents.setup import Setup
from rentl_core.agents.summarizer import Summarizer
from rentl_core.agents.translator import Translator
from rentl_core.errors import ConfigError, did_you_mean
from rentl_core.llm.embedded.pairs import require_pair
from rentl_core.project import Project
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.phases import Phase

DEFAULT_AGENT = {
    Phase.CONTEXT: "scene_summarizer",
    Phase.PRETRANSLATION: "idiom_labeler",
    Phase.TRANSLATE: "direct_translator",
    Phase.QA: "style_guide_critic",
    Phase.EDIT: "basic_editor",
}
_CHECKER = "deterministic_checks"
FREE_AGENT = {
    Phase.CONTEXT: "cast_and_terms",
    Phase.PRETRANSLATION: "translation_memory",
    Phase.QA: _CHECKER,
    Phase.EDIT: "safe_repairs",
}
_FOR_PROFILES: dict[Phase, type[ModelAgent]] = {
    kind.phase: kind for kind in (Summarizer, Annotator, Translator, Critic, Editor)
}


class Teams:
    """Making one reads the packaged profiles, which blocks."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._config = setup, setup.config
        self._turns = {
            phase: [Turn(phase, position, agent) for position, agent in enumerate(self._team(phase))]
            for phase in self._config.pipeline.enabled
            if phase.has_agents
        }

    def turns(self, phase: Phase) -> list[Turn]:
        return self._turns.get(phase, [])

    def turns_in(self, language: str) -> list[Turn]:
        """The turns that a line passes: in a language, or as the source if that is empty."""
        phases = (phase for phase in Phase if phase.per_language == bool(language))
        return [turn for phase in phases for turn in self.turns(phase) if turn.agent.works_on_script]

    def models(self, phase: Phase) -> list[ModelConfig]:
        if not any(turn.agent.costs for turn in self.turns(phase)):
            return []
        return [model for model in (self._config.model_for(phase), self._config.fallback_for(phase)) if model]

    def _team(self, phase: Phase) -> list[Agent]:
        settings = self._config.phase(phase)
        free = [FREE_AGENT[phase]] if phase in FREE_AGENT else []
        for name in settings.skip_agents:
            if name not in free:
                raise ConfigError(f"skip_agents of {phase} names {name!r}.", did_you_mean(name, free) or "Remove it.")
        listed = [DEFAULT_AGENT[phase]] if settings.agents is None else settings.agents
        names = [name for name in free if name not in listed and name not in settings.skip_agents] + listed
        if phase is Phase.TRANSLATE and not names:
            raise ConfigError("The translate phase has no agent.", 'Write agents = ["direct_translator"].')
        team = [self._agent(name, phase) for name in names]
        return self._with_rechecks(team) if phase is Phase.EDIT else team

    def _with_rechecks(self, editors: list[Agent]) -> list[Agent]:
        """Whatever one editor changes is checked again before the next sees it."""
        skips_checks = _CHECKER in self._config.phase(Phase.QA).skip_agents
        recheck = [] if skips_checks else [AGENTS.load(_CHECKER)(_CHECKER, self._setup)]
        team = [*recheck]
        for editor in editors:
            team += [editor, *recheck] * (self._config.quality.edit_rounds if editor.costs else 1)
        return team

    def _agent(self, name: str, phase: Phase) -> Agent:
        profile = self._setup.profiles.get(name)
        if profile is None and name not in AGENTS.names():
            advice = did_you_mean(name, [*AGENTS.names(), *self._setup.profiles])
            raise ConfigError(f"The {phase} phase names the agent {name!r}, which does not exist.", advice)
        if profile and profile.conversation:
            agent = ConversationTranslator(name, self._setup, profile)
        elif profile:
            kind = PlainTextTranslator if profile.plain_text else _FOR_PROFILES[profile.meta.phase]
            agent = kind(name, self._setup, profile)
        else:
            agent = AGENTS.load(name)(name, self._setup)
        if agent.phase is not phase:
            raise ConfigError(f"The agent {name} works in {agent.phase}, not {phase}.", f"List it under {agent.phase}.")
        if isinstance(agent, ModelAgent):
            self._require_model(agent)
        return agent

    def _require_model(self, agent: ModelAgent) -> None:
        config, name, phase = self._config, agent.name, agent.phase
        model = config.model_for(phase)
        if model is None:
            raise ConfigError(
                f"The agent {name} has no model.", f"Set [pipeline.default_model], or a model on {phase}."
            )
        if config.endpoint_for(model).kind != "embedded":
            return
        if not agent.takes_plain_models:
            raise ConfigError(
                f"The agent {name} would use the embedded model, which can only translate.",
                f"Give the {phase} phase another model, or agents = [] to keep only the agents that need none.",
            )
        for language in config.target_languages:
            require_pair(model.model_id, config.source_language, language)


def build_teams(project: Project) -> Teams:
    """Blocks. Raises `ConfigError` for whatever would keep an agent from working."""
    return Teams(Setup.read(project))
