"""Metrics, their confidence intervals and their signatures."""

METRICS = ("smatch", "unlabeled", "no_wsd", "concepts", "ner", "negations", "wiki", "reentrancies", "srl")
