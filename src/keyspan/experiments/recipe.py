"""A recipe: named data sets, and tables whose every cell is one measure of one system."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from keyspan.errors import InputError, KeyspanError
from keyspan.evaluation import measures_of
from keyspan.options import check_options
from keyspan.papers.generator.options import OBJECTIVES, pretraining_options
from keyspan.training import find_method

Settings = TypeVar("Settings")

_ADDING_UP = ("options", "pretrain_options")
_SLICE = re.compile(r"\d*:\d*(?::[1-9]\d*)?")


@dataclass(frozen=True)
class DataSet:
    path: list[str] = field(default_factory=list)
    lines: str = ":"  # a slice, such as "1::2"
    years: list[int] = field(default_factory=list)  # the first and the last
    gold_at_head: bool = False
    labels: bool = True
    embedded_keywords: str = ""
    text_field: list[str] = field(default_factory=list)
    title_field: str = ""
    id_field: str = ""
    keyphrase_field: str = ""
    input_format: str = ""
    encoding: str = ""
    sheet: list[str] = field(default_factory=list)
    header_row: int = -1  # found in the file
    without: list[str] = field(default_factory=list)  # data sets whose documents to leave out


@dataclass(frozen=True)
class System:
    """How a cell's predictions come about."""

    test: list[str] = field(default_factory=list)
    train: list[str] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)
    valid: list[str] = field(default_factory=list)
    method: str = ""
    model: str = ""  # to use as it is, or to train from
    peer: str = ""
    language: str = "en"
    options: dict[str, Any] = field(default_factory=dict)
    first: int = 0  # train on so many documents: the first ones,
    sample: int = 0  # or ones drawn by the seed
    folds: int = 0  # cross-validate on the test set, in place of `train`
    pretrain: list[str] = field(default_factory=list)  # objectives, one after the other
    pretrain_on: list[str] = field(default_factory=list)
    pretrain_valid: list[str] = field(default_factory=list)  # if not `valid`
    pretrain_options: dict[str, Any] = field(default_factory=dict)  # over `options`

    @property
    def data(self) -> list[str]:
        pretraining = [*self.pretrain_on, *self.pretrain_valid]
        return [*self.test, *self.train, *self.unlabelled, *self.valid, *pretraining]

    def options_for(self, objective: str) -> dict[str, Any]:
        """The options of one objective, less those meant for the cell's other stages."""
        others = {name for objective in self.pretrain for name in OBJECTIVES.get(objective, {})}
        others = others - OBJECTIVES.get(objective, {}).keys() | {"silver"}
        given = self.options | self.pretrain_options
        return {name: value for name, value in given.items() if name not in others}


@dataclass(frozen=True)
class Question:
    """What a cell shows."""

    protocol: str = "generation"
    measure: str = ""
    report: str = ""  # an entry of the training report, in place of a measure
    seeds: list[int] = field(default_factory=lambda: [0])


@dataclass(frozen=True)
class Row:
    name: str
    cells: dict[str, tuple[System, Question]]
    notes: dict[str, Any]


@dataclass(frozen=True)
class Table:
    title: str
    heading: str
    plot: str  # what the vertical axis shows, if the table is to be drawn
    curves: bool  # whether to draw each row's validation loss
    rows: list[Row]


@dataclass(frozen=True)
class Recipe:
    folder: Path
    data: dict[str, DataSet]
    tables: list[Table]


def read_recipe(path: Path) -> Recipe:
    """Everything is checked now, so that no mistake waits until the end of a long run."""
    try:
        top = tomllib.loads(path.read_text("utf-8-sig"))
        folder = path.parent / _take(top, "folder", ".")
        named: dict[str, Any] = _take(top, "data", {})
        data = {name: _data_set(name, _take(named, name, {})) for name in list(named)}
        for name, own in data.items():
            if any(other not in data or data[other].without for other in own.without):
                raise InputError(f"[data.{name}] can be without only sets that leave none out.")
        tables = _sections(top, "table")
        return Recipe(folder, data, [_table(table, top, data) for table in tables])
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path}: {error}. Mend the TOML, and save it as UTF-8.") from error
    except KeyspanError as error:
        raise InputError(f"{path}: {error.message}") from None


