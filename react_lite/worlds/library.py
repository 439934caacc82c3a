"""A small encyclopedia, with the two tools of the ReAct paper.

The Apple Remote and Front Row pages state real facts. All the rest is invented, so that no
model can know it.
"""

import re

from ..events import Action, Answer, Observation, Question, Thought
from ..tools import ToolError, tool
from .world import Task, World

PAGES = {
    "Apple Remote": "The Apple Remote is a small remote control from 2005. It was originally "
    "designed to interact with the program Front Row. Early models were white plastic.",
    "Front Row": "Front Row was a media program for Mac computers. It can be controlled by an "
    "Apple Remote or by the keyboard function keys. It was withdrawn in 2011.",
    "Glass Orchard": "Glass Orchard is a novel about a family of beekeepers. It was written by "
    "Mirel Ostrava. It has 412 pages.",
    "Mirel Ostrava": "Mirel Ostrava is a novelist. She was born in the town of Quillmere. "
    "She won the Amber Pen in 1987.",
    "Quillmere": "Quillmere is a market town. It stands on the river Senn. It has 8200 people.",
    "Tarn Bridge": "Tarn Bridge is a stone bridge with five arches. It was designed by "
    "Odo Valcrest. It opened in 1871.",
    "Odo Valcrest": "Odo Valcrest was an engineer. He studied at Harrowgate College. "
    "He kept a pet heron.",
    "Harrowgate College": "Harrowgate College is a school of engineering. It was founded in 1764. "
    "Its motto is Measure Twice.",
    "Zephyr Nine": "Zephyr Nine is an airship. It was built by the Norrick Works. "
    "It carries 46 passengers.",
    "Norrick Works": "The Norrick Works is a factory. It is in the city of Dunmarrow. "
    "It began by making bicycles.",
    "Dunmarrow": "Dunmarrow is a port city. It is known for its blue cheese. It has 91000 people.",
    "Copper Waltz": "Copper Waltz is a piece for piano. It was composed by Ilse Brandvold. "
    "It lasts 11 minutes.",
    "Ilse Brandvold": "Ilse Brandvold was a composer. Her first instrument was the oboe. "
    "She lived in Dunmarrow.",
    "Pellam Comet": "The Pellam Comet returns every 63 years. It was discovered by Yusra Tiberan. "
    "Its tail looks green.",
    "Yusra Tiberan": "Yusra Tiberan is an astronomer. She works at the Skarn Observatory. "
    "She was born in 1958.",
    "Skarn Observatory": "The Skarn Observatory studies comets. It stands on Mount Edrel. "
    "Its telescope is called Long Tom.",
}


def _sentences(page: str) -> list[str]:
    return re.split(r"(?<=\.) ", page)


@tool(name="Search")
def search(title: str) -> str:
    """Read the first two sentences of the page with this title."""
    wanted = re.sub(r"^the | \(.*\)$", "", title.strip().lower())
    for name, page in PAGES.items():
        if name.lower() == wanted:
            return " ".join(_sentences(page)[:2])
    similar = [name for name in PAGES if set(name.lower().split()) & set(wanted.split())]
    others = f"Similar: {', '.join(similar)}" if similar else f"The pages are: {', '.join(PAGES)}"
    raise ToolError(f"There is no page called {title}. {others}.")


# The paper's Lookup reads on in the page that was last searched. Ours keeps no such state,
# so that a run can be forked or replayed from any step.
@tool(name="Lookup")
def lookup(keyword: str) -> str:
    """Find the sentences, on any page, that hold this keyword."""
    found = [
        f"({name}) {sentence}"
        for name, page in PAGES.items()
        for sentence in _sentences(page)
        if keyword.strip().lower() in sentence.lower()
    ]
    if not found:
        raise ToolError(f"No sentence holds {keyword}. The pages are: {', '.join(PAGES)}.")
    more = f" {len(found) - 3} more match: try a rarer keyword." if len(found) > 3 else ""
    return " ".join(found[:3]) + more


ENGLISH = World(
    name="library",
    dialect="paper",
    instructions="You answer questions from an encyclopedia. Look up every fact.",
    tools=(search, lookup),
    examples=(
        [
            Question("In which town was the author of Glass Orchard born?"),
            Thought("I need to search Glass Orchard and find its author."),
            Action("Search", {"title": "Glass Orchard"}),
            Observation(search("Glass Orchard")),
            Thought("The author is Mirel Ostrava. I need to search Mirel Ostrava next."),
            Action("Search", {"title": "Mirel Ostrava"}),
            Observation(search("Mirel Ostrava")),
            Thought("Mirel Ostrava was born in Quillmere. So the answer is Quillmere."),
            Answer("Quillmere"),
        ],
    ),
    tasks=(
        Task(
            "Aside from the Apple Remote, what other devices can control the program Apple "
            "Remote was originally designed to interact with?",
            ("keyboard function keys",),
        ),
        Task("Where did the designer of Tarn Bridge study?", ("Harrowgate College",)),
    ),
)
