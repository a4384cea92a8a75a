"""The dbt project: where it is, and its manifest, parsed once per version of its files."""

import functools
import logging
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from benchledger.core.files import digest_files, sha256
from benchledger.core.home import Home
from benchledger.core.installation import PACKAGE_DIR, PROJECT_DIR
from benchledger.sources import UPLOADED
from benchledger.warehouse.dbt_process import DbtProcess

log = logging.getLogger(__name__)


@functools.cache
def project_digest() -> str:
    folders = ("models", "macros", "seeds", "tests")
    files = [path for name in folders for path in (PROJECT_DIR / name).rglob("*") if path.is_file()]
    return digest_files([*files, PROJECT_DIR / "dbt_project.yml", PROJECT_DIR / "profiles.yml"])


@functools.cache
def build_version() -> str:
    """Of all that turns staged files into a warehouse: the dbt project and the code around it."""
    code = [*PACKAGE_DIR.glob("warehouse/*.py"), *PACKAGE_DIR.rglob("source.py")]
    return f"{project_digest()}{digest_files([*code, PACKAGE_DIR / 'sources.py'])}"


def environment() -> dict[str, str]:
    """What dbt cannot list by itself: the rules' models, and the sources that have ids."""
    rules = sorted((PROJECT_DIR / "models" / "rules").rglob("rule_*.sql"))
    with_ids = (name for name, each in UPLOADED.items() if any(m.id_column for m in each.marts))
    return {
        "BENCHLEDGER_RULES": " ".join(model.stem.removeprefix("rule_") for model in rules),
        "BENCHLEDGER_SOURCES_WITH_IDS": " ".join(with_ids),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }


@functools.cache
def dbt() -> DbtProcess:
    return DbtProcess(PROJECT_DIR, environment())


def target_dir(home: Home) -> Path:
    # dbt's parse cache holds the project's absolute path, so a moved install needs a new one.
    key = f"{project_digest()} {environment()} {PROJECT_DIR} {version('dbt-core')}"
    return home.dbt / f"target_{sha256(key.encode())[:16]}"


def manifest_path(home: Home) -> Path:
    """Parses the project if this version of it is new to the home, and drops older versions."""
    target = target_dir(home)
    if not target.exists():
        with home.lock("build"):
            if not target.exists():
                _parse(home, target)
    return target / "manifest.json"


def load_manifest(home: Home) -> dict[str, Any]:
    return _decode_manifest(manifest_path(home))


@functools.lru_cache(maxsize=1)
def _decode_manifest(path: Path) -> dict[str, Any]:
    return msgspec.json.decode(path.read_bytes(), type=dict[str, Any])


def _parse(home: Home, target: Path) -> None:
    log.info("Reading the dbt project, once for this version")
    for outdated in home.dbt.glob("target_*"):
        shutil.rmtree(outdated)
    partial = home.dbt / "target_partial"
    dbt().start_parsing(home, partial, write_manifest=True)
    dbt().finish_parsing()
    partial.rename(target)
