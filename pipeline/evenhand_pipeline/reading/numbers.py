"""Reads a column's text as numbers, and settles whether its decimal mark is a point or a comma."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.number_spellings import MARKS, fit, matches, split_units, with_point
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import exact, personal

NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
SAMPLE_ROWS = 2_000


def plainly(column: Column, spellings: pa.Array) -> pa.Array:
    """Returns each spelling that is a number as Python writes it, and any other as null.

    A column is read one way throughout. Where it could be read two ways, it is refused.

    Args:
        column: The column, which tells where the spellings are and what kind of file they are from.
        spellings: Its values or its distinct values, as text, with null for those that are missing.
    """
    table = column.table
    plain = matches(spellings, NUMBER)
    expected_decimal = conventions.current().decimal or table.decimal
    if not plain.false_count and expected_decimal == "point" and not _has_decimal_commas(table):
        return spellings

    bare, units = split_units(spellings)
    fits = {decimal: fit(bare, decimal) for decimal in MARKS}
    numeric = pc.or_(fits["point"], fits["comma"])
    if numeric.true_count <= numeric.false_count:  # text, whatever some of it looks like
        return pc.if_else(plain, spellings, None)

    decimal = _decimal_mark(column, spellings, bare=bare, fits=fits)
    digits = pc.if_else(fits[decimal], with_point(bare, decimal), None)
    numbers = _in_one_unit(column, spellings, digits=digits, units=units)
    if not fits[decimal].false_count:
        _note_respelling(column, spellings, numbers)
    return numbers


def unmistakable(number: str) -> str:
    """Spells a true number so that its point cannot be taken for a thousands separator."""
    if LIKE_THOUSANDS.fullmatch(number):
        return number + "e0"
    return number


def as_written(table: Table, text: pa.Array) -> pa.Array:
    """Undoes `unmistakable`, for ids and categories."""
    if not table.typed_cells:
        return text
    return pc.replace_substring_regex(text, r"^(-?[0-9]+\.[0-9]{3})e0$", r"\1")


def _decimal_mark(column: Column, spellings: pa.Array, *, bare: pa.Array, fits: dict[str, pa.Array]) -> str:
    """Returns "point" or "comma", given which spellings each of them fits."""
    table = column.table
    numeric = pc.or_(fits["point"], fits["comma"])
    fitting_all = [decimal for decimal in MARKS if fits[decimal].true_count == numeric.true_count]

    true_numbers = table.typed_cells and fitting_all == ["point"]
    asked = conventions.current().decimal
    if asked and not true_numbers:
        return asked
    if len(fitting_all) == 2:
        return _by_other_columns(column, spellings.filter(pc.and_(numeric, matches(bare, "[.,]"))))
    comma_separated = table.separator == "," and not table.typed_cells
    if fitting_all == ["comma"] and comma_separated and _has_mostly_points(spellings):
        raise _doubt(column, spellings.filter(pc.invert(matches(spellings, NUMBER)))[0])
    if fitting_all or numeric.false_count:
        return max(MARKS, key=lambda decimal: fits[decimal].true_count)

    commoner, rarer = sorted(MARKS, key=lambda decimal: fits[decimal].false_count)
    odd_one = spellings.filter(pc.invert(fits[commoner]))[0]
    usual_one = spellings.filter(pc.invert(fits[rarer]))[0]
    raise _fault(column, odd_one, f'and "{usual_one}" have different decimal marks. Write them alike.')


def _by_other_columns(column: Column, doubtful: pa.Array) -> str:
    """Settles 1,234 and 1.234 by the kind of file and the table's other columns, where those agree."""
    if not len(doubtful):
        return "point"
    table = column.table
    clear_marks = clear_decimal_marks(table)
    has_point = "." in str(doubtful[0])

    if table.typed_cells:  # whose true numbers say nothing of its text
        return "comma" if "comma" in clear_marks else "point"
    if table.separator == ";":
        if len(clear_marks) == 1:
            decimal = clear_marks.pop()
            table.note(column, f"the decimal mark was taken to be a {decimal}, as in other columns.")
            return decimal
    elif table.separator == ",":
        if has_point or "comma" not in clear_marks:
            return "point"
    elif "comma" not in clear_marks and (has_point or "point" in clear_marks):
        return "point"
    raise _doubt(column, doubtful[0])


