"""One adaptation: prepare, fine-tune, export, and choose a model on dev."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr.adapting.choice import TASK, choose
from fairseq_amr.adapting.commands import run
from fairseq_amr.adapting.graphs import checks_to_skip, hold_out, read_gold
from fairseq_amr.adapting.report import report
from fairseq_amr.adapting.schedule import Schedule
from fairseq_amr.adapting.work_folder import WorkFolder
from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.amr.wiki import without_links
from fairseq_amr.corpora.example import Example, amr_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.files import sha256
from fairseq_amr.manifest import read_json
from fairseq_amr.nn.device import has_fast_bf16
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.runtime.model_folder import MODEL_FORMAT, AmrModel, model_digest
from fairseq_amr.runtime.model_names import model_folder
from fairseq_amr.text.vocabulary import AMR_TAG

_TRAINING = (
    "--task amr_mtl --arch amr_pretrained --criterion cross_entropy --optimizer amr_fused_adam --clip-norm 1 "
    "--freeze-embeddings --dropout 0.1 --required-batch-size-multiple 1 --distributed-world-size 1 "
    "--disable-validation --save-interval 1000 --keep-interval-updates 1 --no-epoch-checkpoints "
    "--num-workers 0 --log-format simple --log-interval 20"
)


@dataclass(frozen=True)
class Job:
    """The arguments of ``fairseq-amr adapt``. ``work`` is kept only if the user named it."""

    graphs: str
    output: Path
    model: str
    dev: str | None
    test: str | None
    fine_tuning: str
    seed: int
    cpu: bool
    mirror: Path | None
    work: Path | None

    @property
    def work_path(self) -> Path:
        return self.work or Path(f"{self.output}.work")


def adapt(job: Job, user_dir: Path) -> None:
    MODEL_FORMAT.check_replaceable(job.output)
    work = _work_folder(job)
    original = model_folder(job.model)
    model = AmrModel.load(original)
    tag = model.graph_task.tag
    if model.vocabulary.bert:
        raise InputError(
            "reads BERT's states, so it needs its own --arch; tune it with fairseq-train", original
        )
    graphs = read_gold(job.graphs, job.mirror, job.dev, job.test)
    training = [graph for graph in graphs if graph.split == "train"]
    held_out: list[Example] = []
    if not any(graph.split == "dev" for graph in graphs):
        training, held_out = hold_out(training, model.sentences, job.graphs)
    flags = _training_flags(job, model, training)

    with work.locked():
        _prepare(job, tag, held_out, work)
        rows = [sha256(file) for file in sorted(work.data.glob("*/*.bin")) if "test" not in file.name]
        work.keep_only_checkpoints_of(f"{model_digest(original)} {rows} {flags}")
        places = "--user-dir", user_dir, "--finetune-from-model", job.model, "--save-dir", work.checkpoints
        run("fairseq-train", work.data, *places, *flags, log=work.checkpoints / "train.log")
        # The rate falls to zero, so the last checkpoint is the one to set against the original.
        last = work.checkpoints / "checkpoint_last.pt"
        skipped = checks_to_skip(training, DataFolder(work.data).frames, model.skipped_checks)
        skips = [word for name in skipped for word in ("--skip-check", name)]
        export = "export", last, "--data", work.data, "--int8", *skips
        run("fairseq-amr", *export, "-o", work.tuned)
        run("fairseq-amr", *export, "--average-with", job.model, "-o", work.averaged)
        choice = choose(job.model, work, job.cpu)
        _copy_model(choice.model or original, job.output)
    if not job.work:
        work.remove()
    print(report(choice.comparisons, job.model, job.output, choice.model == work.averaged))


def _work_folder(job: Job) -> WorkFolder:
    own, output = job.work_path.resolve(), job.output.resolve()
    if own.is_relative_to(output) or output.is_relative_to(own):
        raise InputError("--work and -o must be apart, with neither inside the other", job.work_path)
    return WorkFolder(job.work_path)


def _training_flags(job: Job, model: AmrModel, training: list[Example]) -> list[object]:
    vocabulary, longest = model.vocabulary, model.architecture["max_target_positions"]
    lengths = []
    for graph in amr_graphs(training):
        sequence = vocabulary.encode_graph_source(linearize(without_links(graph), model.scheme))
        lengths.append(min(max(len(sequence), len(vocabulary.encode_source(graph.metadata["snt"]))), longest))
    schedule = Schedule.choose(lengths, model.architecture["encoder_embed_dim"])
    kept = {task.tag for task in model.tasks if not task.makes_graphs and job.fine_tuning == "mtl"}
    return [
        *_TRAINING.split(),
        *(("--fine-tuning", "mtl", "--mtl-beam", 1) if kept else ("--fine-tuning", "vanilla")),
        *schedule.flags(len(kept)),
        # amrlib joins a name to its quotation mark, so only concepts would be replaced.
        *("--substitute-words", 0.15) * (model.scheme != "amrlib"),
        *("--seed", job.seed),
        *["--autocast-bf16"] * has_fast_bf16(job.cpu),
        *["--cpu"] * job.cpu,
    ]


def _prepare(job: Job, tag: str, held_out: list[Example], work: WorkFolder) -> None:
    sources = {"--task": job.graphs, "--dev": job.dev, "--test": job.test}
    if held_out:
        # prepare leaves the sentences of a dev split out of training.
        sources["--dev"] = f"penman:{work.held_out}"
        write_graphs(amr_graphs(held_out), work.held_out)
    flags = [word for flag, source in sources.items() if source for word in (flag, f"{TASK}={source}")]
    flags += ["--tag", f"{TASK}={tag}"] * (tag != AMR_TAG)
    flags += ["--mirror", str(job.mirror)] * bool(job.mirror)
    run("fairseq-amr", "prepare", *flags, "--vocab-from", job.model, "-o", work.data)


def _copy_model(folder: Path, output: Path) -> None:
    with MODEL_FORMAT.writing(output) as (draft, manifest):
        manifest.update(read_json(folder / MODEL_FORMAT.file_name))
        for name in manifest["files"]:
            shutil.copyfile(folder / name, draft / name)
