"""The corpora that are known by name."""

import difflib
import logging
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fairseq_amr.corpora import amr_layouts, amr_pins, layouts, pins
from fairseq_amr.corpora.download import Pin, cache_folder, fetch_pins, mirror_folder
from fairseq_amr.corpora.example import Hook
from fairseq_amr.corpora.readers import read_penman, read_trees, read_tsv
from fairseq_amr.corpora.ucca.ewt import read_ewt
from fairseq_amr.corpora.ucca.readers import split_by_id, with_last_held_out
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

SAMPLE_FOLDER = Path(__file__).resolve().parents[1] / "sample"

_LDC_RELEASE = re.compile(r"ldc(-?[0-9]{4}-?[a-z][0-9]+)?|amr-?[123](\.0)?")
_ISI_CREDIT = "USC/ISI, SDL, LDC and CU Boulder annotators; Banarescu et al. 2013"
_LITTLE_PRINCE_LICENCE = "none stated; the English translation of the novel may be in copyright"
_TATOEBA_CREDIT = "tatoeba.org and www.manythings.org/anki"
_NTREX_CREDIT = "Microsoft; Federmann, Kocmi and Xin 2022"
_UCCA_CREDIT = "the UCCA project, Hebrew University of Jerusalem; Abend and Rappoport 2013"
_SAMPLE_CREDIT = "this project; model-written and model-labelled"


@dataclass(frozen=True)
class Corpus:
    """A named corpus. ``read`` takes the folder of ``pins``, at ``mirror_path`` in a mirror or cache.

    ``guidelines`` is set for corpora of one language that annotate it in different ways.
    """

    name: str
    content: str
    split: str
    licence: str
    credit: str
    read: Hook
    pins: tuple[Pin, ...] = ()
    mirror_path: str = ""
    guidelines: str = ""

    @property
    def terms(self) -> str:
        return f"{self.name}: {self.content}\n  Licence: {self.licence}\n  Credit: {self.credit}"

    def description(self, with_pins: bool) -> str:
        lines = [self.terms, f"  Split: {self.split}"]
        if self.pins:
            lines.append(f"  Mirror folder: {self.mirror_path}")
        if with_pins:
            lines += [f"  {pin.name}\n    {pin.url}\n    SHA-256 {pin.sha256}" for pin in self.pins]
        return "\n".join(lines)


