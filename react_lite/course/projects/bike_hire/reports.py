def average(numbers):
    """The mean of the numbers, or 0 if there are none."""
    return sum(numbers) / len(numbers) if numbers else 0


def longest(rides, count):
    """The `count` largest numbers in the list, largest first."""
    return sorted(rides, reverse=True)[:count]


def tally(stations):
    """A dict of how often each name is in the list."""
    counts = {}
    for name in stations:
        counts[name] = counts.get(name, 0) + 1
    return counts


def empty_stations(bikes):
    """From a dict of names and counts, a list of the names whose count is 0."""
    return [name for name, count in bikes.items() if count == 0]


def takings(prices):
    """The sum of the prices."""
    total = 0
    for price in prices:
        total += price
    return total
