#!/usr/bin/env bash
# Write COMMIT.tar.xz, with a tiny one of each kind of stored data, by running that commit's own commands.
#
#   tests/stored/write.sh COMMIT
#
# Add an archive for each release, and never write one again: it stands for the files that users have.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git -C "$here/../.." archive "$1" | tar -x -C "$source"
export PYTHONPATH=$source OMP_NUM_THREADS=1
mkdir -p "$source/stored/"{amr,ucca}
cd "$source/stored"

# Paths are relative, because a checkpoint records its flags.
training=(--user-dir ../user_dir --cpu --num-workers 0 --optimizer adam --lr 2e-2 --clip-norm 1 --max-update 80
    --no-epoch-checkpoints --disable-validation --save-interval 1000 --log-format none)

cat >amr/gold.amr <<'GRAPHS'
# ::snt The boy sleeps.
(s / sleep-01 :ARG0 (b / boy))

# ::snt A girl sings.
(s / sing-01 :ARG0 (g / girl))
GRAPHS
printf '%s\n' "The boy sleeps." "A girl sings." >amr/text.txt
printf '%s\n' "# ::snt The girl sleeps." "(s / sleep-01 :ARG0 (g / girl))" >amr/dev.amr
fairseq-amr prepare --task amr=amr/gold.amr --dev amr=amr/dev.amr --vocab-size 320 -o amr/data
fairseq-train amr/data "${training[@]}" --save-dir amr --task amr_mtl --fine-tuning vanilla \
    --arch amr_transformer_small --encoder-embed-dim 16 --encoder-ffn-embed-dim 16 --encoder-layers 1 \
    --decoder-layers 1 --dropout 0 --criterion label_smoothed_cross_entropy --max-tokens 400

head -n 2 ../fairseq_amr/sample/ucca-en.mrp >ucca/gold.mrp
sed -n 3p ../fairseq_amr/sample/ucca-en.mrp >ucca/dev.mrp
fairseq-amr prepare --task en=ucca/gold.mrp --dev en=ucca/dev.mrp -o ucca/data
fairseq-train ucca/data "${training[@]}" --save-dir ucca --task ucca --arch ucca_span --criterion ucca_biaffine \
    --batch-size 2 --word-dim 8 --character-dim 4 --lstm-dim 8 --span-dim 16 --remote-dim 4 \
    --embedding-dropout 0 --lstm-dropout 0 --span-dropout 0

for name in amr ucca; do
    fairseq-amr export $name/checkpoint_last.pt -o $name/model
done
fairseq-amr label amr/text.txt --model amr/model -o amr/silver
fairseq-amr parse amr/text.txt --model amr/model --shard 1/1 -o amr/parsed.amr
fairseq-amr parse ucca/gold.mrp --model ucca/model --shard 1/1 -o ucca/parsed.mrp

if [[ -e ../fairseq_amr/cli/import_bart.py ]]; then
    python - <<'PYTHON'
import os, tokenizers, torch, transformers

bpe = tokenizers.ByteLevelBPETokenizer(add_prefix_space=True)
bpe.train(["amr/text.txt"], 280, 1, False, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 8}
sizes = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
config = transformers.BartConfig(vocab_size=bpe.get_vocab_size(), d_model=8, max_position_embeddings=64, **sizes)
torch.manual_seed(0)
transformers.BartForConditionalGeneration(config).save_pretrained("hub")
bpe.save_model("hub")
os.execvp("fairseq-amr", "fairseq-amr import-bart hub --corpus amr/gold.amr -o bart".split())
PYTHON
    rm -r hub
fi

tar -c --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 -- * | xz -9e >"$here/$1.tar.xz"
