import pytest

from fairseq_amr.errors import InputError
from fairseq_amr.text.tagging import StanzaTagger, read_conllu

CONLLU = """# sent_id = s1
1|Anna|_|PROPN|_|_|2|nsubj|_|ner=S-PER
2|geht|_|VERB|_|_|0|root|_|_
2.1|geht|_|VERB|_|_|_|_|_|_
3-4|zum|_|_|_|_|_|_|_|_
3|zu|_|ADP|_|_|5|case|_|_
4|dem|_|DET|_|_|5|det|_|_
5|Zoo|_|NOUN|_|_|2|obl|_|NER=O
""".replace("|", "\t")
ANNA = {"pos": "PROPN", "dep": "nsubj", "ent_type": "PER", "ent_iob": "3"}


def read(tmp_path, text):
    (tmp_path / "a.conllu").write_bytes(text.encode())
    return list(read_conllu(tmp_path / "a.conllu"))


@pytest.mark.parametrize("text", [CONLLU, f"\ufeff# A header\n\n\n{CONLLU}\n \n".replace("\n", "\r\n")])
def test_conllu_gives_surface_tokens_with_their_features(tmp_path, text):
    (sentence,) = read(tmp_path, text)
    assert (sentence.id, sentence.words) == ("s1", ["Anna", "geht", "zum", "Zoo"])
    assert [features["pos"] for features in sentence.features] == ["PROPN", "VERB", "ADP", "NOUN"]
    assert sentence.features[0] == ANNA
    assert sentence.features[1]["ent_iob"] == sentence.features[3]["ent_iob"] == "2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("\t", " "), "a.conllu:2: .*between tabs"),
        (CONLLU * 2, "a.conllu:10: expected word 6"),
        (CONLLU[: CONLLU.index("3\tzu")], "ends before word 4"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_stanzas_documents_give_the_same_features(monkeypatch):
    """Only the models are replaced, because they cannot be had everywhere."""
    stanza = pytest.importorskip("stanza")

    def annotate(sentences):
        fields = {"id": 1, "upos": "PROPN", "deprel": "nsubj", "head": 0, "ner": "S-PER"}
        return stanza.Document([[{"text": word, **fields} for word in words] for words in sentences])

    monkeypatch.setattr(stanza, "Pipeline", lambda *args, **options: annotate)
    assert StanzaTagger("de")([["Anna"], ["Ben"]]) == [[ANNA], [ANNA]]
