"""Metrics, their confidence intervals and their signatures."""

METRICS = ("smatch", "unlabeled", "no_wsd", "concepts", "ner", "negations", "wiki", "reentrancies", "srl")
UCCA_METRICS = (
    "primary",
    "remote",
    "average",
    "unlabeled_primary",
    "unlabeled_remote",
    "unlabeled_average",
    "remote_strict",
    "categories",
)
