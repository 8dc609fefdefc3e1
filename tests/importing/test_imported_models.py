import json
import pickle
import shutil
import sys

import pytest
import torch
from fairseq.data.indexed_dataset import MMapIndexedDataset
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr import Parser
from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.amr.restore import restore
from fairseq_amr.amr.wiki import without_links
from fairseq_amr.errors import InputError
from fairseq_amr.importing.parsers import import_parser
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.seq2seq.engine import FairseqEngine
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.text.subwords import BOS, EOS, UNK
from tests.plugin.commands import PLUGIN, generate
from tests.support import SAMPLE, assert_valid, canonical, cli, executable, run, trees

transformers = pytest.importorskip("transformers")

FAMILIES = ["amrlib", "amrbart"]
SENTENCE = "Anna doesn’t read,  in Köln."


def logits(folder, source, target):
    model = AmrModel.load(folder)
    network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
    return network(torch.tensor([source]), None, torch.tensor([[model.vocabulary.tag_id("amr"), *target]]))[0]


def original(folder):
    return transformers.BartForConditionalGeneration.from_pretrained(folder).eval()


def test_amrlibs_ids_and_logits_are_those_of_transformers(published, imported):
    vocabulary, sequence = (
        AmrModel.load(imported.amrlib).vocabulary,
        '( read-01 :ARG0 ( name_0 :op1 "Anna" ) )',
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(published / "bart")
    source, target = tokenizer(SENTENCE).input_ids, tokenizer(sequence, add_special_tokens=False).input_ids
    assert (vocabulary.encode_source(SENTENCE), vocabulary.encode_target(sequence)) == (
        source,
        [*target, EOS],
    )
    expected = original(published / "amrlib")(torch.tensor([source]), labels=torch.tensor([[*target, EOS]]))
    torch.testing.assert_close(logits(imported.amrlib, source, target), expected.logits, atol=1e-4, rtol=0)


def test_amrbarts_ids_and_logits_are_its_own_with_the_two_end_tokens_swapped(published, imported):
    vocabulary = AmrModel.load(imported.amrbart).vocabulary
    ids = json.loads((published / "amrbart/vocab.json").read_text())
    theirs = list(range(len(ids)))
    theirs[EOS], theirs[ids["</AMR>"]] = ids["</AMR>"], EOS
    words = transformers.AutoTokenizer.from_pretrained(published / "bart")(f" {SENTENCE}").input_ids
    expected_source = [*words, ids["<AMR>"], ids["<mask>"], ids["</AMR>"]]
    source, target = vocabulary.encode_source(SENTENCE), vocabulary.encode_target("( <pointer:0> want-01 )")
    assert [theirs[id] for id in source] == expected_source
    previous = torch.tensor([[ids["<AMR>"], *(theirs[id] for id in target)]])
    expected = original(published / "amrbart")(torch.tensor([expected_source]), decoder_input_ids=previous)
    found = logits(imported.amrbart, source, target)
    torch.testing.assert_close(found, expected.logits[..., theirs], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("want-01", "▁want-01"),
        ("book-02", "▁book -02"),
        (":ARG1-of", "▁:ARG1 -of"),
        (":book-of", "▁ : ▁book -of"),
        ('"the_book"', "▁<lit> ▁the ▁book ▁</lit>"),
    ],
)
def test_amrbart_splits_graphs_by_its_own_rules(imported, word, pieces):
    subwords = AmrModel.load(imported.amrbart).vocabulary.subwords
    assert " ".join(subwords.pieces[id] for id in subwords.encode(word)) == pieces


@pytest.mark.parametrize("family", FAMILIES)
def test_graphs_survive_the_subwords(imported, family):
    subwords = AmrModel.load(getattr(imported, family)).vocabulary.subwords
    for entry in read_graphs(SAMPLE / "dev.amr"):
        assert canonical(
            restore(subwords.decode(subwords.encode(linearize(entry.tree, family))), family)
        ) == canonical(entry.tree)


@pytest.mark.parametrize("family", FAMILIES)
def test_any_sentence_stays_text(imported, family):
    vocabulary = AmrModel.load(getattr(imported, family)).vocabulary
    parts = st.sampled_from(["<s>", "</s>", "<AMR>", "<mask>", "▁", "Ġ", " "])

    @settings(max_examples=50)
    @given(st.lists(parts | st.characters(codec="utf-8", exclude_characters="\0")).map("".join))
    def check(sentence):
        first, *ids, last = vocabulary.encode_source(sentence)
        assert (first, last) == (BOS, EOS)
        assert all(id > UNK for id in ids)
        assert vocabulary.subwords.decode(ids).split() == sentence.split()

    check()


