"""What can be wrong with a question."""

from tinylm.errors import InputError
from tinylm.translation import translatable


class AnalysisError(InputError):
    wording = {  # noqa: RUF012
        "nothing_there": translatable("This pass has nothing at %(address)s to switch off."),
        "no_mlp": translatable("This model has no MLP, so it has no neurons."),
        "lengths_differ": translatable(
            "The second text has %(other)s tokens and the first has %(own)s. Patching needs the same number."
        ),
        "not_repeated": translatable("The head finder needs a text that ends with the same tokens twice."),
        "no_room_to_repeat": translatable("This model reads or knows too few tokens to repeat a sequence."),
        "not_one_token": translatable(
            "“%(typed)s” is not one token for this model. It reads it as: %(pieces)s"
        ),
        "unknown_token": translatable("This model has no token “%(typed)s”."),
    }
