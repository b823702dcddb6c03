"""An edit to try on each stage. The reader guesses first, and the answer is whatever the model then does."""

import re
from typing import NamedTuple

from tinylm.rewriting import source_of
from tinylm.translation import translatable

ON_THE_PREDICTION = (
    translatable("Another token wins"),
    translatable("The same token, more likely"),
    translatable("The same token, less likely"),
    translatable("No change to speak of"),
)
ON_THE_WRITING = (
    translatable("What it writes by always taking the likeliest"),
    translatable("Something else"),
)

_LAST_RETURN = r"(?s)\A(.*\n +return )([^\n]*?)(  # [^\n]*)?\n\Z"


class Suggestion(NamedTuple):
    name: str
    function: str
    pattern: str
    replacement: str
    question: str
    reason: str  # holds for every model and text
    guesses: tuple[str, ...] = ON_THE_PREDICTION

    @property
    def choice(self) -> str:
        return f"guess.{self.name}"

    def source(self) -> str:
        return re.sub(self.pattern, self.replacement, source_of(self.function), count=1)


def _backwards(name: str, function: str) -> Suggestion:
    return Suggestion(
        name,
        function,
        _LAST_RETURN,
        r"\1(\2)[::-1]\n",
        translatable("Hand the model your tokens backwards. What becomes of its prediction?"),
        translatable("The model never sees your text, only these ids. It continues whatever it is handed."),
    )


def _straight(name: str, function: str) -> Suggestion:
    return Suggestion(
        name,
        function,
        r'(?s)("""\n).*',
        r"\1    return x\n",
        translatable("Let every neuron pass on its sum as it is. What becomes of the prediction?"),
        translatable(
            "Without the bend no neuron is ever off: one that should stay silent now speaks with the "
            "opposite sign. And two matrix products in a row can do no more than one."
        ),
    )


_ALL = (
    _backwards("words_backwards", "tokenizers.WordTokenizer.split"),
    _backwards("pieces_backwards", "tokenizers.SubwordTokenizer.split"),
    _backwards("bytes_backwards", "bytelevel.tokenizer.ByteLevelTokenizer.split"),
    Suggestion(
        "one_row",
        "forward.look_up",
        r"table\[ids\]",
        "table[ids * 0]",
        translatable("Give every token the first row of the table. What becomes of the prediction?"),
        translatable(
            "A token’s row is all that the model knows of it. With one row for all, any two texts of the "
            "same length get the same prediction."
        ),
    ),
    Suggestion(
        "no_places",
        "forward.embed",
        r"what \+ where",
        "what",
        translatable("Leave out where each token stands. What becomes of the prediction?"),
        translatable("Queries and keys can now say only what a token is. No head can ask for a place."),
    ),
    Suggestion(
        "no_turning",
        "parts.rotate",
        r"angles = ",
        "angles = 0 * ",
        translatable("Stop the clock hands, so that nothing is turned. What becomes of the prediction?"),
        translatable("Queries and keys can now say only what a token is. No head can ask for a place."),
    ),
    Suggestion(
        "no_scaling",
        "forward.attend",
        r"products / head_size\*\*0\.5",
        "products",
        translatable("Drop the scaling. What becomes of the prediction?"),
        translatable(
            "Larger scores make softmax hand more of the attention to the best match. A head that wanted one "
            "token gains by that, and one that wanted a blend loses."
        ),
    ),
    Suggestion(
        "no_mask",
        "forward.hide_future",
        r"np\.where\(later, -np\.inf, scores\)",
        "scores",
        translatable("Remove the mask, so that tokens can look ahead. What becomes of the prediction?"),
        translatable(
            "The last token has nothing after it, so the mask never hid anything from it. The earlier rows "
            "of the attention pattern do change. That can reach the prediction only through a later layer."
        ),
    ),
    Suggestion(
        "no_stream",
        "forward.attention_block",
        r"x \+ found",
        "found",
        translatable(
            "Keep only what attention found, and drop what was there. What becomes of the prediction?"
        ),
        translatable("Without the addition, a token keeps nothing of itself unless attention hands it back."),
    ),
    _straight("no_relu", "forward.relu"),
    _straight("no_gelu", "parts.gelu"),
    _straight("no_tanh_gelu", "parts.tanh_gelu"),
    _straight("no_silu", "parts.silu"),
    Suggestion(
        "doubled",
        "forward.unembed",
        r"x @ table\.mT",
        "2 * (x @ table.mT)",
        translatable("Double every logit. What becomes of the prediction?"),
        translatable("The order stays and every gap doubles, exactly as if you had halved the temperature."),
    ),
    Suggestion(
        "loaded_dart",
        "sampling.Sampler.choose",
        r"self\.dart\(position\)",
        "0.0",
        translatable("Make every dart land at 0. What will the model write when it draws at random?"),
        translatable("The likeliest token always lies first on the line. Only the dart was random."),
        ON_THE_WRITING,
    ),
)
SUGGESTIONS = {suggestion.name: suggestion for suggestion in _ALL}
