"""What a user should know about a result. It goes to the log, and so to standard error."""

import logging
from collections.abc import Iterable

log = logging.getLogger("ontosim")


def log_notices(notices: Iterable[str]) -> None:
    for notice in dict.fromkeys(notices):
        log.warning("%s", notice)
