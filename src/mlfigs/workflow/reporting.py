"""How a job's process tells of a failure."""

import sys
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path

from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, InputError


def exit_status(log: Path, step: str, action: Callable[[], int | None]) -> int:
    """An action's exit status, with the cause of any failure on stderr and in the log."""
    message = ""
    try:
        status = action() or 0
    except InputError as error:
        status, message = EXIT_BAD_INPUT, error.report() + "\n"
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    except (OSError, MemoryError, BrokenExecutor) as error:
        reason = f"{step} failed: {str(error) or 'out of memory'}"
        print(InputError(reason).report(), file=sys.stderr)
        status = 1
    except Exception:
        status, message = 1, traceback.format_exc()
    sys.stderr.write(message)
    with log.open("a", encoding="utf-8") as file:
        file.write(message)
    return status
