"""The capstone's check, its practice server, and the reference agent on a real model's replies."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import openai
import pytest

from react_lite import connect
from react_lite.course.checking.sets import judge
from react_lite.course.practice.command import QUESTIONS, Stall
from react_lite.course.practice.server import answer, serving
from react_lite.worlds import fruit

HERE = Path(__file__).parent
REFERENCE = HERE.parents[1] / "solutions" / "my_agent.py"
SKELETON = HERE.parents[1] / "exercises" / "my_agent.py"
SOURCE = REFERENCE.read_text(encoding="utf-8")
OTHER_PART = (HERE / "answers" / "native_agent.py").read_text(encoding="utf-8")
NATIVE = re.sub(r"(?s)# Your part begins.*# Your part ends", lambda _: f"{OTHER_PART}#", SOURCE)
TASKS = [*fruit.ENGLISH.tasks, *fruit.CHINESE.tasks]


def verdict_on(source, folder):
    (folder / "my_agent.py").write_text(source, encoding="utf-8")
    return judge("capstone", "my_agent", folder / "my_agent.py")


def client_for(url):
    direct = openai.DefaultHttpx2Client(trust_env=False)
    return openai.OpenAI(base_url=url, api_key="none", http_client=direct)


def test_an_agent_that_calls_natively_passes_too(tmp_path):
    verdict = verdict_on(NATIVE, tmp_path)
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (' | {"parameters": parameters}', "", "the parameters"),
        ("inspect.getdoc(function)", '""', "what `dig` does"),
        ("repr(error)", '"That failed."', "same words"),
        ("json.loads(call", "__import__('ast').literal_eval(call", "never reached it"),
        (
            "json.loads(call.function.arguments)",
            "eval(call.function.arguments, dict(true=True))",
            "ran it",
        ),
        ("history + turn", "turn[:1] + history + turn[1:]", "oldest first"),
        (
            '"assistant", "content": message.content',
            '"user", "content": message.content',
            "as `assistant`",
        ),
    ],
)
def test_wrong_native_agents_are_refused_with_their_cause(tmp_path, old, new, words):
    assert old in NATIVE
    assert words in verdict_on(NATIVE.replace(old, new), tmp_path).message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import openai", "import openai\nfrom react_lite import parse", "must work alone"),
        ('if __name__ == "__main__":', "if True:", "Importing the script failed"),
        ("def main():", "def main(:", "cannot read"),
        ("in tools.items())", "in TOOLS.items())", "not told of the tool `dig`"),
        ('reply or "(nothing)"', "reply", "an empty message"),
        ("(\\S.*)", "(\\S.+)", "can be short"),
        ("in history[-WINDOW:]", "in history[-WINDOW:][::-1]", "oldest first"),
        ("MAX_STEPS = 10", "MAX_STEPS = 11", "Give up after 10"),
        (
            "    for _ in range(MAX",
            "    history.append(turn)\n    for _ in range(MAX",
            "Half a turn",
        ),
        ("{name}({', '", "{name}{', '", "a word by itself"),
        ("model=model", 'model="scripted"', "not a name of your own"),
        ('stop=["\\nObservation:"]', 'stop="\\n"', "too soon"),
        ('f"{error}\\n\\n{FORMAT}"', "FORMAT", "not told what was wrong"),
        ('{"answer": first[2]}', '{"answer": first[2].splitlines()[0]}', "several lines"),
        ("history.append(turn)", "history.append(turn[-2:])", "that turn's question"),
        (
            "    listing =",
            "    history = vars(solve).setdefault('all', [])\n    listing =",
            "old one",
        ),
        (
            "def solve(",
            "def solve(*given):\n try: return go(*given)\n except Exception: pass\ndef go(",
            "Let the client's error out",
        ),
        ("str(tools[name]", "srt(tools[name]", "Your own code raised NameError"),
        ("        print(answer)", "        pass", "did not print the answer"),
    ],
)
def test_wrong_agents_are_refused_with_their_cause(tmp_path, old, new, words):
    assert old in SOURCE
    verdict = verdict_on(SOURCE.replace(old, new), tmp_path)
    assert verdict.status == "failed"
    assert words in verdict.message, verdict


def test_an_agent_must_say_how_to_reply(tmp_path):
    silent = SOURCE.replace("\\n\\n{FORMAT}", "").replace("*EXAMPLE, ", "")
    assert "how to reply" in verdict_on(silent, tmp_path).message


def test_the_skeleton_is_made_from_the_reference_and_holds_none_of_it(monkeypatch):
    monkeypatch.syspath_prepend(HERE.parents[1] / "dev" / "scripts")
    from make_exercises import handed_out

    skeleton = SKELETON.read_text(encoding="utf-8")
    assert skeleton == handed_out("capstone", "my_agent"), "Run dev/scripts/make_exercises.py"
    assert "completions" not in skeleton and "Final Answer" not in skeleton
    assert judge("capstone", "my_agent", SKELETON).status == "not_attempted"
    assert judge("capstone", "my_agent", HERE / "absent.py").status == "not_attempted"


def test_the_reference_solves_the_fruit_question_on_the_real_models_replies(capsys):
    agent, model = runpy.run_path(str(REFERENCE)), connect(replay=HERE / "my_agent.jsonl")
    said = agent["solve"](model.client, model.name, QUESTIONS[0], agent["TOOLS"], [])
    assert model.name == "SmolLM2-1.7B-Instruct"
    assert "10.4" in said
    results = re.findall(r"gave '(.*)'", capsys.readouterr().out)
    assert results == ["apple: 2.8 yuan each", "banana: 1.6 yuan each", "10.4"]


@pytest.mark.parametrize("misbehave", [True, False])
def test_the_practice_server_plays_each_question_again_and_again(misbehave):
    agent, history = runpy.run_path(str(REFERENCE)), []
    with serving(Stall(misbehave).reply) as url, client_for(url) as client:
        for task in [*TASKS, TASKS[-1]]:
            said = agent["solve"](client, "scripted", task.question, agent["TOOLS"], history)
            assert task.expected[0] in said
        with pytest.raises(openai.BadRequestError, match="knows only these questions"):
            agent["solve"](client, "scripted", "Is it raining?", agent["TOOLS"], history)


def offering(*parameters, name="weigh"):
    functions = [{"name": name, "parameters": each} for each in parameters]
    return {"tools": [{"type": "function", "function": each} for each in functions]}


ASKED = {"role": "user", "content": QUESTIONS[0]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (offering({"type": "object", "properties": {"kilos": {"type": "float"}}}), "kilos"),
        (offering({"type": "object", "required": "kilos"}), "required"),
        (offering({"kilos": {"type": "number"}}), "'type' is a required"),
        (offering({"type": "object"}, {"type": "object"}), "same name"),
        (offering({"type": "object"}, name="称重"), "alias"),
        ({"tools": []}, "tools"),
        ({"tool_choice": "auto"}, "tools"),
        ({"model": ""}, "model"),
        ({"temperature": 3}, "temperature"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"stop": list("abcde")}, "stop"),
        ({"messages": [{"role": "system", "content": " "}, ASKED]}, "empty message"),
        ({"messages": [{"role": "assistant", "content": "Hi", "tool_calls": []}, ASKED]}, "calls"),
        ({"stream": True}, "does not stream"),
    ],
)
def test_the_practice_server_refuses_what_a_provider_refuses(change, words):
    request = {"model": "scripted", "messages": [ASKED]} | change
    status, reply = answer(Stall().reply, "/v1/chat/completions", json.dumps(request).encode())
    assert status == 400 and words in reply["error"]["message"]


def test_one_command_serves_the_script():
    command = [sys.executable, "-m", "react_lite", "practice", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = re.search(r"http://127\S+", server.stdout.readline())[0]
            script = [sys.executable, REFERENCE, "--base-url", url, QUESTIONS[-1]]
            printed = subprocess.run(script, capture_output=True, encoding="utf-8", check=True)
        finally:
            server.terminate()
        assert printed.stdout.splitlines()[-1] == "一共需要10.4元。"
        assert "Misbehaved on purpose: cut off" in server.stdout.read()
