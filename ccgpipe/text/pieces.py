"""The points at which to cut a sentence that is too long to parse whole."""

from collections.abc import Sequence

_CUT_AFTER = {".": 4, "?": 4, "!": 4, ";": 4, ":": 3, "--": 3, "...": 3, ",": 2}
_CUT_BEFORE = frozenset(["and", "but", "or", "because", "although", "while", "whereas", "so"])


def cut_points(forms: Sequence[str], limit: int) -> list[int]:
    """Boundaries from 0 to len(forms), at most `limit` apart, at the strongest punctuation within reach."""
    if len(forms) <= limit:
        return [0, len(forms)]

    def strength(point: int) -> tuple[int, int]:
        return _CUT_AFTER.get(forms[point - 1], 0) + (forms[point] in _CUT_BEFORE), point

    points = [0]
    while len(forms) - points[-1] > limit:
        start = points[-1]
        points.append(max(range(start + limit // 4 + 1, start + limit + 1), key=strength))
    return [*points, len(forms)]
