"""An archive counts as the tree of files that it holds, or is refused whole."""

import contextlib
import gzip
import io
import random
import zipfile

import pytest

from benchledger.core import limits
from benchledger.core.errors import RejectedError
from benchledger.core.ledger import Ledger, Upload
from benchledger.ingest.uploads.archives import is_archive, unpacked
from benchledger.ingest.uploads.trees import File
from tests.library.test_unread import PHOTO, drop, held, in_inbox
from tests.support import health
from tests.support.archives import packed
from tests.support.captures import burn_log

TREE = {
    "delivery/hosts/n1/burn.log": burn_log("n1").encode(),
    "delivery/hosts/n1/attachments/label.png": PHOTO,
    "delivery/hosts/n2/dmesg.txt": health.kernel_log(health.xid(0, 79)).encode(),
    "delivery/hosts/n2/.DS_Store": b"\0",
    "__MACOSX/delivery/hosts/n2/._dmesg.txt": b"\0",
}
STORED = [("burn.log", "n1", False), ("dmesg.txt", "n2", False), ("label.png", "n1", True)]
FORMS = ("tar", "gz", "bz2", "xz", "zip")


def stored(site):
    uploads = [each for each in Ledger(site.ledger).entries() if isinstance(each, Upload)]
    return sorted((each.name.rpartition("/")[2], each.host, each.is_attached) for each in uploads)


@pytest.mark.parametrize("form", FORMS)
def test_an_archive_is_added_once(bare, form):
    assert "upload0000: 3 stored\n" in bare.add(packed(TREE, form)).stderr
    assert "upload0000: 3 duplicate\n" in bare.add(packed(TREE, form)).stderr
    assert stored(bare) == STORED
    assert held(bare) == []


def test_so_is_the_tree_itself_and_an_archive_of_archives(bare, tmp_path):
    for name, data in TREE.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_bytes(data)
    bare.cli("add", tmp_path / "tree")
    assert stored(bare) == STORED
    files = unpacked(File("all.zip", packed({"one.tar.gz": packed(TREE)}, "zip")))
    assert sorted(each.host for each in files) == ["n1", "n1", "n2"]


def test_one_compressed_file_is_that_file(bare):
    [receipt] = bare.store(gzip.compress(health.kernel_log().encode()), host="n1")
    assert (receipt.kind, receipt.contents) == ("kernel log", "of n1")


def test_a_workbook_is_no_archive_but_an_archive_may_hold_one():
    workbook, outer = packed({"xl/workbook.xml": b"<a/>"}, "zip"), io.BytesIO()
    with zipfile.ZipFile(outer, "w") as archive:
        archive.writestr("order.xlsx", workbook)
    assert (is_archive(workbook), is_archive(outer.getvalue())) == (False, True)


@pytest.mark.parametrize("way", ["add", "inbox", "inside an archive"])
def test_an_attached_archive_stays_whole_unless_it_holds_a_key(bare, way):
    plain, keyed = packed({"a": b"notes"}), packed({"b": b"--api-key s3cret"}, "zip")
    tree = {"hosts/n1/attachments/plain": plain, "hosts/n1/attachments/keyed": keyed}
    if way == "add":
        bare.store(plain, keyed, host="n1", attach=True)
    else:
        drop(bare, tree if way == "inbox" else {"all.tar.gz": packed(tree)})
    ledger = Ledger(bare.ledger)
    kept = {(ledger.read(each.sha256), each.host, each.is_attached) for each in ledger.entries()}
    assert kept == {(plain, "n1", True), (b"--api-key ******", "n1", True)}
    assert held(bare) == []


def test_an_archive_leaves_the_inbox_only_if_all_of_it_was_read(bare):
    drop(bare, {"good.tar.gz": packed(TREE), "odd.zip": packed({"hosts/n3/x": b"?"}, "zip")})
    assert in_inbox(bare) == ["odd.zip", "odd.zip.rejected.txt"]
    assert stored(bare) == [*STORED, ("x", "n3", False)]
    assert held(bare) == ["n3"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (packed(TREE, "tar")[:5000], "cut short"),
        (packed({"hosts/n1/a": b"x", "hosts/n1/b": None}), "b in it is a link"),
    ],
    ids=["cut", "link"],
)
def test_a_refused_archive_holds_back_the_hosts_that_it_names(bare, data, words):
    [receipt] = bare.store(data)
    assert (receipt.status, words in receipt.problems[0]) == ("refused", True)
    assert held(bare) == ["n1"]


@pytest.mark.parametrize("form", ["gz", "zip"])
@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ARCHIVE_FILES", 2), ("MAX_UNPACKED_BYTES", 999)]
)
def test_limits(monkeypatch, form, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(RejectedError, match="limit"):
        unpacked(File("a", packed(TREE, form)))


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_archive_is_refused_or_has_all_its_files(form):
    chance, whole = random.Random(form), packed(TREE, form)
    contents, read = sorted(each.data for each in unpacked(File("a", whole))), 0
    for _ in range(400):
        at, data = chance.randrange(len(whole)), bytearray(whole)
        data[at : at + chance.choice((1, 1, 4, 10**6))] = chance.randbytes(chance.choice((0, 1, 4)))
        if not is_archive(bytes(data)):
            continue
        with contextlib.suppress(RejectedError):
            files = unpacked(File("a", bytes(data)))
            read += 1
            assert len(files) >= len(contents)
            # A plain tar has no checksum of its files' contents.
            assert form == "tar" or set(contents) <= {each.data for each in files}
    assert read < 400
