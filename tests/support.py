"""Running the real commands, and finding the real corpora."""

import os
import subprocess
import sys
from pathlib import Path

import penman
import pytest
from penman.models import amr

from fairseq_amr.amr.penman_io import parse_graphs
from tests.warm_start import COMMANDS, launchers

ROOT = Path(__file__).resolve().parents[1]
CASES = ROOT / "tests" / "cases"
SAMPLE = ROOT / "fairseq_amr" / "sample"
SMALL_AMR = ROOT / "tests" / "models" / "small-amr"
MIRROR = Path(os.environ.get("FAIRSEQ_AMR_MIRROR") or CASES / "no-mirror").resolve()

needs_corpora = pytest.mark.skipif(
    not (MIRROR / "amr").is_dir(), reason="the real corpora are absent; set FAIRSEQ_AMR_MIRROR to run this"
)


def executable(name):
    return str(Path(sys.executable).with_name(name))


def _process(command, cold, options):
    """Our commands and fairseq's start warm, in scripts too, unless the test sets up the process itself."""
    program, *arguments = map(str, command)
    cold = cold or program == sys.executable or options.keys() & {"env", "preexec_fn"}
    if not cold and (folder := launchers.folder()):
        options["env"] = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        program = {executable(name): str(folder / name) for name in COMMANDS}.get(program, program)
    return {"args": [program, *arguments], "encoding": "utf-8", **options}


def start(*command, **options):
    return subprocess.Popen(**_process(command, False, options))


def run(*command, stdin=None, check=True, cold=False, **options):
    result = subprocess.run(input=stdin or "", capture_output=True, **_process(command, cold, options))
    if check:
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def cli(*arguments, **options):
    return run(executable("fairseq-amr"), *arguments, **options)


def refusal(result):
    """The message of a command that must have failed cleanly."""
    assert result.returncode != 0
    assert "Traceback" not in result.stderr, result.stderr
    return result.stderr


def trees(text):
    return [entry.tree for entry in parse_graphs(("text", line) for line in text.split("\n"))]


def canonical(tree):
    """The graph with its variables numbered in order, so that equal graphs compare equal."""
    numbers = {variable: number for number, (variable, _) in enumerate(tree.nodes())}

    def renamed(node):
        (_, concept), *edges = node[1]
        return concept, [
            (role, renamed(to) if isinstance(to, tuple) else numbers.get(to, to)) for role, to in edges
        ]

    return renamed(tree.node)


def assert_valid(text):
    """``penman`` alone reads ``text`` as one connected graph, with a concept on each node."""
    (graph,) = penman.loads(text, model=amr.model)
    assert all(concept for _, _, concept in graph.instances())
    assert len(graph.instances()) == len(graph.variables())
    assert len(set(graph.triples)) == len(graph.triples)
    assert all(target is not None for _, _, target in graph.triples)
    penman.encode(graph, model=amr.model)
