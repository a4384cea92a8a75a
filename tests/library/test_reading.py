"""Each table, saved in each way that people save them, gives the clean file's rows."""

import csv
import io
import json
import math
import re
from datetime import date

import pytest
import xlsxwriter

from benchledger.core.files import sha256
from benchledger.evidence.mlperf.summary import parse_summary
from benchledger.ingest.sample import FOLDER
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.reading.frames import (
    FileFrame,
    Parsed,
    ParsedFile,
    Rejection,
    optional,
    read_batch,
)
from tests.support.fleet import gpu_burn_log, nccl_log
from tests.support.needs import ROOT, shared
from tests.support.repos import sample_rows, summary_csv
from tests.support.saib import llm_body, result_file, vision_body

PRICES = """\
platform,accelerator,price_usd,price_date,source,source_grade
Box,,1234.5,2026-06-13,Müller’s quote,D
,NVIDIA L4,99.25,2026-06-01,"made up, for a test",E
"""  # noqa: RUF001


def read(data, parser=parse_upload):
    """The valid rows without their checksum, and the reasons for the rest."""
    frames = read_batch([(sha256(data), data, parser)])
    reasons = frames.pop(Rejection)["reason"].to_list()
    del frames[ParsedFile]
    return [
        row for frame in frames.values() for row in frame.drop("sha256").rows(named=True)
    ], reasons


def _cells(text):
    return list(csv.reader(io.StringIO(text)))


def _text(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n"} | options).writerows(rows)
    return buffer.getvalue()


def _xlsx(rows):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            for place, (name, cell) in enumerate(zip(rows[0], row, strict=True)):
                is_number = re.fullmatch(r"\d{1,9}(\.\d{0,5}[1-9])?", cell) and "ersion" not in name
                (sheet.write_number if is_number else sheet.write_string)(
                    number, place, float(cell) if is_number else cell
                )
    return buffer.getvalue()


def _decimal_commas(rows):
    def cell(name, text):
        return (
            text.replace(".", ",")
            if re.fullmatch(r"\d+\.\d+", text) and "ersion" not in name
            else text
        )

    return _text([list(map(cell, rows[0], row)) for row in rows], delimiter=";").encode()


TABLES = {
    "leaderboard": lambda: [
        [cell.strip() for cell in line.strip("|").split("|")]
        for line in (FOLDER / "saib_llm_leaderboard.md").read_text().splitlines()[:8]
        if "---" not in line
    ],
    "llm": lambda: _cells(result_file(llm_body(1), llm_body(2))),
    "vision": lambda: _cells(result_file(vision_body(1), vision_body(2))),
    "prices": lambda: _cells(PRICES),
    "mlperf": lambda: _cells(summary_csv(sample_rows())),
}
FORMS = {
    "byte-order mark": lambda rows: _text(rows).encode("utf-8-sig"),
    "UTF-16 with tabs": lambda rows: _text(rows, delimiter="\t").encode("utf-16"),
    "Windows-1252": lambda rows: _text(rows).encode("cp1252"),
    "UTF-16 without a mark": lambda rows: _text(rows).encode("utf-16-le"),
    "CRLF": lambda rows: _text(rows, lineterminator="\r\n").encode(),
    "decimal commas": _decimal_commas,
    "header spelling": lambda rows: _text(
        [[f" {n.upper().replace('_', ' ')} " for n in rows[0]], *rows[1:]]
    ).encode(),
    "columns moved": lambda rows: _text([["remark", *reversed(row)] for row in rows]).encode(),
    "title and blanks": lambda rows: _text(
        [["Our results"], [], *rows[:2], [""] * 5, *rows[2:], []]
    ).encode(),
    "dates with dots": lambda rows: re.sub(
        r"(\d{4})-(\d\d)-(\d\d)T?", r"\3.\2.\1 ", _text(rows)
    ).encode(),
    "in a code fence": lambda rows: f"```csv\n{_text(rows)}```\n".encode(),
    "xlsx": _xlsx,
}


@pytest.mark.parametrize(
    ("table", "form"), [(t, f) for t in TABLES for f in FORMS if (t, f) != ("mlperf", "xlsx")]
)
def test_a_table_as_people_save_it(table, form):
    parser = parse_summary if table == "mlperf" else parse_upload
    cells = TABLES[table]()
    clean, reasons = read(_text(cells).encode(), parser)
    assert (len(clean), reasons) == (len(cells) - 1, [])
    assert read(FORMS[form](cells), parser) == (clean, [])


def test_the_client_s_own_result_files_as_people_save_them():
    for name in ("llm_results", "llm_results_spec22", "results_pt"):
        cells = _cells(shared(f"data/saib/written_{name}.csv").read_text())
        clean = read(_text(cells).encode())
        assert (len(clean[0]), clean[1]) == (len(cells) - 1, [])
        assert [form for form, save in FORMS.items() if read(save(cells)) != clean] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("3,2026-01-01,A,list", '3,2026-01-01,A,19"'),
        ("4,2026-01-01,A,", '4,2026-01-01,A,"'),
    ],
)
def test_a_stray_quote_is_refused_with_its_line(old, new):
    text = (ROOT / "tests/cases/prices-stray-quote.csv").read_text().replace(old, new)
    assert read(text.encode()) == (
        [],
        ["the CSV is malformed: in line 2, a quote is opened and not closed"],
    )


