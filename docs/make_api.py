"""Print the API reference, made from the docstrings: python docs/make_api.py > docs/api.md"""

import inspect
import re
import textwrap

import fairseq_amr

HEADER = """# Python API

<!-- Made from the docstrings by `python docs/make_api.py > docs/api.md`. Do not edit. -->

These names and `fairseq_amr.__version__` are the whole public interface. The examples assume:

```python
import penman
from fairseq_amr import *
```
"""


def call_of(name, item):
    """Show how to call the item, without the annotations, which name internal types."""
    given = inspect.signature(item).parameters.values()
    plain = [parameter.replace(annotation=parameter.empty) for parameter in given if parameter.name != "self"]
    return textwrap.fill(f"{name}{inspect.Signature(plain)}", 100, subsequent_indent=" " * (len(name) + 1))


def markdown_of(paragraph):
    if paragraph.startswith(">>>"):
        return f"```pycon\n{paragraph}\n```"
    paragraph = paragraph.replace("``", "`")
    title, *entries = re.split(r"\n    (?=\S)", paragraph)
    if not entries:
        return paragraph
    items = [re.sub(r"^([\w, ]+):", lambda match: re.sub(r"\w+", r"`\g<0>`", match[0]), e) for e in entries]
    return f"**{title.removesuffix(':')}**\n\n" + "\n".join(f"- {item}" for item in items)


def section(level, name, item):
    text = inspect.getdoc(item)
    # Users receive the classes that list attributes, and never call them.
    call = [] if "Attributes:" in text else [f"```text\n{call_of(name, item)}\n```"]
    return "\n\n".join([f"{'#' * level} {name}", *call, *map(markdown_of, text.split("\n\n"))]) + "\n"


def sections():
    for name in fairseq_amr.__all__:
        if callable(item := getattr(fairseq_amr, name)):
            yield section(2, name, item)
            for key, method in vars(item).items():
                if inspect.isfunction(method) and not key.startswith("_"):
                    yield section(3, f"{name}.{key}", method)


if __name__ == "__main__":
    print(HEADER, *sections(), sep="\n", end="")
