"""How each of our programs ends: with one message for a known fault, and never with a status that reads as a result."""

import errno
import sys
from collections.abc import Callable
from typing import NoReturn

from closecall import guard
from closecall.errors import BadInput, CannotFinish, describe
from closecall.signals import ForcedExit

_BAD_PATH = errno.ENAMETOOLONG, errno.ENOTDIR, errno.ELOOP  # a name that no file can have, wherever it was given


def run_program(main: Callable[[], int], aftermath: guard.Aftermath) -> NoReturn:
    """Exit with the status of `main`. `aftermath` is called if a user's code ends the process or hangs."""
    guard.arm(aftermath)
    guard.finish(_exit_status(main))


def _exit_status(main: Callable[[], int]) -> int:
    try:
        return main()
    except (BadInput, CannotFinish) as error:
        print(f"closecall: {error}", file=sys.stderr)
        return error.exit_status
    except SystemExit as error:
        if isinstance(error, ForcedExit) or not guard.came_from_users_code(error):
            return int(error.code or 0)
        print(f"closecall: your code ended the program: {describe(error)}", file=sys.stderr)
    except BaseException as error:
        if isinstance(error, OSError) and error.errno in _BAD_PATH and error.filename:
            print(f"closecall: {error.filename}: {error.strerror}", file=sys.stderr)
            return BadInput.exit_status
        sys.excepthook(*sys.exc_info())
    return CannotFinish.exit_status  # Python's own status, 1, would read as a failed gate
