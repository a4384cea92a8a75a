"""What Dagster recorded in a home."""

import os
from unittest import mock

import dagster as dg

from benchledger.core.settings import load_settings
from benchledger_assets.instance import open_instance


def history(site, settings=None):
    with mock.patch.dict(os.environ):
        return open_instance(site, settings or load_settings(site))


def last_check(instance, key, name):
    check = dg.AssetCheckKey(dg.AssetKey.from_user_string(key), name)
    return instance.get_latest_asset_check_evaluation_record(check).evaluation


def last_materialization(instance, key):
    return instance.get_latest_materialization_event(dg.AssetKey.from_user_string(key))
