"""Downloads come from a loopback server. No test reaches a published URL."""

import hashlib
import io
import lzma
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fairseq_amr import InputError
from fairseq_amr.corpora import catalogue, download, pins
from fairseq_amr.corpora.download import PinnedFile, PinnedFolder, fetch_pins
from fairseq_amr.corpora.sources import open_source
from tests.support import MIRROR, cli, needs_corpora, refusal

PAIRS = b"Go.\tGeh.\n"
TREE = b"(VB Go)\n"


def checksum(content):
    return hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.mishaps:
            self.server.mishaps.pop(0)(self)
            return
        if self.server.body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _own_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRSEQ_AMR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FAIRSEQ_AMR_MIRROR", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", lambda _: None)


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.withheld, server.requests, server.mishaps = PAIRS, 0, 0, []
        server.url = f"http://127.0.0.1:{server.server_port}/corpus"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def pin(server):
    return PinnedFile("deu.txt", server.url, checksum(PAIRS))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=0) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_a_corpus_is_downloaded_once_and_then_serves_as_a_mirror(server, pin, tmp_path, monkeypatch):
    corpus = replace(catalogue.find("tatoeba-en-de"), pins=(pin,))
    monkeypatch.setattr(catalogue, "find", lambda _: corpus)
    monkeypatch.delenv("FAIRSEQ_AMR_MIRROR")
    for _ in range(2):
        assert [example.target for example in open_source("tatoeba-en-de")] == ["Geh."]
    copy = catalogue.fetch(corpus, mirror=tmp_path / "cache", root=tmp_path / "copy")
    assert contents(copy) == {"deu.txt": PAIRS}
    assert server.requests == 1


def test_a_damaged_file_is_fetched_again(pin, tmp_path, caplog):
    (tmp_path / "deu.txt").write_bytes(PAIRS[:3])
    assert fetch_pins([pin], tmp_path, None) == 1
    assert contents(tmp_path) == {"deu.txt": PAIRS}
    assert "is damaged" in caplog.text


@pytest.mark.parametrize(
    ("body", "withheld", "zip_member", "message"),
    [
        (None, 0, None, "download failed.*404"),
        (b"<html>Sign in</html>", 0, None, "wrong checksum"),
        (PAIRS[:3], 6, None, "3 bytes read, 6 more expected"),
        (b"<html>Sign in</html>", 0, "deu.txt", "cannot be unpacked"),
    ],
)
def test_a_bad_download_changes_nothing(server, pin, tmp_path, body, withheld, zip_member, message):
    server.body, server.withheld = body, withheld
    (tmp_path / "deu.txt").write_bytes(b"an earlier release")
    with pytest.raises(InputError, match=f"{server.url}: .*{message}"):
        fetch_pins([replace(pin, zip_member=zip_member)], tmp_path, None)
    assert contents(tmp_path) == {"deu.txt": b"an earlier release"}


def cut_short(headers, framing=b""):
    def reply(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + headers + b"\r\n" + framing + handler.server.body[:40])

    return reply


@pytest.mark.parametrize(
    "mishap",
    [
        lambda handler: handler.send_error(503),
        lambda handler: None,
        cut_short(b"Content-Length: 999\r\n"),
        cut_short(b"Transfer-Encoding: chunked\r\n", b"fff\r\n"),
        cut_short(b""),
    ],
    ids=["busy", "no reply", "short", "short chunk", "short without a length"],
)
def test_a_broken_download_is_tried_again(server, tmp_path, caplog, mishap):
    pin = PinnedFolder("trees", server.url, checksum(f"{checksum(TREE)}  a\n".encode()), "const", "a")
    server.body, server.mishaps = tar_of({"repo/const/a": TREE}), [mishap] * 5
    with pytest.raises(InputError, match="try again later"):
        fetch_pins([pin], tmp_path, None)
    assert (server.requests, contents(tmp_path)) == (3, {})
    fetch_pins([pin], tmp_path, None)
    assert (server.requests, contents(tmp_path / "trees")) == (6, {"a": TREE})
    assert caplog.text.count("trying again") == 4


