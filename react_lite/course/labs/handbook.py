"""Lab 11's documents and questions: the handbook of a research station that does not exist."""

from pathlib import Path

from ...events import Action, Answer, Event, Observation, Question, Thought
from ...search import RecordedVectors

FOLDER = Path(__file__).with_name("handbook_pages")
embed = RecordedVectors(Path(__file__).with_name("handbook_vectors.jsonl"))

# Each query, and words that only the passage which answers it holds.
QUERIES = {
    "exact names": {
        "E17": "Fault E17",
        "E32": "Fault E32",
        "What is fault E84?": "Fault E84",
        "What does E71 mean?": "Fault E71",
        "Whose number is 649?": "Yusuf Marr grew",
        "Who comes from Pellam?": "in Pellam",
        "Which door has the code 7746?": "7746",
        "谁的老家在白鹭湾？": "白鹭湾",  # Who comes from Bailu Bay?
    },
    "other words": {
        "Can I bring my puppy?": "Dogs and cats",
        "When do I get my salary?": "Wages",
        "What should I do if I feel sick?": "a fever",
        "Where do I throw empty bottles?": "blue barrel",
        "Can my mother come to see me?": "Relatives",
        "How do I get my shirts cleaned?": "Clothes are washed",
        "Where does our electricity come from?": "its power",
        "几点可以吃早饭？": "早餐七点",  # When can I eat in the morning?
    },
    "other language": {
        "When is breakfast?": "早餐七点",
        "Is the coffee free?": "咖啡和茶",
        "How often are the tomatoes watered?": "番茄种在",
        "What do vegetarians have to do?": "不吃肉",
        "可以一个人去游泳吗？": "Never enter the sea",  # May I go swimming alone?
        "哪条船送信？": "carries the mail",  # Which boat takes the letters?
        "晚上几点以后要保持安静？": "loud talk",  # From when must we be quiet at night?
        "电池没电了怎么办？": "battery is flat",  # What if the battery is empty?
    },
}

# Each needs two passages, and only the first says what to look for next.
TUNING = {
    "Where did the person who tunes the piano grow up?": "Istrel",
    "What is the door code of the place where the Puffin's oars are kept?": 3094,
    "看管陶窑的人的电话是多少？": 340,  # What is the number of the person in charge of the kiln?
}
TWO_HOPS = {
    "What is the phone number of the Petrel's captain?": 214,
    "Where did the person who repairs the generator grow up?": "Drayvik",
    "What is the door code of the building with the telescope?": 1659,
    "Which number do I ring to reach the tractor's driver?": 826,
    "Where did the captain of the boat for divers grow up?": "Ashmere",
    "In which year was the building with the microscope built?": 1961,
    "照看蜜蜂的人的电话是多少？": 763,  # What is the number of the person who keeps the bees?
    "负责饺子的人的老家在哪里？": "青禾镇",  # Where is the person who makes the dumplings from?
}

JOB = "You answer questions from a handbook. End your answer with its source in square brackets."

# The example is about another place, so it holds nothing that a question asks for.
SEARCHING: list[Event] = [
    Question("How old is the keeper of the mill?"),
    Thought("First I need the keeper of the mill."),
    Action("search", {"query": "keeper of the mill"}),
    Observation("[town.md:5] Town > Mill: The mill grinds corn. Its keeper is Bo Hale."),
    Thought("The keeper is Bo Hale. Now I need Bo Hale's age."),
    Action("search", {"query": "Bo Hale"}),
    Observation("[folk.md:9] Folk > Bo Hale: Bo Hale is 58 years old."),
    Thought("Bo Hale is 58."),
    Answer("58 years old [folk.md:9]"),
]

# The log is for a long run. Nothing on one page says where to look, so it must be read in order.
_ROUTINE = (
    "The wind was from the west, and the sea was calm. The Petrel took the mail to the mainland, "
    "and came back with flour and lamp oil. The tanks were filled, and the paths were swept."
)


def read_log(day: int) -> str:
    """Read the station's log for one day."""
    generator = "failed at noon" if day == 8 else "ran all day"
    return f"Day {day}. {_ROUTINE} The generator {generator}. The radio report went out on time."


READING: list[Event] = [
    Question("Read the log from day 20 on. On which day was there snow?"),
    Thought("I begin with day 20."),
    Action("read_log", {"day": 20}),
    Observation("Day 20. It rained."),
    Thought("Not on day 20. Next is day 21."),
    Action("read_log", {"day": 21}),
    Observation("Day 21. Snow fell."),
    Answer("On day 21."),
]
