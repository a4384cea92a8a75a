"""A home folder, driven through the real command."""

import contextlib
import gc
import io
import json
import os
import shutil
import subprocess
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import duckdb
import pytest

from benchledger.cli import main
from benchledger.core.home import Home
from benchledger.core.ledger import Labels, Ledger
from benchledger.core.settings import load_settings
from benchledger.ingest.fetching.fetch import fetch_release
from benchledger.ingest.fetching.releases import followed_releases
from benchledger.ingest.fetching.stage import stage_fetched
from benchledger.ingest.uploads.intake import Intake
from benchledger.ingest.uploads.sending import Sending, check_tested_at
from benchledger.ingest.uploads.stage import stage_sources, tidy_inbox
from benchledger.ingest.uploads.trees import File
from benchledger.sources import FETCHED
from benchledger.warehouse.builds import publish
from benchledger.warehouse.drafts import build_draft
from benchledger.warehouse.project import dbt, manifest_path, target_dir
from benchledger.warehouse.set_aside import load_set_aside

COMMAND = Path(sys.executable).with_name("benchledger")
_SERVERS = ("ui", "worker", "serve")


def toml(sections):
    """`{"gpu": {...}, "mlperf": [{...}]}` as settings."""
    lines = []
    for name, section in sections.items():
        for table in section if isinstance(section, list) else [section]:
            lines.append(f"[[{name}]]" if isinstance(section, list) else f"[{name}]")
            lines += [f"{key} = {json.dumps(value, default=str)}" for key, value in table.items()]
    return "\n".join(lines) + "\n"


def as_bytes(content):
    """Text, bytes, or anything else as JSON."""
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return text if isinstance(text, bytes) else text.encode()


def _in_process(command, *, input, env, cwd, **_):
    """As `subprocess.run`, without the cost of starting Python and importing the library."""
    if sys.modules.pop("benchledger_assets.definitions", None):  # they are those of one home
        from dagster._core.definitions.reconstruct import ReconstructableJob

        ReconstructableJob.get_definition.cache_clear()
        ReconstructableJob.get_repository_definition.cache_clear()
    streams = {
        name: io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "surrogateescape")
        for name, text in (("stdin", input or ""), ("stdout", ""), ("stderr", ""))
    }
    with (
        mock.patch.multiple(sys, argv=list(map(str, command)), **streams),
        mock.patch.dict(os.environ, env),
        mock.patch.object(os, "_exit", sys.exit),
        mock.patch.object(gc, "freeze"),
        warnings.catch_warnings(),
        contextlib.chdir(cwd or "."),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    said = []
    for stream in (streams["stdout"], streams["stderr"]):
        stream.seek(0)
        said.append(stream.read())
    return subprocess.CompletedProcess(command, ended.value.code or 0, *said)


@dataclass(frozen=True)
class Site(Home):
    def cli(self, *arguments, status=0, stdin=None, env=None, cwd=None, own_process=False):
        """A command that starts a server always gets a process of its own."""
        own_process |= bool(arguments) and arguments[0] in _SERVERS
        done = (subprocess.run if own_process else _in_process)(
            [COMMAND, "--home", self.root, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            cwd=cwd,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--format", "json").stdout)

    def rows(self, query, *parameters):
        path = self.warehouse if self.warehouse.exists() else self.draft / self.warehouse.name
        with duckdb.connect(path, read_only=True) as connection:
            return connection.execute(query, parameters).fetchall()

    def one(self, query, *parameters):
        [row] = self.rows(query, *parameters)
        return row[0] if len(row) == 1 else row

    def marts(self):
        """Every row of every table, as a digest per table."""
        tables = [name for (name,) in self.rows("select table_name from duckdb_tables()")]
        digest = "select '{0}', md5(string_agg(t::varchar, '' order by t::varchar)) from {0} as t"
        return dict(self.rows(" union all ".join(map(digest.format, tables))))

    def configure(self, **sections):
        self.root.mkdir(parents=True, exist_ok=True)
        self.settings.write_text(toml(sections))

    def add(self, *contents, name="upload", status=0, host=None):
        """Adds made-up files: text, bytes, or anything else as JSON."""
        folder = self.root.with_name(f"{self.root.name} files")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for number, content in enumerate(contents):
            (folder / f"{name}{number:04}").write_bytes(as_bytes(content))
        return self.cli("add", folder, *(["--host", host] if host else []), status=status)

    def store(self, *contents, host=None, tested_at=None, attach=False, **labels):
        """One batch, as of `add` but with no process or modification times. Returns receipts."""
        files = [File(f"upload{number:04}", as_bytes(each)) for number, each in enumerate(contents)]
        sending = Sending("add", host, Labels(**labels), check_tested_at(tested_at), attach)
        return Intake(Ledger(self.ledger)).receive(files, sending)

    def fetch(self):
        settings = load_settings(self)
        return {
            each.release.release: fetch_release(self, settings, each)
            for each in followed_releases(settings)
        }

    def stage_uploads(self):
        """As the asset does. Returns the state of each store."""
        states = stage_sources(self, load_settings(self), load_set_aside(self))
        tidy_inbox(self)
        return states

    def stage(self):
        settings = load_settings(self)
        fetched = {name: stage_fetched(self, settings, each) for name, each in FETCHED.items()}
        return fetched | self.stage_uploads()

    def publish(self):
        """What `rebuild` and `run` share, without Dagster and the report: several times quicker."""
        self.stage()
        draft = build_draft(self)
        assert draft.error is None, draft.error
        publish(self, keep_builds=1)
        return draft

    def build(self, *models):
        """Stages, and builds these models alone, as a draft."""
        self.stage()
        manifest_path(self)
        shutil.rmtree(self.draft, ignore_errors=True)
        self.draft.mkdir(parents=True)
        selection = ["--select", *(f"+{model}" for model in models)]
        untested = ["--exclude-resource-types", "unit_test", "test"]
        assert dbt().invoke(self, target_dir(self), ["build", *untested, *selection]).error is None

    def build_anew(self):
        draft = build_draft(self, anew=True)
        assert draft.error is None, draft.error
        publish(self, keep_builds=1)

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Site(root)
