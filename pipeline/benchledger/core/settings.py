"""`benchledger.toml`: what it may say, and the defaults."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from benchledger.core.errors import UsageError
from benchledger.core.home import Home

TEMPLATE = Path(__file__).with_name("settings_template.toml")


def _http_url(url: str) -> str:
    if not re.match(r"https?://[^/\s]+", url):
        raise ValueError("must start with http:// or https://")
    return url


def _foreign_currency(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", code) or code.upper() == "USD":
        raise ValueError("must be the code of a currency other than USD, such as EUR")
    return code.upper()


Currency = Annotated[str, AfterValidator(_foreign_currency)]
HttpUrl = Annotated[str, AfterValidator(_http_url)]
ReleaseName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Percent = Annotated[float, Field(gt=0, le=100)]


class _Section(BaseModel):
    # Dagster logs the causes of an error, and a wrong value may be an address with a secret.
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, hide_input_in_errors=True
    )


class Repository(_Section):
    repo: str
    ref: str = Field(default="HEAD", pattern=r"^[^\s~^:?*\[\\-][^\s~^:?*\[\\]*$")

    @field_validator("repo")
    @classmethod
    def _names_a_repository(cls, repo: str) -> str:
        if not re.fullmatch(
            r"\w[\w-]*/[\w.-]+|/.+|[a-z+]+://.+|(\w[\w.-]*@)?\w[\w.-]*:[^:].*", repo
        ):
            raise ValueError("must be a GitHub owner/name, a git URL or an absolute path")
        return repo


class Release(Repository):
    release: ReleaseName
    logs: bool = True
    official: bool | None = None

    @property
    def is_on_github(self) -> bool:
        return ":" not in self.repo and not self.repo.startswith("/")

    @property
    def slug(self) -> str:
        """The release's name in asset keys and file names."""
        return re.sub(r"\W", "_", self.release)


def _named_once(releases: list[Release]) -> list[Release]:
    slugs = [release.slug.lower() for release in releases]
    for slug, release in zip(slugs, releases, strict=True):
        if slugs.count(slug) > 1:
            raise ValueError(f"release {release.release} is listed twice; rename one")
    return releases


ReleaseList = Annotated[list[Release], AfterValidator(_named_once)]


class RentalPrices(Repository):
    repo: str = "adriannutiu/gpu-rental-prices"

    @property
    def release(self) -> Release:
        return Release(release="catalogue", repo=self.repo, ref=self.ref)


class InferenceX(_Section):
    url: HttpUrl = "https://inferencex.semianalysis.com"
    models: list[ReleaseName] = [
        *("DeepSeek-R1-0528", "DeepSeek-V4-Pro", "GLM-5", "gpt-oss-120b", "Kimi-K2.5"),
        *("Llama-3.3-70B-Instruct-FP8", "MiniMax-M2.5", "MiniMax-M3", "Qwen-3.5-397B-A17B"),
    ]

    @field_validator("url")
    @classmethod
    def _is_the_site(cls, url: str) -> str:
        if re.search(r"[?#\s]|[^/]/api(/v\d.*|/)?$", url):
            raise ValueError("must be the site's address, without /api or a query")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _has_each_model_once(self) -> Self:
        _named_once(self.releases)
        return self

    @property
    def releases(self) -> list[Release]:
        return [Release(release=name, repo=f"{self.url}/api/v1/benchmarks") for name in self.models]


class GitHub(_Section):
    api_url: HttpUrl = "https://api.github.com"
    raw_url: HttpUrl = "https://raw.githubusercontent.com"
    git_url: HttpUrl | Annotated[str, Field(pattern="^file://")] = "https://github.com"


class Fetch(_Section):
    timeout_s: float = Field(default=30, gt=0)
    retries: int = Field(default=2, ge=0, le=10)
    max_wait_s: float = Field(default=120, ge=0)
    git_timeout_s: float = Field(default=1800, gt=0)


class Schedule(_Section):
    time: str = Field(default="02:00", pattern=r"^([01]?\d|2[0-3]):[0-5]\d$")
    timezone: str = "UTC"
    stale_after_hours: float = Field(default=36, ge=0.05)

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        if name not in available_timezones():
            raise ValueError("must be a zone such as UTC or Europe/Berlin")
        return name

    @property
    def cron(self) -> str:
        hour, minute = map(int, self.time.split(":"))
        return f"{minute} {hour} * * *"


def _limit(default: float | None, about: str, **bounds: Any) -> Any:
    return Field(default=default, description=about, **bounds)


