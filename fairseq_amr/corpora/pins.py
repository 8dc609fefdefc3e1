"""Where each corpus file is published, and the SHA-256 of its uncompressed content."""

from fairseq_amr.corpora.download import Pin, PinnedFile, PinnedFolder, PinnedSentences

RAW_GITHUB = "https://raw.githubusercontent.com"
_AMR_WORLD = f"{RAW_GITHUB}/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs"
_CRAFT_COMMIT = "2abe82b8bb8089448b84937d5f61d8c218011322"
_CRAFT = f"{RAW_GITHUB}/UCDenver-ccp/CRAFT/{_CRAFT_COMMIT}"
_GUM_COMMIT = "72ce5ac14978a324c2fd18d49484e65292cbe316"
_QALD = f"{RAW_GITHUB}/IBM/AMR-annotations/5f1f224f208ce0f2ed2c5487699cde5c5e2139ea"
_WISER = f"{RAW_GITHUB}/emorynlp/wiser/bea0996b2379a7208891dd67762258a516a7cea0"
_SCOUT = f"{RAW_GITHUB}/USArmyResearchLab/ARL-SCOUT/fce9bb423379cc399d2631029f1ad843d85477e0"
_BAMBOO = f"{RAW_GITHUB}/flipz357/bamboo-amr-benchmark/df6943cb2aececd4784611fd9bf34b277646bafe"
_NTREX = f"{RAW_GITHUB}/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf"


def pinned_files(folder_url: str, checksums: dict[str, str]) -> tuple[PinnedFile, ...]:
    """Make pins for paths below a URL, each named by its last part."""
    return tuple(
        PinnedFile(path.rpartition("/")[2], f"{folder_url}/{path}", sha256)
        for path, sha256 in checksums.items()
    )


LITTLE_PRINCE = pinned_files(
    _AMR_WORLD,
    {"amr-bank-struct-v3.0.txt": "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9"},
)

LITTLE_PRINCE_1_6 = (
    PinnedFile(
        "amr-bank-struct-v1.6-training.txt",
        f"{_AMR_WORLD}/amr-bank-struct-v1.6-training.txt",
        "6e1a444c4b0391e879e7749b33d8f9de59de178bf91ff360a4b8f6673370ba73",
    ),
    PinnedFile(
        "amr-bank-struct-v1.6-test.txt",
        f"{_AMR_WORLD}/amr-bank-struct-v1.6-test.txt",
        "8cb04dd12d02496f2d3f41c37b90f72e92c29f2e209e4e4f88324bd5b6d7ce01",
    ),
    # AMR-World's file of this name is an HTML page.
    PinnedFile(
        "amr-bank-struct-v1.6-dev.txt",
        f"{RAW_GITHUB}/ReleasedBrainiac/GraphToSequenceNN/70861637088bc38054beeab44a5c478254b5da25"
        "/Datasets/Raw/Der%20Kleine%20Prinz%20AMR/amr-bank-struct-v1.6-dev.txt",
        "dce17d3f526ff12fd82ddebc4d05502ef93b7c487b17bc7843dc0fa31878d030",
    ),
)

BIO = (
    PinnedFile(
        "amr-release-training-bio.TRUNCATED.txt",
        f"{_AMR_WORLD}/amr-release-training-bio.txt",
        "a77d61dc9337ed2aa1182876d3b9c76e8923499441380845449ca95c8bd0b30d",
    ),
    *pinned_files(
        _AMR_WORLD,
        {
            "amr-release-dev-bio.txt": "979139d60ce736ab03f4a18f1ffbff30bc8779dd98f5eb429eead22d309c8d72",
            "amr-release-test-bio.txt": "8d1d70602a878e91956078c05cfbdcba98345518a7cc60f4e2b5ace86124c425",
        },
    ),
)

QALD9 = pinned_files(
    _QALD,
    {
        "qald-9-amr/qald-9-amr-train.txt": "dcb39529b456e0b61d375ed2dd3e8ad3a17cee6306fc656bafb825251d9082a8",
        "qald-9-amr/qald-9-amr-test.txt": "2bbb9ad6fbda5afd538240465a6bede56f4edf36b1e8e218957de604102d76c8",
        "LICENSE": "c71d239df91726fc519c6eb72d318ec65820627232b2f796219e87dcf35d0ab4",
    },
)

WISER = (
    PinnedFile(
        "amr_dialogue_corpus.penman",
        f"{_WISER}/wiser-dialogue/amr_dialogue_corpus.penman",
        "82ad7c6c98bee0ffc584e8adfd500b20a6585923c0a231acf1c003374d4fcfa9",
    ),
    PinnedFile(
        "LICENSE", f"{_WISER}/LICENSE", "250ad1c66d6243e99a899bf14be02c290c87fa8bb3c71ee23e0614f90e951bcd"
    ),
)

