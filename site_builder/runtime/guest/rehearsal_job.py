"""Use the site as a reader would, and list the files of the modules that this took."""

import sys

import sitecustomize


def rehearse_site() -> None:
    sitecustomize.launch()

    from tinylm.lab.rehearsal import rehearse

    rehearse(sitecustomize.TEMPLATES)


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


rehearse_site()
rehearse_failure()
specs = [module.__spec__ for module in sys.modules.values() if type(module) is type(sys)]
with open("/out/files", "w") as listing:
    listing.write("\n".join(str(spec.origin) for spec in specs if spec and spec.has_location))
