import pytest
import tiny_model


def save_tiny_bert(folder, **options):
    pytest.importorskip("transformers")
    return tiny_model.save_tiny_bert(folder, **options)


def save_tiny_xlmr(folder):
    pytest.importorskip("transformers")
    tiny_model.save_tiny_xlmr(folder)
