"""Results are printed as rows of Markdown, to be pasted into docs/benchmarks/."""


def row(*cells: object) -> None:
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)