def _data_set(name: str, given: dict[str, Any]) -> DataSet:
    _check_keys(given, DataSet)
    data = _build(DataSet, given)
    if not data.path or len(data.years) not in (0, 2) or not _SLICE.fullmatch(data.lines):
        raise InputError(
            f'[data.{name}] needs a path. Give any lines as in "1::2", and years as [first, last].'
        )
    return data


def _table(table: dict[str, Any], top: dict[str, Any], data: Mapping[str, DataSet]) -> Table:
    title, heading, plot = (_take(table, key, "") for key in ("title", "heading", "plot"))
    curves = _take(table, "curves", False)
    sections, listed = _sections(table, "row"), _sections(table, "column")
    columns = {_take(column, "name", ""): column for column in listed}
    if len(columns) < len(listed):
        raise InputError(f"table {title!r} has two columns of one name. Give each its own.")
    rows = []
    for row in sections:
        name, notes = _take(row, "name", ""), _take(row, "notes", dict[str, Any]())
        try:
            if plot and not name.isdecimal():
                raise InputError("the rows of a plot are its x values. Name each with a number.")
            cells = {key: _cell([top, table, row, own], data) for key, own in columns.items()}
        except KeyspanError as error:
            raise InputError(f"table {title!r}, row {name!r}: {error.message}") from None
        rows.append(Row(name, cells, notes))
    return Table(title, heading, plot, curves, rows)


def _cell(layers: list[dict[str, Any]], data: Mapping[str, DataSet]) -> tuple[System, Question]:
    """Later layers win, and options add up."""
    given: dict[str, Any] = {}
    for layer in layers:
        added = {key: given.get(key, {}) | _take(dict(layer), key, {}) for key in _ADDING_UP}
        given |= layer | added
    _check_keys(given, System, Question)
    system, question = _build(System, given), _build(Question, given)
    for name in system.data:
        if name not in data:
            raise InputError(f"there is no [data.{name}]. Add it, or use: {', '.join(data)}.")
    if not system.test or not question.seeds or system.folds == 1:
        raise InputError("a cell needs a test set, a seed, and any folds to be 2 or more.")
    if not question.report and question.measure not in measures_of(question.protocol):
        raise InputError(
            f"{question.protocol} has no measure {question.measure!r}. "
            f"Choose one of: {', '.join(measures_of(question.protocol))}."
        )
    if (system.method or not system.model) and (system.train or system.folds):
        check_options(find_method(system.method or "ranker").OPTIONS, system.options)
    if system.pretrain and (system.method != "generator" or not system.pretrain_on):
        raise InputError('pretrain needs method = "generator", and a data set in pretrain_on.')
    for objective in system.pretrain:
        pretraining_options(objective, system.options_for(objective))
    return system, question


def _sections(parent: dict[str, Any], name: str) -> list[dict[str, Any]]:
    sections: list[Any] = _take(parent, name, [])
    if not sections or not all(isinstance(section, dict) for section in sections):
        raise InputError(f"a list of {name} sections is missing. Add one with double brackets.")
    return sections


def _take(section: dict[str, Any], key: str, default: Settings) -> Settings:
    return _checked(key, section.pop(key, default), type(default))


def _check_keys(given: Mapping[str, Any], *kinds: Any) -> None:
    known = [field.name for kind in kinds for field in fields(kind)]
    for key in given.keys() - known:
        raise InputError(f"unknown key {key!r}. Choose from: {', '.join(known)}.")


def _build(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    types = kind.__annotations__
    return kind(**{key: _checked(key, given[key], types[key]) for key in types if key in given})


def _checked(key: str, value: Any, kind: Any) -> Any:
    if get_origin(kind) is list:  # one item needs no brackets
        items = value if isinstance(value, list) else [value]
        return [_checked(key, item, get_args(kind)[0]) for item in items]
    plain = get_origin(kind) or kind
    if type(value) is not plain or (isinstance(value, int) and value < 0):
        wanted = {
            str: "a text",
            int: "a whole number from 0",
            bool: "true or false",
            list: "a list, or [[sections]]",
        }
        raise InputError(f"{key} is {value!r}. Give {wanted.get(plain, 'a section')}.")
    return value
