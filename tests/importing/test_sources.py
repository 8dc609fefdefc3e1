import json
import os
import shutil
import tarfile
from fnmatch import fnmatch
from pathlib import Path

import pytest
import safetensors.torch
import torch

from fairseq_amr.errors import InputError
from fairseq_amr.importing import archives
from fairseq_amr.importing.parsers import import_parser
from fairseq_amr.runtime.model_folder import AmrModel, model_digest
from fairseq_amr.text.subwords import BOS
from tests.support import SMALL_AMR, cli, refusal


@pytest.fixture
def amrlib(published, tmp_path):
    return shutil.copytree(published / "amrlib", tmp_path / "source" / "model_parse_xfm")


def digest_of_import(source, tmp_path, **options):
    import_parser(str(source), tmp_path / "out", **options)
    return model_digest(tmp_path / "out")


def assert_refused(source, tmp_path, fault):
    with pytest.raises(InputError, match=fault):
        import_parser(str(source), tmp_path / "out")
    assert not [*tmp_path.glob("out"), *tmp_path.glob(".out*")]


def configure(folder, **settings):
    (folder / "config.json").write_text(
        json.dumps(json.loads((folder / "config.json").read_text()) | settings)
    )


@pytest.mark.parametrize("kind", ["gztar", "tar", "zip", "folder"])
def test_a_wrapped_model_gives_the_same_folder(amrlib, imported, tmp_path, kind):
    shutil.copytree(amrlib, tmp_path / "checkpoint").rename(amrlib / "checkpoint-1")
    configure(amrlib / "checkpoint-1", d_model=1)
    source = (
        amrlib.parent if kind == "folder" else shutil.make_archive(tmp_path / "release", kind, amrlib.parent)
    )
    assert digest_of_import(source, tmp_path) == model_digest(imported.amrlib)


def test_a_repository_is_recognised_before_its_weights_are_fetched(
    published, imported, tmp_path, monkeypatch
):
    def snapshot_download(repository, allow_patterns):
        (cache := tmp_path / "cache" / repository).mkdir(parents=True, exist_ok=True)
        for file in (published / Path(repository).name).iterdir():
            if any(fnmatch(file.name, pattern) for pattern in allow_patterns):
                shutil.copy(file, cache)
        return cache

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    assert_refused("someone/bart", tmp_path, "import-bart")
    assert not (tmp_path / "cache/someone/bart/model.safetensors").exists()
    assert_refused("someone/absent", tmp_path, "Hugging Face did not supply it")
    for family in "amrlib", "amrbart":
        assert digest_of_import(f"someone/{family}", tmp_path) == model_digest(getattr(imported, family))


def test_an_archive_writes_nothing_outside_and_its_links_are_skipped(amrlib, imported, tmp_path):
    with tarfile.open(tmp_path / "odd.tar", "w") as tar:
        tar.add(amrlib, "../../escaped")
        link = tarfile.TarInfo("../../escaped/model.safetensors")
        link.type, link.linkname = tarfile.SYMTYPE, str(amrlib / "config.json")
        tar.addfile(link)
    assert digest_of_import(tmp_path / "odd.tar", tmp_path) == model_digest(imported.amrlib)
    assert not [*tmp_path.parent.glob("escaped"), *tmp_path.rglob("escaped")]


