"""The `ollama` preset, against a real Ollama's own /v1."""

import warnings

import pytest

from react_lite import Action, Agent, Answer, Correction, Observation, Thought, connect, tool
from react_lite.local import runtime, store

CONTEXT = 2048
# Ollama learns from a template that its model takes tools and can think. This one opens the
# thinking itself, so that even a model that never learnt to think sends some.
TEMPLATE = """<|im_start|>system
{{ if .Think }}/think{{ else }}/no_think{{ end }}
{{ .System }}
{{ if .Tools }}Tools: {{ range .Tools }}{{ . }}{{ end }}
Call one like this: <tool_call>{"name": "...", "arguments": {...}}</tool_call>{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}
{{- if .ToolCalls }}<tool_call>{{ range .ToolCalls }}\
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>\
{{ end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}{{ end }}{{ if .Think }}<|im_start|>user
First say in your own words what you have found out.<|im_end|>
{{ end }}<|im_start|>assistant
{{ if .Think }}<think>{{ else }}NO_THINKING{{ end }}"""
DIALECTS = ["react", "paper", "structured", "json_action", "native"]


@tool
def price(fruit: str) -> str:
    """The price of a fruit."""
    return f"{fruit}: 37 yuan each"


@pytest.fixture(scope="module")
def url(own_home, name):
    ollama = runtime.Ollama()
    try:
        ollama.prepare(name)
        empty_thought = "<think>\n\n</think>\n" if name.startswith("SmolLM3") else ""
        recipe = {
            "model": "theirs",
            "files": {"model.gguf": f"sha256:{store.checksum_of(name)}"},
            "template": TEMPLATE.replace("NO_THINKING", empty_thought),
            "parameters": {"num_ctx": CONTEXT},
            "stream": False,
        }
        ollama.http.post("/api/create", json=recipe).raise_for_status()
        yield str(ollama.http.base_url.join("/v1"))
    finally:
        ollama.stop()
        ollama.http.close()


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("thinking", [False, True], ids=["plain", "thinking"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_run_goes_on_after_a_call_and_its_result(url, dialect, thinking, streamed):
    switch = {"reasoning_effort": "low"} if thinking else {}
    model = connect("ollama", base_url=url, model="theirs", max_tokens=20, extra_body=switch)
    agent, tokens = Agent(model, [price], dialect=dialect, examples=[]), []
    start = agent.start("How much is a fig?")
    run = start.then(Action("price", {"fruit": "fig"})).then(Observation(price("fig")))

    reply = model.reply(agent.request(run), tokens.append if streamed else None)
    question_alone = model.reply(agent.request(start)).usage.prompt_tokens
    assert reply.usage.prompt_tokens > question_alone + 20, "it read the call and its result"
    assert reply.source == "live"
    assert any(reply.reasoning.values()) is thinking
    assert "think>" not in reply.text
    assert "".join(tokens) == (reply.text if streamed else "")
    event = agent.receive(run, reply).events[-1]
    if reply.text or reply.calls:
        assert isinstance(event, Thought | Action | Answer | Correction)
    else:  # thinking alone is never an answer
        assert isinstance(event, Correction)


def conversation(turns):
    filler = [{"role": role, "content": "7 " * 200} for role in ["user", "assistant"] * turns]
    return {"messages": [*filler, {"role": "user", "content": "Hello."}]}


def test_a_conversation_that_loses_its_start_brings_a_warning_and_one_that_fits_does_not(url):
    model = connect("ollama", base_url=url, model="theirs", max_tokens=1)
    with warnings.catch_warnings(action="error"):
        assert model.reply(conversation(1)).usage.prompt_tokens > CONTEXT / 3
    with pytest.warns(UserWarning, match=f"not fit in Ollama's context of {CONTEXT:,}"):
        model.reply(conversation(4))