class GpuThresholds(_Section):
    """docs/settings.md gives the source of each default."""

    min_load_s: float = _limit(120, "The shortest load test, in seconds.", gt=0)
    behind_warn_pct: Percent = _limit(5, "Warn this many percent behind a yardstick.")
    behind_fail_pct: Percent = _limit(10, "Fail this many percent behind a yardstick.")
    fleet_min_hosts: int = _limit(5, "Other hosts needed for a fleet median.", ge=1, le=1_000_000)
    thermal_margin_c: float = _limit(2, "A GPU is hot within this many °C of its limit.", ge=0)
    thermal_default_c: float = _limit(85, "Hot from this many °C, if the limit is unknown.", gt=0)
    thermal_clock_pct: Percent = _limit(70, "Hot GPUs warn under this % of the target clock.")
    interconnect_pass_mark_pct: Percent = _limit(50, "Warn under this % of the mark.")
    nvlink_min_gb_per_s: float = _limit(50, "Warn under this many GB/s on NVLink.", ge=0)
    score_tolerance_pct: Percent = _limit(0.1, "A score may be this % off the recomputed one.")
    peak_warn_pct: float = _limit(40, "Warn under this percentage of the dense peak.", ge=0, le=100)
    module_peak_warn_pct: float = _limit(
        55, "`peak_warn_pct` for gpu-burn on modules.", ge=0, le=100
    )
    peak_fail_pct: float = _limit(30, "Fail under this percentage of the dense peak.", ge=0, le=100)
    interconnect_large_mark_pct: Percent = _limit(70, "From 512 MiB: warn under this % of mark.")
    interconnect_behind_pct: Percent = _limit(10, "Warn this % below the fleet's all-reduce.")
    corrected_ecc_warn_count: int = _limit(
        10_000, "Warn above this many corrected ECC errors in one run.", ge=0, le=10**12
    )
    corrected_host_warn_count: int = _limit(
        50, "Warn from this many corrected errors on one part of the host.", ge=1, le=10**12
    )
    link_min_gb_per_s: float = _limit(1, "Fail under this many GB/s on any link.", gt=0)
    usual_warn_pct: Percent = _limit(15, "Warn this many percent below the usual rate.")
    hotter_warn_c: float = _limit(15, "Warn this far above both its first run and the fleet.", gt=0)
    retest_after_days: float | None = _limit(None, "How long a pass lasts.", gt=0, le=36_500)

    @model_validator(mode="after")
    def _warns_before_it_fails(self) -> Self:
        if self.behind_warn_pct > self.behind_fail_pct:
            raise ValueError("behind_warn_pct must not be above behind_fail_pct")
        if self.peak_fail_pct > self.peak_warn_pct:
            raise ValueError("peak_fail_pct must not be above peak_warn_pct")
        return self


class Notify(_Section):
    webhook_url: HttpUrl | None = None


class History(_Section):
    keep_builds: int = Field(default=3, ge=1)
    keep_runs: int = Field(default=60, ge=1)


class Cluster(_Section):
    postgres_url: str = Field(pattern=r"^postgres(ql)?(\+psycopg2)?://")
    broker_url: str = Field(pattern=r"^rediss?://")
    worker_wait_s: float = Field(default=300, gt=0)
    lost_step_s: float = Field(default=30, gt=0)


class Settings(_Section):
    mlperf: ReleaseList = []
    mlperf_training: ReleaseList = []
    rental_prices: RentalPrices | None = None
    inferencex: InferenceX | None = None
    exchange_rates: dict[Currency, Annotated[float, Field(gt=0, le=1e6)]] = {}
    github: GitHub = GitHub()
    fetch: Fetch = Fetch()
    schedule: Schedule = Schedule()
    gpu: GpuThresholds = GpuThresholds()
    notify: Notify = Notify()
    history: History = History()
    cluster: Cluster | None = None


def load_settings(home: Home) -> Settings:
    """The home's settings, or the defaults where it has no file."""
    if not home.settings.exists():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(home.settings.read_text("utf-8-sig")))
    except ValidationError as error:
        problems = "; ".join(
            ".".join(map(str, problem["loc"]))
            + ": "
            + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"])
            for problem in error.errors()
        )
        raise UsageError(f"{home.settings}: {problems}. See docs/settings.md.") from error
    except ValueError as error:
        raise UsageError(f"{home.settings} is not valid UTF-8 TOML: {error}.") from error