def test_a_member_whose_name_no_file_can_have_is_refused(tmp_path):
    with tarfile.open(tmp_path / "odd.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("model\0é.safetensors"))
    assert_refused(tmp_path / "odd.tar", tmp_path, "cannot be unpacked")


def test_a_pipe_that_the_config_names_is_not_read(amrlib, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    configure(amrlib, task_specific_params={"parse_amr": {"model_name_or_path": str(tmp_path / "pipe")}})
    assert_refused(amrlib, tmp_path, "no such folder or archive")


def test_bad_archives_are_refused(amrlib, tmp_path, monkeypatch):
    archive = Path(shutil.make_archive(tmp_path / "release", "gztar", amrlib.parent))
    for limit, value in ("MAX_MEMBERS", 2), ("MAX_GIGABYTES", 1e-6):
        with monkeypatch.context() as patch:
            patch.setattr(archives, limit, value)
            assert_refused(archive, tmp_path, "holds more than")
    whole = archive.read_bytes()
    for content in whole[: len(whole) // 2], whole[:-8] + bytes(8), b"text":
        archive.write_bytes(content)
        assert_refused(archive, tmp_path, "cannot be unpacked")
    shutil.copytree(amrlib, amrlib.with_name("second"))
    assert_refused(shutil.make_archive(tmp_path / "two", "zip", amrlib.parent), tmp_path, "several models")


@pytest.mark.parametrize(
    ("settings", "module", "family"),
    [
        ({"model_type": "t5"}, ".parse_xfm.inference", "parse_xfm on T5"),
        ({}, ".parse_t5.inference", "T5 parser"),
        ({}, ".parse_spring.inference", "SPRING"),
        ({}, ".parse_gsii.inference", "gsii"),
        ({}, ".generate_xfm.inference", "generators"),
        ({"task_specific_params": {"translation_amr_to_text": {}}}, None, "generators"),
        ({"task_specific_params": None, "model_type": "bert"}, None, "type BERT"),
        ({"task_specific_params": None, "vocab_size": 53844}, None, "AMRBART of the first version"),
        ({"task_specific_params": None, "vocab_size": 53228}, None, "give --tokenizer"),
        (
            {"task_specific_params": {"parse_amr": {"model_name_or_path": "/absent/bart"}}},
            None,
            "--tokenizer",
        ),
        ({"task_specific_params": 7}, None, "config.json: is damaged"),
        ({"decoder_layers": 2}, None, "do not fit the architecture"),
        ({"encoder_attention_heads": "two"}, None, "cannot be built"),
        ({"vocab_size": 9}, None, "has 9 embeddings"),
        ({"decoder_start_token_id": -1}, None, "starts from -1"),
    ],
)
def test_what_cannot_be_imported_is_named(amrlib, tmp_path, settings, module, family):
    configure(amrlib, **settings)
    if module:
        (amrlib / "amrlib_meta.json").write_text(json.dumps({"inference_module": module}))
    assert_refused(amrlib, tmp_path, family)


def test_other_sources_are_named(published, tmp_path):
    for name, family in (
        ("AMRBART-large-finetuned-AMR3.0-AMR2Text-v2", "generator"),
        ("AMRBART-large-v2", "pre-trained"),
    ):
        assert_refused(shutil.copytree(published / "amrbart", tmp_path / name), tmp_path, family)
    (tmp_path / "AMR3.parsing.pt").touch()
    assert_refused(tmp_path / "AMR3.parsing.pt", tmp_path, "SPRING")
    assert_refused(SMALL_AMR, tmp_path, "model folder already")
    assert_refused(tmp_path / "absent", tmp_path, "no such folder")


class _MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.mkdir, (self.path,)


def test_weights_that_we_cannot_run_are_refused(amrlib, tmp_path):
    file = amrlib / "pytorch_model.bin"
    state = torch.load(file)
    for name, value, fault in [
        ("extra", _MakesAFolder(tmp_path / "ran"), "no code is run"),
        ("final_logits_bias", state["final_logits_bias"] + 1, "has a bias"),
        ("lm_head.weight", state["lm_head.weight"] + 1, "not its embedding table"),
        ("model.shared.weight", state["lm_head.weight"] / 0, "not finite"),
    ]:
        torch.save(state | {name: value}, file)
        assert_refused(amrlib, tmp_path, fault)
    assert not (tmp_path / "ran").exists()
    file.write_bytes(file.read_bytes()[:5000])
    assert_refused(amrlib, tmp_path, "cut short")
    file.unlink()
    assert_refused(amrlib, tmp_path, "has no model.safetensors")


def test_other_ways_of_saving_give_the_same_folder(published, imported, tmp_path):
    source = shutil.copytree(published / "amrbart", tmp_path / "source")
    ids = list(json.loads((source / "vocab.json").read_text()).items())
    (source / "vocab.json").write_text(json.dumps(dict(ids[:-5])), "utf-8-sig")
    (source / "added_tokens.json").write_text(json.dumps(dict(ids[-5:])), "utf-16")
    (source / "merges.txt").write_bytes((source / "merges.txt").read_bytes().replace(b"\n", b"\r\n"))
    tensors = list(safetensors.torch.load_file(source / "model.safetensors").items())
    for number in 0, 1:
        safetensors.torch.save_file(dict(tensors[number::2]), source / f"model-{number + 1}-of-2.safetensors")
    (source / "model.safetensors").unlink()
    assert digest_of_import(source, tmp_path) == model_digest(imported.amrbart)


def test_the_tokeniser_may_be_named(amrlib, published, imported, tmp_path):
    from transformers import AutoTokenizer

    configure(amrlib, task_specific_params={"parse_amr": {"model_name_or_path": "/absent/bart"}})
    AutoTokenizer.from_pretrained(published / "bart").backend_tokenizer.save(
        str(amrlib.parent / "tokenizer.json")
    )
    assert digest_of_import(amrlib, tmp_path, tokenizer=str(amrlib.parent)) == model_digest(imported.amrlib)
    with pytest.raises(InputError, match="adds tokens"):
        import_parser(str(amrlib), tmp_path / "other", str(published / "amrbart"))


def test_training_settings_are_kept_and_search_settings_reported(amrlib, published, tmp_path, caplog):
    settings = {"tok_name_or_path": str(published / "bart"), "add_bos_token_to_labels": True}
    configure(
        amrlib, task_specific_params={"parse_amr": settings}, length_penalty=2.0, no_repeat_ngram_size=3
    )
    import_parser(str(amrlib), tmp_path / "out")
    assert AmrModel.load(tmp_path / "out").vocabulary.encode_target("( boy )")[0] == BOS
    assert "length_penalty of 2.0" in caplog.text
    assert "no_repeat" not in caplog.text


def test_the_command(published, tmp_path):
    cli("import-parser", published / "amrbart", "--int8", "-o", tmp_path / "model")
    assert AmrModel.load(tmp_path / "model").scheme == "amrbart"
    assert "import-parser" in refusal(cli("parse", "--model", published / "amrlib", stdin="Go.", check=False))
