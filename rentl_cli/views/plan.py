"""What a run would do, for people."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.table import Table

from rentl_cli.output import console, say
from rentl_core.inspection.outlook import Outlook
from rentl_schemas.phases import Step
from rentl_schemas.plan import AgentPlan, Reason
from rentl_schemas.usage import Usage

_PAID_FOR_BY = {Reason.OUTDATED: "--redo outdated", Reason.SET_ASIDE: "--redo failed"}
_SET_A_PRICE = "Set input_cost_per_mtok and output_cost_per_mtok beside its model_id in the config."


def show_plan(plan: Outlook) -> None:
    out = console()
    say(out, "Script", str(plan.script))
    working = [agent for agent in plan.agents if agent.to_do]
    if working:
        out.print()
        out.print(_table(plan, working))
        forecasts = " Lines marked ~ wait for earlier answers." if any(each.is_forecast for each in working) else ""
        out.print(f"These are estimates.{forecasts}\n", style="dim")
        say(out, "Models", ", ".join(dict.fromkeys(agent.model for agent in working if agent.model)))
    else:
        out.print("Nothing to pay for: a run would ask no model.", style="green")
    if unpriced := dict.fromkeys(agent.model or agent.agent for agent in working if agent.cost_usd is None):
        say(out, "No price", f"{', '.join(unpriced)}. {_SET_A_PRICE}")
    _show_held_back(out, plan.agents)
    _show_budget(out, plan)
    for warning in plan.warnings:
        say(out, "Warning", warning, "yellow")


def _table(plan: Outlook, agents: Sequence[AgentPlan]) -> Table:
    table = Table(box=None, pad_edge=False, show_footer=True, header_style="bold", footer_style="bold")
    table.add_column("Phase", "Total", no_wrap=True)
    table.add_column("Agent", no_wrap=True)
    table.add_column("Lines", overflow="fold")
    table.add_column("Requests", f"{plan.requests:,}", justify="right", no_wrap=True)
    table.add_column("Tokens", f"{plan.total_tokens:,}", justify="right", no_wrap=True)
    table.add_column("Cost", _dollars(plan.cost_usd), justify="right", no_wrap=True)
    for agent in agents:
        table.add_row(
            _step(agent),
            agent.agent,
            _by_reason(agent.to_do, "~" if agent.is_forecast else ""),
            f"{agent.requests:,}",
            f"{agent.input_tokens + agent.output_tokens:,}",
            _dollars(agent.cost_usd),
        )
    return table


def _step(agent: AgentPlan) -> str:
    return str(Step(agent.phase, agent.target_language or ""))


def _by_reason(counts: Mapping[Reason, int], mark: str) -> str:
    return "\n".join(f"{mark}{counts[reason]:,} {reason}" for reason in Reason if reason in counts)


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else Usage(cost_usd=cost).cost_text


def _show_held_back(out: Console, agents: Sequence[AgentPlan]) -> None:
    for reason, flag in _PAID_FOR_BY.items():
        held = [f"{agent.held_back[reason]:,} in {_step(agent)}" for agent in agents if agent.held_back.get(reason)]
        if held:
            say(out, f"Held back as {reason}", f"{', '.join(held)}. {flag} pays for them.", "yellow")


def _show_budget(out: Console, plan: Outlook) -> None:
    dollars, tokens = plan.budget.max_cost_usd, plan.budget.max_tokens
    limits = " and ".join(filter(None, [f"${dollars:g}" if dollars else "", f"{tokens:,} tokens" if tokens else ""]))
    verdicts = {
        True: ("The estimate is within it.", "bold"),
        False: ("The estimate is above it: the run would stop there, and the next go on.", "yellow"),
        None: ("A run would refuse to start, since it cannot count dollars without a price.", "yellow"),
    }
    if limits:
        verdict, style = verdicts[plan.within_budget]
        say(out, "Budget", f"{limits}. {verdict}", style)
