"""Reads a column of money as payrolls write it: "£32,500.00", "CHF 5'201.–", "45k" or "(500)"."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.missing import SPREADSHEET_ERROR, is_missing
from evenhand_pipeline.reading.number_spellings import MARKS, fit, in_ascii, matches, split_units
from evenhand_pipeline.reading.numbers import LIKE_THOUSANDS, NUMBER, SAMPLE_ROWS, plainly
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse import currencies
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.wording import exact, personal

# A full stop follows "Fr" and "kr", but in $.50 it is the number's.
BEFORE = rf"^(?P<sign>[-+(]?) ?(?P<mark>(?i:s?fr|kr|rs)\.|{currencies.MARK}) ?"
AFTER = rf" ?(?P<mark>{currencies.MARK})\.?(?P<bracket>\)?)$"
AN_HOUR = "an hour"
PERIODS = {
    AN_HOUR: r"(/|per|an) ?(hour|hr|h)|p/?h|hourly",
    "a day": r"(/|per|a) ?day|daily",
    "a week": r"(/|per|a) ?(week|wk)|p/?w|weekly",
    "a month": r"(/|per|a) ?(month|mo|mth)|pcm|p\.?m\.?|monthly",
    "a year": r"(/|per|a) ?(year|yr|annum)|p\.?a\.?|annual(ly)?|yearly",
}
MAX_FIGURE = 1e18  # no sum of money, and more likely a code for no answer
NOTHING = r"(?i)^(-+|nil|none)$"
IN_THOUSANDS = r"([0-9]) ?[kK](\)?)$"
RANGE = re.compile(r"[0-9][kK]? ?(-|–|to) ?\D{0,4}[0-9]|^[<>≤≥]|\+$")
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True)
class Figures:
    """A column's numbers.

    Attributes:
        numbers: NaN where a cell has none.
        unknown: The cells that say their number is not known, as #REF! does and a blank does not.
        marks: Each mark of a currency, with the place where it is first met.
        are_percentages: Whether they were written as such. 4.5% is 0.045.
        are_hourly: Whether any is written as being for an hour.
    """

    numbers: Floats
    unknown: Flags
    marks: dict[str, str] = field(default_factory=dict)
    are_percentages: bool = False
    are_hourly: bool = False


def read_figures(column: Column, role: str) -> Figures:
    """Reads a column, and refuses a cell that is no number or could be two. `role` is its option."""
    column.refuse_fault()
    if pa.types.is_boolean(column.values.type):
        raise EvenhandError(f"{column.where} holds yes or no. Choose a column of numbers for {option(role)}.")
    remedy = f"Fix it, or choose another column with {option(role)}."
    if casts.is_numeric(column.values.type):
        numbers = casts.as_numbers(column, "value", remedy, allow_blank=True)
        figures = Figures(numbers, np.zeros(len(numbers), bool))
    elif (plain := _plain_numbers(column)) is not None:
        figures = Figures(plain, np.zeros(len(plain), bool))
    else:
        figures = _read_spellings(column, remedy)
    _doubt_thousands(column, figures)
    if (too_large := np.abs(figures.numbers) >= MAX_FIGURE).any():
        row = int(too_large.argmax())
        raise column.table.fault(row, f'in {column.name}, "{column.values[row]}" is too large. {remedy}')

    codes = [float(word) for word in conventions.current().missing if re.match(NUMBER, word)]
    unknown = figures.unknown | np.isin(figures.numbers, codes)
    formats = column.table.currencies.get(column.name, {})
    marks = {mark: f"line {line}" for mark, line in formats.items()} | figures.marks
    numbers = np.where(unknown, np.nan, figures.numbers) + 0.0  # which turns -0 into 0
    return replace(figures, numbers=numbers, unknown=unknown, marks=marks)


def _plain_numbers(column: Column) -> Floats | None:
    """Reads a column that has only bare numbers and blanks, which is quick. Of any other it returns None."""
    text = casts.as_text(column)
    text = pc.if_else(pc.equal(text, ""), None, text)
    if matches(text[:SAMPLE_ROWS], NUMBER).false_count or matches(text, NUMBER).false_count:
        return None
    digits = plainly(_without_notes(column), text)
    if digits.null_count > text.null_count:
        return None
    numbers: Floats = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return None if np.isinf(numbers).any() else numbers


def _without_notes(column: Column) -> Column:
    """The reader's own note would quote a number without its marks, and as no private matter."""
    return Column(replace(column.table, notes=Notes(), untyped=True), column.index)


