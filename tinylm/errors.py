"""Errors that name their cause by a code and values, so that a page can word them in any language."""

from tinylm.translation import gettext, translatable

WORDING = {
    "unknown_model": translatable("There is no model called “%(name)s”. The models are: %(known)s."),
    "no_tokens": translatable("There are no tokens to read: the model needs at least one."),
    "over_context": translatable("%(count)s tokens are more than the %(context)s that this model can read."),
    "ids_not_whole": translatable("Token ids must be a list of whole numbers, such as `encode` returns."),
    "unknown_id": translatable("There is no token with id %(id)s: ids run from 0 to %(last)s."),
    "unknown_weight": translatable("This model has no weight at %(address)s."),
    "unknown_result": translatable("The forward pass has no result called “%(name)s”."),
    "no_such_part": translatable("There is no %(axis)s %(index)s: they run from 0 to %(last)s."),
    "needs_whole": translatable("%(name)s must be a whole number, not %(value)s."),
    "negative": translatable("%(name)s must be 0 or more, not %(value)s."),
    "needs_number": translatable("%(name)s must be a finite number, not %(value)s."),
    "needs_string": translatable("%(name)s must be a string, not %(value)s."),
    "needs_list": translatable("%(name)s must be a list, not %(value)s."),
    "needs_parts": translatable(
        "%(name)s must hold parts such as `interventions.head` returns, not %(value)s."
    ),
    "needs_model": translatable("%(name)s must be a model, such as `tinylm.load` returns, not %(value)s."),
    "needs_hook": translatable("%(name)s must be a function of a name and a value, not %(value)s."),
    "bad_hook_result": translatable("The hook returned %(value)s for “%(name)s”, whose shape is %(shape)s."),
    "bad_edit": translatable("%(name)s must look like %(example)s, not %(value)s."),
    "bad_logits": translatable("No token can be chosen, because some logits are NaN."),
    "tokenizer_not_json": translatable("tokenizer.json is cut short, or is not JSON, at line %(line)s."),
    "tokenizer_mangled": translatable("tokenizer.json is damaged (at “%(part)s”)."),
    "tokenizer_unsupported": translatable("tinylm cannot run a tokenizer whose %(setting)s is %(value)s."),
    "not_a_number": translatable("“%(typed)s” is not a number. Try something like 0.5 or −2."),
    "no_number": translatable("Type a number, such as 0.5 or −2."),
    "ambiguous_comma": translatable("“%(typed)s” could mean %(whole)s or %(fraction)s. Type one of those."),
    "out_of_range": translatable("%(typed)s is out of range: choose a number from %(low)s to %(high)s."),
    "not_whole": translatable("%(typed)s is not a whole number."),
    "bad_temperature": translatable("The temperature must be 0 or more, not %(value)s."),
    "bad_top_k": translatable("Top-k must be 1 or more, not %(value)s."),
    "bad_top_p": translatable("Top-p must be from 0 to 1, not %(value)s."),
    "link_mangled": translatable("This link is damaged (at “%(part)s”), so it was not opened."),
    "link_too_long": translatable("This link is over %(limit)s characters long, so it was not opened."),
    "places_too_long": translatable("The figures hold too much text of their own. Start one of them over."),
    "link_too_new": translatable("This link was made by a newer version of tinylm, so it was not opened."),
    "link_cut_short": translatable("The end of this link is missing, so it was not opened."),
    "file_needed": translatable(
        "This link’s weights are in the sender’s file %(name)s. Without it, you see the original weights."
    ),
    "file_wrong": translatable("That file holds other weights than this link names. Look for %(name)s."),
    "file_empty": translatable("That file is empty, so it was not opened."),
    "file_too_large": translatable("That file is over %(limit)s bytes, too large for a saved experiment."),
    "file_foreign": translatable("That file is not an experiment saved by tinylm, so it was not opened."),
    "file_broken": translatable("That file is damaged or cut short at line %(line)s, so it was not opened."),
    "file_mangled": translatable("That file is damaged (at “%(part)s”), so it was not opened."),
    "file_too_new": translatable("That file was saved by a newer version of tinylm, so it was not opened."),
    "no_numbers": translatable("This figure has no numbers to save at the moment."),
    "unknown_figure": translatable("There is no figure called “%(name)s”. The figures are: %(known)s."),
    "cannot_show": translatable("Figures can draw “%(name)s” with other weights, but not with other parts."),
    "text_too_long": translatable("That text was too long: only its last %(limit)s characters were kept."),
    "code_too_long": translatable("That code is over %(limit)s characters long."),
    "unknown_function": translatable("There is no function called “%(name)s” that can be rewritten."),
    "function_missing": translatable("The code must still define a function called “%(name)s”."),
    "too_many_parts": translatable("No more than %(limit)s parts can be switched off at once."),
    "too_many": translatable("An experiment holds at most %(limit)s of these. Reset it to start again."),
    "finished": translatable("The model has finished. Step back, or change the text, to go on."),
    "written_enough": translatable("The model has written %(limit)s tokens. Change the text to start again."),
}
LONGEST_QUOTE = 400  # characters


def quotable(value: object) -> object:
    """A damaged file may put anything in a message: a megabyte, or half an emoji, which cannot be printed."""
    text = str(value).encode(errors="replace").decode()
    if len(text) > LONGEST_QUOTE:
        return f"{text[: LONGEST_QUOTE // 2]}…{text[-LONGEST_QUOTE // 2 :]}"
    return value if text == str(value) else text


class InputError(ValueError):
    """Something that tinylm was given cannot be used. `code` is a key of the class's `wording`."""

    wording = WORDING

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = {name: each if name == "known" else quotable(each) for name, each in values.items()}

    def __str__(self) -> str:
        return self.wording[self.code] % self.values

    def translated(self) -> str:
        return gettext(self.wording[self.code]) % self.values
