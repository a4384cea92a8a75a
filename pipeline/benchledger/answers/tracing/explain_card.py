"""A card's life, as a vendor wants it for a return: where it was, each test, and what was found."""

from benchledger.core.connection import Record, Rows, Warehouse
from benchledger.core.errors import UsageError
from benchledger.core.output import name_some

SHORTEST_UUID = len("GPU-") + 6
_TESTS = """
    from gpu_scores as scores
    join gpu_reports as reports using (report_id)
    where gpu_id = $gpu_id
"""


def find_card(warehouse: Warehouse, typed: str) -> str | None:
    """By its serial, or by its UUID or the start of that."""
    text = typed.strip().lower()
    cards = warehouse.column(
        """
        select distinct gpu_id from gpu_devices
        where $text in (lower(serial), lower(gpu_uuid)) or lower(gpu_uuid) = 'gpu-' || $text
            or ($may_be_start and lower(gpu_uuid) ^@ $text)
        order by gpu_id
        """,
        {"text": text, "may_be_start": text.startswith("gpu-") and len(text) >= SHORTEST_UUID},
    )
    if len(cards) > 1:
        raise UsageError(f"{typed} fits several cards: {name_some(cards)}. Give one in full.")
    return cards[0] if cards else None


def explain_card(warehouse: Warehouse, gpu_id: str) -> dict[str, Record | Rows]:
    key = {"gpu_id": gpu_id}
    [card] = warehouse.records(
        "select gpu_uuid, serial, accelerator, vbios, server_name as last_server, gpu_index,"
        " is_installed, verdict, rules_tripped from gpu_states where gpu_id = $gpu_id",
        key,
    )
    return {
        "card": card,
        "servers": warehouse.rows(
            f"""
            with tests as (
                select
                    scores.*,
                    row_number() over (order by scores.report_number) - row_number() over (
                        partition by scores.server_name order by scores.report_number
                    ) as stay
                {_TESTS}
            )
            select
                server_name, mode(gpu_index order by report_number) as gpu_index,
                min(tested_at) as first_tested_at, max(tested_at) as last_tested_at,
                count(*) as tests
            from tests group by server_name, stay order by min(report_number)
            """,
            key,
        ),
        "findings": warehouse.rows(
            """
            select
                tested_at, server_name, gpu_index, rule, severity, observed, expected, is_current,
                outcome, report_id
            from gpu_findings where gpu_id = $gpu_id
            order by tested_at, is_current, rule, server_name
            """,
            key,
        ),
        "tests": warehouse.rows(
            f"""
            select
                scores.tested_at, dated_by, scores.server_name, gpu_index, scores.tool, verdict,
                round(min_share_of_peak_pct, 1) as share_of_peak_pct,
                round(steady_temp_c, 1) as temp_c, report_id, sha256
            {_TESTS} order by scores.report_number
            """,
            key,
        ),
    }