def test_a_missing_file_is_asked_for_once(server, pin, tmp_path):
    server.body = None
    with pytest.raises(InputError, match="404"):
        fetch_pins([pin], tmp_path, None)
    assert server.requests == 1


def wiki_archive(training):
    """The upstream repository has other corpora, and in Wiki's own folder files that are not of its split."""
    folder = f"SemEval2019-task1-8c3a8a3/{pins.EN_WIKI.upstream_folder}"
    strays = 19_999, 36_000, 62_999, 286_000, 318_999, 672_010, 1_018_000
    files = {f"{folder}/{name}": content for name, content in training.items()}
    files |= {f"{folder}/{id}.xml": b"<root/>" for id in strays}
    return tar_of(files | {f"{folder.replace('English-Wiki', 'French-20K')}/77000.xml": b"<root/>"})


def test_en_wiki_takes_only_the_training_files_of_its_archive(server, tmp_path):
    training = {f"{id}.xml": b"%d" % id for id in (20_000, 35_999, 63_000, 285_999, 319_000, 672_009)}
    listing = "".join(f"{checksum(training[name])}  {name}\n" for name in sorted(training))
    server.body = wiki_archive(training)
    fetch_pins([replace(pins.EN_WIKI, url=server.url, sha256=checksum(listing.encode()))], tmp_path, None)
    assert contents(tmp_path / "en-wiki") == training


@needs_corpora
@pytest.mark.slow
def test_en_wiki_from_its_archive_has_the_pinned_checksum(server, tmp_path):
    with tarfile.open(MIRROR / "ucca/en-wiki.tar.xz") as archive:
        members = (member for member in archive if member.isfile() and "/train/" in member.name)
        training = {member.name.rpartition("/")[2]: archive.extractfile(member).read() for member in members}
    server.body = wiki_archive(training)
    fetch_pins([replace(pins.EN_WIKI, url=server.url)], tmp_path, None)
    assert len(list((tmp_path / "en-wiki").iterdir())) == 4113


def test_a_silent_server_times_out(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.05)
    with HTTPServer(("127.0.0.1", 0), Handler) as silent, pytest.raises(InputError, match="timed out"):
        fetch_pins(
            [PinnedFile("a", f"http://127.0.0.1:{silent.server_port}/a", checksum(PAIRS))], tmp_path, None
        )
    assert contents(tmp_path) == {}


