import csv
import re
import tomllib

import pytest

from benchledger.core.errors import UsageError
from benchledger.core.settings import TEMPLATE, InferenceX, Settings, load_settings
from benchledger.ingest.fetching.releases import followed_releases
from tests.support.needs import ROOT


def test_init_follows_the_public_releases_and_keeps_existing_settings(bare):
    bare.cli("init")
    followed = followed_releases(load_settings(bare))
    assert [(each.release.release, each.is_official) for each in followed] == [
        *(("v5.1", True), ("v6.0", True), ("v6.1", True), ("v6.1", True), ("catalogue", False)),
        *((name, False) for name in InferenceX().models),
    ]
    bare.settings.write_text("")
    bare.cli("init")
    assert load_settings(bare) == Settings()


@pytest.mark.parametrize(
    ("suite", "seed", "column"),
    [("mlperf", "releases", "release"), ("mlperf_training", "training_benchmarks", "round")],
)
def test_the_template_follows_the_newest_round_that_the_seeds_know(suite, seed, column):
    with (ROOT / f"dbt_project/seeds/seed_{seed}.csv").open() as file:
        newest = max(row[column] for row in csv.DictReader(file))
    assert tomllib.loads(TEMPLATE.read_text())[suite][-1]["repo"].endswith(newest)


def test_the_template_s_comments_show_the_real_defaults():
    uncommented = re.sub(r"(?m)^# (?=\[+\w|\w+ = )", "", TEMPLATE.read_text())
    settings = Settings.model_validate(tomllib.loads(uncommented))
    assert len(settings.mlperf_training) == 5
    unfollowed = settings.model_copy(update={"mlperf": [], "mlperf_training": []})
    assert unfollowed == Settings(rental_prices={}, inferencex={})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[gpu]\nbehind_warn = 3", "gpu.behind_warn: unknown key"),
        ("[gpu]\nbehind_warn_pct = 20", "must not be above"),
        ('[schedule]\ntimezone = "Mars"', "must be a zone"),
        ('[[mlperf]]\nrelease = "a"\nrepo = "--upload-pack=x"', "must be a GitHub owner/name"),
        ('[[mlperf]]\nrelease = "a"\nrepo = "x/y"\n' * 2, "listed twice"),
        ('[inferencex]\nurl = "http://127.0.0.1/api/v1"', "without /api"),
        ('[inferencex]\nmodels = ["GLM-5", "glm.5"]', "listed twice"),
        ('[inferencex]\nmodels = ["a&date=2026-01-01"]', "inferencex.models.0"),
        ("[[mlperf", "not valid UTF-8 TOML"),
    ],
)
def test_wrong_settings_name_their_cause(bare, text, cause):
    bare.configure()
    bare.settings.write_text(text)
    with pytest.raises(UsageError, match=cause):
        load_settings(bare)
