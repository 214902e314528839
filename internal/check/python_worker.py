"""Compiles Python sources without running them.

A request is a line with a length, then that many bytes of UTF-8. The answer is one line: Python's
minor version, then the line, column and message of the error. Line 0 means that there is none.
Importing json would take longer than starting the interpreter.
"""
import sys
import warnings

ALLOW_TOP_LEVEL_AWAIT = 0x2000 if sys.version_info >= (3, 8) else 0


def check(source: bytes) -> "tuple[int, int, str]":
    try:
        compile(source.decode("utf-8", "replace"), "<edit>", "exec", ALLOW_TOP_LEVEL_AWAIT, True)
    except SyntaxError as error:
        return error.lineno or 1, error.offset or 1, error.msg
    except (MemoryError, RecursionError):
        return 1, 1, "too many levels"
    except ValueError as error:  # a NUL, before 3.12
        return 1, 1, str(error)
    return 0, 0, ""


warnings.simplefilter("ignore")
for header in sys.stdin.buffer:
    line, column, message = check(sys.stdin.buffer.read(int(header)))
    answer = "%d %d %d %s\n" % (sys.version_info[1], line, column, message[:1000].replace("\n", " "))
    sys.stdout.buffer.write(answer.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
