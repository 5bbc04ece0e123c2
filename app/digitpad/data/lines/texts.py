"""What people write in a field. `?` stands for a word or another mark."""

from random import Random

# Zeros and ones come in runs, and runs are what is hardest to count.
DIGIT_POOL = "00112234455677899" + "01368"


def any_text(chance: Random, room: int) -> str:
    """A text of about `room` characters at most."""
    kind = chance.random()
    if kind < 0.06:
        return ""
    if kind < 0.12:
        return "?"
    if kind < 0.13:
        return "-"
    if kind < 0.15 and room >= 3:
        own = number(chance, room - 2)
        spot = chance.randrange(len(own) + 1)
        forms = [f"{own}?", f"{own}?", f"{own} ?", f"? {own}", f"{own[:spot]}?{own[spot:]}"]
        return chance.choice(forms)
    if kind < 0.28 and room >= 4:
        first = chance.randint(1, room - 3)
        return f"{number(chance, first)} {any_text(chance, room - first - 2) or digits(chance, 1)}"
    return number(chance, room)


def number(chance: Random, room: int) -> str:
    count = max(1, room - chance.choice([0, 0, 0, 1, 1, 2]))
    kind = chance.random()
    if count >= 2 and kind < 0.06:
        return chance.choice("----+") + number(chance, count - 1).lstrip("+-")
    if count >= 2 and kind < 0.07:
        return chance.choice("..,") + digits(chance, min(count - 1, 3))
    if count >= 2 and kind < 0.36:
        return with_signs(chance, count, chance.choice("...,,"), 3 if count > 4 else None)
    if count >= 3 and kind < 0.52:
        return with_signs(chance, count - 1, chance.choice("/////---+++::"))
    if count >= 6 and kind < 0.6:
        sign = chance.choice("///..-:")
        year = digits(chance, 2) if count < 9 else f"20{digits(chance, 2)}"
        return f"{digits(chance, chance.randint(1, 2))}{sign}{digits(chance, 2)}{sign}{year}"
    if count >= 4 and kind < 0.615:
        return f"{digits(chance, min(count - 3, 2))} {chance.choice(['1/2', '1/2', '1/4', '3/4'])}"
    if count >= 3 and kind < 0.665:  # an amount, closed so that nothing can be added
        closing = chance.choice([".", ".", ".-", ".-", "-", "-", ",", ":"])
        return number(chance, count - 1).rstrip(".,:-") + closing
    return digits(chance, count)


def with_signs(chance: Random, count: int, sign: str, usual: int | None = None) -> str:
    """`count` digits with a sign among them, often `usual` digits from the end."""
    own = digits(chance, count)
    after = usual if usual and chance.random() < 0.4 else chance.randint(1, min(count - 1, 4))
    head = own[:-after]
    if len(head) > 3 and sign in ".," and chance.random() < 0.5:
        head = f"{head[:-3]}{chance.choice('.,')}{head[-3:]}"
    return f"{head}{sign}{own[-after:]}"


def digits(chance: Random, count: int) -> str:
    own = chance.choices(DIGIT_POOL, k=count)
    for place in range(1, count):
        if chance.random() < (0.25 if own[place - 1] == "0" else 0.05):
            own[place] = own[place - 1]
    return "".join(own)
