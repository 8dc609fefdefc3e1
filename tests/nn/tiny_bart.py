import pytest
import tiny_model

SENTENCES = tiny_model.SENTENCES


def save_tiny_bart(folder):
    pytest.importorskip("transformers")
    return tiny_model.save_tiny_bart(folder)