SCOUT = (
    PinnedFile(
        "Standard-AMR-all.txt",
        f"{_SCOUT}/data/AMR/Standard-AMR/Standard-AMR-all.txt",
        "921c76c249f92eae6953d4309ed57f24c801620ae66942a6dc27d6ce1717254c",
    ),
    PinnedFile(
        "LICENSE", f"{_SCOUT}/LICENSE", "a2010f343487d3f7618affe54f789f5487602331c0a8d03f49e9a7c547cf0499"
    ),
)

SCOUT_DIALOGUE = (
    PinnedFile(
        "Dialogue-AMR-all.txt",
        f"{_SCOUT}/data/AMR/Dialogue-AMR/Dialogue-AMR-all.txt",
        "377cce657f2e14ae286af133864e9db730f03dbeb72f09c2117e7b316d21151d",
    ),
    SCOUT[-1],
)

BAMBOO = tuple(
    PinnedFile(name, f"{_BAMBOO}/{name.replace('.', '/main/', 1)}", sha256)
    for name, sha256 in {
        "sts.src.train.amr": "f88e5e2710982360c113ed4952c3905efd53774d16cffc6c4f31828a636defae",
        "sts.src.dev.amr": "7d60385cfe82fc8836add874be78aeb12c7c036e73f686e362337a261fc66ae9",
        "sts.src.test.amr": "b339bf34943ee6a400785f13f536b4911de301319816e2e4107a61f5035cbdb2",
        "sts.tgt.train.amr": "6bc998f0fddd205b164fd91d217ae7e853dcdcbdcc355dbbddfe4fe92c46ec3e",
        "sts.tgt.dev.amr": "38c3d7020335707861c15af48d1befe48b361214ab9cd7d84de53b377f3e9746",
        "sts.tgt.test.amr": "e11f5f58348734e0bad1a7c1df50fa4833f77b5871c03ad6ad21addacf4dede7",
        "sick.src.train.amr": "4850e51655c70b8aae095955232a2995971a5ee57cd183493e9bd8c675f61da9",
        "sick.src.dev.amr": "a51ea7a7f94a6b3dc0c4fa0023907032a9d2525bb8e7fb5e2b08461598c761a6",
        "sick.src.test.amr": "63ef29ed2c84e33a6b7340f548c3acaefad62314e51929375631ebeb89354677",
        "sick.tgt.train.amr": "2057aab89480e6b5c7b4c6c84e647df613407fa8f7d860e76787fa22bba53eb7",
        "sick.tgt.dev.amr": "489c6e660f8fbb9c6978ff82124413e273b46ba9e343e17ba8c54b24896a58a9",
        "sick.tgt.test.amr": "f63efdb7f04ef27cd4e6bfa966f071e57d7bfb6c48b36abd248f3108b8228265",
    }.items()
)

TATOEBA_EN_DE = (
    PinnedFile(
        "deu.txt",
        f"{RAW_GITHUB}/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip",
        "7a363bf8587f1a9f895583574c7195071b02f9dfdf4d0d6605947c6b5e0c25a8",
        zip_member="deu.txt",
    ),
)

TATOEBA_EN_FR = (
    PinnedFile(
        "fra.txt",
        f"{RAW_GITHUB}/modelexlab/data/adddaf33ac35572bcfeb421efec29435e7ea9332/fra-eng.zip",
        "0bb85dbaa1c896844649094d7eaf2e34bee34e84fe362b26ce7e8f2e12aae104",
        zip_member="fra-eng/fra.txt",
    ),
)

_NTREX_ENGLISH = (
    PinnedFile(
        "newstest2019-src.eng.txt",
        f"{_NTREX}/NTREX-128/newstest2019-src.eng.txt",
        "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc",
    ),
    PinnedFile(
        "LICENSE.md",
        f"{_NTREX}/LICENSE.md",
        "5e436ff8ffbb77d8607220e9bce20c8915d860010feeb6c1ebef5a85688e9b39",
    ),
)
NTREX_EN_DE = _NTREX_ENGLISH + pinned_files(
    f"{_NTREX}/NTREX-128",
    {"newstest2019-ref.deu.txt": "259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2"},
)
NTREX_EN_FR = _NTREX_ENGLISH + pinned_files(
    f"{_NTREX}/NTREX-128",
    {"newstest2019-ref.fra.txt": "1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136"},
)

GUTENBERG = pinned_files(
    f"{RAW_GITHUB}/GITenberg",
    {
        "Alice-s-Adventures-in-Wonderland_11/7f18748e114b994d5d9454d5793581bc0b9cf9d7/11.txt": (
            "0f9ea0b148d553177962a25edd2f56d36342c22576a3253a127b4fbeffa5687d"
        ),
        "The-Wonderful-Wizard-of-Oz_55/d19a4315b7c6f4471de8840a1a81609b34841dff/55.txt": (
            "18274f31ae11aea07ea9b4f707998636c6f75d784c60d7e8fea0b4d5c2d77af6"
        ),
        "Grimms-Fairy-Tales_2591/9991a30953853be9b40751408c3ad0d3af314fb7/2591.txt": (
            "8ade9aa3b46666387eff9703a32faf14c9bf7a79c787207cfe5fa59fd4c2c8fd"
        ),
    },
)

