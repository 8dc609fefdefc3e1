from table import markdown


def test_a_row_scored_in_another_way_shows_in_the_signatures():
    def row(signature):
        score = {"f1": 0.5, "interval": [0.4, 0.6], "signature": signature}
        return {"label": "a", "measured": {"test": {"smatch": score}}}

    layout = {"title": "T", "metric": "smatch", "columns": {"test": "Test"}, "note": ""}
    rows = [row("exact|unproven:3"), row("exact"), row("exact")]
    page = markdown(layout, {"rows": rows, "scale": "open", "data": "d", "seed": 1})
    assert page.endswith("- Test: `exact|unproven:3`\n- Test: `exact`\n")
