"""The HTML inside the stepper, drawn from a session."""

import linecache
import traceback

from ..dialects.text import describe_tools
from ..events import Action
from ..i18n import tr
from ..models import RecordingMiss
from ..run import Run
from ..views import diagrams, runs, style
from ..views.style import MONO, QUIET, Picture, count, div, escape, folded, heading, page, span
from .branches import Branch, NoFork, innermost, is_in_code
from .logs import Log
from .session import Session

LAST_EVENTS = 30  # every click resends a pane, so a long run shows only its end
NATIVE_RULES = """To answer, write plain words. To use a tool, write:
<tool_call>{"name": "the tool's name", "arguments": {...}}</tool_call>"""


def status(session: Session) -> str:
    run = session.visible
    at = type(innermost(run).events[-1]).__name__ if run.events else ""
    replies = [sent.reply for sent in session.requests_so_far() if sent.reply]
    used = run.usage.total_tokens or sum(reply.usage.total_tokens for reply in replies)
    tokens = tr(" · {tokens} in all").format(tokens=count(used, "token")) * bool(used)
    inside = tr(", in the code") if is_in_code(run) else tr(", in a helper") if run.helper else ""
    step = tr("Step {number}").format(number=len(run.steps)) + inside
    where = div(QUIET, step + tokens if run.steps else tr("No step yet"))
    words = f'<div class="words"><div role="status">{_what_next(session, run)}</div>{where}</div>'
    return page(f'<div class="status">{diagrams.loop(at)}{words}</div>', "")


def _what_next(session: Session, run: Run) -> str:
    last = innermost(run).events[-1] if run.events else None
    if session.busy and session.agent is None:
        return tr("The loop is running…")
    if session.busy:
        is_call = isinstance(last, Action) or is_in_code(run)
        return tr("The tool is running…") if is_call else tr("The model is writing…")
    if session.needs_approval:
        return tr("The tool has not run. Approve it, or refuse it.")
    if not session.branch.shows_all:
        return tr("Next shows an event that has already happened.")
    if session.can_answer_a_miss:
        return tr("Not recorded. Play the model, or go back.")
    if session.branch.error and not isinstance(session.branch.error, NoFork):
        again = tr("Restart") if session.at_end else tr("Next")
        return tr("That failed. {button} tries again.").format(button=again)
    if session.branch.working.locked():
        return tr("Stopped. The call goes on, and Next waits for it.")
    if session.at_end:
        endings = {"answered": tr("Answered."), "running": tr("That was the last event.")}
        gave_up = tr("The loop gave up: {why}.").format(why=runs.ending(run))
        return endings.get(run.status, gave_up)
    if session.agent is None:
        return tr("Next runs the loop to its next yield.")
    if isinstance(last, Action):
        return tr("The tool has not run yet. Next runs it.")
    if is_in_code(run):
        return tr("Next runs the code to its next call, or to its end.")
    return tr("Next asks the model.") if session.is_models_turn(run) else tr("Next reads on.")


def trace(session: Session) -> str:
    run, branch = session.visible, session.branch
    own_loop = session.agent is None
    asides = {
        index: _aside(log, own_loop and not run.events[index].reply)
        for index, log in branch.logs.items()
        if branch.shown - LAST_EVENTS <= index < branch.shown
    }
    content = last_cards(run, 0, asides)
    if branch.shows_all and (log := branch.logs.get(branch.shown)):
        content += _aside(log, own_loop)
    if session.needs_approval and session.guarded:
        content += approval_card(session.guarded)
    if branch.error and branch.shows_all:
        content += error_card(branch.error, session)
    content += _notice(session)
    if session.streamed:
        arriving = span(MONO, escape(session.streamed[-2000:]), "▍")
        content += runs.labelled_card(tr("Arriving"), style.GREY, arriving)
    return scroller(tr("Events"), content or hint(tr("Nothing has run yet. Press Next.")))


def _aside(log: Log, name_the_model: bool) -> str:
    """What came before an event. A learner's own events do not say which model replied."""
    origins = dict.fromkeys(runs.origin(sent.reply) for sent in log.sent if sent.reply)
    line = div(f"{QUIET};margin:7px 0 0", escape(", ".join(origins)))
    printed = span(MONO, folded(log.printed.rstrip("\n")))
    card = runs.labelled_card(tr("Printed"), style.GREY, printed)
    return (line if origins and name_the_model else "") + (card if log.printed else "")


