"""Every source of evidence. Staging, assets, checks, status and provenance follow from this."""

from dataclasses import replace
from importlib import import_module

from benchledger.source import Source

PACKAGES = (
    "evidence.mlperf",
    "evidence.training",
    "evidence.rentals",
    "evidence.inferencex",
    "evidence.inferencex.saved",
    "evidence.saib",
    "evidence.gpu_tests",
    "evidence.orders",
    "evidence.serving",
    "evidence.loadgen",
    "evidence.reference",
)

_DECLARED: list[Source] = [
    replace(import_module(f"benchledger.{each}.source").SOURCE, package=each) for each in PACKAGES
]
SOURCES = {source.name: source for source in _DECLARED}
UPLOADED = {name: source for name, source in SOURCES.items() if not source.releases}
FETCHED = {name: source for name, source in SOURCES.items() if source.releases}
MARTS = {mart.table: mart for source in SOURCES.values() for mart in source.marts}
