"""List which English words can stand for a concept or a name."""

import re
import unicodedata
from itertools import chain

_MARKS = "".join(
    sign
    for sign in map(chr, chain(range(0x20000), range(0xE0100, 0xE01F0)))
    if unicodedata.category(sign).startswith("M")
)
# Matches a non-letter that stays inside a word: a combining mark, a soft hyphen or a joiner.
# The look-ahead spares ASCII text the search through the long list.
MARK = rf"(?:(?![\0-\x7f])[{_MARKS}\u00ad\u200c\u200d])"


def _table(text: str) -> dict[str, list[str]]:
    """Read ``key word word, key word``."""
    return {key: words for key, *words in map(str.split, text.split(","))}


_IRREGULAR_VERBS = _table("""
    be am is are was were been, have has had ve, do did does done, go went gone goes, say said, see saw seen,
    come came, take took, give gave, get got, make made, know knew, think thought, tell told, find found,
    feel felt, leave left, keep kept, begin began begun, bring brought, buy bought, catch caught,
    teach taught, seek sought, fight fought, write wrote written, speak spoke speech, break broke, run ran,
    sit sat, stand stood, understand understood, eat ate, drink drank drunk, sleep slept, meet met, pay paid,
    sell sold sale, send sent, spend spent, build built, lose lost loss, win won, hold held, lead led,
    fall fell, fly flew flown flight, grow grew, draw drew, throw threw, blow blew, drive drove, ride rode,
    rise rose, arise arose, choose chose choice, wear wore worn, bear born bore birth, sing sang sung song,
    swim swam, hide hid, shoot shot, steal stole, wake woke, forget forgot, become became, bind bound,
    feed fed, lie lay lying, weep wept, shake shook, strike struck, hang hung, freeze froze, shine shone,
    undergo underwent
""")
IRREGULAR_VERB_FORMS = frozenset(chain(*_IRREGULAR_VERBS.values()))
# Irregular forms and function words for each concept. A key with a sense matches only that sense.
CUES = _IRREGULAR_VERBS | _table("""
    i me my mine myself, you your yours yourself yourselves, he him his himself, she her hers herself,
    it its itself, we us our ours ourselves, they them their theirs themselves, this these, that those,
    person people, man men, woman women, child children, foot feet, tooth teeth, mouse mice, life lives,
    good better best well, bad worse worst, far further farther, die death dead dying, live life alive,
    marry married wife husband spouse, affect effect effects, figure fig figs,
    and plus et moreover furthermore, other al, or nor either, slash /, percentage-entity % percent, dollar $,
    euro €, pound £, hour h hr hrs, minute min, second s sec, kilometer km, meter m metre metres, kilogram kg,
    milligram mg, micromolar μm, nanomolar nm, millimolar mm, degree °, approximately ~ \u223c approx,
    equal =, less-than < less fewer under below, more-than > more over above greater,
    multiple hundreds thousands, contrast-01 but however whereas while yet conversely unlike,
    instead-of-91 instead rather, have-concession-91 but although though however despite yet nevertheless,
    have-condition-91 if unless, cause-01 because since so thus therefore hence due why consequently,
    infer-01 thus therefore hence, possible-01 can ca could may might able maybe perhaps cannot,
    possible can ca could may might, obligate-01 must have has had, recommend-01 should ought,
    permit-01 may can, capable-01 able ability unable, include-91 among including,
    resemble-01 like similar similarly, exemplify-01 example instance,
    amr-unknown what who whom whose which where when why how, truth-value whether if,
    rate-entity-91 per every each, product-of fold times, after following upon, before ago prior,
    protein-segment site sites, compare-01 than versus vs, pride proud, anger angry, fear afraid,
    strong strength, long length, high height, deep depth
""")
NEGATIONS = ("not", "no", "nt", "never", "without", "neither", "nor", "none", "non", "cannot", "nothing")
NEGATIVE_AFFIX = re.compile(r"(?:un|in|im|il|ir|non|dis)(?=...)|(?<=...)less(?:ly|ness)?$")