WIKISPLIT = pinned_files(
    f"{RAW_GITHUB}/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde",
    {"tune.tsv": "67118f483438fc9f0ba12e63dc37f0eeff8bbad1873157509ced7e3e46582312"},
)

CRAFT: tuple[Pin, ...] = (
    PinnedFolder(
        "treebank",
        f"https://github.com/UCDenver-ccp/CRAFT/archive/{_CRAFT_COMMIT}.tar.gz",
        "d4ca1e01e8d336fe735d43da13840c9d6c6e8d3cba959c7bc5f8a910b08b4584",
        upstream_folder="structural-annotation/treebank/penn",
        pattern=r"[0-9]+\.tree",
    ),
    *pinned_files(
        f"{_CRAFT}/articles/ids",
        {
            "craft-ids-train.txt": "9215bc144bb67f3f2c93555068e166fe9934d9f941e1df1ae1e842dac15ccae9",
            "craft-ids-dev.txt": "96e26a2a6e818a36b23ed14891ab195616f752c42abc686585b8a1d39bd3bafe",
            "craft-ids-test.txt": "9b86db4128e9314e24bcc1f910fdba01bc08686b1754adcdbe6eb39a730a0f33",
        },
    ),
    PinnedFile(
        "LICENSE.txt",
        f"{_CRAFT}/LICENSE.txt",
        "ed7a61b0f2c12e975e3e0bb96fb44a47d577fb563ca1532fece52262a0dd9f1d",
    ),
)

GUM: tuple[Pin, ...] = (
    PinnedFolder(
        "const_by_bysa",
        f"https://github.com/amir-zeldes/gum/archive/{_GUM_COMMIT}.tar.gz",
        "38c1b9f57459e24a2b6d95e634782019040126d381f156bdc4a91a0a76f1cf31",
        upstream_folder="const",
        # The genres whose texts are CC BY or CC BY-SA.
        pattern=r"GUM_(academic|bio|court|interview|news|voyage)_\w+\.ptb",
    ),
    *pinned_files(
        f"{RAW_GITHUB}/amir-zeldes/gum/{_GUM_COMMIT}",
        {
            "splits.md": "957bad1a952eefbccd5b4807e1fc90a82ceadbbbe3a8f7de371d68883a1b40a6",
            "LICENSE.txt": "4c14265237b977ecda6abebc8e0a8df0f430ab3955554f805325ebfbf9b49580",
        },
    ),
)


def _sentences(
    name: str, repository: str, commit: str, sha256: str, ids: tuple[range, ...], folder: str = ""
) -> Pin:
    url = f"https://github.com/{repository}/archive/{commit}.tar.gz"
    return PinnedSentences(name, url, sha256, folder, r"([0-9]{1,12})(-[0-9]{4})?\.xml", ids)


_UCCA = "UniversalConceptualCognitiveAnnotation"
_ANY_ID = (range(10**12),)

DE_20K = _sentences(
    "de-20k",
    f"{_UCCA}/UCCA_German-20K",
    "e5be7d7589ba98a32deda99cb8e78e69f02ff77f",
    "0de2bb06895d9beba7e2f43ffcea62e033e01208d76d7d606811e0c286f5acb3",
    _ANY_ID,
)
FR_20K = _sentences(
    "fr-20k",
    f"{_UCCA}/UCCA_French-20K",
    "7e4cf6273db6b81aae4730acd78decbf10f6b64b",
    "51d3f4e1b50e83c1e664b9f2ea71be741189646d1bbbb043dd813d3c8007c9ed",
    _ANY_ID,
)
EN_20K = _sentences(
    "en-20k",
    f"{_UCCA}/UCCA_English-20K",
    "52fc9f486ad5edfa41a31eed5f584c98b6f70a29",
    "cb14fea02d900d7cfa081d5c001897a4c0f019c0b662ea481717bc35041b3b8e",
    _ANY_ID,
)
EN_EWT = _sentences(
    "en-ewt",
    f"{_UCCA}/UCCA_English-EWT",
    "9b7211cebf5857415c52dd095bc3b04c80f85d38",
    "9c80ddbe8ced0a2d2b8a76157796a958c0ead988d95dca2dede13fb745ea6658",
    _ANY_ID,
)
# The shared task's training files, as a participant republished them. The same folder holds other files
# in the two gaps, most of them with ids of the English-20K test set.
EN_WIKI = _sentences(
    "en-wiki",
    "weimin17/SemEval2019-task1",
    "8c3a8a30959bacadc2394ffec3ea2ecf6bee283a",
    "80cdf15d2b04a5841bb178053d6055dcbab63de5222f5df77fb3285b8d49a2b7",
    (range(20_000, 36_000), range(63_000, 286_000), range(319_000, 672_010)),
    "data/additional/train_dev_data/train-xml/UCCA_English-Wiki",
)
