"""Numbers as people write them: with decimal commas, separators, percentages and currencies."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import exact, personal

NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
MARKS = {"point": ".", "comma": ","}
UNIT = r"\p{Sc}|%|USD|EUR|GBP|CHF"
SAMPLE_ROWS = 2_000


def plainly(column: Column, spellings: pa.Array) -> pa.Array:
    """Some of a column's text, each number as Python writes it and anything else null.

    A column is read one way throughout. Where it could be read two ways, it is refused.
    """
    table, told = column.table, conventions.current().decimal
    plain = _matches(spellings, NUMBER)
    if not plain.false_count and (told or table.decimal) == "point" and not _has_commas(table):
        return spellings
    bare, units = _without_units(spellings)
    fits = {name: _matches(bare, _pattern(mark)) for name, mark in MARKS.items()}
    either = pc.or_(*fits.values())
    if either.true_count <= either.false_count:  # text, whatever some of it looks like
        return pc.if_else(plain, spellings, None)
    complete = [name for name in MARKS if fits[name].true_count == either.true_count]
    if told and not (table.typed_cells and complete == ["point"]):
        decimal: str = told
    elif len(complete) == 2:
        decimal = _settle(column, spellings.filter(pc.and_(either, _matches(bare, "[.,]"))))
    elif (
        complete == ["comma"]
        and table.separator == ","
        and _mostly_points(spellings)
        and not table.typed_cells
    ):
        raise _doubt(column, spellings.filter(pc.invert(plain))[0])
    elif complete or either.false_count:
        decimal = max(fits, key=lambda name: fits[name].true_count)
    else:
        examples = [spellings.filter(pc.invert(fits[name]))[0] for name in MARKS]
        rare = min(range(2), key=lambda side: list(fits.values())[side].false_count)
        raise _fault(
            column,
            examples[rare],
            f'and "{examples[1 - rare]}" have different decimal marks. Write them alike.',
        )
    digits = pc.replace_substring_regex(bare, f"[ '{',' if decimal == 'point' else '.'}]", "")
    digits = pc.if_else(fits[decimal], pc.replace_substring(digits, ",", "."), None)
    found = _with_units(column, spellings, digits, units)
    if (
        len(changed := pc.indices_nonzero(pc.not_equal(found, spellings).fill_null(False)))
        and not fits[decimal].false_count
    ):
        written, read = spellings[changed[0].as_py()].as_py(), float(found[changed[0].as_py()].as_py())
        table.note(column, f"numbers were read as in {personal(f'{written} = {exact(read)}')}.")
    return found


def unmistakable(number: str) -> str:
    """A true number as text in which the point cannot be taken for a thousands separator."""
    return number + "e0" * bool(re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", number))


def as_written(table: Table, text: pa.Array) -> pa.Array:
    """Undoes `unmistakable`, for ids and categories."""
    return pc.replace_substring_regex(text, r"^(-?[0-9]+\.[0-9]{3})e0$", r"\1") if table.typed_cells else text


def _matches(values: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(values, pattern)


def _pattern(mark: str) -> str:
    separators = (re.escape(each) for each in " '" + ".,".replace(mark, ""))
    grouped = "|".join(f"[1-9][0-9]{{0,2}}({each}[0-9]{{3}})+" for each in separators).replace("\\ ", " ")
    lakhs = "|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}" * (mark == ".")
    return (
        rf"^[+-]?(({grouped}{lakhs})(\{mark}[0-9]*)?|([0-9]+\{mark}?[0-9]*|\{mark}[0-9]+)([eE][+-]?[0-9]+)?)$"
    )


def _without_units(spellings: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The signed digits, and whatever currency or percent sign stood beside them."""
    text = spellings
    if pc.string_is_ascii(text).false_count:
        text = pc.utf8_normalize(text, "NFKC")
        for letter in set("".join(text.filter(_matches(text, r"[^\P{Nd}0-9]")).to_pylist())):
            text = pc.replace_substring(text, letter, str(unicodedata.decimal(letter, letter)))
        text = pc.replace_substring(pc.replace_substring_regex(text, "[−–]", "-"), "’", "'")
    units = pc.struct_field(pc.extract_regex(text, f"(?P<unit>{UNIT})"), 0).fill_null("")
    if _matches(text, f"{UNIT}|[(-]").true_count:
        for old, new in (
            (r"^\((.*[0-9].*)\)$", r"-\1"),  # as accountants write a loss
            (rf"^([+-]?) ?(?:{UNIT}) ?(.*)$|^(.*?) ?(?:{UNIT})$", r"\1\2\3"),
            (r"^([0-9][0-9.,]*)-$", r"-\1"),
        ):
            text = pc.replace_substring_regex(text, old, new)
    return text, units


