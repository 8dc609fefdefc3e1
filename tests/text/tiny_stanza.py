"""Writes a resources folder with a tiny tagger and parser, both built by Stanza: tiny_stanza.py FOLDER"""

import hashlib
import json
import sys
from pathlib import Path

import torch
from stanza.models import constituency_parser, tagger
from stanza.models.common.foundation_cache import FoundationCache
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.constituency import parser_training, tree_reader

TREE = "(ROOT (S (NP (DT The) (NN cat)) (VP (VBZ sees) (NP (DT a) (NN dog))) (. .)))"

torch.manual_seed(0)
folder = Path(sys.argv[1])
paths = {name: folder / "en" / name / "tiny.pt" for name in ("tokenize", "pretrain", "pos", "constituency")}
for path in paths.values():
    path.parent.mkdir(parents=True)
paths["tokenize"].touch()
vocabulary = PretrainedWordVocab(["cat", "dog"], lower=True)
Pretrain(vocab=vocabulary, emb=torch.eye(len(vocabulary))).save(str(paths["pretrain"]))
trees = tree_reader.read_trees(TREE)
words = enumerate(trees[0].yield_preterminals(), 1)
rows = (f"{n}\t{word.children[0].label}\t_\tX\t{word.label}\t_\t{n - 1}\tdep\t_\t_\n" for n, word in words)
(conllu := folder / "tags.conllu").write_text("".join(rows) + "\n")

shared = ["--shorthand=en_tiny", f"--wordvec_pretrain_file={paths['pretrain']}", "--save_name=tiny.pt"]
data = f"--train_file={conllu}", f"--eval_file={conllu}", f"--save_dir={paths['pos'].parent}"
tagger.main([*shared, *data, "--lang=en", "--max_steps=2", "--eval_interval=1", "--no_char"])
# Its training needs CoreNLP, so the parser keeps its random weights.
args = constituency_parser.parse_args([*shared, "--hidden_size=16", "--no_multistage", "--no_retag"])
trainer, *_ = parser_training.build_trainer(args, trees, trees, [], FoundationCache(), None)
trainer.save(str(paths["constituency"]), save_optimizer=False)

english = {
    name: {"tiny": {"md5": hashlib.md5(path.read_bytes()).hexdigest()}} for name, path in paths.items()
}
for name in "pos", "constituency":
    english[name]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "tiny"}]
english["packages"] = {"default": dict.fromkeys(paths.keys() - {"pretrain"}, "tiny")}
(folder / "resources.json").write_text(json.dumps({"en": english, "url": "unused"}))
