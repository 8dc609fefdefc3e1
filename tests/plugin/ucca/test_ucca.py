import json
import random
import shutil

import pytest
import torch

from fairseq_amr.plugin.checkpoints import read_checkpoint
from fairseq_amr.runtime.weights import WEIGHTS_FILE, read_weights
from fairseq_amr.ucca.formats.storage import read_graphs
from fairseq_amr.ucca.parses import read_parse
from tests.nn.tiny_bert import save_tiny_bert, save_tiny_xlmr
from tests.plugin.commands import generate, interactive, logged, train_ucca, trained_ucca, validate
from tests.shared_fixtures import shared_fixture
from tests.support import CASES, SAMPLE, cli, refusal

LANGUAGES = "de", "fr"


@shared_fixture
def rich(tmp_path_factory):
    """Two languages, with every other input."""
    folder, rng, preparation = tmp_path_factory.mktemp("rich"), random.Random(0), []
    save_tiny_bert(folder / "bert")
    for name in LANGUAGES:
        sentences = [graph.words for graph in read_graphs(SAMPLE / f"ucca-{name}.mrp")]
        words = sorted({word for words in sentences for word in words})
        vectors = "".join(f"{word} {' '.join(str(rng.gauss(0, 1)) for _ in range(10))}\n" for word in words)
        (folder / f"{name}.vec").write_text(vectors, "utf-8")
        (folder / f"{name}.conllu").write_text("\n".join(map(conllu, sentences)), "utf-8")
        preparation += "--task", f"{name}=sample-ucca-{name}", "--vectors", f"{name}={folder / name}.vec"
        preparation += "--features", f"{name}={folder / name}.conllu"
    flags = ["--word-embeddings", "finetuned", "--token-features", "--language-embedding", "--language", "FR"]
    return trained_ucca(folder, preparation, *flags, "--bert", folder / "bert", "--max-epoch", 20)


def conllu(words):
    return "".join(f"{n}\t{word}\t_\tP{len(word)}\t_\t_\t0\tdep\t_\t_\n" for n, word in enumerate(words, 1))


def test_training_learns_the_sample_and_stops_early(plain):
    last = logged(plain.result, "valid")[-1]
    assert last["best_f1"] > 95
    assert last["f1_remote"] == 100
    assert "early stop" in plain.result.stdout + plain.result.stderr


def test_validate_generate_and_parse_agree_with_the_scorer(plain, tmp_path):
    best, gold = logged(plain.result, "valid")[-1]["best_f1"], plain.data / "en/valid.mrp"
    assert validate(plain.data, "ucca", plain.best, cold=True)["f1"] == best
    generated = generate(
        plain.data, "ucca", plain.best, "--gen-subset", "dev", "--batch-size", 3, cold=True
    ).stdout
    cli("restore", "-", "--data", plain.data, "--split", "dev", "-o", tmp_path / "generated", stdin=generated)
    scores = json.loads(cli("score", gold, tmp_path / "generated", "--json").stdout)
    assert 100 * scores["average"]["f1"] == pytest.approx(best, abs=0.01)
    cli("convert", gold, "--to", "xml", "-o", tmp_path / "gold")
    cli("parse", "--model", plain.model, tmp_path / "gold", "-o", tmp_path / "parsed")
    assert list(read_graphs(tmp_path / "parsed")) == list(read_graphs(tmp_path / "generated"))


def test_interactive_and_parse_keep_every_awkward_token(plain, tmp_path):
    lines = [*(CASES / "sentences.txt").read_bytes().decode().split("\n")[:-1], "a </s> <pad> ( \\u003C b"]
    typed = interactive(
        plain.data, "ucca", plain.best, lines, "--buffer-size", 5, "--batch-size", 2, cold=True
    )
    flags = "--input-format", "tokens", "-o", tmp_path / "a.mrp"
    cli("parse", "--model", plain.model, *flags, stdin="\n".join(lines))
    parsed = list(read_graphs(tmp_path / "a.mrp"))
    assert [graph.words for graph in parsed] == [line.split() for line in lines]
    assert [read_parse(line, str(number), "") for number, line in enumerate(typed, 1)] == parsed