# These adjectives differ too much from the place's name for `is_derived` to find them.
_PLACE_ADJECTIVES = _table("""
    France french, Spain spanish spaniard, Denmark danish dane danes, Netherlands dutch, Switzerland swiss,
    Greece greek greeks, Poland polish pole poles, Ireland irish, Wales welsh, Finland finnish finn finns,
    Norway norwegian, Sweden swedish swede swedes, Britain british briton, England english, Scotland scottish,
    Thailand thai, Philippines filipino, Turkey turkish turk turks, Germany german germans, China chinese,
    Italy italian italians, Japan japanese, Russia russian russians, Canada canadian canadians,
    Mexico mexican mexicans, America american americans, Europe european europeans, India indian indians,
    Portugal portuguese, Belgium belgian, Hungary hungarian, Egypt egyptian, Brazil brazilian, Israel israeli,
    Australia australian, Austria austrian, Korea korean, Ukraine ukrainian, Africa african, Asia asian,
    Iran iranian, Iraq iraqi, Syria syrian, Argentina argentine argentinian, Vietnam vietnamese
""")
_OTHER_NAMES = _table("""
    unitedstates us usa america american americans, unitedkingdom uk britain british, islam muslim muslims,
    greatbritain britain british, judaism jewish jew jews, cancer oncogenic oncogene oncogenes tumor tumors
""")

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those some any all each every no not and or but if as than so of in on at
        to for from by with into over under about after before between through during is are was were be been
        am do does did has have had will would can could may might must should i you he she it we they me him
        her us them my your his its our their who whom whose what which where when why how there here s nt
        also although though because while since despite upon out up however thus then whether""",
    )
)

_SUFFIX = re.compile(
    r"(?<=...)(?:ications?|ations?|ically|ities|ments?|ingly|ness|ions?|ings?|ives?|ical|ally|ance|ence|able"
    r"|ible|ity|ies|ied|ier|iest|ily|ers?|ors?|ists?|est|ant|ent|ful|ous|ary|ory|ate[ds]?|ating|al|ic|ly|ed"
    r"|es|e|y|(?<!s)s)$"
)
_INFLECTIONS = ("s", "es", "d", "ed", "ing", "n", "en", "ly")


def folded(text: str) -> str:
    """Keep only letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def lemma_similarity(lemma: str, word: str) -> float:
    """Score 1 for the same word, less for an inflected or derived form, and 0 for another word."""
    if lemma == word:
        return 1
    if word in FUNCTION_WORDS or not word.isalpha() or len(lemma) < 2:
        return 0
    roots = (lemma, lemma.removesuffix("e"), lemma + lemma[-1], re.sub("y$", "i", lemma))
    if any(word.startswith(root) and word[len(root) :] in _INFLECTIONS for root in roots):
        return 0.95
    if _stem(lemma) == _stem(word) or _stem(word) in roots:
        return 0.8
    shared = _shared_letters(lemma, word)
    return 0.6 if shared >= 4 and (shared >= 6 or shared >= min(len(lemma), len(word)) - 2) else 0


def other_names(name: str) -> list[str]:
    """Return the folded adjectives, aliases and initials that can stand for a name."""
    words = [word for word in name.split() if word.lower() not in FUNCTION_WORDS]
    initials = [folded("".join(word[0] for word in words))] if len(words) > 1 else []
    return [*_PLACE_ADJECTIVES.get(name.title(), ()), *_OTHER_NAMES.get(folded(name), ()), *initials]


def is_derived(name: str, word: str) -> bool:
    """Whether a folded word is a plural or an adjective of a folded name, as "kenyan" is of "kenya"."""
    shared = _shared_letters(name, word)
    ending = re.fullmatch(r"(?:i?an|n|i|ist|ic)s?|e?s|ese|ish|al", word[shared:])
    return shared >= max(3, len(name) - 2) and ending is not None and name.isalpha()


def _stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", _SUFFIX.sub("", word))


def _shared_letters(first: str, second: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
