def to_minutes(time):
    """The minutes since midnight, for a time such as '08:15'."""
    hours, minutes = time.split(":")
    return int(hours) * 60 + int(minutes)


def to_time(minutes):
    """A time such as '08:05', from the minutes since midnight."""
    return f"{minutes // 60:02}:{minutes % 60:02}"


def is_open(hour):
    """True from hour 6 to hour 22, both included."""
    return 6 <= hour <= 22


def is_weekend(day):
    """True for 'Sat' and 'Sun'."""
    return day in ("Sat", "Sun")
