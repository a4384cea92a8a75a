"""The report's sections. Each is cut to a length that stays readable for any size of warehouse."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchledger.queries.fleet import describe
from benchledger.queries.leaderboard import group_title
from benchledger.queries.ranking_view import hardware
from benchledger.queries.view import table
from benchledger.report.model import Chart, Choice, Link, Section
from benchledger.warehouse.reader import Record, Warehouse

POINTS = 20
ROWS = 50
PROBLEM_ROWS = 10
FLAGGED_SERVERS = 30
GAINS = (-50, -10, 0, 10, 30, 100, 300, 1000)


def problems(warehouse: Warehouse) -> list[Choice]:
    queries = {
        "Failing GPUs": """
            select coalesce(hostname, server_name) as host, gpu_index as GPU, rule, message
            from gpu_findings where is_current and severity = 'fail' order by all""",
        "Failed checks": """
            select release, organization, platform, model, scenario,
                failed_checks as 'failed', source_url
            from mlperf_results where failed_checks <> [] order by all""",
        "Rejected inputs": """
            select file_name as file, source_row as row, reason, input_id as id
            from rejected_inputs order by received_at desc, file, row""",
    }
    found = []
    for title, query in queries.items():
        if rows := warehouse.records(query):
            shown = [
                row | {"failed": Link(row["failed"], row["source_url"])} if "failed" in row else row
                for row in rows[:PROBLEM_ROWS]
            ]
            columns = [name for name in rows[0] if name != "source_url"]
            found.append(Choice(title, [], table(shown, columns), len(rows)))
    return found


def figures(warehouse: Warehouse) -> list[Section]:
    return [each(warehouse) for each in (_retention, _rankings, _gains, _saib, _fleet, _flagged)]


def _grouped(
    rows: list[Record], label: Callable[[Record], str]
) -> Iterator[tuple[str, list[Record]]]:
    return ((key, list(members)) for key, members in itertools.groupby(rows, label))


def _points(rows: list[Record], *fields: str) -> list[Record]:
    return table(rows, ["label", *fields]).records()


def _retention(warehouse: Warehouse) -> Section:
    rows = warehouse.records(
        """
        with ends as (
            select release, model, accelerator, scenario,
                arg_min(source_url, share_of_offline) as low_url,
                arg_max(source_url, share_of_offline) as high_url
            from mlperf_scenario_ratios group by all
        )
        select
            kept.*, low_url, high_url, round_order,
            kept.model || ' · ' || coalesce(kept.accelerator, 'CPU only') as label,
            100 * median_share_of_offline as value,
            100 * min_share_of_offline as low, 100 * max_share_of_offline as high
        from mlperf_scenario_retention as kept
        join ends on (kept.release, kept.model, kept.scenario, kept.accelerator)
            is not distinct from (ends.release, ends.model, ends.scenario, ends.accelerator)
        join (select distinct on (release) release, round_order, is_official from mlperf_results)
            as rounds on kept.release = rounds.release
        order by
            is_official desc, round_order desc, kept.release, kept.scenario desc, kept.model,
            value desc
        """
    )
    for row in rows:
        row |= {f"{end}est": Link(row[end], row[f"{end}_url"]) for end in ("low", "high")}
    columns = {"model and accelerator": "label", "systems": "systems", "median %*": "value"}
    columns |= {"lowest %*": "lowest", "highest %*": "highest", "failed a check": "flagged_results"}
    return Section(
        "serving",
        "Server against Offline",
        "How much of its Offline throughput a closed-division system keeps under latency limits."
        " The dot is the median system, and the line runs from the lowest to the highest.",
        [Chart("% of Offline throughput*", has_range=True, reference=100)],
        [
            Choice(label, _points(members, "value", "low", "high"), table(members, columns))
            for label, members in _grouped(
                rows, lambda row: f"MLPerf {row['release']}, {row['scenario']}"
            )
        ],
        "Release and scenario",
    )


def _rankings(warehouse: Warehouse) -> Section:
    rows = warehouse.records(
        """
        select
            * replace (rank() over (partition by group_id order by merit desc) as rank),
            max(published_on) over (partition by group_id) as latest,
            count(*) over (partition by group_id) as systems
        from platform_rankings
        where division = 'closed' and availability = 'available' and not is_superseded
        order by is_official desc, latest desc, systems desc, group_id, merit desc, result_id
        """
    )
    columns = {"#": "rank", "system": "system", "accelerators": "hardware", "nodes": "nodes"}
    choices = []
    for _, members in _grouped(rows, lambda row: row["group_id"]):
        first = members[0]
        for place, row in enumerate(members, start=1):
            flags = "".join(f" [{flag}]" for flag in row["failed_checks"])
            row["system"] = f"{row['organization']} {row['platform']}{flags}"
            row["hardware"] = hardware(row).partition(":")[0]  # a list of mixed chips is long
            row["figure"] = Link(row["perf"], row["source_url"])
            row["label"] = f"{place}. {row['organization']}, {row['hardware']}{flags}"
        each = sorted(
            (row for row in members if row["perf_per_accelerator"]),
            key=lambda row: -row["perf_per_accelerator"],
        )[:POINTS]
        shown = [row for place, row in enumerate(members) if place < ROWS or row in each]
        releases = ", ".join(sorted({row["release"] for row in members}))
        measures = {first["unit"]: "figure", "per accelerator*": "perf_per_accelerator"}
        choices.append(
            Choice(
                f"{first['model']}, {first['scenario']}, {first['unit']}"
                f" ({'' if first['is_official'] else 'unofficial and unverified: '}{releases})",
                _points(members[:POINTS], "perf") + _points(each, "perf_per_accelerator"),
                table(shown, columns | measures | {"release": "release"}),
                len(members),
            )
        )
    return Section(
        "rankings",
        "Like-for-like rankings",
        "Closed-division systems that were available, in one comparable group, best first. Both"
        " charts number a system by its place in the table.",
        [
            Chart("Whole system", "perf", is_bar=True),
            Chart("Per accelerator*", "perf_per_accelerator", is_bar=True),
        ],
        choices,
        "Comparable group",
    )


def _gains(warehouse: Warehouse) -> Section:
    rows = warehouse.records(
        """
        select *, total_accelerators || 'x ' || accelerator || ' · ' || model as label
        from mlperf_release_gains where basis = 'same hardware'
        order by
            to_release desc, from_release desc, accelerator, total_accelerators, model, scenario
        """
    )
    for row in rows:
        row["before"] = Link(row["from_perf"], row["from_source_url"])
        row["after"] = Link(row["to_perf"], row["source_url"])
        row["samples"] = f"{row['from_results']}, {row['to_results']}"
    columns = {"hardware and model": "label", "scenario": "scenario", "before": "before"}
    columns |= {"after": "after", "unit": "unit", "gain %*": "gain_pct", "best of": "samples"}
    columns |= {"failed checks": "failed_checks"}
    return Section(
        "gains",
        "Gains between releases",
        "The best closed result on the same chip and count, from any submitter, where the benchmark"
        " did not change.",
        [
            Chart(
                "Gain in %* (log scale)",
                "gain_pct",
                reference=0,
                colour="scenario",
                log_ticks=GAINS,
            )
        ],
        [
            Choice(label, _points(members, "gain_pct", "scenario"), table(members, columns))
            for label, members in _grouped(
                rows, lambda row: f"MLPerf {row['from_release']} to {row['to_release']}"
            )
        ],
        "Releases",
    )


def _saib(warehouse: Warehouse) -> Section:
    choices = []
    for kind, rate, unit in (("", "tokens", "tok/s"), ("vision_", "iterations", "it/s")):
        rows = warehouse.records(
            f"""
            select
                board.*, coalesce(board.accelerator, 'unknown') as label, run_ids,
                median_{rate}_per_second as value,
                min_{rate}_per_second as low, max_{rate}_per_second as high
            from saib_{kind}leaderboard as board
            left join (
                select group_id, accelerator, min(left(run_id, 8), 3) as run_ids
                from saib_{kind}runs group by all
            ) using (group_id, accelerator)
            order by sum(runs) over (partition by group_id) desc, group_id, rank
            """
        )
        columns = {"#": "rank", "accelerator": "label", "runs": "runs", f"median {unit}": "value"}
        columns |= {"slowest": "low", "fastest": "high", "host CPU": "cpus", "run ids": "run_ids"}
        for _, members in itertools.islice(_grouped(rows, lambda row: row["group_id"]), ROWS):
            points = _points(members[:POINTS], "value", "low", "high")
            label = f"{group_title(members[0])} ({unit})"
            choices.append(Choice(label, points, table(members[:ROWS], columns), len(members)))
    return Section(
        "saib",
        "SAIB leaderboard",
        "Community results, confidence C. The dot is the median run, and the line the spread of"
        " repeats. `benchledger explain` traces a run's id to its file.",
        [Chart("Throughput", has_range=True)],
        choices,
        "Comparable group",
    )


def _servers(warehouse: Warehouse) -> list[Record]:
    servers = warehouse.records(
        "from gpu_servers order by verdict = 'pass', verdict, failing_gpus desc, server_name"
    )
    return list(map(describe, servers))


def _fleet(warehouse: Warehouse) -> Section:
    section = Section(
        "fleet",
        "Fleet health",
        "Each server's verdict covers the GPUs installed now. A partial pass had evidence for only"
        " some of the rules.",
        [Chart("Servers", is_bar=True, colour="verdict")],
    )
    if servers := _servers(warehouse):
        tally = Counter((each["accelerator"] or "unknown", each["standing"]) for each in servers)
        counts = [
            {"label": label, "verdict": standing, "value": count}
            for (label, standing), count in sorted(tally.items())
        ]
        columns = {"host": "name", "accelerator": "accelerator", "GPUs": "gpus", "tested": "tested"}
        columns |= {"verdict": "standing", "rules judged": "rules", "reasons": "rules_tripped"}
        return replace(
            section, choices=[Choice("", counts, table(servers[:ROWS], columns), len(servers))]
        )
    return section


def _flagged(warehouse: Warehouse) -> Section:
    flagged = [server for server in _servers(warehouse) if server["verdict"] != "pass"]
    chosen = {"names": [server["server_name"] for server in flagged[:FLAGGED_SERVERS]]}
    rates = warehouse.records(
        """
        select server_name, 'GPU ' || gpu_index as label, precision,
            100 * tops / sibling_median_tops as siblings, 100 * tops / fleet_median_tops as fleet
        from (
            select server_name, gpu_index, gpu_uuid, unnest(report_ids) as report_id from gpu_states
            where is_installed and list_contains($names::varchar[], server_name)
        )
        join gpu_rates using (report_id, gpu_uuid) order by gpu_index, precision
        """,
        chosen,
    )
    findings = warehouse.records(
        "from gpu_findings where is_current and list_contains($names::varchar[], server_name)"
        " order by severity, gpu_index, rule",
        chosen,
    )
    columns = {"GPU": "gpu_index", "severity": "severity", "rule": "rule", "observed": "observed"}
    columns |= {"expected": "expected", "likely cause": "message", "report": "report_id"}

    def of(server: Record, rows: list[Record]) -> list[Record]:
        return [row for row in rows if row["server_name"] == server["server_name"]]

    more = f" These are the worst {FLAGGED_SERVERS} of {len(flagged):,}." * (
        len(flagged) > FLAGGED_SERVERS
    )
    return Section(
        "flagged",
        "Flagged servers",
        f"Each GPU's rate against the median of its peers.{more}",
        [
            Chart(
                "% of the other GPUs in the server", "siblings", reference=100, colour="precision"
            ),
            Chart("% of other servers", "fleet", reference=100, colour="precision"),
        ],
        [
            Choice(
                f"{server['name']} ({server['verdict']})",
                _points(of(server, rates), "precision", "siblings", "fleet"),
                table(of(server, findings), columns),
            )
            for server in flagged[:FLAGGED_SERVERS]
        ],
        "Server",
    )