def _notice(session: Session) -> str:
    """Where a request goes, if it is not replayed: before Next is pressed, and while it waits."""
    log = session.branch.logs.get(len(session.branch.run.events))
    sent = log.sent[-1] if session.busy and log and log.sent else session.route()
    if sent is None or sent.reply or sent.source not in ("local", "live"):
        return ""
    return runs.labelled_card(tr("Notice"), style.BLUE, escape(sent.notice))


def approval_card(action: Action) -> str:
    question = tr("May {tool} run?").format(tool=span(MONO, f"<b>{escape(action.tool)}</b>"))
    return runs.labelled_card(tr("Approval"), style.PINK, question)


def error_card(error: BaseException, session: Session) -> str:
    if isinstance(error, RecordingMiss):
        ways = [f"  {number}. {way}" for number, way in enumerate(_ways_on(error, session), 1)]
        words = escape("\n".join([error.explanation, "", tr("You can:"), *ways]))
        explanation = div(f"{style.PROSE};font-size:12px", words)
        return style.card(style.GREY, div(style.CAPITALS, tr("Not recorded")), explanation)
    if isinstance(error, NoFork):
        return runs.labelled_card(tr("No fork"), style.RED, escape(error))
    return runs.labelled_card(type(error).__name__, style.RED, folded(str(error)) + _line_of(error))


def _line_of(error: BaseException) -> str:
    """The last line of the notebook's own code that the error came through."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            where = tr("In {name}, line {line}: ").format(name=frame.f_code.co_name, line=number)
            return div("", span(QUIET, escape(where)), span(MONO, escape(line)))
    return ""


def _ways_on(miss: RecordingMiss, session: Session) -> list[str]:
    """A miss names a way to a model first, and then edits to the cell, which undo no click."""
    ways, branch = list(miss.ways), session.branch
    if branch is not session.branches[0]:
        ways[1:] = [tr("Choose another run under Showing.")]
    elif branch.untouched:
        ways[1:] = [tr("Press Restart, to go back to the model's own run.")]
    if session.can_answer_a_miss:
        ways.append(tr("Write the reply yourself, in Play the model."))
    return ways


def comparison(session: Session, pair: list[Branch]) -> str:
    """Two runs, from where they part."""
    if len(pair) < 2:
        return page(hint(tr("Make a fork, and it appears beside the first run.")))
    pairs = zip(pair[0].run.events, pair[1].run.events, strict=False)
    shared = sum(ours is theirs for ours, theirs in pairs)
    columns = {}
    for branch in pair:
        run = session.visible if branch is session.branch else branch.run
        ending = div(QUIET, escape(runs.summary(run)))
        columns[branch.name] = Picture(last_cards(run, shared) + ending, "")
    note = tr("The two runs share {events}, and then they differ.")
    content = hint(note.format(events=count(shared, "event"))) + runs.side_by_side(columns).html
    return scroller(tr("Comparison"), content, top=_notice(session), follow=False)


def reply_format(session: Session) -> str:
    """What the learner needs to know to write a reply. A helper is played only on its turn."""
    run = session.visible
    agent = session.agent_at(run if session.is_models_turn(run) else Run(run.events))
    rules = getattr(agent.dialect, "rules", NATIVE_RULES)
    texts = {tr("The format"): rules, tr("The tools"): describe_tools(agent.tools)}
    if agent.answer_type:
        texts[tr("The answer")] = agent.answer_type.rule
    look = f"{MONO};{style.PROSE};opacity:0.85"
    return page("".join(heading(title) + div(look, escape(text)) for title, text in texts.items()))


def last_cards(run: Run, start: int, asides: dict[int, str] | None = None) -> str:
    first = max(start, len(run.events) - LAST_EVENTS)
    earlier = go_back(count(first - start, "earlier event"))
    return (earlier if first > start else "") + runs.cards(run, first, asides)


def go_back(left_out: str) -> str:
    return hint(tr("{earlier}: go back to see them.").format(earlier=left_out))


def hint(text: str) -> str:
    return div("font-size:12px;opacity:0.75;margin:8px 0", escape(text))


def scroller(name: str, content: str, top: str = "", follow: bool = True) -> str:
    classes = "scroller follow" if follow else "scroller"
    region = f'class="{classes}" role="region" aria-label="{name}" tabindex="0"'
    return page(f'{top}<div class="window"><div {region}><div>{content}</div></div></div>', "")
