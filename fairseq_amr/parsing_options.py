"""The defaults and limits that the commands and the Python interface share."""

DEFAULT_MODEL = "amr-en"
DEFAULT_BEAM = 5
MAX_BEAM = 100
ENGINES = ("ctranslate2", "fairseq")