def _with_units(column: Column, spellings: pa.Array, digits: pa.Array, units: pa.Array) -> pa.Array:
    amounts = _matches(digits, "[1-9]").fill_null(False)  # 0 is 0 in any unit
    found = pc.unique(units.filter(amounts)).to_pylist()
    if len(set(found) - {""}) > 1 or ("%" in found and len(found) > 1):
        first, second = (
            spellings.filter(pc.and_(amounts, pc.equal(units, unit)))[0] for unit in sorted(found)[-2:]
        )
        raise _fault(column, second, f'and "{first}" are in different units. Write them alike.')
    if found != ["%"]:
        return digits
    # By the exponent, since 7/100 in floating point is not the 0.07 that a threshold names.
    scaled = pc.binary_join_element_wise(digits, "e-2", "")
    return pc.if_else(_matches(scaled, NUMBER), scaled, None)


def _settle(column: Column, doubtful: pa.Array) -> str:
    """1,234 and 1.234 go by the kind of file and the table's other columns, where those agree."""
    if not len(doubtful):
        return "point"
    table, dotted, shown = column.table, "." in str(doubtful[0]), _marks_in(column.table)
    if table.typed_cells:  # whose true numbers say nothing of its text
        return "comma" if "comma" in shown else "point"
    if table.separator == ";" and len(shown) == 1:
        table.note(column, f"the decimal mark was taken to be a {min(shown)}, as in other columns.")
        return min(shown)
    if table.separator != ";" and "comma" not in shown and (dotted or shown or table.separator == ","):
        return "point"
    if table.separator == "," and dotted:
        return "point"
    raise _doubt(column, doubtful[0])


def _doubt(column: Column, written: pa.Scalar) -> EvenhandError:
    return _fault(
        column,
        written,
        f"may have a decimal mark or a thousands separator. Give {option('decimal', 'point')} or comma.",
    )


def _marks_in(table: Table) -> set[str]:
    """The decimal marks of the columns that leave no doubt."""
    if "marks" not in table.learned:
        table.learned["marks"] = marks = set()
        for values in (each[:SAMPLE_ROWS] for each in table.values if pa.types.is_string(each.type)):
            if _matches(values, r"^[^a-z]*[0-9][.,][0-9]").true_count:
                bare, _ = _without_units(values.filter(pc.invert(is_missing(values))))
                fitting = {
                    name for name, mark in MARKS.items() if not _matches(bare, _pattern(mark)).false_count
                }
                used = {name for name in fitting if _matches(bare, re.escape(MARKS[name])).true_count}
                marks |= used if len(fitting) == 1 else set()
    return set(table.learned["marks"])


def _mostly_points(spellings: pa.Array) -> bool:
    return bool(_matches(spellings, r"^[^,.]*\.[^,.]*$").true_count > _matches(spellings, ",").true_count)


def _has_commas(table: Table) -> bool:
    return (table.typed_cells or table.separator != ",") and "comma" in _marks_in(table)


def _fault(column: Column, written: pa.Scalar, problem: str) -> EvenhandError:
    rows = pc.indices_nonzero(
        pc.match_substring(column.values.cast(pa.string()), str(written)).fill_null(False)
    )
    return column.table.fault(rows[0].as_py() if len(rows) else 0, f'in {column.name}, "{written}" {problem}')
