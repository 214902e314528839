"""Compiles Python sources without running them.

A request is a line with a length, then that many bytes of UTF-8. The answer is a line of JSON.
"""
import json
import sys
import warnings

ALLOW_TOP_LEVEL_AWAIT = 0x2000 if sys.version_info >= (3, 8) else 0


def check(source: bytes) -> dict:
    answer = {"minor": sys.version_info[1]}
    try:
        compile(source.decode("utf-8", "replace"), "<edit>", "exec", ALLOW_TOP_LEVEL_AWAIT, True)
    except SyntaxError as error:
        answer.update(line=error.lineno or 1, column=error.offset or 1, message=error.msg)
    except (MemoryError, RecursionError):
        answer.update(tooDeep=True)
    except ValueError as error:  # a NUL, before 3.12
        answer.update(line=1, column=1, message=str(error))
    return answer


warnings.simplefilter("ignore")
for header in sys.stdin.buffer:
    print(json.dumps(check(sys.stdin.buffer.read(int(header)))), flush=True)
