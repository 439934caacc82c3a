"""Look inside: what the model was sent for the step on screen, and what it sent back."""

from typing import Any

from ..agent import Agent
from ..dialects.native import NativeDialect
from ..events import Action, Reply
from ..i18n import tr
from ..models import Sent
from ..run import Run
from ..views import messages, replies, runs, style
from ..views.messages import Rows
from ..views.style import MONO, PROSE, QUIET, count, div, heading
from .branches import NoFork, before_last_step, innermost, outside_code
from .panes import go_back, hint, scroller
from .session import Session

LAST_MESSAGES = 40  # every click resends the pane, so a long prompt shows only its end


def inside(session: Session) -> str:
    if session.agent is None:
        return scroller(tr("Inside the step"), _inside_a_loop(session))
    try:
        content = _inside_an_agent(session)
    except Exception as error:  # such as a fault in the agent's `view`
        content = hint(tr("The prompt cannot be made. ") + f"{type(error).__name__}: {error}")
    key = div(f"border-bottom:{style.HAIRLINE}", messages.author_legend())
    return scroller(tr("Inside the step"), content, top=key)


def _inside_an_agent(session: Session) -> str:
    whole, branch = outside_code(session.visible), session.branch
    agent, run = session.agent_at(whole), innermost(whole)
    has_failed = branch.error and not isinstance(branch.error, NoFork)
    if branch.shows_all and (session.busy or has_failed) and session.is_models_turn(whole):
        return _prompt(agent, run, tr("The request")) + heading(tr("No reply yet"))
    if not run.steps:
        aside = tr("plus what memory recalls") if agent.memory is not None else ""
        return _prompt(agent, run, tr("The request")) + heading(tr("Next sends the above"), aside)
    asked, reply = before_last_step(run), run.steps[-1][0].reply
    if reply is None or reply.source == "transcript":
        return _prompt(agent, asked, tr("This agent would send")) + _reply(reply, None)
    log = branch.logs.get(len((whole if whole.helper else asked).events))
    sent = [s for s in log.sent if s.reply and s.reply.text == reply.text] if log else []
    return _prompt(agent, asked, tr("Sent to the model"), *sent[-1:]) + _reply(reply, agent)


def _inside_a_loop(session: Session) -> str:
    """A learner's events carry no prompt, but their requests pass through our client."""
    if sent := session.requests_so_far():
        before = _plain(sent[-2].request) if len(sent) > 1 else []
        request, reply = sent[-1].request, sent[-1].reply
        title = tr("Request {number}").format(number=len(sent))
        content = _request(title, request, _plain(request), before, False)
        return content + (_reply(reply, None, as_is=True) if reply else heading(tr("No reply yet")))
    if isinstance(session.source, Run):
        note = tr("A run does not keep its prompts. To see them, use Stepper(agent, run).")
    else:
        note = tr("Each request that the loop makes through connect() will show here.")
    return _reply(next(reversed(session.visible.replies), None), None) + hint(note)


def _prompt(agent: Agent, run: Run, title: str, sent: Sent | None = None) -> str:
    """The agent knows who wrote each part. If it has changed since, the request itself wins."""
    request = agent.request(run) | getattr(agent.model, "options", {})
    if sent and sent.request["messages"] != request["messages"]:
        return _request(title, sent.request, _plain(sent.request), [], False)
    shown = agent.seen(run)
    before = _authored(agent, before_last_step(shown)) if shown.steps else []
    return _request(title, sent.request if sent else request, _authored(agent, shown), before)


def _request(
    title: str, request: dict[str, Any], now: Rows, before: Rows, name_authors: bool = True
) -> str:
    def drawn(rows: Rows) -> str:
        return "".join(messages.message_row(*row, name_authors) for row in rows)

    old, new = messages.split_new(now, before)
    content = heading(title, count(len(now), "message"))
    if tools := request.get("tools"):
        content += drawn([("tools", [("template", messages.as_text(tools))])])
    if (left_out := len(old) - LAST_MESSAGES) > 0:
        content += go_back(count(left_out, "earlier message"))
    content += drawn(old[-LAST_MESSAGES:])
    frame = f"border:1px dashed {style.GREY};border-radius:6px;padding:4px 8px;margin-top:8px"
    fresh = div(frame, div(style.CAPITALS, tr("+ New in this step")), drawn(new))
    options = " · ".join(
        f"{name}: {messages.as_text(value)}"
        for name, value in request.items()
        if name not in ("model", "messages", "tools", "stream", "stream_options")
    )
    content += fresh if old and new else drawn(new)
    return content + div(f"{MONO};{PROSE};{QUIET};margin-top:4px", style.folded(options))


def _plain(request: dict[str, Any]) -> Rows:
    """A learner can send anything, so what is not a message shows as it is."""
    given = request.get("messages")
    found = given if isinstance(given, list) else [given]
    return [messages.take_apart(m if isinstance(m, dict) else {"content": m}) for m in found]


def _authored(agent: Agent, run: Run) -> Rows:
    """Native calls travel outside a message's parts, so their author is found from the steps."""
    callers = [
        any(event.edited or (event.reply and event.reply.source == "learner") for event in calls)
        for step in run.steps
        if (calls := [e for e in step if isinstance(e, Action) or getattr(e, "call", None)])
    ]
    found = []
    for message in reversed(agent.dialect.messages(agent.prompt.for_run(run), run)):
        by_learner = "tool_calls" in message.extra and callers and callers.pop()
        found.append(messages.take_apart(message, "learner" if by_learner else "model"))
    return found[::-1]


def _reply(reply: Reply | None, agent: Agent | None, as_is: bool = False) -> str:
    """`as_is` strikes nothing out, for a reply that our reader did not read."""
    if reply is None:
        return ""
    native = agent is not None and isinstance(agent.dialect, NativeDialect)
    as_is = as_is or native or reply.source == "transcript"
    raw = replies.raw_reply(reply, agent.tools if agent else None, as_is)
    cost = tr("This step: {sent:,} tokens sent, {received:,} received")
    cost = cost.format(sent=reply.usage.prompt_tokens, received=reply.usage.completion_tokens)
    tokens = div(QUIET, cost) if reply.usage.total_tokens else ""
    return heading(tr("Raw reply"), runs.origin(reply)) + raw + tokens
