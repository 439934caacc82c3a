"""The one table of providers. Model names change often: see docs/providers.md for its date."""

from dataclasses import dataclass, field

from .base import Json


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str
    key_variable: str = ""
    model: str = ""  # empty: whatever the server has loaded
    thinking_off: Json = field(default_factory=lambda: {"reasoning_effort": "none"})
    length_limit: str = "max_tokens"
    takes_stop: bool = True

    @property
    def hosted(self) -> bool:
        return self.base_url.startswith("https://")

    def adapt(self, request: Json) -> Json:
        """The request as this provider wants it."""
        chose_thinking = request.keys() & {"reasoning_effort", *self.thinking_off}
        body = dict(request) if chose_thinking else request | self.thinking_off
        for name in ("max_tokens", "max_completion_tokens"):
            if name in body:
                body[self.length_limit] = body.pop(name)
        if not self.takes_stop:
            body.pop("stop", None)  # the reader drops invented observations anyway
        return body


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "deepseek",
            "https://api.deepseek.com",
            "DEEPSEEK_API_KEY",
            "deepseek-flash",
            thinking_off={"thinking": {"type": "disabled"}},
        ),
        Provider(
            "dashscope",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "DASHSCOPE_API_KEY",
            "qwen3.8-flash",
            thinking_off={"enable_thinking": False},
        ),
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            "gpt-6-luna",
            length_limit="max_completion_tokens",
            takes_stop=False,
        ),
        Provider("ollama", "http://localhost:11434/v1"),
        Provider("llamacpp", "http://127.0.0.1:9931/v1", "LLAMA_API_KEY"),
        Provider("vllm", "http://localhost:8000/v1", "VLLM_API_KEY"),
    )
}
CUSTOM = Provider("custom", "", thinking_off={})  # a base_url with no provider's name

# Names that tutorials still use, and what to use instead.
RETIRED_MODELS = {
    "deepseek-chat": "deepseek-flash",
    "deepseek-reasoner": "deepseek-flash",
    "deepseek-v3": "deepseek-v4.1-flash",
    "deepseek-r1": "deepseek-v4.1-flash",
    "qwen-turbo": "qwen3.8-flash",
    "qwen3-max": "qwen3.8-max",
    "gpt-3.5-turbo": "gpt-6-luna",
    "gpt-5-mini": "gpt-6-luna",
}


def find_provider(name: str) -> Provider:
    key = name.strip().lower().replace(".", "")
    if key not in PROVIDERS:
        raise ValueError(f"Unknown provider {name!r}. Choose from: {', '.join(PROVIDERS)}.")
    return PROVIDERS[key]
