"""fairseq's four commands, with a model small enough for tests."""

import json
import re
import shlex
from types import SimpleNamespace

from tests.support import ROOT, cli, executable, run

PLUGIN = ["--user-dir", ROOT / "user_dir", "--cpu", "--num-workers", "0"]
TRAINING = shlex.split(
    "--arch amr_transformer_small --encoder-embed-dim 64 --encoder-ffn-embed-dim 128 --encoder-layers 1 "
    "--decoder-layers 2 --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --optimizer adam "
    "--lr 5e-3 --lr-scheduler inverse_sqrt --warmup-updates 40 --max-tokens 400 --log-format json "
    "--no-epoch-checkpoints --validate-interval 1000 --save-interval 1000"
)
UCCA_TRAINING = shlex.split(
    "--task ucca --arch ucca_span --criterion ucca_biaffine --optimizer adam --lr 1e-2 --clip-norm 5 "
    "--batch-size 8 --word-dim 16 --character-dim 8 --lstm-dim 24 --span-dim 32 --remote-dim 16 "
    "--embedding-dropout 0.1 --lstm-dropout 0.1 --span-dropout 0.1 --log-format json --no-epoch-checkpoints "
    "--best-checkpoint-metric f1 --maximize-best-checkpoint-metric --validate-interval 10 --save-interval 10"
)


def train_command(data, task, save_dir, *flags):
    return [
        executable("fairseq-train"),
        data,
        *PLUGIN,
        "--task",
        task,
        *TRAINING,
        "--save-dir",
        save_dir,
        *flags,
    ]


def train(data, task, save_dir, *flags, **options):
    return run(*train_command(data, task, save_dir, *flags), **options)


def train_ucca(data, folder, *flags, **options):
    return run(
        executable("fairseq-train"), data, *PLUGIN, *UCCA_TRAINING, "--save-dir", folder, *flags, **options
    )


def trained_ucca(folder, preparation, *flags):
    cli("prepare", *preparation, "-o", folder / "data")
    result = train_ucca(folder / "data", folder, *flags)
    cli("export", folder / "checkpoint_best.pt", "-o", folder / "model")
    paths = {"data": folder / "data", "best": folder / "checkpoint_best.pt", "model": folder / "model"}
    return SimpleNamespace(result=result, folder=folder, **paths)


def generate(data, task, checkpoint, *flags, **options):
    return run(
        executable("fairseq-generate"), data, *PLUGIN, "--task", task, "--path", checkpoint, *flags, **options
    )


def interactive(data, task, checkpoint, sentences, *flags, **options):
    command = [executable("fairseq-interactive"), data, *PLUGIN, "--task", task, "--path", checkpoint, *flags]
    output = run(*command, stdin="".join(f"{sentence}\n" for sentence in sentences), **options).stdout
    return re.findall(r"^D-\d+\t\S+\t(.*)", output, re.MULTILINE)


def validate(data, task, checkpoint, *flags, **options):
    command = [executable("fairseq-validate"), data, *PLUGIN, "--task", task, "--path", checkpoint]
    return logged(run(*command, "--max-tokens", 400, "--log-format", "json", *flags, **options), "valid")[-1]


def logged(result, tag):
    """The statistics that a command logged under ``tag``, as numbers."""
    lines = re.findall(rf"\b{tag}(?: \| |:)(\{{.*\}})", result.stdout + result.stderr)
    return [
        {
            key.removeprefix(f"{tag}_"): float(value)
            for key, value in json.loads(line).items()
            if value is not None
        }
        for line in lines
    ]
