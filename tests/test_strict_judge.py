"""The default judge, on answers written for the purpose."""

import cProfile
import pstats

import pytest

from react_lite.evaluation import AnyOf, compare, evaluate, is_right, is_strictly_right

GIVEN = {
    10.4: [
        "10.4",
        "**10.40** yuan",
        "2 apples and 3 bananas cost 10.4 yuan",
        "10.4 yuan for 2 apples and 3 bananas.",
        "4 pears cost $10.4 at 2.6 each.",
        "What do they cost? The answer is 10.4.",
        "I have 10.4 yuan left after paying with 30.",
        "2 * 2.8 + 3 * 1.6 = 5.6 + 4.8 = 10.4",
        "The apples are 5.6 and the bananas are 4.8, so you pay 10.4 yuan.",
        "Apples: 5.6\nBananas: 4.8\nTotal: 10.4",
        "- 2 apples: 5.6\n- 3 bananas: 4.8\n- Total: 10.4",
        "The total is 10.4 yuan (apples are 5.6, bananas are 4.8).",
        "The total is 10.4 yuan, because the apples are 5.6 and the bananas are 4.8.",
        "Since the apples are 5.6 and the bananas are 4.8, the total is 10.4.",
        "It is 10.4, not 12.",
        "It is not 12 but 10.4.",
        "No, it is 10.4.",
        "It is 10.4 yuan. Would you like a bag?",
        "It is 10.4 yuan. [prices.md, part 2]",
        '{"apples": 2, "total": 10.4}',
        "2个苹果和3根香蕉一共需要１０．４元。",
        "苹果5.6元，香蕉4.8元，一共10.4元。",
        "一共10.4元，其中苹果是5.6元，香蕉是4.8元。",
        "不是12元，而是10.4元。",
    ],
    50: [
        "5 melons sell for 50 yuan.",
        "The pond is 50 larger than the tower.",
        "A plum is 1.3 yuan, so you can buy 50 plums.",
        "65 / 1.3 = 50 plums",
        "It is 50 yuan/day.",
        "It is 50m tall.",
        "It takes 50MB.",
        "You can borrow it 50 times.",
        "一共50千克。",
    ],
    -8: ["It is -8 °C in Harbin.", "哈尔滨是零下8度。", "12 - 20 = -8"],
    "5 million": ["About 5 million people."],
    "5M": ["About 5M people."],
    "No": ["No, 9 is not a prime."],
    "1/2": ["It is 1/2."],
    "09:05": ["It is 9:05 in Nairobi."],
    "Paris": ["Paris, France.", "It is not Lyon, it is Paris.", "Not Lyon but Paris."],
    "Wolf Castle": ["Sheep Village is next to Wolf Castle, and its area is 500."],
    "多云": ["北京今天多云，18度。", "天气不错，多云。"],
}
MENTIONED = {
    10.4: [
        "It is 10.4 or 12.",
        "It is either 9 yuan or 10.4 yuan.",
        "It could be 10.4 yuan, or maybe 12.",
        "9.6, 10.4, 11.2",
        "8.8, 9.6, 10.4",
        "It is between 10.4 and 12.",
        "It is between 9 yuan and 10.4 yuan.",
        "It is 9-10.4 yuan.",
        "It is 10.4 to 12 yuan.",
        "It is more than 10.4 yuan.",
        "It is not 10.4.",
        "It isn’t $10.4, it is 12.",
        "They do not cost 10.4 yuan.",
        "10.4 is wrong.",
        "I am not sure that the total for the fruit is 10.4.",
        "Is it 10.4?",
        "It is 10.4. Or not.",
        "10.4元以上",
        "The fruit costs 10.4 yuan, so your change is 9.6 yuan.",
        "The fruit costs 10.4 yuan. Your change is 9.6 yuan.",
        "The fruit is 10.4, so 9.6 yuan remain.",
        "Your change is 9.6 yuan, because the fruit costs 10.4.",
        "Your change is 9.6 yuan (the fruit costs 10.4).",
        "20 - 10.4 = 9.6",
        "10.4 + 2",
        "10.4 yuan x 2 = 20.8",
        "不是10.4元。",
        "可能是10.4元或者12元。",
        "水果一共10.4元，应找你9.6元。",
    ],
    2: ["1/2", "2/3", "2 apples and 3 bananas cost 10.4 yuan", "It is 10.4 for 2 apples.", "2²"],
    5: ["5 million", "It is 5万元。", "5k", "3万5", "5千", "5 dozen", "5M", "$5bn", "5B", "5百万"],
    "Paris": [
        "It is not Paris.",
        "It is not in Paris, but in Lyon.",
        "Paris is not the capital.",
        "Paris or Lyon",
        "It is Paris. No, it is Lyon.",
        "It is in Lyon or in Paris.",
        "It could be Paris, Lyon, Nice.",
        "The cities are Lyon, Nice and Paris.",
        "I do not know whether it is Paris.",
    ],
    "cloudy": ["It is cloudy, sunny or windy.", "It is neither cloudy nor wet."],
    "北京": ["不在北京。", "北京或上海", "上海、北京、成都", "是北京吗？"],
}


def cases(table):
    pairs = [(answer, expected) for expected, answers in table.items() for answer in answers]
    return pytest.mark.parametrize(("answer", "expected"), pairs)


@cases(GIVEN)
def test_an_answer_that_gives_the_value_is_right(answer, expected):
    assert is_strictly_right(answer, expected)


@cases(MENTIONED)
def test_an_answer_that_only_mentions_it_is_not(answer, expected):
    assert is_right(answer, expected)
    assert not is_strictly_right(answer, expected)


def test_lists_choices_and_functions_are_expected_as_for_the_lenient_judge():
    assert is_strictly_right("One is 300 and the other is 500.", [300, 500])
    assert is_strictly_right("300, 500, 140", [300, 500, 140])
    assert is_strictly_right("Lyon, Nice and Paris.", ["Paris", "Lyon", "Nice"])
    assert not is_strictly_right("Wolf Castle, but not 1000.", ["Wolf Castle", 1000])
    assert is_strictly_right("多云", AnyOf("cloudy", "多云"))
    assert is_strictly_right("Not **yes**", lambda answer: answer == "Not **yes**")
    with pytest.raises(ValueError, match=r"\[\]"):
        is_strictly_right("anything", [])


def test_by_default_a_mention_is_counted_apart_and_shown():
    answers = {"a": "It is 5.", "b": "5 or 6", "c": "6"}
    report = evaluate(answers.get, questions := dict.fromkeys(answers, 5))
    assert report.outcomes == {"right": 1, "only mentioned": 1, "wrong": 1}
    assert "5 or 6" in repr(report) and "5 or 6" in repr(compare({"mine": report}))
    assert evaluate(answers.get, questions, judge=is_right).right == 2


def test_the_work_grows_in_step_with_the_answer():
    def calls(rows):
        answer = "\n".join(f"The price is 17.5 and the total is {n}." for n in range(rows))
        with cProfile.Profile() as profile:
            is_strictly_right(answer, 17.5)
        return pstats.Stats(profile).total_calls

    assert calls(400) < 5 * calls(100)


def test_a_judge_that_is_no_function_is_refused_and_one_that_crashes_gives_no_score():
    with pytest.raises(TypeError, match="strict"):
        evaluate(str, {"5": 5}, judge="strict")
    assert "No score" in repr(evaluate(str, {"5": 5}, judge=lambda answer: True))
