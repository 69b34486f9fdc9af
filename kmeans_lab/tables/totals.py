"""Find the rows that sum up other rows, whatever they are called.

Any row can equal a sum by chance, so each match is weighed: evidence of 3 means about one chance
in a thousand. Long numbers, many columns and many terms all add to it.
"""

import numpy as np
from numpy.typing import NDArray

Amounts = NDArray[np.float64]  # (rows, columns), with 0 for a gap
HINT, ENOUGH, PROOF = 1.0, 3.0, 6.0  # evidence: worth a look; for a whole table; for part of one
SUM, MEAN = "the sum of other rows", "the mean of other rows"


def find_totals(amounts: Amounts) -> dict[int, str]:
    """The places of totals, subtotals and a closing row of means, each with what it is.

    >>> find_totals(np.array([[1, 2], [3, 4], [5, 9], [9, 15.0]]))
    {3: 'the sum of other rows'}
    """
    places = np.flatnonzero(amounts.any(axis=1))
    if len(places) < 4:
        return {}
    sample, unit = amounts[::-1][:: 1 + len(amounts) // 500], np.full(amounts.shape[1], 1e-7)
    for digits in range(6, -1, -1):  # each column's last decimal place: 0.01 for 12.34
        unit[(sample.round(digits) == sample).all(axis=0)] = 10.0**-digits
    rows, found = (amounts / unit).round(), {}
    if _mean_evidence(rows[places[:-1]]) > ENOUGH:  # above a total, it would spoil the sum
        found[int(places[-2])], places = MEAN, np.delete(places, -2)
    sums = _sums(rows[places])
    found |= dict.fromkeys(places[sums].tolist(), SUM)
    is_below_total, places = len(places) - 2 in sums, np.delete(places, sums)
    if _mean_evidence(rows[places]) > (0 if is_below_total else ENOUGH):
        found[int(places[-1])] = MEAN
    return found


def is_nearly_total(amounts: Amounts) -> bool:
    """Whether the last row is about the sum of the rest or more, as a total of deleted rows is."""
    last, rest = amounts[-1], amounts[:-1]
    is_large = abs(last) > 2 * abs(rest).max(axis=0, initial=0)
    share = rest.sum(axis=0) / np.where(is_large, last, np.inf)
    is_sorted = (np.diff(rest, axis=0) >= 0).all(axis=0)[is_large].any()  # so the largest is last
    is_near = (share > (0.5 if is_sorted else 0)) & (share < 1.5)
    return len(rest) >= 5 and bool(2 * is_near.sum() > max(2, int(np.count_nonzero(last))))


def _mean_evidence(rows: Amounts) -> float:
    """That the last row holds the means of the others, with gaps counted as 0 or left out."""
    row, data = rows[-1, rows[-1] != 0], rows[:-1, rows[-1] != 0]
    sums, terms = data.sum(axis=0), np.count_nonzero(data, axis=0)
    errors = np.minimum(abs(row - sums / terms.clip(1)), abs(row - sums / max(1, len(data))))
    if not ((errors <= 0.5) & (terms > 2)).all():
        return 0.0
    is_finer = (data % 10 == 0).all(axis=0) & (row % 10 != 0)  # it has one more decimal place
    return float((np.log10(data.std(axis=0).clip(1)) + np.where(is_finer, 2, 0)).sum())


def _evidence(rows: Amounts, sums: Amounts, squares: Amounts, terms: Amounts) -> Amounts:
    """That each row is a sum of `terms` numbers, whose squares add up to `squares`."""
    size, error, filled = abs(rows), abs(rows - sums), np.count_nonzero(rows, axis=1)
    is_equal = (size > 0) & (error <= np.minimum(np.sqrt(terms), size / 100) + size * 1e-9)
    beyond = abs(size - np.sqrt(squares))  # about 0 if the row only repeats one large term
    odds = beyond / (1 + 2 * error) * size**2 * terms / squares.clip(1)
    evidence = np.log10(odds, where=is_equal & (odds > 0.1), out=np.zeros_like(size)).sum(axis=1)
    # Rates and prices are not added up, so some columns may differ. But each is another chance.
    equal = is_equal.sum(axis=1)
    return evidence - np.minimum(filled - equal, equal * np.log10(1 + 2 * filled))


def _sums(rows: Amounts) -> list[int]:
    """One row that is the sum of all the others; or else subtotals, and perhaps their sum."""
    evidence = _evidence(rows, *(x.sum(axis=0) - x for x in (rows, rows**2, rows != 0)))
    evidence[1:-1] -= HINT  # a total is seldom in the middle
    evidence[-1] += HINT / 2  # and most often at the end
    if evidence.max() > ENOUGH:
        return [int(evidence.argmax())]
    places = np.arange(len(rows))
    for order in (places, places[::-1], places[1:], places[-2::-1]):  # up or down; past a total
        ends, weight = _subtotals(rows[order])
        if ends and weight > (ENOUGH if ends[-1] >= 0.8 * len(order) - 1 else PROOF):
            rest = np.delete(places, order[ends])
            return [*order[ends], *rest[_sums(rows[rest])]] if len(rest) > 2 else []
    return []


def _subtotals(rows: Amounts) -> tuple[list[int], float]:
    """Where groups end, for as long as each ends in its own sum, and the evidence for them all."""
    ends, weight, start, reach = [], 0.0, 0, len(rows)
    while len(group := rows[start : start + reach]) > 1:
        above = (x[:-1].cumsum(axis=0) for x in (group, group**2, group != 0))
        evidence = _evidence(group[1:], *above)
        evidence[0] = HINT if (group[0] == group[1]).all() else 0  # a group of one, or a mere twin
        if evidence.max() >= HINT:
            ends.append(start + 1 + int(evidence.argmax()))
            weight, start, reach = weight + evidence.max() - HINT, ends[-1] + 1, 16
        elif start + reach >= len(rows):
            break
        else:
            reach *= 4
    return ends, weight
