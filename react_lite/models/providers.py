"""The providers, and what each wants. Model names change: docs/providers.md has their date."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ..tools.schema import declarable
from . import wire
from .base import Json

GENERAL_KEY = "REACT_LITE_API_KEY"
LENGTH_LIMIT = 4096  # tokens in a reply, unless the user chooses: room for a file
UNNAMED = "default"  # the model to ask for when none is named: llama.cpp takes any name
# Every server has a switch of its own, but each is named for thinking or for reasoning.
THINKING_SWITCH = re.compile(r"(enable_)?(think|thinking|reasoning)(_effort|_budget|_mode)?")
TOO_MANY = re.compile(r"max_\w*tokens|in the completion")
UNSUPPORTED = re.compile("support|unknown|unrecognized|not (allowed|permitted)", re.IGNORECASE)


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str
    key_variable: str = ""
    model: str = ""  # empty: whatever the server has loaded
    thinking_off: Json = field(default_factory=lambda: {"reasoning_effort": "none"})
    other_hosts: str = "(?!)"  # a pattern, for its other regions

    @property
    def hosted(self) -> bool:
        return self.base_url.startswith("https://")

    def owns(self, url: str) -> bool:
        """Whether this is a hosted provider's own address."""
        scheme, host = urlsplit(url).scheme, urlsplit(url).hostname or ""
        is_known = host == urlsplit(self.base_url).hostname or re.fullmatch(self.other_hosts, host)
        return self.hosted and scheme == "https" and bool(is_known)

    def key_variable_at(self, url: str) -> str:
        """Where the key for this address is kept. A hosted provider's key goes nowhere else."""
        elsewhere = self.hosted and not self.owns(url)
        return GENERAL_KEY if elsewhere or not self.key_variable else self.key_variable


DEEPSEEK = Provider(
    "deepseek",
    "https://api.deepseek.com",
    "DEEPSEEK_API_KEY",
    "deepseek-flash",
    thinking_off={"thinking": {"type": "disabled"}},
)
DASHSCOPE = Provider(
    "dashscope",
    "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "DASHSCOPE_API_KEY",
    "qwen3.8-flash",
    thinking_off={"enable_thinking": False},
    other_hosts=r"(dashscope-(intl|us)|cn-hongkong\.dashscope|.+\.maas)\.aliyuncs\.com",
)
OPENAI = Provider("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-6-luna")
OLLAMA = Provider("ollama", "http://localhost:11434/v1")
LLAMACPP = Provider("llamacpp", "http://127.0.0.1:9931/v1", "LLAMA_API_KEY")
VLLM = Provider("vllm", "http://localhost:8000/v1", "VLLM_API_KEY")
PROVIDERS = {each.name: each for each in (DEEPSEEK, DASHSCOPE, OPENAI, OLLAMA, LLAMACPP, VLLM)}
CUSTOM = Provider("custom", "", thinking_off={})  # a base_url with no provider's name
LOCAL = Provider("local", "", thinking_off={})  # its address is known once it has started
# Tutorials still name these. Each provider's own default is the one to use instead.
RETIRED = re.compile(r"deepseek-(chat|reasoner|v3|r1)|qwen-turbo|qwen3-max|gpt-(3.5-turbo|5-mini)")


def provider_key(name: str) -> str:
    """`Llama.cpp` and `llamacpp` are one name."""
    return name.strip().lower().replace(".", "")


def find_provider(name: str) -> Provider:
    if provider_key(name) not in PROVIDERS:
        shown = "[key]" if name.startswith("sk-") or len(name) > 20 else name  # it may be a key
        names = ", ".join([*PROVIDERS, LOCAL.name])
        raise ValueError(f"Unknown provider {shown!r}. Choose from: {names}.")
    return PROVIDERS[provider_key(name)]


def provider_at(url: str) -> Provider:
    return next((provider for provider in PROVIDERS.values() if provider.owns(url)), CUSTOM)


class Quirks:
    """What one server wants, by its preset and by what it has refused. No recording sees this."""

    def __init__(self, provider: Provider) -> None:
        self.thinking_off, self.short_ids = provider.thinking_off, False
        self.length_limit = "max_completion_tokens" if provider is OPENAI else "max_tokens"
        self.unwanted = {"stop"} if provider is OPENAI else set()

    def adapt(self, request: Json) -> Json:
        body = wire.each_part(request, self._message_or_call)
        body = wire.each_part(body, _with_plain_schema, "tools")
        names = [*body, *(body.get("chat_template_kwargs") or ())]
        body = body | ({} if any(map(THINKING_SWITCH.fullmatch, names)) else self.thinking_off)
        body[self.length_limit] = body.pop("max_completion_tokens", body.pop("max_tokens", None))
        return {n: v for n, v in body.items() if n not in self.unwanted and v not in (None, [])}

    def learn(self, said: str, request: Json) -> None:
        named = set(re.findall(r"\w+", said))
        self.short_ids |= "with a length of 9" in said  # Mistral
        # Whatever the complaint, we can take back what we added ourselves.
        self.unwanted |= named & (self.thinking_off.keys() - request.keys())
        if UNSUPPORTED.search(said):
            self.unwanted |= named & {"stop", "temperature", "stream_options"}
            if "max_completion_tokens" in named:
                self.length_limit = "max_completion_tokens"
        elif request.get("max_tokens") == LENGTH_LIMIT and TOO_MANY.search(said):
            self.unwanted.add(self.length_limit)  # a small model: its own limit is lower than ours

    def _message_or_call(self, part: Json) -> Json:
        ids = part.keys() & {"id", "tool_call_id"} if self.short_ids else ()
        short = {name: hashlib.sha256(part[name].encode()).hexdigest()[:9] for name in ids}
        return {**part.get("echo", {}), **wire.without_echo(part), **short}


def _with_plain_schema(tool: Json) -> Json:
    """Some servers refuse a whole request for one unusual form in one tool's schema."""
    with suppress(*wire.MISSHAPEN):  # the server explains a broken one
        schema = declarable(tool["function"]["parameters"])
        return tool | {"function": tool["function"] | {"parameters": schema}}
    return tool
