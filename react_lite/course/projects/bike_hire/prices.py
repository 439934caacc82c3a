def ride_price(minutes):
    """A ride costs 2 to start, and 3 more for each minute."""
    return 2 + 3 * minutes


def discounted(price, percent):
    """The price with this percent taken off."""
    return price - price * percent / 100


def capped(price):
    """The price, but never more than 90."""
    return min(price, 90)


def late_fee(minutes):
    """The first 30 minutes are free. Each minute after them costs 2."""
    return max(0, minutes - 30) * 2
