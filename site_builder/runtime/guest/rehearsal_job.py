"""Use the site as a reader would, and note which files Python needed: to boot, and in all."""

import sys


def loaded_files() -> str:
    specs = [vars(module).get("__spec__") for module in sys.modules.values() if type(module) is type(sys)]
    return "\n".join(spec.origin for spec in specs if spec and spec.has_location)


def save(name: str, text: str) -> None:
    with open(f"/out/{name}", "w") as file:
        file.write(text)


def rehearse_site() -> None:
    import launcher

    launcher.install("/job/site")
    launcher.launch()

    from tinylm.lab.session import rehearse

    rehearse(launcher.TEMPLATES)


def rehearse_failure() -> None:
    """Reporting an error imports modules that success never does."""
    import traceback
    import warnings

    import jinja2.debug  # noqa: F401

    warnings.formatwarning("", RuntimeWarning, __name__, 1)
    for mistake in ["sys.pth", "(", "import numpy; repr(numpy.ones(2)); numpy.ones(2) @ numpy.ones(3)"]:
        try:
            exec(mistake)
        except Exception:
            traceback.format_exc()


save("boot", loaded_files())
rehearse_site()
rehearse_failure()
save("all", loaded_files())
