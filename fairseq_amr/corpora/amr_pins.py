"""Where the AMR corpora of ``amr_layouts`` are published, and the SHA-256 of each uncompressed file."""

from fairseq_amr.corpora.pins import RAW_GITHUB, pinned_files

BAMBOO_PARA = pinned_files(
    f"{RAW_GITHUB}/flipz357/bamboo-amr-benchmark/df6943cb2aececd4784611fd9bf34b277646bafe",
    {
        "para/main/src.train.amr": "3ad6665ded5273c62418b1b2a6b4398a29df2b9d6a052697e3fda15274c942c8",
        "para/main/src.dev.amr": "f3517d66d4c787bf3ee7ffd81df5d6e2099fb4ecbcd9dd84d06093f355a83baf",
        "para/main/src.test.amr": "63e52edbb78100c4427ed35b6fb26d2670f1bf39ba01b8436e78ede9c6aa2999",
        "para/main/tgt.train.amr": "b77f410f2bba4de88779be9916e9ad739cd3adfd835367919b1fc48cb8aab8e6",
        "para/main/tgt.dev.amr": "c8dd6063ed47fa5816eceff2c9d68910b9c2b5e869bb9880404810ad069a532e",
        "para/main/tgt.test.amr": "1df6da2ff01c66faf0e7aeaf3fc9f8e40e45cd1501a6dfb32c862f442d51530d",
    },
)

SOTEU = pinned_files(
    f"{RAW_GITHUB}/pournaki/soteu-narratives/cdf2881c199ecf8b454953ddc5f2b4c013358336",
    {
        "data/soteu_speeches_sentences_amr.csv": (
            "328872dfe1670d5060c035246f4b4e4a7523803b91d2a3f987020fc32c9b1c37"
        )
    },
)

UKP_ARGUMENTS = pinned_files(
    f"{RAW_GITHUB}/Heidelberg-NLP/amr-argument-sim/ff57654e2ef7406f6bf3c8fa91bd9fc99f7dd9f3",
    {
        "data/amr.src": "a59774877c16374a97fffbf7fd81714ca565936ade567b79d9bbc36cd892f8cd",
        "data/amr.tgt": "47602c693f91191b54a86363cdf0db1d027ff498c8fd2864fb985bd3d16a1d94",
        "LICENSE.md": "217f2be5f7b47092696394aef6f05e3865421671189d6c4c82dac650503dc4a0",
    },
)

CHECKLIST = pinned_files(
    f"{RAW_GITHUB}/Heidelberg-NLP/NLG-CHECKLIST/4fd2779c6d33628d12ac125bb257dbe60bcb550d",
    {"data/content_test_cases.json": "2c4d016741df62e8b8112ec421846a5f73bd9375f8a12f4c7d70fe8e9118eb21"},
)

AMR_DICTIONARY = pinned_files(
    f"{RAW_GITHUB}/rali-udem/gophi/f73cd5c1d8bf78ae2ad218d9395d374b0c8def46",
    {
        "amr-examples/amr-dict-examples.txt": (
            "f64e03ef3f5274a2885099928de89b77495af6da8463ec4ade3c5919483c867a"
        ),
        "amr-examples/amr-guidelines-1_2_5.txt": (
            "bec891191971f5e090d33a3436e7af94a6c5e16cf1dcf15fd014035d75a53ba7"
        ),
    },
)

TEMPQA = pinned_files(
    f"{RAW_GITHUB}/IBM/tempqa-wd/fa17fdbf0cd8435bfd69c8bae0448de37320901c",
    {
        "data/dev.json": "15982a70b6e74a83b72aa06b5b7ae796acff782f244fe8ad9f77cc6d83b6ffbf",
        "LICENSE": "a2010f343487d3f7618affe54f789f5487602331c0a8d03f49e9a7c547cf0499",
    },
)