def test_an_over_long_line_is_marked_in_every_format_and_its_neighbours_are_parsed(plain, tmp_path):
    lines = "Anna sings.", "cat " * 5000, "cat " * 30_000, "Anna reads."
    result = cli("parse", "--model", plain.model, "-o", tmp_path / "a.mrp", stdin="\n".join(lines))
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == ["<stdin>:2", "<stdin>:3"]
    cli("convert", tmp_path / "a.mrp", "--to", "xml", "-o", tmp_path / "xml")
    cli("convert", tmp_path / "xml", "--to", "tree", "-o", tmp_path / "a.trees")
    found = [(graph.failed, len(graph.tokens)) for graph in read_graphs(tmp_path / "a.trees")]
    assert found == [(False, 3), (True, 5000), (True, 0), (False, 3)]


@pytest.mark.slow
def test_every_input_is_learnt_from_and_reaches_the_exported_model(rich, tmp_path):
    weights = read_checkpoint(rich.best).weights
    assert weights["network.embedder.parts.words.table.weight"].any()
    assert weights["network.embedder.parts.bert.weights"].any()
    assert "valid: 8 graphs of fr\n" in rich.result.stdout + rich.result.stderr
    gold, options = rich.data / "fr/valid.mrp", ["--language", "fr", "--features", rich.folder / "fr.conllu"]
    parsed = cli("parse", "--model", rich.model, gold, *options).stdout
    score = json.loads(cli("score", gold, "-", "--json", stdin=parsed).stdout)["average"]["f1"]
    assert 100 * score == pytest.approx(logged(rich.result, "valid")[-1]["best_f1"], abs=0.01)
    assert score > 0.9


def test_several_languages_are_exported_with_their_own_embeddings(rich, tmp_path):
    cli("export", rich.best, "--language", "fr, de", "-o", tmp_path)
    assert (tmp_path / WEIGHTS_FILE).read_bytes() == (rich.model / WEIGHTS_FILE).read_bytes()


def test_one_language_is_exported_alone_and_parses_as_before(rich, tmp_path):
    cli("export", rich.best, "--language", "FR", "-o", tmp_path)
    assert [path.name for path in tmp_path.glob("vectors-*")] == ["vectors-0"]
    arguments = rich.data / "fr/valid.mrp", "--features", rich.folder / "fr.conllu"
    alone = cli("parse", "--model", tmp_path, *arguments).stdout
    assert alone == cli("parse", "--model", rich.model, *arguments, "--language", "fr").stdout
    name = "embedder.parts.languages.weight"
    assert read_weights(tmp_path)[name].tolist() == read_weights(rich.model)[name][1:].tolist()
    assert "one of de, fr" in refusal(
        cli("export", rich.best, "--language", "es", "-o", tmp_path, check=False)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--language", "es"], "no language 'es' here; give --language with one of de, fr"),
        (["--language", "de"], "<stdin>:1: --token-features needs"),
    ],
)
def test_parse_refuses_to_guess_an_input(rich, options, message):
    assert message in refusal(cli("parse", "--model", rich.model, *options, stdin="Ben lacht .", check=False))


