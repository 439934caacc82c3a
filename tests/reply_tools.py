"""The tools that the cases in data/replies.jsonl assume."""

from react_lite import tool


def query_fruit_unit_price(fruit_name: str): ...
def get_weather(location: str): ...
def get_time(): ...
def search(query: str): ...
def add(a: float, b: float): ...
def send_note(title: str, body: str, tags: list[str] = [], meta: dict = {}): ...  # noqa: B006


TOOLS = [
    tool(query_fruit_unit_price),
    tool(get_weather),
    tool(get_time),
    tool(search, name="地点搜索工具"),
    tool(search, name="地点面积搜索工具"),
    tool(add, name="数字相加计算工具"),
    tool(send_note, name="send-note"),
]
