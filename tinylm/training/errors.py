"""Why training cannot start, or cannot go on."""

from tinylm.errors import InputError
from tinylm.translation import translatable

WORDING = {
    "text_empty": translatable("%(name)s is empty: there is no text to learn from."),
    "text_not_plain": translatable("%(name)s is not plain text, but %(kind)s. Save it as a .txt file first."),
    "text_binary": translatable("%(name)s is not plain text: byte %(byte)s is a control code."),
    "text_not_utf8": translatable(
        "%(name)s is not UTF-8: the trouble starts on line %(line)s. Save it again with the encoding UTF-8."
    ),
    "text_utf16": translatable("%(name)s is UTF-16 or UTF-32, not UTF-8. Save it with the encoding UTF-8."),
    "text_too_large": translatable("%(name)s is too large: the limit is %(limit)s MB of text."),
    "text_blank": translatable("The text is empty: there is nothing to learn from."),
    "text_too_short": translatable(
        "The text is too short for a context of %(context)s: it has %(count)s tokens, and needs about "
        "%(needed)s. Add more text, or choose a shorter context."
    ),
    "setting_out_of_range": translatable("%(setting)s must be from %(low)s to %(high)s, not %(value)s."),
    "setting_unknown": translatable("%(setting)s must be one of %(known)s, not %(value)s."),
    "heads_do_not_divide": translatable(
        "A width of %(width)s cannot be shared equally among %(heads)s heads."
    ),
    "training_too_large": translatable(
        "Training at these sizes needs about %(needed)s MB of memory, and the limit is %(limit)s MB. "
        "Choose a smaller batch, context, width or vocabulary, or fewer layers."
    ),
    "snapshot_damaged": translatable("The saved training run is damaged, so it cannot be resumed."),
    "snapshot_too_new": translatable("The training run was saved by a newer version of tinylm."),
    "snapshot_other_text": translatable("The saved training run was made from another text."),
    "no_gradient": translatable(
        "The forward pass uses NumPy’s %(function)s, whose gradient tinylm does not know, so it cannot be "
        "trained. Write this line another way: %(line)s"
    ),
    "no_loss": translatable(
        "The loss is not a number even before the first step: the forward pass gives NaN or infinity."
    ),
    "diverged": translatable(
        "Training diverged at step %(step)s: the loss shot up instead of falling. The last good weights, "
        "from step %(kept)s, were kept. Try a learning rate below %(rate)s."
    ),
}


class TrainingError(InputError):
    """`code` is a key of this module's `WORDING`."""

    wording = WORDING


class Diverged(TrainingError):
    """The steps were so large that they made the model worse. The trainer holds the last good weights."""
