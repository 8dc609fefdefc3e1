"""Make random amounts, dates and addresses, each as a text writes it and as AMR does."""

from calendar import day_name, month_abbr, month_name
from decimal import Decimal
from random import Random

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.numerals.words import CARDINALS, plain

# A unit, its signs before an amount, and its words after one.
CURRENCIES = [
    ("dollar", ["$", "$", "USD "], ["dollars", "USD"]),
    ("pound", ["£", "£", "£", "GBP "], ["pounds", "GBP"]),
    ("euro", ["€", "€", "€", "EUR "], ["euros", "EUR", "€"]),
    ("yen", ["¥", "JPY "], ["yen"]),
    ("rupee", ["₹", "Rs "], ["rupees"]),
    ("franc", ["CHF "], ["francs"]),
]
SCALES = [(6, " million"), (6, " million"), (9, " billion"), (9, " billion"), (12, " trillion")]
SCALES += [(3, " thousand"), (6, "million"), (9, "bn"), (6, "-million")]
MONEY_SCALES = [(6, "m"), (6, "M"), (9, "bn"), (9, "B"), (3, "k"), (3, "K")]
WORD_OF = {value: word for word, value in CARDINALS.items()}


def node(concept: str, role: str = "", *children: Item, **constants: object) -> Item:
    """Build a node whose variable is a placeholder, which the caller replaces."""
    leaves = [Item(str(value), role=f":{name}") for name, value in constants.items()]
    return Item(concept, role=role, variable="?", children=[*leaves, *children])


def decimal(rng: Random) -> str:
    whole = rng.randrange(10 ** rng.choice([1, 1, 2]))
    return f"{whole}.{rng.choice(['', '', rng.randrange(10)])}{rng.randrange(1, 10)}"


def amount(rng: Random, is_money: bool = False) -> tuple[str, str]:
    """Return a random number's written form and its value."""
    kind = rng.random()
    if kind < 0.35:
        power, word = rng.choice(SCALES + MONEY_SCALES * is_money)
        digits = decimal(rng) if rng.random() < 0.5 else str(rng.randrange(1, 10 ** rng.randint(1, 3)))
        return digits + word, plain(Decimal(digits) * 10**power)
    if kind < 0.7:
        zeros = 10 ** rng.choice([0, 0, 2, 3])
        value = rng.randrange(1000, 10 ** rng.choice([4, 4, 5, 5, 6, 7])) // zeros * zeros
        return f"{value:,}".replace(",", rng.choice([",", ",", ",", ",", " ", ""])), str(value)
    if kind < 0.8:
        return (digits := decimal(rng)), digits
    value = rng.randrange(2, 10 ** rng.choice([2, 2, 3]))
    if value < 100 and not is_money and rng.random() < 0.4:
        return WORD_OF.get(value) or f"{WORD_OF[value // 10 * 10]}-{WORD_OF[value % 10]}", str(value)
    return str(value), str(value)


def money(rng: Random) -> tuple[str, str, str]:
    """Return a random amount's written form, its value and its unit."""
    (unit, signs, words), (written, value) = (
        rng.choices(CURRENCIES, [3, 4, 4, 1, 1, 0.3])[0],
        amount(rng, True),
    )
    is_signed = rng.random() < 0.8 or written.endswith(tuple("mMBkK"))
    return rng.choice(signs) + written if is_signed else f"{written} {rng.choice(words)}", value, unit


def date(rng: Random) -> tuple[str, Item]:
    """Return a random phrase with its preposition, and its node."""
    year, month, day = (
        rng.randint(rng.choice([1500, 1900, 1990]), 2035),
        rng.randint(1, 12),
        rng.randint(1, 24),
    )
    name = (
        month_name[month] if month == 5 or rng.random() < 0.8 else month_abbr[month] + rng.choice([".", ""])
    )
    ordinal = f"{day}{'th' if 3 < day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
    last_day, last_year, dash = day + rng.randint(1, 4), year + rng.randint(1, 12), rng.choice("--\u2013")
    weekday, hour, minute = rng.choice(day_name), rng.randint(1, 11), rng.choice([5, 10, 15, 20, 30, 45])

    def entity(role: str = ":time", **parts: object) -> Item:
        return node("date-entity", role, **parts)

    def interval(first: dict[str, int], last: dict[str, int]) -> Item:
        return node("date-interval", ":time", entity(":op1", **first), entity(":op2", **first | last))

    whole, short = {"day": day, "month": month, "year": year}, {"day": day, "month": month}
    forms = [
        (f"on {name} {day}, {year}", entity(**whole)),
        (f"on {day} {name} {year}", entity(**whole)),
        (f"on {name} {ordinal}, {year}", entity(**whole)),
        (f"on {year}-{month:02}-{day:02}", entity(**whole)),
        (f"on {month}/{max(day, 13)}/{year}", entity(**whole | {"day": max(day, 13)})),
        (f"on {name} {rng.choice([day, ordinal])}", entity(**short)),
        (f"on {rng.choice([day, f'the {ordinal} of'])} {name}", entity(**short)),
        (
            f"on {weekday}, {name} {day}",
            node("date-entity", ":time", node(weekday.lower(), ":weekday"), **short),
        ),
        (f"in {name} {year}", entity(month=month, year=year)),
        (f"in {month_name[month]}", entity(month=month)),
        (f"in {year}", entity(year=year)),
        (f"in the {year // 10 * 10}s", entity(decade=year // 10 * 10)),
        (f"at {hour}:{minute:02} {rng.choice(['pm', 'p.m.'])}", entity(time=f'"{hour + 12}:{minute:02}"')),
        (f"at {hour}{rng.choice(['am', ' am', ' a.m.'])}", entity(time=f'"{hour}:00"')),
        (
            f"{rng.choice(['on ', ''])}{name} {day}{dash}{last_day}, {year}",
            interval(whole, {"day": last_day}),
        ),
        (f"on {day}{dash}{last_day} {name} {year}", interval(whole, {"day": last_day})),
        (f"from {name} {day} to {last_day}", interval(short, {"day": last_day})),
        (f"from {year} to {last_year}", interval({"year": year}, {"year": last_year})),
        (f"between {year} and {last_year}", interval({"year": year}, {"year": last_year})),
        (f"in {year}{dash}{last_year}", interval({"year": year}, {"year": last_year})),
    ]
    return rng.choice(forms)


def address(rng: Random, concept: str, words: list[str]) -> str:
    """Return a random value for a url-entity, an email-address-entity or a phone-number-entity."""
    first, second, third = rng.choices(words, k=3)
    host = f"{first}.{rng.choice(['com', 'com', 'org', 'net', 'edu', 'gov', 'co.uk', 'io'])}"
    if concept == "url-entity":
        path = rng.choice(
            ["", "", f"/{second}", f"/{second}/{third}.html", f"/{second}?id={rng.randrange(9999)}"]
        )
        return rng.choice(["https://", "http://www.", "www.", "https://www."]) + host + path
    if concept == "email-address-entity":
        return f"{rng.choice([second, f'{second}.{third}', 'info', 'support'])}@{host}"
    shape = rng.choice(["###-###-####", "(###) ###-####", "1-800-###-####", "###-####", "+## ## #### ####"])
    return "".join(str(rng.randrange(10)) if sign == "#" else sign for sign in shape)
