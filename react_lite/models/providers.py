"""The one table of providers. Model names change often: see docs/providers.md for its date."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from .base import Json

GENERAL_KEY = "REACT_LITE_API_KEY"
UNNAMED = "default"  # the model to ask for when none is named: llama.cpp takes any name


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
