"""Has the server run the command that this file is named after, and ends as that command does.

It runs for every command, so it imports next to nothing.
"""

import marshal
import os
import socket
import sys

folder, _, name = sys.argv[0].rpartition("/")
arguments = [f"{sys.executable.rpartition('/')[0]}/{name}", *sys.argv[1:]]

with socket.socket(socket.AF_UNIX) as server, server.makefile("rwb") as channel:
    server.connect(f"{folder}/socket")
    socket.send_fds(server, [b"."], [0, 1, 2, os.open(".", os.O_RDONLY)])
    marshal.dump((arguments, dict(os.environ)), channel)
    channel.flush()
    status = marshal.load(channel)

if status is None:
    os.execv(arguments[0], arguments)
if status < 0:
    os.kill(os.getpid(), -status)
os._exit(status)
