"""Systems of linear equations."""

Matrix = list[list[complex]]


def solve(rows: Matrix) -> Matrix:
    """Gauss-Jordan elimination. The right-hand sides follow each row's coefficients."""
    for k in range(len(rows)):
        best = max((abs(row[k]), n) for n, row in enumerate(rows) if n >= k)[1]
        pivot = [value / rows[best][k] for value in rows[best]]
        rows[best] = rows[k]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return [row[len(rows) :] for row in rows]
