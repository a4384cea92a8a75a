"""Numbers and dates as people spell them. What could mean two things is refused, not guessed."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from dateutil import parser as date_parser

from benchledger.core.errors import RejectedError

_DECORATION = re.compile(r"[\s'’$]|^US(?=\$)|USD")  # noqa: RUF001
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d+)?")
    for mark, other in ((",", "."), (".", ","))
}
_SCALED = re.compile(r"(?is)(.*?)([km]?)w?")
_SCALES = {"": 1, "k": 1e3, "m": 1e6}
_THOUSANDTHS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def _decimal_mark(text: str) -> str | None:
    """The decimal mark that a number proves: none for `12`, nor for `1,234`."""
    marks = re.findall(r"[.,]", text)
    if not marks or not re.fullmatch(r"[+-]?[\d.,]+([eE][+-]?\d+)?", text):
        return None
    if len(set(marks)) == 2:
        return str(marks[-1])
    if len(marks) > 1:
        return "." if marks[0] == "," else ","
    return None if _GROUPED[marks[0]].fullmatch(text) else str(marks[0])


@dataclass(frozen=True)
class Conventions:
    """What a file's unambiguous cells say about its ambiguous ones."""

    decimal_mark: str | None
    day_first: bool | None

    @classmethod
    def infer(cls, numbers: Iterable[str], dates: Iterable[str], delimiter: str | None) -> Self:
        marks = {_decimal_mark(_DECORATION.sub("", text)) for text in numbers} - {None}
        if not marks and delimiter in (",", "|", None):
            marks = {"."}
        day_first = {
            int(parts[1]) > 12
            for text in dates
            if (parts := _NUMERIC_DATE.match(text)) and max(int(parts[1]), int(parts[3])) > 12
        }
        return cls(
            marks.pop() if len(marks) == 1 else None,
            day_first.pop() if len(day_first) == 1 else None,
        )

    def number(self, text: str) -> float:
        digits = _DECORATION.sub("", text)
        if re.search(r"\d[.,]|[.,]\d", digits) and not re.search(r"[^\d.,eE+-]", digits):
            decimal_mark = _decimal_mark(digits) or self.decimal_mark
            if decimal_mark is None:
                raise RejectedError(
                    f"the number {text} is ambiguous: its separator could mark thousands or"
                    " decimals. Save the file without thousands separators"
                )
            group_mark = "," if decimal_mark == "." else "."
            if _GROUPED[group_mark].fullmatch(digits):
                digits = digits.replace(group_mark, "")
            digits = digits.replace(decimal_mark, ".")
        if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", digits):
            raise ValueError("is not a number")
        if not math.isfinite(value := float(digits)):
            raise ValueError("is not a finite number")
        return value

    def amount(self, text: str) -> float:
        """Dollars or watts, which nobody states in thousandths."""
        figure, scale = _SCALED.fullmatch(text).groups()  # type: ignore[union-attr]
        value = self.number(figure) * _SCALES[scale.lower()]
        if value < 1000 and _THOUSANDTHS.fullmatch(_DECORATION.sub("", figure)):
            raise ValueError(
                "is ambiguous: its separator could mark thousands or decimals."
                f" Write {value * 1000:.0f} or {value:g}"
            )
        return value

    def whole_number(self, text: str) -> int:
        """A whole number has no decimals, so `4.096` and `4,096` both mean 4096."""
        if re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", text):
            text = re.sub(r"[.,]", "", text)
        value = self.number(text)
        if not value.is_integer() or abs(value) > 2**53:
            raise ValueError("is not a whole number")
        return int(value)

    def moment(self, text: str) -> datetime:
        """The time as written; a zone, if any, is dropped."""
        if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
        day_first = False
        if parts := _NUMERIC_DATE.match(text):
            first, second = int(parts[1]), int(parts[3])
            is_clear = first == second or max(first, second) > 12 or parts[2] == "."
            if not is_clear and self.day_first is None:
                raise RejectedError(
                    f"the date {text} is ambiguous: day or month could come first."
                    " Write dates as YYYY-MM-DD"
                )
            day_first = parts[2] == "." or bool(self.day_first)
        try:
            # dateutil fills missing parts from the default, so two defaults expose them.
            one, other = (
                date_parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            )
        except (ValueError, ArithmeticError) as error:
            raise ValueError("is not a date") from error
        if one != other:
            raise ValueError("is not a full date with day, month and year")
        return one


def truth(text: str) -> bool:
    if text.lower() in ("true", "yes", "y", "1", "wahr", "vrai"):
        return True
    if text.lower() in ("false", "no", "n", "0", "falsch", "faux"):
        return False
    raise ValueError("is not true or false")