def clear_decimal_marks(table: Table) -> set[str]:
    """Returns the decimal marks of the columns that leave no doubt."""
    if "decimal marks" not in table.learned:
        marks: set[str] = set()
        for values in table.values:
            if pa.types.is_string(values.type):
                marks |= _clear_mark(values[:SAMPLE_ROWS])
        table.learned["decimal marks"] = marks
    return set(table.learned["decimal marks"])


def _clear_mark(values: pa.Array) -> set[str]:
    """Returns the mark that a column uses, if it alone fits every value."""
    if not matches(values, r"^[^a-z]*[0-9][.,][0-9]").true_count:
        return set()
    bare, _ = split_units(values.filter(pc.invert(is_missing(values))))
    fitting = [decimal for decimal in MARKS if not fit(bare, decimal).false_count]
    if len(fitting) == 1 and pc.match_substring(bare, MARKS[fitting[0]]).true_count:
        return set(fitting)
    return set()


def _has_decimal_commas(table: Table) -> bool:
    if table.separator == "," and not table.typed_cells:
        return False
    return "comma" in clear_decimal_marks(table)


def _has_mostly_points(spellings: pa.Array) -> bool:
    with_one_point = matches(spellings, r"^[^,.]*\.[^,.]*$").true_count
    return bool(with_one_point > matches(spellings, ",").true_count)


def _in_one_unit(column: Column, spellings: pa.Array, *, digits: pa.Array, units: pa.Array) -> pa.Array:
    """Refuses a mixture of units, and turns percentages into fractions."""
    nonzero = matches(digits, "[1-9]").fill_null(False)  # 0 is 0 in any unit
    used_units = sorted(pc.unique(units.filter(nonzero)).to_pylist())
    mixes_signs = len(set(used_units) - {""}) > 1
    mixes_percentages = "%" in used_units and len(used_units) > 1
    if mixes_signs or mixes_percentages:
        examples = [spellings.filter(pc.and_(nonzero, pc.equal(units, unit)))[0] for unit in used_units]
        raise _fault(column, examples[-1], f'and "{examples[-2]}" are in different units. Write them alike.')
    if used_units != ["%"]:
        return digits
    # By the exponent, since 7/100 in floating point is not the 0.07 that a threshold names.
    scaled = pc.binary_join_element_wise(digits, "e-2", "")
    return pc.if_else(matches(scaled, NUMBER), scaled, None)


def _note_respelling(column: Column, spellings: pa.Array, numbers: pa.Array) -> None:
    respelled = pc.indices_nonzero(pc.not_equal(numbers, spellings).fill_null(False))
    if len(respelled):
        row = respelled[0].as_py()
        example = f"{spellings[row].as_py()} = {exact(float(numbers[row].as_py()))}"
        column.table.note(column, f"numbers were read as in {personal(example)}.")


def _doubt(column: Column, written: pa.Scalar) -> EvenhandError:
    return _fault(
        column,
        written,
        f"may have a decimal mark or a thousands separator. Give {option('decimal', 'point')} or"
        f" {option('decimal', 'comma')}.",
    )


def _fault(column: Column, written: pa.Scalar, problem: str) -> EvenhandError:
    """Returns an error at the first row with this spelling, or else the first that holds it."""
    text = column.values.cast(pa.string())
    row = pc.index(pc.utf8_trim_whitespace(text), str(written)).as_py()
    if row < 0:
        row = pc.index(pc.match_substring(text, str(written)), True).as_py()
    return column.table.fault(max(row, 0), f'in {column.name}, "{written}" {problem}')
