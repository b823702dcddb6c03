"""Download a checkpoint's files from the Hugging Face Hub, into the cache that its client keeps."""

from pathlib import Path

from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from tinylm.checkpoints.errors import CheckpointError

BY_STATUS = {401: "hub_unauthorised", 403: "hub_unauthorised", 404: "hub_not_found", 429: "hub_rate_limited"}


class Repository:
    def __init__(self, name: str) -> None:
        self.name = name
        self.commit: str | None = None  # the first file fixes it, so that all are of one version

    def download(self, file: str) -> Path | None:
        """Where the file now is, or None if the repository has none of that name."""
        if self.commit and (known := try_to_load_from_cache(self.name, file, revision=self.commit)):
            return Path(known) if isinstance(known, str) else None  # the cache also remembers what is absent
        try:
            path = Path(hf_hub_download(self.name, file, revision=self.commit))
        except errors.RemoteEntryNotFoundError:
            return None
        except (OSError, httpx.HTTPError, errors.HFValidationError) as error:
            raise self._explained(error, file) from error
        self.commit = path.parent.name
        return path

    def _explained(self, error: Exception, file: str) -> CheckpointError:
        # When the Hub fails, the client turns to its cache, and reports that the file is not there.
        not_cached = isinstance(error, errors.LocalEntryNotFoundError)
        cause = error.__cause__ if not_cached else error
        if isinstance(cause, errors.HfHubHTTPError):
            status = cause.response.status_code
            return CheckpointError(BY_STATUS.get(status, "hub_failed"), name=self.name, status=status)
        if isinstance(error, errors.HFValidationError):
            return CheckpointError("hub_not_found", name=self.name)
        if not_cached or isinstance(error, httpx.ConnectError | httpx.ProxyError):
            return CheckpointError("hub_unreachable", file=file)
        if isinstance(error, OSError) and error.strerror:  # such as a full disk
            return CheckpointError("unreadable_file", file=file, reason=error.strerror)
        return CheckpointError("download_cut", file=file)