CORPORA = (
    Corpus(
        name="little-prince",
        content="Gold AMR, The Little Prince 3.0",
        split="train 1,274, dev 145, test 143",
        licence=_LITTLE_PRINCE_LICENCE,
        credit=_ISI_CREDIT,
        read=layouts.little_prince,
        pins=pins.LITTLE_PRINCE,
        mirror_path="amr/little_prince",
    ),
    Corpus(
        name="little-prince-1.6",
        content="Gold AMR, The Little Prince 1.6",
        split="train 1,274, dev 145, test 143",
        licence=_LITTLE_PRINCE_LICENCE,
        credit=_ISI_CREDIT,
        read=layouts.by_file(
            read_penman,
            train="amr-bank-struct-v1.6-training.txt",
            dev="amr-bank-struct-v1.6-dev.txt",
            test="amr-bank-struct-v1.6-test.txt",
        ),
        pins=pins.LITTLE_PRINCE_1_6,
        mirror_path="amr/little_prince",
    ),
    Corpus(
        name="bio",
        content="Gold AMR, Bio 0.8 (838 of 5,452 training graphs)",
        split="train 838, dev 500, test 500",
        licence="none stated",
        credit=f"{_ISI_CREDIT}; May and Priyadarshi 2017",
        read=layouts.bio,
        pins=pins.BIO,
        mirror_path="amr/bio_amr",
    ),
    Corpus(
        name="qald9",
        content="Gold AMR, QALD-9 questions",
        split="train 358, dev 50, test 150",
        licence="Apache-2.0",
        credit="IBM; Lee et al. 2022",
        read=layouts.qald9,
        pins=pins.QALD9,
        mirror_path="amr/qald9_amr",
    ),
    Corpus(
        name="wiser",
        content="Gold AMR, WISeR dialogue",
        split="train 1,000",
        licence="Apache-2.0",
        credit="Emory University NLP",
        read=layouts.by_file(read_penman, train="amr_dialogue_corpus.penman"),
        pins=pins.WISER,
        mirror_path="amr/wiser_dialogue_amr",
    ),
    Corpus(
        name="scout",
        content="Gold AMR, SCOUT dialogue (Standard-AMR)",
        split="train 569",
        licence="CC0 1.0",
        credit="US Army Research Laboratory; Bonial et al. 2020",
        read=layouts.by_file(read_penman, train="Standard-AMR-all.txt"),
        pins=pins.SCOUT,
        mirror_path="amr/scout_amr",
    ),
    Corpus(
        name="scout-dialogue",
        content="Gold Dialogue-AMR, the same sentences with speech acts",
        split="train 569",
        licence="CC0 1.0",
        credit="US Army Research Laboratory; Bonial et al. 2020",
        read=layouts.by_file(read_penman, train="Dialogue-AMR-all.txt"),
        pins=pins.SCOUT_DIALOGUE,
        mirror_path="amr/scout_amr",
    ),
    Corpus(
        name="bamboo",
        content="Silver AMR of STS and SICK sentences",
        split="train 21,533",
        licence="none stated; the sentences have their own terms",
        credit="Opitz, Daza and Frank 2021",
        read=layouts.bamboo,
        pins=pins.BAMBOO,
        mirror_path="amr/bamboo_silver",
    ),
    Corpus(
        name="bamboo-para",
        content="Silver AMR of news sentences, BAMBOO's paraphrase pairs",
        split="train 10,806",
        licence="none stated; the sentences have their own terms",
        credit="Opitz, Daza and Frank 2021",
        read=amr_layouts.bamboo_para,
        pins=amr_pins.BAMBOO_PARA,
        mirror_path="amr/bamboo_para",
    ),
    Corpus(
        name="soteu",
        content="Silver AMR of State of the European Union speeches",
        split="train 4,115",
        licence="none stated",
        credit="Pournaki and colleagues",
        read=amr_layouts.soteu,
        pins=amr_pins.SOTEU,
        mirror_path="amr/soteu",
    ),
    Corpus(
        name="ukp-arguments",
        content="Silver AMR of arguments from the web",
        split="train 1,994",
        licence="MIT; none stated for the text",
        credit="Opitz et al. 2021",
        read=amr_layouts.ukp_arguments,
        pins=amr_pins.UKP_ARGUMENTS,
        mirror_path="amr/ukp_arguments",
    ),
    Corpus(
        name="checklist",
        content="Corrected AMR of STS and SICK sentences, NLG-CHECKLIST",
        split="train 1,821",
        licence="none stated; the sentences have their own terms",
        credit="Heidelberg NLP",
        read=amr_layouts.checklist,
        pins=amr_pins.CHECKLIST,
        mirror_path="amr/checklist",
    ),
    Corpus(
        name="amr-dictionary",
        content="Gold AMR, the examples of the AMR dictionary and guidelines",
        split="train 1,100",
        licence="none stated",
        credit="Ulf Hermjakob; Banarescu et al.; extracted by Guy Lapalme",
        read=amr_layouts.amr_dictionary,
        pins=amr_pins.AMR_DICTIONARY,
        mirror_path="amr/amr_dictionary",
    ),
    Corpus(
        name="tempqa",
        content="AMR of lower-case questions, TempQA-WD; labelling not described",
        split="train 175",
        licence="CC0 1.0",
        credit="IBM",
        read=amr_layouts.tempqa,
        pins=amr_pins.TEMPQA,
        mirror_path="amr/tempqa",
    ),
    Corpus(
        name="tatoeba-en-de",
        content="English to German, Tatoeba of 2018-04-07",
        split="train 169,197",
        licence="CC BY 2.0",
        credit=_TATOEBA_CREDIT,
        read=layouts.by_file(read_tsv, train="deu.txt"),
        pins=pins.TATOEBA_EN_DE,
        mirror_path="amr/tatoeba_en_de",
    ),
    Corpus(
        name="tatoeba-en-fr",
        content="English to French, Tatoeba of 2019-04-07",
        split="train 167,130",
        licence="CC BY 2.0",
        credit=_TATOEBA_CREDIT,
        read=layouts.by_file(read_tsv, train="fra.txt"),
        pins=pins.TATOEBA_EN_FR,
        mirror_path="amr/tatoeba_en_fr",
    ),
    Corpus(
        name="ntrex-en-de",
        content="English to German, NTREX-128 news",
        split="test 1,997",
        licence="CC BY-SA 4.0",
        credit=_NTREX_CREDIT,
        read=partial(layouts.ntrex, translation="newstest2019-ref.deu.txt"),
        pins=pins.NTREX_EN_DE,
        mirror_path="amr/ntrex",
    ),
    Corpus(
        name="ntrex-en-fr",
        content="English to French, NTREX-128 news",
        split="test 1,997",
        licence="CC BY-SA 4.0",
        credit=_NTREX_CREDIT,
        read=partial(layouts.ntrex, translation="newstest2019-ref.fra.txt"),
        pins=pins.NTREX_EN_FR,
        mirror_path="amr/ntrex",
    ),
    Corpus(
        name="gutenberg",
        content="English text to label, three children's books",
        split="train 10,420",
        licence="public domain in the USA",
        credit="Lewis Carroll, L. Frank Baum and the Brothers Grimm; Project Gutenberg",
        read=layouts.gutenberg,
        pins=pins.GUTENBERG,
        mirror_path="amr/gutenberg",
    ),
    Corpus(
        name="wikisplit",
        content="English text to label, Wikipedia sentences of WikiSplit",
        split="train 10,000",
        licence="CC BY-SA 4.0",
        credit="Wikipedia contributors; Google; Botha et al. 2018",
        read=layouts.wikisplit,
        pins=pins.WIKISPLIT,
        mirror_path="amr/wikisplit",
    ),
    Corpus(
        name="craft",
        content="Gold syntax trees, CRAFT biomedical articles",
        split="train 18,951, dev 2,780, test 9,099",
        licence="CC BY 3.0 (annotations); articles from the PMC Open Access subset",
        credit="University of Colorado; Verspoor et al. 2012",
        read=layouts.craft,
        pins=pins.CRAFT,
        mirror_path="amr/craft",
    ),
    Corpus(
        name="gum",
        content="Silver syntax trees, six genres of GUM 11.1",
        split="train 3,707, dev 438, test 491",
        licence="CC BY 4.0 (annotations); texts CC BY or CC BY-SA",
        credit="Zeldes 2017; https://gucorpling.org/gum/",
        read=layouts.gum,
        pins=pins.GUM,
        mirror_path="amr/gum",
    ),
    Corpus(
        name="de-20k",
        content="Gold UCCA, German 20K Leagues 1.0.1",
        split="train 5,211, dev 651, test 652",
        licence="CC BY-SA 3.0",
        credit=f"{_UCCA_CREDIT}; Hershcovich et al. 2019",
        read=split_by_id("de-20k", dev=25_784_021, test=25_815_000),
        pins=(pins.DE_20K,),
        mirror_path="ucca",
    ),
    Corpus(
        name="fr-20k",
        content="Gold UCCA, French 20K Leagues 1.2.2",
        split="train 15, dev 238, test 239",
        licence="CC BY-SA 3.0",
        credit=f"{_UCCA_CREDIT}; Sulem, Abend and Rappoport 2015",
        read=split_by_id("fr-20k", dev=84_000, test=791_000),
        pins=(pins.FR_20K,),
        mirror_path="ucca",
    ),
    Corpus(
        name="en-20k",
        content="Gold UCCA, English 20K Leagues 1.2.2",
        split="test 492",
        licence="CC BY-SA 3.0",
        credit=f"{_UCCA_CREDIT}; Sulem, Abend and Rappoport 2015",
        read=split_by_id("en-20k", test=0),
        pins=(pins.EN_20K,),
        mirror_path="ucca",
    ),
    Corpus(
        name="en-wiki",
        content="Gold UCCA, English Wikipedia, with token features",
        split="train 4,113",
        licence="CC BY-SA 3.0",
        credit=f"{_UCCA_CREDIT}; Hershcovich et al. 2019",
        read=split_by_id("en-wiki"),
        pins=(pins.EN_WIKI,),
        guidelines="UCCA 1",
        mirror_path="ucca",
    ),
    Corpus(
        name="en-ewt",
        content="Gold UCCA, English Web Treebank reviews 1.0.1",
        split="train 2,724, dev 554, test 535",
        licence="CC BY-SA 3.0",
        credit=f"{_UCCA_CREDIT}; Hershcovich, Abend and Rappoport 2019",
        read=read_ewt,
        pins=(pins.EN_EWT,),
        guidelines="UCCA 2",
        mirror_path="ucca",
    ),
    Corpus(
        name="sample",
        content="The bundled sample's graphs",
        split="train 120, dev 15, test 15",
        licence="MIT",
        credit=_SAMPLE_CREDIT,
        read=layouts.by_file(read_penman, train="train.amr", dev="dev.amr", test="test.amr"),
    ),
    Corpus(
        name="sample-german",
        content="The bundled sample's German translations",
        split="train 150",
        licence="MIT",
        credit=_SAMPLE_CREDIT,
        read=layouts.by_file(read_tsv, train="german.tsv"),
    ),
    Corpus(
        name="sample-french",
        content="French translations of the English UCCA sample",
        split="train 64",
        licence="MIT",
        credit=_SAMPLE_CREDIT,
        read=layouts.by_file(read_tsv, train="french.tsv"),
    ),
    Corpus(
        name="sample-syntax",
        content="The bundled sample's syntax trees",
        split="train 150",
        licence="MIT",
        credit=_SAMPLE_CREDIT,
        read=layouts.by_file(read_trees, train="syntax.trees"),
    ),
    *(
        Corpus(
            name=f"sample-ucca-{code}",
            content=f"The bundled UCCA sample in {language}",
            split="train 48, dev 8, test 8",
            licence="MIT",
            credit=_SAMPLE_CREDIT,
            read=with_last_held_out(f"ucca-{code}.mrp", 8),
        )
        for code, language in (("en", "English"), ("de", "German"), ("fr", "French"))
    ),
)
_BY_NAME = {corpus.name: corpus for corpus in CORPORA}


