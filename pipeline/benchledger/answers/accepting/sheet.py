"""Lays out a row of the macro `server_sheets`, for the command and the dossier."""

from benchledger.answers import mlcommons
from benchledger.answers.accepting.loadgen import UNVERIFIED
from benchledger.answers.view import Block, Heading, filled_table
from benchledger.core.connection import Record
from benchledger.core.output import terminal_text

_CHECK = {name: name for name in ("outcome", "rule", "observed", "expected")}
_TESTS = {"id": "evidence_id", "tool": "tool", "tested": "tested", "load s": "load_s"}
_TESTS |= {"GPUs": "gpus", "least TOPS": "tops", "in": "precision", "most °C": "temp_c"}
_TESTS |= {"all-reduce GB/s": "busbw_gb_per_s"}
_CARDS = {"GPU": "gpu", "verdict": "verdict", "score": "score", "% of peak": "peak_pct"}
_CARDS |= {"°C": "temp_c", "MHz": "clock_mhz", "W": "power_w", "UUID": "gpu_uuid"}
_CARDS |= {"serial": "serial"}
_RETRACTED = {"id": "evidence_id", "file": "file", "on": "on", "reason": "reason"}
_LATEST_TESTS = 8
_MORE = "--format markdown or a pipe shows the whole sheet, and --details each GPU's checks."


def sheet_blocks(sheet: Record, details: dict[str, list[Block]] | None = None) -> list[list[Block]]:
    """The whole sheet, and ever shorter ones for a terminal. `details` replace or add parts."""
    tests = sheet["tests"] if details else sheet["tests"][:_LATEST_TESTS]
    earlier = len(sheet["tests"]) - len(tests)
    findings: list[Block] = list(map(_finding, sheet["findings"]))
    promised = [UNVERIFIED, mlcommons.DERIVED, mlcommons.TRADEMARK] if sheet["promises"] else []
    sections: dict[str, list[Block]] = {
        "Findings": findings,
        "To fill the gaps": list(map(terminal_text, sheet["gaps"])),
        "Checklist": _checklist(sheet["checklist"], sheet["checklist"]),
        "Waivers": list(map(terminal_text, sheet["waivers"])),
        "Against the figure sold": [*map(_promise, sheet["promises"]), *promised],
        "Retracted": filled_table(sheet["retracted"], _RETRACTED),
        "Before and after": list(map(_repair, sheet["repairs"])),
        "Tests": filled_table(tests, _TESTS)
        + [f"--details lists {earlier:,} earlier tests."] * bool(earlier),
        "GPUs": filled_table(sheet["cards"], _CARDS),
    }
    facts = {"Host": sheet["name"], "Status": sheet["status"]}
    facts |= {each["label"]: each["value"] for each in sheet["facts"]}

    def page(changes: dict[str, list[Block]], *closing: Block) -> list[Block]:
        parts = (sections | changes).items()
        body = [block for title, its in parts if its for block in (Heading(title), *its)]
        return [facts, *map(terminal_text, sheet["notes"]), *body, *closing]

    if details:
        return [page(details)]
    lines = sheet["checklist"]
    headlines = {"Checklist": _checklist(lines, [each for each in lines if each["is_headline"]])}
    unmet = {"Checklist": _checklist(lines, [each for each in lines if each["outcome"] != "pass"])}
    bare: dict[str, list[Block]] = {"GPUs": [], "Tests": []}
    pages = [page({}), *(page(each, _MORE) for each in (headlines, headlines | bare, unmet | bare))]
    for count in range(len(findings) - 1, 0, -1):
        rest = f"The checklist names {len(findings) - count} more. {_MORE}"
        pages.append(page(unmet | bare | {"Findings": findings[:count]}, rest))
    return pages


def _checklist(lines: list[Record], shown: list[Record]) -> list[Block]:
    others = ", ".join(dict.fromkeys(each["rule"] for each in lines if each not in shown))
    blocks = filled_table(shown, _CHECK | {"GPUs": "gpus", "test": "test"})
    return [*blocks, f"Also passed: {others}."] if others else blocks


def _subject(row: Record) -> str:
    return f"{row['rule']} on {row['subject']}" + (f" ({row['gpu_uuid']})" * bool(row["gpu_uuid"]))


def _finding(finding: Record) -> Record:
    fields = {
        finding["severity"].upper(): _subject(finding),
        "PCI address": finding["bus_id"],
        "VBIOS": finding["vbios"],
        **{
            name.capitalize().replace("_", " "): finding[name]
            for name in ("serial", "observed", "expected", "cause", "also", "remedy", "ends_with")
        },
        "Evidence": f"{finding['evidence_id']} ({finding['evidence']})",
    }
    return {name: value for name, value in fields.items() if value is not None}


def _promise(promise: Record) -> Record:
    return {name: promise[name] for name in ("outcome", "measured", "sold", "why") if promise[name]}


def _repair(repair: Record) -> Record:
    proof = f" ({repair['after_evidence_id']})" if repair["after_evidence_id"] else ""
    return {
        "Ended": _subject(repair),
        "Before": f"{repair['before']}, in {repair['evidence_id']} ({repair['evidence']})",
        "After": repair["after"] + proof,
    }