@pytest.mark.slow
def test_a_resumed_run_reaches_the_same_weights_and_reuses_berts_features(rich, tmp_path):
    flags = "--word-embeddings", "frozen", "--bert", rich.folder / "bert", "--bert-cache", tmp_path / "cache"
    first = train_ucca(rich.data, tmp_path / "whole", *flags, "--max-update", 30, cold=True)
    train_ucca(rich.data, tmp_path / "halves", *flags, "--max-update", 17)
    last = train_ucca(rich.data, tmp_path / "halves", *flags, "--max-update", 30)
    assert ["computing BERT" in result.stdout + result.stderr for result in (first, last)] == [True, False]
    whole, halves = (read_checkpoint(tmp_path / name / "checkpoint_last.pt") for name in ("whole", "halves"))
    torch.testing.assert_close(whole.weights, halves.weights, rtol=0, atol=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--word-embeddings", "frozen"], "prepare it again with --vectors"),
        (["--word-embeddings", "subwords"], "prepared with --subwords"),
        (["--int8-products"], "needs an encoder with --tuned-layers"),
        (["--token-features"], "valid.mrp:1: --token-features needs"),
        (["--criterion", "cross_entropy"], "needs --criterion ucca_biaffine"),
        (["--language", "de"], "no language 'de'"),
        (["--tasks", "en,de"], "--tasks takes languages with training graphs (en), not 'en,de'"),
        (["--task", "amr_mtl"], "holds UCCA data"),
    ],
)
def test_a_wrong_flag_gets_a_message(plain, tmp_path, flags, message):
    assert message in refusal(train_ucca(plain.data, tmp_path, *flags, "--max-update", 1, check=False))


@pytest.mark.slow
def test_a_checkpoint_is_refused_with_other_data(plain, rich):
    assert "other words, labels or vectors" in refusal(generate(rich.data, "ucca", plain.best, check=False))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["vocabulary.json", "vectors-0/vectors.npy"])
def test_a_damaged_model_folder_is_refused_by_file(rich, tmp_path, name):
    path = shutil.copytree(rich.model, tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[:200])
    assert name in refusal(cli("parse", "--model", tmp_path / "model", check=False))


@pytest.mark.slow
def test_a_changed_vector_is_refused_and_a_folder_without_checksums_opens(rich, tmp_path):
    model = shutil.copytree(rich.model, tmp_path / "model")
    table = model / "vectors-0/vectors.npy"
    whole = table.read_bytes()
    table.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    command = "parse", "--model", model, "--language", "de"
    assert "vectors.npy: is damaged" in refusal(cli(*command, check=False))
    manifest = json.loads((model / "model.json").read_text())
    del manifest["vector_checksums"]
    (model / "model.json").write_text(json.dumps(manifest))
    assert cli(*command).returncode == 0


def test_a_fine_tuned_encoder_learns_and_its_export_scores_as_in_training(tmp_path):
    save_tiny_bert(tmp_path / "bert")
    flags = "--bert", tmp_path / "bert", "--tuned-layers", 2, "--word-embeddings", "none", "--max-epoch", 10
    trained = trained_ucca(tmp_path, ["--task", "en=sample-ucca-en"], *flags, "--autocast-bf16")
    weights = read_weights(trained.model)
    assert all(weights[f"embedder.parts.bert.offsets.{n}.output_dense_weight"].any() for n in (0, 1))
    gold = trained.data / "en/valid.mrp"
    score = average_f1(gold, cli("parse", "--model", trained.model, gold).stdout)
    assert 100 * score == pytest.approx(logged(trained.result, "valid")[-1]["f1"], abs=0.01)
    assert score > 0.5
    resumed = train_ucca(trained.data, tmp_path, *flags, "--tuning-rate", 0.1, check=False)
    assert "was trained with --tuning-rate 0.02, not 0.1" in refusal(resumed)


@pytest.mark.slow
def test_a_fine_tuned_encoder_trains_and_parses_in_int8(plain, tmp_path):
    save_tiny_bert(tmp_path / "bert")
    flags = "--bert", tmp_path / "bert", "--tuned-layers", 2, "--word-embeddings", "none", "--max-epoch", 10
    trained = trained_ucca(tmp_path, ["--task", "en=sample-ucca-en"], *flags, "--int8-products")
    assert read_weights(trained.model)["embedder.parts.bert.offsets.0.output_dense_weight"].any()
    gold, exact = trained.data / "en/train.mrp", tmp_path / "exact.mrp"
    cli("parse", "--model", trained.model, gold, "-o", exact)
    rounded = cli("parse", "--model", trained.model, gold, "--int8-products").stdout
    assert average_f1(exact, rounded) > 0.95
    assert average_f1(gold, rounded) > 0.5
    refused = cli("parse", "--model", plain.model, gold, "--int8-products", check=False)
    assert "needs an encoder with --tuned-layers" in refusal(refused)


