"""No credential or query of an address is shown or stored."""

import json
import os

import msgspec
import pytest

from benchledger.core.addresses import public_address, with_public_addresses
from benchledger.core.errors import UsageError
from benchledger.core.ledger import Ledger
from benchledger.core.notify import notify
from benchledger.core.settings import Fetch, load_settings
from benchledger.ingest.fetching.git import GitRemote
from benchledger.ingest.staging import Store
from benchledger.reading.tree import RevisionRow
from benchledger_assets.instance import POSTGRES_VARIABLE, configure
from tests.support.github import free_port
from tests.support.repos import Repo, sample_rows, summary_csv

SECRET = "s3cr3t"
PUBLIC = {
    f"https://git.example/r.git?private_token={SECRET}": "https://git.example/r.git",
    f"https://ana:{SECRET}@git.example:8443/r?a={SECRET}&b=1": "https://git.example:8443/r",
    f"https://{SECRET}@git.example/r": "https://git.example/r",
    f"https://ana@corp:p@{SECRET}@git.example/r": "https://git.example/r",
    f"https://ana:{SECRET}/{SECRET}?{SECRET}@git.example/r": "https://git.example/r",
    f"https://git.example:8443?mail=ana@{SECRET}": "https://git.example:8443",
    f"redis://:{SECRET}@[::1]:6379/0": "redis://[::1]:6379/0",
    f"oauth2:{SECRET}@git.example:r.git?{SECRET}": "git.example:r.git",
}
HARMLESS = [
    *("git@github.com:acme/results", "acme/results", "/data/what?/a:b@c:d"),
    *("http://[::1]:80/r@main", "https://git.example:8443/r@main", "file:///data/r"),
]


@pytest.fixture
def repo(tmp_path, github):
    github.repos["acme/results"] = repo = Repo(tmp_path / "repo")
    repo.commit({"summary.csv": summary_csv(sample_rows(2))})
    return repo


def _with_password(url):
    return url.replace("://", f"://ana:{SECRET}@")


def _files_with_the_secret(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if SECRET.encode() in path.read_bytes()]


@pytest.mark.parametrize(("address", "shown"), [*PUBLIC.items(), *((a, a) for a in HARMLESS)])
def test_an_address_alone_and_in_a_sentence(address, shown):
    sentence = "git fetch of {0}: unable to access '{0}': Is it up? (see {0})."
    assert public_address(address) == shown
    assert with_public_addresses(sentence.format(address)) == sentence.format(shown)


@pytest.mark.slow
def test_a_night_shows_and_stores_no_secret_of_any_address(blank, github, repo):
    git, query = f"{github.url}/git/acme/results", f"?private_token={SECRET}"
    repos = {
        "works": _with_password(git),
        "by-api": "acme/results",
        "missing": f"{github.url}/nothing.git{query}",
        "spaced": f"{github.url}/nothing.git?a=b {SECRET}",
        "down": _with_password(f"http://127.0.0.1:{free_port()}/r.git{query}"),
    }
    blank.configure(
        mlperf=[{"release": name, "repo": each} for name, each in repos.items()],
        github={name: _with_password(url) for name, url in github.settings.items()},
        notify={"webhook_url": f"{github.url}/hook"},
    )
    run, status = blank.cli("run", "--verbose", status=3), blank.cli("status")
    [notification] = github.notifications()
    shown = [run.stderr, status.stdout, blank.report.read_text(), notification["text"]]
    assert all(f"{github.url}/nothing.git: " in text for text in shown)
    assert SECRET not in str([shown, notification, blank.rows("from mlperf_revisions")])
    assert blank.one("select count(distinct release) from mlperf_results") == 2
    assert _files_with_the_secret(blank.root) == [blank.settings.name]


def test_a_fetch_under_way_has_no_secret_on_disk(tmp_path, github, repo):
    url = _with_password(f"{github.url}/git/acme/results")
    with GitRemote(url, tmp_path / "scratch", Fetch()) as remote:
        assert list(remote.list_files(remote.resolve("HEAD"))) == ["summary.csv"]
        assert _files_with_the_secret(tmp_path / "scratch") == []


def test_what_an_older_version_recorded_is_not_shown(bare, repo):
    bare.configure(mlperf=[{"release": "v6.1", "repo": repo.path}])
    bare.fetch()
    ledger, address = Ledger(bare.ledger), "http://127.0.0.1/r.git"
    [revision], full = ledger.entries(), f"{address}?private_token={SECRET}"
    link = f"#{revision.commit}:"
    ledger.append([msgspec.structs.replace(revision, repo=full, tree_url=full + link)])
    error = f"git ls-remote of {full}: repository '{full}/' not found"
    (bare.state / "mlperf_v6_1.json").write_text(json.dumps({"error": error}))

    status = bare.json("status")
    assert status["sources"][0]["error"] == error.replace(f"{full}/", full).replace(full, address)
    assert SECRET not in str(status)
    bare.stage()
    staged = Store(bare, "mlperf").read(RevisionRow)
    assert staged["repo", "tree_url"].row(-1) == (address, address + link)


def test_add_names_a_bad_address_without_its_secrets(bare, github):
    bare.configure(fetch={"retries": 0})
    places = [
        _with_password(f"{github.url}/nothing?key={SECRET}"),
        _with_password(f"ftp://127.0.0.1/report?key={SECRET}"),
        f"http://ana:{SECRET}/x@127.0.0.1:{github.server_port}/report",
        f"http://ana:{SECRET}€@127.0.0.1:{github.server_port}/report",
    ]
    said = bare.cli("add", *places, status=1).stderr
    assert (said.count("Refused"), SECRET in said) == (4, False)


def test_the_settings_that_init_writes_are_private(bare):
    bare.cli("init")
    assert bare.settings.stat().st_mode & 0o777 == 0o600


def test_no_cause_of_an_error_in_the_settings_quotes_an_address(bare):
    bare.configure(notify={"webhook_url": f"htp://x/{SECRET}"})
    with pytest.raises(UsageError, match="webhook_url") as caught:
        load_settings(bare)
    assert SECRET not in f"{caught.value} {caught.value.__cause__}"


def test_dagster_gets_the_password_of_its_database_from_the_environment(bare, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    url = _with_password("postgresql://127.0.0.1/history")
    bare.configure(cluster={"postgres_url": url, "broker_url": "redis://127.0.0.1"})
    configure(bare, load_settings(bare))
    assert _files_with_the_secret(bare.dagster) == []
    assert SECRET in os.environ[POSTGRES_VARIABLE]


def test_text_in_the_webhook_stays_text_in_slack(bare, github):
    bare.configure(notify={"webhook_url": f"{github.url}/hook"})
    problem = "R&D's <!channel> <http://127.0.0.1|here>"
    notify(bare, load_settings(bare), "failed", [problem])
    [body] = github.notifications()
    assert body["text"].endswith(": R&amp;D's &lt;!channel&gt; &lt;http://127.0.0.1|here&gt;")
    assert body["problems"] == [problem]
