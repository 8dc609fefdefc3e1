import random
import re
from dataclasses import replace

import pytest
import torch

from fairseq_amr import Parser
from fairseq_amr.amr.notation import OWN_SCHEMES
from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.amr.restore import restore
from fairseq_amr.api.loading import engine_for
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.runtime.constraints import GraphConstraints
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.subwords import EOS
from tests.plugin.commands import generate
from tests.runtime.test_engines import random_model
from tests.support import SAMPLE, SMALL_AMR, cli, refusal, trees

SENTENCES = ["Hi.", "The boy sleeps.", "The girl reads a book to the cat that does not want to sleep."]


@pytest.mark.parametrize("scheme", OWN_SCHEMES)
def test_any_walk_through_the_mask_ends_in_time_and_needs_no_repair(data, scheme):
    subwords = DataFolder(data).vocabulary.subwords
    constraints, rng = GraphConstraints(subwords, scheme), random.Random(0)
    parts = "(", ")", ":ARG0", ":ARG0 (", ":ARG0-of", "<p1>", "<p2>", "<p3>", "boy", '"', "\\", "é東"
    lengths = []
    for _ in range(150):
        room = limit = rng.randrange(16, 90)
        hypothesis, ids, wanted = constraints.start(room), [], []
        while ids[-1:] != [EOS]:
            others = [[rng.randrange(len(subwords.pieces) + 1)], hypothesis.plan[:1]]
            wanted = wanted or rng.choices([subwords.encode(rng.choice(parts)), *others], [20, 3, 1])[0]
            id, *wanted = wanted
            if longer := constraints.extended(hypothesis, id, room):
                hypothesis, room = longer, room - 1
                ids.append(id)
            else:
                wanted = []
        assert len(ids) <= limit
        assert restore(subwords.decode(ids), scheme).metadata == {}, subwords.decode(ids)
        lengths.append(len(ids))
    assert max(lengths) > 60


@pytest.mark.parametrize("scheme", OWN_SCHEMES)
@pytest.mark.parametrize(("engine", "beam"), [("fairseq", 1), ("ctranslate2", 4)])
def test_random_weights_give_graphs_that_need_no_repair(data, tmp_path, scheme, engine, beam):
    model, network = random_model(data, tmp_path, scheme, share_all_embeddings=False)
    sources = list(map(model.vocabulary.encode_source, SENTENCES))
    decoding = Decoding(engine, beam, cpu=True, candidates=beam)

    def statuses(decoding):
        outputs = [
            o for best in engine_for(tmp_path, model, decoding)(sources) for o in (best, *best.runners_up)
        ]
        return {
            restore(model.vocabulary.subwords.decode(o.ids), scheme).metadata.get("status") for o in outputs
        }

    assert None not in statuses(decoding)
    for seed in range(3):
        assert statuses(replace(decoding, well_formed=True)) == {None}
        torch.manual_seed(seed)
        model.save(tmp_path, {n: torch.randn_like(p) / 3 for n, p in network.named_parameters()}, "float32")


def test_constraints_leave_well_formed_greedy_outputs_alone():
    # How many graphs a model trained by the tests gets right depends on the build of torch.
    stored = AmrModel.load(SMALL_AMR)
    sources = [stored.vocabulary.encode_source(entry.sentence) for entry in read_graphs(SAMPLE / "train.amr")]
    free, bound = (
        engine_for(SMALL_AMR, stored, Decoding("fairseq", 1, cpu=True, well_formed=flag))(sources)
        for flag in (False, True)
    )
    sequences = [stored.vocabulary.subwords.decode(output.ids) for output in free]
    graphs = [restore(sequence, stored.scheme) for sequence in sequences]
    # restore also reads "(boy" without repair, which the mask refuses.
    sound = [
        index
        for index, graph in enumerate(graphs)
        if "status" not in graph.metadata and not re.search(r"[()]\S|\S[()]", sequences[index])
    ]
    assert len(sound) > 50
    for index in sound:
        assert (bound[index].ids, bound[index].score) == (
            free[index].ids,
            pytest.approx(free[index].score, abs=1e-4),
        )


def test_fairseq_generate_closes_each_graph_before_the_limit(data, mtl):
    def statuses(*flags):
        log = generate(data, "amr_mtl", mtl.last, "--max-len-b", 7, *flags).stdout
        return {tree.metadata.get("status") for tree in trees(cli("restore", "-", stdin=log).stdout)}

    assert "repaired" in statuses()
    assert statuses("--well-formed") == {None}


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--sampling", "--beam", 1], "plain beam search"), (["--max-len-b", 2], "no graph fits")],
)
def test_a_search_that_cannot_be_constrained_is_refused(data, mtl, flags, message):
    assert message in refusal(generate(data, "amr_mtl", mtl.last, "--well-formed", *flags, check=False))


def test_parse_decodes_again_in_place_of_repairing(data, tmp_path):
    random_model(data, tmp_path)
    flags = "--model", tmp_path, "--well-formed", "--no-checks"
    graphs = trees(cli("parse", *flags, stdin="\n".join(SENTENCES)).stdout)
    assert [graph.metadata for graph in graphs] == [{"snt": sentence} for sentence in SENTENCES]


def test_an_output_that_was_stopped_in_a_loop_stays_short():
    text = "a , b , c , 1 , 2 , 3 ; " * 10
    plain, constrained = (Parser(SMALL_AMR, well_formed=flag).parse(text) for flag in (False, True))
    assert (plain.repaired, constrained.repaired) == (True, False)
    assert len(constrained.graph.triples) < 3 * len(plain.graph.triples)
