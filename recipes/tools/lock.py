"""Lock an open file of the calling shell, and print MESSAGE if that means waiting: lock.py FD MESSAGE

macOS has no flock command.
"""

import fcntl
import signal
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)
descriptor = int(sys.argv[1])
try:
    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
except BlockingIOError:
    print(sys.argv[2], file=sys.stderr)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
except OSError as error:
    # Some cluster file systems are mounted without locks.
    print(f"this folder has no locks ({error.strerror}); run one recipe at a time in it", file=sys.stderr)
