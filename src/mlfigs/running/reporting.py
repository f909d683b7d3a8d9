"""How a job's process tells of a failure."""

import sys
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TextIO

from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, InputError


def exit_status(log: Path, rule: str, action: Callable[[], object]) -> int:
    try:
        action()
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:
        return reported(error, log, rule, sys.stderr)
    finally:
        log.touch()
    return 0


def reported(error: Exception, log: Path, rule: str, errors: TextIO) -> int:
    """Its exit status. The log gets no failure of the machine, which would pass for bad input."""
    if isinstance(error, OSError | MemoryError | BrokenExecutor):
        print(InputError(f"{rule} failed: {str(error) or 'out of memory'}").report(), file=errors)
        return 1
    if isinstance(error, InputError):
        status, message = EXIT_BAD_INPUT, error.report() + "\n"
    else:
        status, message = 1, "".join(traceback.format_exception(error))
    errors.write(message)
    with log.open("a", encoding="utf-8") as file:
        file.write(message)
    return status
