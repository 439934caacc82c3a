"""A code agent, in the stepper and in a run's picture."""

from stepping import Page, Shop, click, pane, screen

from react_lite.models import ScriptedModel
from react_lite.sandbox import code_agent
from react_lite.widgets import Stepper

CODE = 'for fruit in ["apple", "<b>pear</b>"]:\n    print(price(fruit))'


def coder(shop):
    model = ScriptedModel([f"```python\n{CODE}\n```", "Final Answer: done"])
    return code_agent(model, shop.agent.tools.values())


def test_a_runs_picture_shows_the_code_as_text_and_folds_its_calls():
    html = coder(Shop()).run("How much?")._repr_html_()
    picture = Page(html)
    assert 'for fruit in ["apple", "<b>pear</b>"]:' in picture.text and "<b>pear" not in html
    assert "The code made 2 calls" in picture.text and 'price {"fruit": "apple"}' in picture.text
    assert "helper" not in picture.text


def test_next_steps_through_the_calls_and_look_inside_stays_with_the_model():
    shop = Shop()
    stepper = Stepper(coder(shop), "How much?")
    click(stepper, "Next", "Next")
    assert "Next runs the code to its next call" in screen(stepper)
    click(stepper, "Next")
    assert 'price {"fruit": "apple"}' in pane(stepper, "Events") and shop.calls == []
    assert "Step 1, in the code" in screen(stepper)
    assert "def price(fruit: str) -> str:" in pane(stepper, "Inside the step")
    click(stepper, "Next", "Back", "Run")
    assert "Answered." in screen(stepper) and shop.calls == ["apple", "<b>pear</b>"]


def test_each_call_waits_for_its_own_approval():
    shop = Shop()
    stepper = Stepper(coder(shop), "How much?", ask_before=["price"])
    click(stepper, "Run")
    assert "May price run?" in screen(stepper) and shop.calls == []
    click(stepper, "Approve", "Run")
    assert "May price run?" in screen(stepper) and shop.calls == ["apple"]
    click(stepper, "Refuse", "Run")
    assert "This call was refused" in screen(stepper) and shop.calls == ["apple"]
    assert "Answered." in screen(stepper)
