"""The one kind of error that a tool's caller is left to handle."""


class Outage(Exception):
    """Something that the whole run needs is down. Telling the agent's model would not help."""
