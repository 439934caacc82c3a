"""A travel desk with several tools, of which only one fits each question."""

from dataclasses import replace

from ..events import Answer, Event, Question, Thought
from ..tools import ToolError, tool
from .world import Task, World, step

CITIES = (  # all invented: the names, the sky, degrees Celsius, the time, and yuan for a hotel
    ("Shanghai", "上海", "晴朗 (sunny)", 24, "14:05", 520),
    ("Beijing", "北京", "多云 (cloudy)", 17, "14:05", 480),
    ("Chengdu", "成都", "小雨 (light rain)", 19, "14:05", 310),
    ("Harbin", "哈尔滨", "下雪 (snow)", -8, "14:05", 260),
    ("London", "伦敦", "有雾 (fog)", 9, "06:05", 1150),
    ("Tokyo", "东京", "大风 (windy)", 13, "15:05", 890),
    ("Nairobi", "内罗毕", "雷雨 (thunderstorms)", 27, "09:05", 440),
)


def _city(location: str) -> tuple[str, str, str, int, str, int]:
    for city in CITIES:
        if location.strip().lower().removesuffix("市") in (city[0].lower(), city[1]):
            return city
    known = ", ".join(city[0] if location.isascii() else city[1] for city in CITIES)
    raise ToolError(f"There is no data for {location}. The cities are: {known}.")


@tool
def get_local_time(location: str) -> str:
    """Look up the time of day in a city."""
    *_, time, _ = _city(location)
    return f"{location}: {time}"


@tool
def get_weather(location: str) -> str:
    """Look up the weather in a city."""
    _, _, sky, degrees, *_ = _city(location)
    return f"{location}: {sky}, {degrees} °C"


@tool
def get_hotel_price(location: str) -> str:
    """Look up the price of a hotel room in a city."""
    *_, price = _city(location)
    return f"{location}: {price} yuan a night"


def _weather(question: str, city: str, answer: str) -> list[Event]:
    look_up = step(f"The question is about the weather in {city}.", get_weather, location=city)
    thought = Thought("The weather is 小雨 (light rain), at 19 °C.")
    return [Question(question), *look_up, thought, Answer(answer)]


def _time(question: str, city: str, answer: str) -> list[Event]:
    look_up = step(f"The question is about the time in {city}.", get_local_time, location=city)
    return [Question(question), *look_up, Thought("The time is 06:05."), Answer(answer)]


ENGLISH = World(
    name="weather",
    dialect="json_action",
    instructions="You work at a travel desk. Choose the tool that fits the question.",
    tools=(get_local_time, get_weather, get_hotel_price),
    examples=(
        _weather(
            "Is it raining in Chengdu?", "Chengdu", "Chengdu has 小雨 (light rain), at 19 °C."
        ),
        _time("What time is it in London?", "London", "It is 06:05 in London."),
    ),
    tasks=(
        Task("What is the weather like in Shanghai?", ("晴朗", "sunny")),
        Task("How much is a hotel room in Tokyo?", ("890",)),
    ),
)
CHINESE = replace(
    ENGLISH,
    examples=(
        _weather("Chengdu今天天气如何？", "Chengdu", "Chengdu的天气是小雨，19 °C。"),
        _time("London现在几点？", "London", "London现在是06:05。"),
    ),
    tasks=(Task("Shanghai的天气怎么样", ("晴朗",)),),
)