def average_f1(gold, parsed):
    return json.loads(cli("score", gold, "-", "--json", stdin=parsed).stdout)["average"]["f1"]


def test_a_parser_of_subwords_learns_and_its_export_needs_no_encoder(tmp_path):
    save_tiny_xlmr(tmp_path / "xlmr")
    preparation = "--task", "en=sample-ucca-en", "--subwords", tmp_path / "xlmr"
    flags = "--word-embeddings", "subwords", "--cross-entropy", "--optimizer", "amr_muon", "--max-epoch", 10
    trained = trained_ucca(tmp_path, preparation, *flags)
    shutil.rmtree(tmp_path / "xlmr")
    (trained.data / "subwords.npy").write_bytes(b"")
    gold = trained.data / "en/valid.mrp"
    score = average_f1(gold, cli("parse", "--model", trained.model, gold).stdout)
    assert 100 * score == pytest.approx(logged(trained.result, "valid")[-1]["f1"], abs=0.01)
    assert score > 0.5
    refused = cli("export", trained.best, "-o", tmp_path / "again", check=False)
    assert "subwords.npy: is missing or damaged" in refusal(refused)


def test_subwords_come_from_a_unigram_encoder_alone(tmp_path):
    save_tiny_bert(tmp_path / "bert")
    flags = "--task", "en=sample-ucca-en", "--subwords", tmp_path / "bert", "-o", tmp_path / "data"
    assert "needs unigram subwords" in refusal(cli("prepare", *flags, check=False))


def test_tasks_picks_and_repeats_the_languages_to_train_on(rich, tmp_path):
    result = train_ucca(rich.data, tmp_path, "--tasks", "FR, fr", "--language-embedding", "--max-epoch", 1)
    log = result.stdout + result.stderr
    assert "train: 96 graphs of fr\n" in log
    assert "valid: 8 graphs of fr\n" in log
    assert "leaves the language embedding of de random" in log


def test_a_parser_of_lossless_trees_learns_units_with_gaps(tmp_path):
    tree = "(ROOT (H (A (C {0})) (P came) (D {1}) (A-continued (E today))) (L and) (H-continued (D went)))"
    words = [
        (name, how)
        for name in ("Anna", "Ben", "Cleo", "Dan", "Eva")
        for how in ("fast", "late", "soon", "near")
    ]
    (tmp_path / "gold.trees").write_text("\n".join(tree.format(*pair) for pair in words))
    preparation = "--task", f"en=ucca:{tmp_path}/gold.trees", "--discontinuity", "lossless"
    trained = trained_ucca(tmp_path, preparation, "--max-epoch", 40)
    assert logged(trained.result, "valid")[-1]["best_f1"] == 100
    cli(
        "parse",
        "--model",
        trained.model,
        "-o",
        tmp_path / "parsed",
        stdin="Anna came fast today and went",
    )
    parsed = cli("convert", tmp_path / "parsed", "--to", "tree", "--discontinuity", "lossless").stdout
    assert parsed.splitlines()[1] == tree.format("Anna", "fast")


@pytest.mark.slow
def test_fine_tuning_validates_and_saves_the_starting_model(tmp_path):
    cli("prepare", "--task", "en=sample-ucca-en", "-o", data := tmp_path / "data")
    start = logged(train_ucca(data, tmp_path / "start", "--max-update", 20), "valid")[-1]
    flags = "--finetune-from-model", tmp_path / "start/checkpoint_last.pt", "--lr", 10, "--max-update", 2
    first, *later = logged(train_ucca(data, tmp_path / "tuned", *flags), "valid")
    assert (first["num_updates"], first["f1"]) == (0, start["f1"])
    assert later[-1]["f1"] < first["f1"]
    assert validate(data, "ucca", tmp_path / "tuned/checkpoint_best.pt")["f1"] == first["f1"]