def test_one_member_of_a_zip_is_kept(server, pin, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("export/deu.txt", PAIRS)
        archive.writestr("export/about.txt", "About")
    server.body = packed.getvalue()
    with pytest.raises(InputError, match="the archive has no absent"):
        fetch_pins([replace(pin, zip_member="absent")], tmp_path, None)
    fetch_pins([replace(pin, zip_member="export/deu.txt")], tmp_path, None)
    assert contents(tmp_path) == {"deu.txt": PAIRS}


def test_a_folder_comes_from_a_repository_archive_a_tar_or_another_folder(server, tmp_path):
    listing = f"{checksum(TREE)}  a.ptb\n".encode()
    pin = PinnedFolder("trees", server.url, checksum(listing), "const", r"\w+\.ptb")
    archive = tar_of({"repo/const/a.ptb": TREE, "repo/const/README": b"", "repo/old/b.ptb": b""})
    server.body = archive[: len(archive) // 2]
    with pytest.raises(InputError, match="cannot be unpacked"):
        fetch_pins([pin], tmp_path / "web", None)
    server.body = archive
    (tmp_path / "trees.tar.xz").write_bytes(tar_of({"a.ptb": TREE}))
    for name, mirror in {"web": None, "tar": tmp_path, "folder": tmp_path / "web"}.items():
        fetch_pins([pin], tmp_path / name, mirror)
        assert contents(tmp_path / name / "trees") == {"a.ptb": TREE}
    (tmp_path / "web" / "trees" / "a.ptb").write_bytes(b"")
    assert fetch_pins([pin], tmp_path / "web", None) == 1
    assert contents(tmp_path / "web" / "trees") == {"a.ptb": TREE}


@pytest.fixture
def fetched(server, tmp_path):
    """A pinned folder, and its good copy."""
    pin = PinnedFolder("trees", server.url, checksum(f"{checksum(TREE)}  a.ptb\n".encode()), "", r"\w+\.ptb")
    server.body = tar_of({"repo/a.ptb": TREE})
    fetch_pins([pin], tmp_path, None)
    return pin, tmp_path / "trees"


@pytest.mark.parametrize(("name", "downloads"), [("notes.txt", 0), ("mine/a.ptb", 0), ("b.ptb", 1)])
def test_a_file_added_to_a_pinned_folder_is_named_and_kept(server, fetched, name, downloads):
    pin, folder = fetched
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    with pytest.raises(InputError, match=f"trees/{name}: is not a file of this corpus"):
        fetch_pins([pin], folder.parent, None)
    assert ((folder / name).read_text(), server.requests - 1) == ("mine", downloads)


def test_a_hidden_file_is_no_damage_and_outlives_a_repair(fetched):
    pin, folder = fetched
    (folder / ".DS_Store").write_bytes(b"mine")
    assert fetch_pins([pin], folder.parent, None) == 0
    (folder / "a.ptb").write_bytes(b"")
    assert fetch_pins([pin], folder.parent, None) == 1
    assert contents(folder) == {".DS_Store": b"mine", "a.ptb": TREE}


@needs_corpora
def test_the_command_may_be_repeated_once_its_folder_is_the_mirror(tmp_path):
    first, second = (cli("fetch", "qald9", "--mirror", own, "-o", tmp_path) for own in (MIRROR, tmp_path))
    assert first.stdout == second.stdout == f"{tmp_path / 'amr/qald9_amr'}\n"


def test_a_mirror_is_checked_and_never_falls_back_to_the_network(server, pin, tmp_path):
    with pytest.raises(InputError, match=r"the mirror has no deu\.txt or deu\.txt\.xz"):
        fetch_pins([pin], tmp_path / "out", tmp_path)
    for content, message in [(b"not xz", "cannot be unpacked"), (lzma.compress(b"other"), "wrong checksum")]:
        (tmp_path / "deu.txt.xz").write_bytes(content)
        with pytest.raises(InputError, match=message):
            fetch_pins([pin], tmp_path / "out", tmp_path)
    (tmp_path / "deu.txt.xz").write_bytes(lzma.compress(PAIRS))
    fetch_pins([pin], tmp_path / "out", tmp_path)
    assert (contents(tmp_path / "out"), server.requests) == ({"deu.txt": PAIRS}, 0)


def test_the_list_gives_terms_and_for_named_corpora_their_pins():
    listing = cli("fetch", "--list").stdout
    assert all(corpus.terms in listing and corpus.split in listing for corpus in catalogue.CORPORA)
    details = cli("fetch", "--list", "qald9").stdout
    assert all(pin.url in details and pin.sha256 in details for pin in catalogue.find("qald9").pins)
    assert "Mirror folder: amr/qald9_amr" in details


@needs_corpora
def test_the_command_prints_folders_and_terms(tmp_path):
    result = cli("fetch", "qald9", "scout", "--mirror", MIRROR, "-o", tmp_path)
    assert result.stdout.splitlines() == [str(tmp_path / "amr" / name) for name in ("qald9_amr", "scout_amr")]
    assert "Licence: Apache-2.0" in result.stderr
    assert (tmp_path / "amr" / "scout_amr" / "LICENSE").is_file()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a corpus"),
        (["sample", "quald9"], "Did you mean qald9?"),
        (["qald9", "--mirror", __file__], "the mirror is not a folder"),
        (["qald9", "-o", __file__], "this is a file"),
    ],
)
def test_the_command_refuses_bad_arguments(arguments, message):
    result = cli("fetch", *arguments, check=False)
    assert message in refusal(result)
    assert not result.stdout
