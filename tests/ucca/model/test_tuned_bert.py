from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from fairseq_amr.errors import InputError
from fairseq_amr.nn.bert import Bert
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.inputs import Inputs
from fairseq_amr.ucca.model.tuned_bert import SplitBert, TunedLayers
from fairseq_amr.ucca.parses import read_parse, unparsed
from fairseq_amr.ucca.vocabulary import UccaVocabulary
from tests.nn.tiny_bert import save_tiny_bert
from tests.support import needs_corpora

CPU = torch.device("cpu")


def assert_starts_as_the_whole_encoder(name, tuned, sentences):
    split = SplitBert(name, CPU, tuned)
    found = TunedLayers(split, 0.02).eval()(split.batch(sentences, None))
    for own, whole in zip(found, Bert(name, CPU)(sentences), strict=True):
        torch.testing.assert_close(own[: len(whole)], whole[:, -1].float(), atol=2e-2, rtol=0)


@pytest.mark.parametrize("tuned", [1, 5])
def test_before_training_each_word_has_the_encoders_last_state(tmp_path, tuned):
    save_tiny_bert(tmp_path, spread=0.5)
    assert_starts_as_the_whole_encoder(str(tmp_path), tuned, [["ab", "\u200b", "c"], [], list("abcdefghij")])


def test_a_sentence_past_the_encoders_length_has_a_state_for_each_word(tmp_path):
    save_tiny_bert(tmp_path)
    split, words = SplitBert(str(tmp_path), CPU, 2), ["abc"] * 30
    (states,) = split([words])
    assert len(states) == split.row_count(words) == 92
    assert states.flatten(1).any(1).all()
    assert TunedLayers(split, 0.02)(split.batch([words], [states])).shape == (1, 30, 16)


def test_one_huge_word_does_not_lengthen_a_batch(tmp_path):
    save_tiny_bert(tmp_path)
    split, words = SplitBert(str(tmp_path), CPU, 2), ["a.b" * 500, "c"]
    batch = split.batch([words, ["c"]], None)
    assert batch["bert"].size(1) == split.row_count(words) == 16 + 1 + 2
    assert batch["bert_firsts"][0].tolist() == [1, 17]


@pytest.mark.parametrize("tuned", [0, 2])
def test_the_encoder_reads_a_word_processors_mark_as_the_plain_one(tmp_path, tuned):
    save_tiny_bert(tmp_path)
    plain = read_parse("(ROOT (H (P Go)) (U ...))", "1", "")
    architecture = Architecture(bert=str(tmp_path), tuned_layers=tuned)
    inputs = Inputs(architecture, UccaVocabulary.learn({"en": [plain] * 2}), dict, CPU)
    assert inputs([unparsed(["Go", "…"], "2", "")], ["en"])["bert"].equal(inputs([plain], ["en"])["bert"])


def test_threads_can_share_the_layers(tmp_path):
    save_tiny_bert(tmp_path, spread=0.5)
    split = SplitBert(str(tmp_path), CPU, 2)
    layers, batch = TunedLayers(split, 0.1).eval(), split.batch([list("abcdef")], None)
    for offset in layers.parameters():
        torch.nn.init.ones_(offset).requires_grad_(False)
    alone = layers(batch)
    with ThreadPoolExecutor(4) as pool:
        assert all(output.equal(alone) for output in pool.map(layers, [batch] * 200))


def test_a_step_of_adam_moves_the_layers_by_the_rate_times_its_own(tmp_path):
    model, symbols = save_tiny_bert(tmp_path, spread=0.5)
    split = SplitBert(str(tmp_path), CPU, 2)
    layers, batch = TunedLayers(split, 0.1).eval(), split.batch([list("abc")], None)
    ids = torch.tensor([[symbols.index(piece) for piece in ("[CLS]", *"abc", "[SEP]")]])
    runs = (
        (lambda: layers(batch), layers, 0.1),
        (lambda: model(ids)[0][:, 1:-1], model.encoder.layer[-2:], 0.01),
    )
    outputs = []
    for forward, trained, rate in runs:
        before = forward()
        before[..., 0].sum().backward()
        torch.optim.Adam(trained.parameters(), rate).step()
        outputs.append(forward())
        assert (outputs[-1] - before).abs().max() > 0.2
    torch.testing.assert_close(*outputs, atol=2e-2, rtol=0)


def test_what_cannot_be_tuned_is_refused(tmp_path):
    save_tiny_bert(tmp_path)
    with pytest.raises(InputError, match="only 5 layers"):
        SplitBert(str(tmp_path), CPU, 6)
    config = tmp_path / "config.json"
    config.write_text(config.read_text().replace('"bert"', '"deberta"'))
    with pytest.raises(InputError, match="one of these types"):
        SplitBert(str(tmp_path), CPU, 2)
    for settings, message in [
        ({"tuned_layers": 2}, "needs --bert"),
        ({"tuned_layers": -1}, "0 or more"),
        ({"tuning_rate": 0}, "above 0"),
    ]:
        with pytest.raises(InputError, match=message):
            Architecture(**settings)


@pytest.mark.slow
@needs_corpora
def test_xlm_roberta():
    name, words = "FacebookAI/xlm-roberta-base", ["Le", "Nautilus", "plongeait", "près", "de", "Köln"]
    assert_starts_as_the_whole_encoder(name, 4, [words, words[:2]])
    tokenizer = pytest.importorskip("transformers").AutoTokenizer.from_pretrained(name)
    assert SplitBert(name, CPU, 4).row_count(words) == len(tokenizer(" ".join(words)).input_ids)