def find(name: str) -> Corpus | None:
    return _BY_NAME.get(_normalised(name))


def explain_unknown(name: str) -> str:
    if _LDC_RELEASE.fullmatch(_normalised(name)):
        return (
            f"{name} needs a licence from the LDC, so it cannot be fetched. Unpack your copy and give "
            "ldc:PATH as the source, where PATH is the release's top folder."
        )
    similar = difflib.get_close_matches(_normalised(name), _BY_NAME, n=1)
    hint = f" Did you mean {similar[0]}?" if similar else ""
    return f"no corpus is named {name!r}.{hint} `fairseq-amr fetch --list` shows them all."


def fetch(
    corpus: Corpus, mirror: Path | None = None, root: Path | None = None, announce: bool = False
) -> Path:
    """Download and verify the corpus under ``root``, by default the cache, and return its folder.

    Its terms are logged when a file is new, and always with ``announce``.
    """
    folder, fetched = SAMPLE_FOLDER, 0
    if corpus.pins:
        mirror = mirror_folder(mirror)
        if mirror and not mirror.is_dir():
            raise InputError("the mirror is not a folder; check --mirror or FAIRSEQ_AMR_MIRROR", mirror)
        folder = (root or cache_folder()) / corpus.mirror_path
        fetched = fetch_pins(corpus.pins, folder, mirror / corpus.mirror_path if mirror else None)
    if fetched or announce:
        logger.info("%s", corpus.terms)
    return folder


def _normalised(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().lower())