def _read_spellings(column: Column, remedy: str) -> Figures:
    encoded = casts.as_text(column).fill_null("").dictionary_encode()
    written = visible(encoded.dictionary)
    rows = encoded.indices.to_numpy()

    def first_row(spelling: int) -> int:
        return int(np.argmax(rows == spelling))

    text = pc.if_else(is_missing(written, may_be_codes=False), None, written)
    if pc.string_is_ascii(text).false_count:
        text = in_ascii(pc.replace_substring(text, "—", "-"))
    text, periods = _without_periods(text)
    if len(periods) > 1:
        (period, spelling), (other, others) = sorted(periods.items(), key=lambda pair: pair[1])[:2]
        raise column.table.fault(
            first_row(others),
            f'in {column.name}, "{written[others]}" is for {other}, and "{written[spelling]}" on'
            f" {column.table.place(first_row(spelling))} for {period}. Give every amount for one period.",
        )
    text, marks = _without_currencies(text)
    text = pc.replace_substring_regex(text, r"([0-9][.,])-+$", r"\100")  # 5'201.– has no cents
    in_thousands = matches(text, IN_THOUSANDS).fill_null(False)
    if in_thousands.true_count:
        text = pc.replace_substring_regex(text, IN_THOUSANDS, r"\1\2")
    text = pc.if_else(matches(text, NOTHING), None, text)

    digits = plainly(_without_notes(column), text)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    unread = pc.and_(pa.array(~np.isfinite(values)), text.is_valid())
    if unread.true_count:
        spelling = _first_without_a_number(text, unread)
        problem = _problem_with(written[spelling].as_py(), remedy)
        raise column.table.fault(first_row(spelling), f"in {column.name}, {problem}")
    values = np.where(in_thousands.to_numpy(zero_copy_only=False), np.round(values * 1000, 6), values)
    _note_an_example(column, written, values)

    asked = pa.array([word.lower() for word in ("?", *conventions.current().missing) if word], pa.string())
    lowered = pc.utf8_lower(written)
    unknown = pc.or_(pc.is_in(lowered, asked), matches(lowered, SPREADSHEET_ERROR))
    return Figures(
        numbers=values[rows],
        unknown=unknown.to_numpy(zero_copy_only=False)[rows] & np.isnan(values[rows]),
        marks={mark: column.table.place(first_row(spelling)) for mark, spelling in marks.items()},
        are_percentages=bool(pc.match_substring(text, "%").true_count),
        are_hourly=AN_HOUR in periods,
    )


def _without_periods(text: pa.Array) -> tuple[pa.Array, dict[str, int]]:
    """Takes off an ending such as "p.a.", and returns the first spelling that has each period."""
    periods: dict[str, int] = {}
    if not matches(text, r"[a-zA-Z]\.?$").true_count:
        return text, periods
    for period, endings in PERIODS.items():
        pattern = rf"(?i)([0-9].*?) ?({endings})$"
        if (spelling := casts.first(matches(text, pattern))) >= 0:
            periods[period] = spelling
            text = pc.replace_substring_regex(text, pattern, r"\1")
    return text, periods


def _without_currencies(text: pa.Array) -> tuple[pa.Array, dict[str, int]]:
    """Takes off the marks of currencies, and returns the first spelling that has each."""
    marks: dict[str, int] = {}
    for pattern, kept in ((BEFORE, r"\1"), (AFTER, r"\2")):
        if not matches(text, pattern).true_count:
            continue
        found = pc.struct_field(pc.extract_regex(text, pattern), "mark")
        for mark in pc.unique(found).drop_null().to_pylist():
            marks.setdefault(mark, pc.index(found, mark).as_py())
        text = pc.replace_substring_regex(text, pattern, kept)
    return text, dict(sorted(marks.items(), key=lambda pair: pair[1]))


def _first_without_a_number(text: pa.Array, unread: pa.Array) -> int:
    """Among mostly words even "1,200" is unread, and it is not the one to blame."""
    bare, _ = split_units(text)
    fits_some_mark = pc.or_(*(fit(bare, decimal) for decimal in MARKS))
    wordy = casts.first(pc.and_not(unread, fits_some_mark).fill_null(False))
    return wordy if wordy >= 0 else casts.first(unread)


def _problem_with(written: str, remedy: str) -> str:
    if DATE.match(written):
        return f'"{written}" is a date. {remedy}'
    if RANGE.search(written):
        return f'"{written}" is a range or a limit. Give each row its own figure.'
    if re.search("[0-9]", written):
        return f'"{written}" is not a number. {remedy}'
    return f'"{written}" is not a number. Fix it, or if it is not known, give {option("missing", written)}.'


def _note_an_example(column: Column, written: pa.Array, values: Floats) -> None:
    respelled = pc.and_not(pa.array(np.nan_to_num(values) != 0), matches(written, NUMBER))
    if (spelling := casts.first(respelled)) >= 0:
        example = personal(f"{written[spelling]} = {exact(float(values[spelling]))}")
        column.table.notes.add(f"{column.where}: numbers were read as in {example}.", private=True)


def _doubt_thousands(column: Column, figures: Figures) -> None:
    """Questions a column of figures such as 32.500, which a file with commas would have be 32 and a half."""
    is_settled = conventions.current().decimal or figures.are_percentages
    if is_settled or casts.is_numeric(column.values.type) or not (np.abs(figures.numbers) < 1000).any():
        return
    text = casts.as_text(column)
    like_thousands = matches(text, rf"(^|[^0-9.,]){LIKE_THOUSANDS.pattern}($|[^0-9e])")
    with_a_mark = matches(text, "[0-9][.,][0-9]")
    if not with_a_mark.true_count or like_thousands.true_count < with_a_mark.true_count:
        return
    row = casts.first(like_thousands)
    if abs(figures.numbers[row]) >= 1000:  # it was read as thousands, as the file's other columns showed
        return
    choice = f"{option('decimal', 'comma')} if it parts thousands, or {option('decimal', 'point')} if not"
    # Money has no third decimal, and 32.500 beside 28000 is hardly 32 and a half.
    if figures.marks or (np.abs(figures.numbers) >= 1000).any():
        raise column.table.fault(
            row, f'in {column.name}, the point in "{text[row]}" may or may not be decimal. Give {choice}.'
        )
    column.table.note(
        column,
        "every point has three digits after it, and was taken to be decimal.",
        advice=f"Give {choice}.",
    )