def test_a_quoted_cell_may_span_lines_but_the_last_line_may_not_leave_one_open():
    text = PRICES.replace("made up, for", "made up,\nfor")
    assert read(text.encode())[0][1]["source"] == "made up,\nfor a test"
    assert "in line 3" in read(PRICES.replace('test",E\n', "test,E").encode())[1][0]


def test_a_remark_under_another_table_s_header_is_no_second_claim():
    rows, reasons = read(result_file(llm_body(price_usd=5)).encode())
    assert (rows[0]["backend"], reasons) == ("huggingface-causal", [])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (lambda: 1 / 0, "failed unexpectedly (ZeroDivisionError)"),
        (lambda: [{"ratse": [1.0]}], "unknown field `ratse`"),
        (lambda: [{"rates": [math.nan]}], "failed unexpectedly"),  # polars cannot build its frame
    ],
)
def test_whatever_a_parser_or_polars_raises_rejects_that_file_alone(rows, cause):
    class Rates(FileFrame):
        rates: list[float] = optional()

    def parser(data):
        return Parsed("rates", {Rates: rows() if data == b"c" else [{"rates": [1.0]}]})

    frames = read_batch((name, name.encode(), parser) for name in "abcde")
    assert sorted(frames[Rates]["sha256"]) == list("abde")
    [(digest, reason)] = frames[Rejection].select("sha256", "reason").rows()
    assert (digest, cause in reason) == ("c", True)


@pytest.mark.parametrize(
    "spelling", ["June 13, 2026", "13 Jun 2026", "6/13/2026", "13/06/26", "46186"]
)
def test_date_spellings(spelling):
    rows, _ = read(PRICES.replace("2026-06-13", f'"{spelling}"').encode())
    assert rows[0]["price_date"] == date(2026, 6, 13)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PRICES.replace("2026-06-13", "03/04/2026"), "day or month could come first"),
        (
            "platform;price_usd;date;source;grade\nBox;1.234;2026-06-13;quote;D",
            "thousands or decimals",
        ),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    rows, [reason] = read(text.encode())
    assert rows == []
    assert cause in reason


@pytest.mark.parametrize("source", ["钢航干凳", "Памо", "✅ ㎡ № 75", "µ"])
@pytest.mark.parametrize("padding", ["", "\n"])  # an even length could also be UTF-16
def test_a_few_foreign_letters_stay_what_they_are(source, padding):
    text = f"platform,price_usd,date,source,grade\nBox,5,2026-06-13,{source},D{padding}"
    assert read(text.encode())[0][0]["source"] == source


def test_json_in_windows_1252():
    text = json.dumps(list(csv.DictReader(io.StringIO(PRICES))), ensure_ascii=False)
    assert read(text.encode("cp1252")) == read(PRICES.encode())


@pytest.mark.parametrize(("old", "new"), [("\n", "\r"), (" ", "\xa0"), ("OK", "\x1b[32mOK\x1b[0m")])
@pytest.mark.parametrize("log", [nccl_log("node", 400), gpu_burn_log(["GPU-a"], ["OK"])], ids=len)
def test_a_log_copied_from_a_terminal_or_a_page(log, old, new):
    clean, _ = read(log.encode())
    assert len(clean) > 1
    assert read(log.replace(old, new).encode()) == (clean, [])


def test_a_finished_nccl_log_without_readable_results_is_refused():
    rows, [reason] = read(nccl_log("node", 400).replace("1073741824", "1G").encode())
    assert (rows, "none of its result lines" in reason) == ([], True)


def test_nan_in_json_is_named():
    run = vision_body()
    _, reasons = read(json.dumps(run | {"score_iterations_per_second": math.nan}).encode())
    assert reasons == ["score_iterations_per_second: nan is not a finite number"]


def test_versions_stay_text():
    header, row, *_ = TABLES["leaderboard"]()
    row[header.index("Benchmark Spec Version")], row[header.index("SAIB Version")] = (
        "2.10",
        "0.10.0",
    )
    [parsed], _ = read(_text([header, row]).encode())
    assert (parsed["spec_version"], parsed["saib_version"]) == ("2.10", "0.10.0")


@pytest.mark.parametrize(("rate", "cause"), [("NaN", "not a number"), ("-5", "must be above 0")])
def test_a_bad_row_is_rejected_alone(rate, cause):
    cells = TABLES["leaderboard"]()
    cells[2][0] = rate
    rows, [reason] = read(_text(cells).encode())
    assert [row["source_row"] for row in rows] == [1, 3, 4, 5, 6]
    assert reason.startswith("Generated tok/s: ")
    assert cause in reason


def test_every_saib_sample_loads_or_gets_its_refusal():
    samples = sorted(shared("data/saib").glob("*_*"))
    assert len(samples) == 12
    for path in samples:
        rows, reasons = read(path.read_bytes())
        if "2023" in path.name:
            assert (rows, "obsolete 2023 layout" in reasons[0]) == ([], True)
        else:
            assert (bool(rows), reasons) == (True, [])
