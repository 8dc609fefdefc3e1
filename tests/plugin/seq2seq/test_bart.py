import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from fairseq.data.indexed_dataset import MMapIndexedDataset
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.notation import OWN_SCHEMES
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.plugin.checkpoints import read_checkpoint
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.runtime.model_folder import bart_vocabulary
from fairseq_amr.text.subwords import BOS
from fairseq_amr.text.vocabulary import Vocabulary, source_text
from tests.nn.tiny_bart import SENTENCES, save_tiny_bart
from tests.nn.tiny_bert import save_tiny_bert
from tests.plugin.commands import PLUGIN, generate
from tests.support import MIRROR, cli, executable, needs_corpora, refusal, run, trees

transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A tiny BART, and its import."""
    folder = tmp_path_factory.mktemp("bart")
    save_tiny_bart(folder / "hub")
    cli("import-bart", folder / "hub", "--corpus", "sample", "--tag", "De", "-o", folder / "imported")
    return SimpleNamespace(
        hub=folder / "hub", imported=folder / "imported", vocabulary=bart_vocabulary(folder / "imported")
    )


def assert_same_logits(name, imported):
    vocabulary, checkpoint = bart_vocabulary(imported), read_checkpoint(imported / "checkpoint.pt")
    ours = build_network(checkpoint.model_settings, checkpoint.weights, vocabulary, "ours")
    theirs = transformers.BartForConditionalGeneration.from_pretrained(name).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    source, target = "The boy wants to read the book .", "The girl sleeps ."
    own_ids = {piece.replace("▁", " "): id for id, piece in enumerate(vocabulary.subwords.pieces)}
    texts = {id: tokenizer.convert_tokens_to_string([token]) for token, id in tokenizer.get_vocab().items()}
    # A token that is part of a character decodes to U+FFFD.
    shared = {own_ids[text]: id for id, text in texts.items() if text in own_ids and "\ufffd" not in text}

    def their_ids(text):
        return tokenizer(f" {text}", add_special_tokens=False).input_ids

    with torch.no_grad():
        expected = theirs(
            torch.tensor([[0, *their_ids(source), 2]]),
            decoder_input_ids=torch.tensor([[2, *their_ids(target)]]),
        ).logits
        previous = [vocabulary.tag_id("amr"), *vocabulary.subwords.encode(target)]
        found, _ = ours(torch.tensor([vocabulary.encode_source(source)]), None, torch.tensor([previous]))
    assert len(shared) > 100
    torch.testing.assert_close(
        found[..., list(shared)], expected[..., list(shared.values())], atol=1e-3, rtol=0
    )


def test_the_logits_are_those_of_transformers(tiny):
    assert_same_logits(tiny.hub, tiny.imported)


def test_sentences_get_barts_own_subwords(tiny):
    tokenizer, subwords = transformers.AutoTokenizer.from_pretrained(tiny.hub), tiny.vocabulary.subwords
    for sentence in SENTENCES:
        ours = [subwords.pieces[id].replace("▁", "Ġ") for id in subwords.encode(sentence)]
        assert ours == tokenizer.tokenize(f" {sentence}")


def test_sentences_and_graphs_are_read_after_barts_start_token(tiny, tmp_path):
    tasks = "--task", "amr=sample", "--task", "text=sample", "--reverse", "text"
    cli("prepare", *tasks, "--vocab-from", tiny.imported, "-o", tmp_path)
    for task in "amr", "text":
        sources, targets = (
            MMapIndexedDataset(str(tmp_path / task / f"train.{side}")) for side in ("source", "target")
        )
        assert {int(row[0]) for row in sources} == {BOS}
        assert not any(BOS in row for row in targets)


def test_a_vocabulary_saved_without_the_start_token_stays_without(tiny, tmp_path):
    entry = replace(tiny.vocabulary, opens_sources=False).save(tmp_path)
    assert entry["tokenizers"]["source"] == {
        "type": "sentencepiece",
        "file": "subwords.model",
        "words": "spaced",
    }
    assert entry["digest"] != tiny.vocabulary.digest
    assert Vocabulary.load(tmp_path, entry).encode_source("Go.") == tiny.vocabulary.encode_source("Go.")[1:]


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\n\r") | st.sampled_from("▁ <>s/:")))
def test_any_text_survives_the_subwords(tiny, text):
    assert tiny.vocabulary.subwords.decode(tiny.vocabulary.subwords.encode(text)) == text


def test_roles_pointers_senses_and_tags_are_single_subwords(tiny):
    subwords = tiny.vocabulary.subwords
    pieces = [subwords.pieces[id] for id in subwords.encode(":ARG1-of ( <p17> zig-04 :polarity")]
    assert (pieces[:2], pieces[-2:]) == (["▁:ARG1-of▁(", "▁<p17>"], ["-04", "▁:polarity"])
    assert tiny.vocabulary.tags == ("amr", "text", "de")


def test_trimming_keeps_the_subwords_of_the_corpus_and_the_logits(tiny, tmp_path):
    corpus = tmp_path / "few.tsv"
    corpus.write_text("The boy wants to read the book.\tThe girl sleeps .\n")
    size = 760
    cli("import-bart", tiny.hub, "--corpus", corpus, "--vocab-size", size, "-o", tmp_path / "trimmed")
    assert len(bart_vocabulary(tmp_path / "trimmed").subwords.pieces) == size
    assert_same_logits(tiny.hub, tmp_path / "trimmed")


def fine_tune(data, folder, *flags, **options):
    settings = "--optimizer", "adam", "--lr", 4e-3, "--max-tokens", 400, "--no-epoch-checkpoints"
    rarely = "--validate-interval", 1000, "--save-interval", 1000
    command = executable("fairseq-train"), data, *PLUGIN, "--arch", "amr_pretrained", *settings, *rarely
    return run(*command, "--save-dir", folder, *flags, **options)


@pytest.mark.parametrize(
    ("scheme", "task"),
    [("pointer", "amr_mtl"), pytest.param("paper", "tagged_seq2seq", marks=pytest.mark.slow)],
)
def test_it_trains_resumes_generates_exports_and_parses(tiny, tmp_path, scheme, task):
    data, last = tmp_path / "data", tmp_path / "checkpoint_last.pt"
    cli("prepare", "--task", "amr=sample", "--vocab-from", tiny.imported, "--scheme", scheme, "-o", data)
    for updates in 100, 400:
        flags = "--task", task, "--finetune-from-model", tiny.imported, "--max-update", updates
        log = fine_tune(data, tmp_path, *flags).stdout
    assert "@ 100 updates" in log
    cli("export", last, "-o", tmp_path / "model")
    other = shutil.copytree(data, tmp_path / "other")
    (other / "data.json").write_text(
        json.dumps(
            json.loads((data / "data.json").read_text()) | {"scheme": min(set(OWN_SCHEMES) - {scheme})}
        )
    )
    assert f"--scheme {scheme}" in refusal(
        cli("export", last, "--data", other, "-o", tmp_path / "x", check=False)
    )
    assert json.loads((tmp_path / "model/model.json").read_text())["scheme"] == scheme
    generated = trees(cli("restore", "-", "--data", data, stdin=generate(data, task, last).stdout).stdout)
    flags = "--model", tmp_path / "model", "--engine", "ctranslate2", "--no-copying"
    parsed = trees(cli("parse", data / "amr/test.amr", *flags).stdout)
    same = [ours.node == theirs.node for ours, theirs in zip(parsed, generated, strict=True)]
    assert sum(same) > len(same) / 2
    assert len({linearize(tree, scheme) for tree in parsed if "status" not in tree.metadata}) > 3


def test_the_architecture_needs_a_checkpoint(data, tmp_path):
    result = fine_tune(data, tmp_path, "--task", "tagged_seq2seq", check=False)
    assert "takes its sizes from --finetune-from-model" in refusal(result)


def test_a_skipped_step_is_named(tiny, tmp_path):
    def prepared(start, *flags):
        return cli(
            "prepare", "--task", "amr=sample", "--vocab-from", start, *flags, "-o", tmp_path, check=False
        )

    assert "import-bart" in refusal(prepared(tiny.hub))
    assert "import-bart --tag fr" in refusal(prepared(tiny.imported, "--task", "fr=sample-french"))
    assert "fine-tune it" in refusal(cli("parse", "--model", tiny.imported, stdin="Go.", check=False))


def test_added_tokens_are_left_out_with_a_warning(tiny, tmp_path):
    hub = shutil.copytree(tiny.hub, tmp_path / "hub")
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub)
    tokenizer.add_tokens(["<pointer:0>"])
    tokenizer.save_pretrained(hub)
    assert "1 added tokens, such as <pointer:0>" in cli("import-bart", hub, "-o", tmp_path / "out").stderr


def test_what_cannot_be_imported_is_refused(tiny, tmp_path):
    from fairseq_amr.errors import InputError
    from fairseq_amr.plugin.seq2seq.bart import import_bart

    save_tiny_bert(tmp_path / "bert")
    deeper = shutil.copytree(tiny.hub, tmp_path / "deeper")
    config = json.loads((deeper / "config.json").read_text())
    (deeper / "config.json").write_text(json.dumps(config | {"decoder_layers": 2}))
    cut = shutil.copytree(tiny.hub, tmp_path / "cut")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:5000])
    bytewise = shutil.copytree(tiny.hub, tmp_path / "bytewise", ignore=shutil.ignore_patterns("tokenizer*"))
    transformers.ByT5Tokenizer().save_pretrained(bytewise)
    cases = [
        (bytewise, None, "kind of tokeniser"),
        (cut, None, "cannot be loaded"),
        (tmp_path / "bert", None, "not bart"),
        (deeper, None, "lacks the weights"),
        (tiny.hub, 9, "at least"),
    ]
    for name, size, message in cases:
        with pytest.raises(InputError, match=message):
            import_bart(str(name), [], ["amr"], size, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@needs_corpora
def test_bart_base(tmp_path):
    cli("import-bart", "facebook/bart-base", "-o", tmp_path / "bart")
    assert_same_logits("facebook/bart-base", tmp_path / "bart")
    subwords = bart_vocabulary(tmp_path / "bart").subwords
    tokenizer = transformers.AutoTokenizer.from_pretrained("facebook/bart-base")
    examples = list(open_source("little-prince", MIRROR))
    for sentence in (source_text(example.sentence) for example in examples):
        assert len(subwords.encode(sentence)) == len(tokenizer.tokenize(f" {sentence}")), sentence
    for scheme in OWN_SCHEMES:
        sequences = [linearize(example.target, scheme) for example in examples]
        ours, theirs = (
            sum(map(len, map(split, sequences))) for split in (subwords.encode, tokenizer.tokenize)
        )
        assert ours < 0.6 * theirs
