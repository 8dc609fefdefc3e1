import torch

from fairseq_amr.nn.bert import Bert
from tests.nn.tiny_bert import save_tiny_bert


def test_a_word_is_its_first_subword_and_a_long_sentence_is_read_in_windows(tmp_path):
    model, symbols = save_tiny_bert(tmp_path)

    def expected(*pieces):
        ids = torch.tensor([[symbols.index(piece) for piece in ("[CLS]", *pieces, "[SEP]")]])
        return torch.stack(model(ids, output_hidden_states=True).hidden_states[-4:], dim=2)[0, 1:-1]

    long = list("abcdefghijklmnopqrstuvwxyzABCD")
    found = Bert(str(tmp_path), torch.device("cpu"))([["ab", "\u200b", "c"], [], long])
    windows = [expected(*long[:16])[:12], expected(*long[8:24])[4:12], expected(*long[16:])[4:]]
    wanted = [expected("a", "##b", "[UNK]", "c")[[0, 2, 3]], torch.zeros(0, 4, 16), torch.cat(windows)]
    torch.testing.assert_close([states.float() for states in found], wanted, atol=5e-3, rtol=0)