@pytest.mark.parametrize("beam", [1, 4])
def test_the_search_is_that_of_transformers(published, tmp_path, beam):
    # With this change the model often ends an output, even before its first subword.
    model = original(published / "amrlib")
    model.model.decoder.layers[-1].final_layer_norm.bias.data += 2 * model.model.shared.weight.data[EOS]
    model.save_pretrained(tmp_path / "source")
    import_parser(str(tmp_path / "source"), tmp_path / "model")
    ours = AmrModel.load(tmp_path / "model")
    sources = [ours.vocabulary.encode_source(entry.sentence) for entry in read_graphs(SAMPLE / "dev.amr")]
    ended = 0
    for source in sources[:6]:
        search = {
            "num_beams": beam,
            "early_stopping": beam > 1,
            "max_length": 20,
            "forced_eos_token_id": None,
        }
        _, *expected = model.generate(torch.tensor([source]), **search)[0].tolist()
        if len(expected) < 19:
            engine = FairseqEngine(tmp_path / "model", ours, ours.graph_task, Decoding(beam=beam, cpu=True))
            assert engine([source])[0].ids == expected
            ended += 1
    assert ended


@pytest.mark.parametrize("family", FAMILIES)
def test_it_parses_and_aligns_and_can_be_pickled(imported, family):
    parser = Parser(getattr(imported, family), beam=2, align=True)
    graph = str(parser.parse("Go."))
    assert_valid(graph)
    assert str(pickle.loads(pickle.dumps(parser)).parse("Go.")) == graph


@pytest.mark.parametrize("engine", ["ctranslate2", "fairseq"])
def test_well_formed_decoding_is_refused(imported, engine):
    with pytest.raises(InputError, match="not amrlib"):
        Parser(imported.amrlib, engine=engine, well_formed=True)


def test_damaged_subwords_are_refused(imported, tmp_path):
    file = shutil.copytree(imported.amrlib, tmp_path / "model") / "subwords.json"
    whole = file.read_bytes()
    for content, fault in (
        (whole[:-9], "damaged"),
        (whole.replace(b'"start": 2', b'"start": 0'), "not the tokeniser"),
    ):
        file.write_bytes(content)
        with pytest.raises(InputError, match=fault):
            AmrModel.load(file.parent)


@pytest.mark.slow
def test_parsing_imports_neither_torch_nor_transformers(imported):
    code = "import sys, fairseq_amr; fairseq_amr.Parser(sys.argv[1]).parse('Go.'); print(*sys.modules)"
    modules = set(run(sys.executable, "-c", code, imported.amrbart).stdout.split())
    assert modules & {"torch", "transformers", "fairseq", "tokenizers"} == {"tokenizers"}


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_it_is_fine_tuned_in_its_own_scheme_and_then_parses_and_labels(imported, tmp_path, family):
    start, data, last = getattr(imported, family), tmp_path / "data", tmp_path / "checkpoint_last.pt"
    cli("prepare", "--task", "amr=sample", "--vocab-from", start, "-o", data)
    first = next(read_graphs(data / "amr/test.amr"))
    expected = AmrModel.load(start).vocabulary.encode_target(linearize(without_links(first.tree), family))
    assert MMapIndexedDataset(str(data / "amr/test.target"))[0].tolist() == expected

    flags = (
        "--task amr_mtl --arch amr_pretrained --optimizer adam --lr 4e-3 --max-tokens 500 --max-update 300"
    )
    rarely = "--no-epoch-checkpoints --validate-interval 1000 --save-interval 1000 --eval-smatch"
    places = "--finetune-from-model", start, "--save-dir", tmp_path
    run(executable("fairseq-train"), data, *PLUGIN, *flags.split(), *rarely.split(), *places)
    cli("export", last, "-o", tmp_path / "model")
    assert not AmrModel.load(tmp_path / "model").frames

    log = generate(data, "amr_mtl", last).stdout
    generated = trees(cli("restore", "-", "--data", data, "--split", "test", stdin=log).stdout)
    plain = "--model", tmp_path / "model", "--no-copying", "--no-checks"
    parsed = trees(cli("parse", data / "amr/test.amr", *plain).stdout)
    assert sum(a.node == b.node for a, b in zip(parsed, generated, strict=True)) > len(parsed) / 2
    learnt = {entry.tree.node[1][0] for entry in read_graphs(SAMPLE / "train.amr")}
    assert sum(tree.node[1][0] in learnt and len(tree.nodes()) > 1 for tree in parsed) > len(parsed) / 2
    cli("label", data / "amr/test.amr", *plain, "-o", tmp_path / "silver")
    assert list(read_graphs(tmp_path / "silver/000000.amr"))
