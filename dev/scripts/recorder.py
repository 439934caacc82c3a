"""What record.py adds to each kernel, so that the package needs to know nothing of authors."""

from react_lite.models import client
from react_lite.models.providers import LOCAL
from react_lite.models.recordings import Recordings, request_key
from react_lite.models.settings import Endpoint
from react_lite.models.sources import Sources, choose_sources


def record_misses() -> None:
    """Send what the shipped recordings lack to the same model on this computer, and add it."""

    def choose(settings, provider, *others) -> Sources:
        sources = choose_sources(settings, provider, *others)
        if provider or sources.recordings is None:  # connect("recordings") is there to miss
            return sources
        local = Endpoint(LOCAL, "", sources.recordings.model, "", "")
        return Sources(sources.recordings, local, record=True)

    client.choose_sources = choose
    client.LENGTH_LIMIT = client.RECORDED_LIMIT  # so that a miss never differs by its limit alone


def log_lookups(log: str) -> None:
    """Note the model and the key of each request, to find the recordings that nothing uses."""
    find = Recordings.find

    def find_and_log(self, request):
        with open(log, "a", encoding="utf-8") as file:
            file.write(f"{self.model} {request_key(request)}\n")
        return find(self, request)

    Recordings.find = find_and_log
