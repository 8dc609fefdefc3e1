"""CTranslate2 against fairseq, on the same weights."""

import json
import os
import random
import sys
from argparse import Namespace
from statistics import fmean
from types import SimpleNamespace

import pytest
import torch
from fairseq.models.transformer import TransformerModel

from fairseq_amr.api.loading import engine_for
from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.seq2seq.architectures import amr_transformer_small
from fairseq_amr.plugin.seq2seq.dictionary import dictionary_of
from fairseq_amr.plugin.seq2seq.network import architecture_of
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.subwords import EOS
from tests.support import run

VARIANTS = [
    {},
    {"encoder_normalize_before": False, "decoder_normalize_before": False, "activation_fn": "gelu"},
    {"encoder_normalize_before": False, "decoder_attention_heads": 2, "no_decoder_final_norm": True},
    {"encoder_learned_pos": True, "decoder_learned_pos": True, "layernorm_embedding": True},
    {"share_all_embeddings": False, "no_scale_embedding": True, "activation_fn": "gelu_accurate"},
    {"share_all_embeddings": False, "share_decoder_input_output_embed": True},
]


def random_model(data, folder, scheme="paper", **settings):
    torch.manual_seed(0)
    stored = DataFolder(data)
    args = Namespace(encoder_embed_dim=32, encoder_ffn_embed_dim=48, decoder_layers=2, **settings)
    amr_transformer_small(args)
    dictionary = dictionary_of(stored.vocabulary)
    task = SimpleNamespace(source_dictionary=dictionary, target_dictionary=dictionary)
    network = TransformerModel.build_model(args, task).eval()
    weights = {name: p.data.add_(torch.randn_like(p) / 10) for name, p in network.named_parameters()}
    model = AmrModel(scheme, stored.vocabulary, [stored.graph_task()], architecture_of(vars(args)), {})
    model.save(folder, weights, "float32")
    return model, network


def scored_pair(model, network):
    """A random source and target, with fairseq's log probability of each target token."""
    source, target = ([*random.Random(n).choices(range(4, 300), k=n), EOS] for n in (9, 14))
    previous = [model.vocabulary.tag_id("amr"), *target[:-1]]
    logits, _ = network(torch.tensor([source]), torch.tensor([len(source)]), torch.tensor([previous]))
    return source, target, logits[0].log_softmax(-1)[range(len(target)), target].tolist()


@pytest.mark.parametrize("settings", VARIANTS, ids=lambda settings: " ".join(settings))
def test_ctranslate2_gives_the_probabilities_of_fairseq(data, tmp_path, monkeypatch, settings):
    # Without int8, only the order of the sums differs.
    monkeypatch.setattr("ctranslate2.get_supported_compute_types", lambda device: {"float32"})
    model, network = random_model(data, tmp_path, **settings)
    translator = engine_for(tmp_path, model, Decoding("ctranslate2", 1, cpu=True))._translator
    source, target, expected = scored_pair(model, network)
    (result,) = translator.score_batch([list(map(str, source))], [list(map(str, target[:-1]))])
    assert result.log_probs == pytest.approx(expected, abs=1e-4)


SCORING = """
import json, pathlib, sys
from fairseq_amr.api.loading import engine_for
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.runtime.model_folder import AmrModel
folder = pathlib.Path(sys.argv[1])
translator = engine_for(folder, AmrModel.load(folder), Decoding("ctranslate2", 1, cpu=True))._translator
source, target = json.load(sys.stdin)
print(translator.score_batch([list(map(str, source))], [list(map(str, target[:-1]))])[0].log_probs)
"""


def test_int8_does_not_overflow_on_a_cpu_without_vnni(data, tmp_path):
    model, network = random_model(data, tmp_path)
    source, target, expected = scored_pair(model, network)
    older_cpu = os.environ | {"CT2_USE_MKL": "0", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    result = run(sys.executable, "-c", SCORING, tmp_path, stdin=json.dumps([source, target]), env=older_cpu)
    assert json.loads(result.stdout) == pytest.approx(expected, abs=0.1)


def test_a_model_that_ctranslate2_cannot_express_goes_to_fairseq_and_says_so(data, tmp_path, caplog):
    model, _ = random_model(data, tmp_path, activation_fn="tanh")
    assert type(engine_for(tmp_path, model, Decoding(None, 1, cpu=True))).__name__ == "FairseqEngine"
    assert "cannot run a model with this --activation-fn" in caplog.text
    with pytest.raises(InputError, match="use the engine fairseq"):
        engine_for(tmp_path, model, Decoding("ctranslate2", 1, cpu=True))


@pytest.mark.parametrize(
    "change",
    [{"decoder_layers": 1}, {"decoder_layers": 3}, {"encoder_attention_heads": 5}, {"encoder_layers": "3"}],
)
def test_an_architecture_that_the_weights_do_not_fit_is_refused(data, tmp_path, change):
    model, _ = random_model(data, tmp_path)
    model.architecture.update(change)
    with pytest.raises(InputError, match="architecture"):
        engine_for(tmp_path, model, Decoding("ctranslate2", 1, cpu=True))


def test_both_engines_decode_alike(model, monkeypatch):
    stored = AmrModel.load(model)
    sentences = ["The boy sleeps.", "The girl reads a book.", "The cat does not want to sleep."]
    sources = list(map(stored.vocabulary.encode_source, sentences))

    def decode(engine):
        outputs = engine_for(model, stored, Decoding(engine, 5, cpu=True))(sources)
        return [output.ids for output in outputs], [output.score for output in outputs]

    ids, scores = decode("fairseq")
    rounded_ids, rounded_scores = decode("ctranslate2")
    # The model is unsure of the last sentence, where int8 may tip a near tie.
    assert rounded_ids[:-1] == ids[:-1]
    monkeypatch.setattr("ctranslate2.get_supported_compute_types", lambda device: {"float32"})
    assert decode("ctranslate2") == (ids, pytest.approx(scores, abs=1e-4))
    exact = engine_for(model, stored, Decoding("ctranslate2", 5, cpu=True))._translator.score_batch(
        [list(map(str, source)) for source in sources], [list(map(str, row[:-1])) for row in rounded_ids]
    )
    assert rounded_scores == pytest.approx([fmean(result.log_probs) for result in exact], abs=0.01)
