def initials(name):
    """The first letter of each word, in capitals."""
    return "".join(word[0] for word in name.split()).upper()


def masked(card):
    """A * for each digit but the last four, which are kept."""
    return "*" * (len(card) - 4) + card[-4:]


def may_ride(age, has_card):
    """True if the rider is 16 or older, and has a card."""
    return age >= 16 and has_card


def tidy_email(email):
    """The address in lower case, with no spaces around it."""
    return email.strip().lower()
