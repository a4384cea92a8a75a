"""What Dagster recorded in a home."""

import dagster as dg


def history(site):
    return dg.DagsterInstance.from_config(str(site.dagster))


def last_check(instance, key, name):
    check = dg.AssetCheckKey(dg.AssetKey.from_user_string(key), name)
    return instance.get_latest_asset_check_evaluation_record(check).evaluation


def last_materialization(instance, key):
    return instance.get_latest_materialization_event(dg.AssetKey.from_user_string(key))
