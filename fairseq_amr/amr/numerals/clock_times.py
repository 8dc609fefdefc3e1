"""Find the times of day in a text, and write them on the 24-hour clock."""

from collections.abc import Iterator

from fairseq_amr.amr.numerals.words import DIGIT_WORD, GAP, UNDER_100, Numeral, any_of, caseless, small_value

_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_NAMED_MINUTES = {"half": 30, "quarter": 15}
_CLOCK = caseless(
    rf"(?<![\w:.])(?:(?P<offset>{any_of(_NAMED_MINUTES)}|{UNDER_100})(?: minutes?)?"
    rf"{GAP}(?P<way>past|after|to|before){GAP})?"
    rf"(?P<hour>[0-9]{{1,2}}|{UNDER_100}|{any_of(_NAMED_HOURS)})"
    r"(?:(?P<mark>[:.h])(?P<minutes>[0-5][0-9])(?P<seconds>:[0-5][0-9])?"
    rf"|{GAP}(?P<spoken>oh{GAP}{DIGIT_WORD}|(?![0-9]){UNDER_100}))?(?![0-9])"
    r"(?P<oclock> ?o ?['’] ?clock)?"
    r"(?: ?(?P<half>[ap])\.?m\b"
    r"| (?:(?:in the|at|this|that|last|tomorrow|yesterday) |(?=tonight))"
    r"(?P<period>morning|afternoon|evening|night|tonight)\b)?"
)


def clock_times(text: str) -> Iterator[Numeral]:
    position = 0
    while match := _CLOCK.search(text, position):
        part = {name: value.lower() for name, value in match.groupdict("").items()}
        is_sure_offset = part["way"] == "past" or part["offset"] == "quarter"
        # "5 to 6 pm" and "ten minutes before 6 pm" name 6 pm too, so their end is read again alone.
        is_range = bool(part["offset"]) and not is_sure_offset
        position = match.start("hour") if is_range else match.end()
        is_time = is_sure_offset or part["mark"] in (":", "h") or part["oclock"]
        if is_time or part["half"] or part["period"]:
            for index, spelling in enumerate(_spellings(part)):
                yield Numeral(spelling, "implied" if index or is_range else "time", *match.span())


def _spellings(part: dict[str, str]) -> Iterator[str]:
    """Yield the likeliest reading of a time, then the time as written, then its afternoon reading."""
    hour = _NAMED_HOURS.get(part["hour"], small_value(part["hour"]))
    minutes = small_value(part["minutes"] or part["spoken"])
    offset = _NAMED_MINUTES.get(part["offset"], small_value(part["offset"]))
    if hour > 24 or minutes > 59 or offset > 59:
        return
    written = part["hour"] if part["mark"] and part["hour"].isdigit() else str(hour)
    for other in (_on_24_hours(hour, part["half"], part["period"]), None, hour % 12 + 12):
        if offset:
            signed = -offset if part["way"] in ("to", "before") else offset
            moment = (60 * (hour if other is None else other) + minutes + signed) % (24 * 60)
            yield f"{moment // 60}:{moment % 60:02}"
        else:
            yield f"{written if other is None else other}:{minutes:02}{part['seconds']}"


def _on_24_hours(hour: int, half: str, period: str) -> int | None:
    if hour > 12 or not (half or period):
        return None
    is_early = half == "a" or period == "morning" or (period.endswith("night") and hour % 12 < 5)
    return hour % 12 + 12 * (not is_early)
