"""Every feature, through the page, Python and the command line, on small and large inputs."""

from pydoc_data.topics import topics

from benchmarks.interaction import full_context

GPT2 = "openai-community/gpt2"
TEXT = "\n".join(topics.values())  # half a megabyte of English that nothing here was tuned on
WORDS = topics["objects"].split()
CASES = {
    "`tiny`, 5 tokens": ("tiny", "the dog ran on the"),
    "`trained`, 48 tokens": ("trained", full_context("trained")),
    "GPT-2, 12 words": (GPT2, " ".join(WORDS[:12])),
    "GPT-2, 400 words": (GPT2, " ".join(WORDS[:400])),
}


def duration(ms: float) -> str:
    if ms >= 1000:
        return f"{ms / 1000:,.1f} s"
    return f"{ms:.0f} ms" if ms >= 10 else f"{ms:.2g} ms"


def print_table(title: str, columns: dict[str, dict[str, str]]) -> None:
    """As Markdown. Each column maps a feature to its figure."""
    features = dict.fromkeys(feature for column in columns.values() for feature in column)
    rows = [[title, *columns], ["---"] * (1 + len(columns))]
    rows += [[feature, *(column.get(feature, "") for column in columns.values())] for feature in features]
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", flush=True)
