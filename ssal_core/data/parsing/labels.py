"""Read labels from a column of 0/1, true/false or type names."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ssal_core.data import limits
from ssal_core.data.parsing.cells import MISSING, Column, distinct, to_strings
from ssal_core.data.series import UNLABELLED, UNTYPED, Labels

# Beside type names, `None` is a word for "no anomaly".
BLANK = {*MISSING, "-999", "-9999"} - {"none"}
NORMAL = {*BLANK, "none", "0", "false", "f", "no", "n", "normal", "nominal", "ok", "good", "benign"}
NORMAL |= {"falsch", "faux", "falso", "nein", "non"}  # as spreadsheets in other languages save it
NORMAL |= {"正常", "정상", "норма"}
ANOMALOUS = {"1", "true", "t", "yes", "y", "x", "anomaly", "anomalous", "abnormal"}
ANOMALOUS |= {"wahr", "vrai", "verdadero", "ja", "oui", "異常", "异常", "이상", "аномалия"}


def _spelling(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip()


@lru_cache(maxsize=1024)
def _word(cell: str) -> str:
    word = _spelling(cell).lower().rstrip(".")
    whole, _, decimals = word.replace(",", ".").partition(".")
    return word if decimals.strip("0") else whole


def type_named(cell: str) -> str:
    """The anomaly type that a label stands for, or "" for normal."""
    word = _word(cell)
    return "" if word in NORMAL else UNTYPED if word in ANOMALOUS else _spelling(cell)


def is_binary(column: Column) -> bool:
    cells, _ = distinct(column)
    return all(_word(cell) == "-1" or type_named(cell) in ("", UNTYPED) for cell in cells)


def is_measurement(column: Column) -> bool:
    """A temperature anomaly of 0.37 is no label, whatever its column is called."""
    cells = to_strings(column[:2000]).unique().to_pylist()
    words = [_word(cell).replace(",", ".").lstrip("-") for cell in cells]
    numbers = [word for word in words if word.replace(".", "", 1).isdigit()]
    return len(numbers) > 50 or sum("." in word for word in numbers) > len(words) / 2


def read_labels(column: Column, one_is_normal: bool = False) -> Labels:
    """A blank cell is `UNLABELLED`."""
    cells, index = distinct(column)
    words = [_word(cell) for cell in cells]
    types = [type_named(cell) for cell in cells]
    if one_is_normal or set(words) - set(MISSING) == {"-1", "1"}:  # as in scikit-learn
        types = ["" if name == UNTYPED else UNTYPED for name in types]
    labels = labels_from(types, index)
    labels.codes[np.array([word in BLANK for word in words], dtype=bool)[index]] = UNLABELLED
    return labels


def says_normal(column: Column) -> bool:
    """Whether some cell does. Then a blank beside it cannot mean normal too."""
    words = set(map(_word, distinct(column)[0])) - BLANK - {"none"}
    return words == {"-1", "1"} or not words.isdisjoint(NORMAL)


def labels_from(names: Sequence[str], index: np.ndarray) -> Labels:
    """Point `i` has the type `names[index[i]]`, where "" is normal."""
    types = sorted(set(names) - {""})
    limits.check(len(types), limits.TYPES, "anomaly types; is --label the right column")
    code = {name: number for number, name in enumerate(["", *types])}
    codes = np.array([code[name] for name in names], dtype=np.int16)[index]
    return Labels(codes, tuple(types) or (UNTYPED,))


def with_types(labels: Labels, column: Column) -> Labels:
    """Name the anomalous rows after a second column."""
    cells, index = distinct(column.filter(labels.anomalous))
    named = labels_from([_spelling(cell) or UNTYPED for cell in cells], index)
    codes = labels.codes.copy()
    codes[labels.anomalous] = named.codes
    return Labels(codes, named.types)


def with_type(labels: Labels, where: np.ndarray, name: str) -> Labels:
    """Give a further type to the rows `where` that are not anomalous already."""
    index = np.where(where & ~labels.anomalous, len(labels.types) + 1, labels.codes.clip(0))
    typed = labels_from(["", *labels.types, name], index)
    typed.codes[~labels.known & ~where] = UNLABELLED
    return typed
