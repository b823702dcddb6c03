"""Ways to ask a hand-set model what it predicts, whole or with a part switched off."""

from tinylm.forward import softmax


def chances(model, text, hook=None):
    """Each possible next piece with its probability, likeliest first."""
    shares = softmax(model.run(model.tokenizer.encode(text), hook)["logits"][-1]).tolist()
    return dict(sorted(zip(model.tokenizer.vocabulary, shares, strict=True), key=lambda pair: -pair[1]))


def likeliest(model, text, hook=None):
    return next(iter(chances(model, text, hook)))


def without(result, part=...):
    """A hook that zeroes one result, or one slice of it."""

    def hook(name, value):
        if name == result:
            value = value.copy()
            value[part] = 0
        return value

    return hook
