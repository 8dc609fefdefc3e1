"""Starting commands from a process that has imported torch and fairseq, which takes seconds each time.

Each command has a launcher of the same name. It hands its arguments, folder, environment and standard
streams to a server, which forks and runs the installed script. Recipes find the launchers on the PATH.

Forked commands share one hash seed and get no signal but a kill. A test that is about such things, or about
what a command imports, passes ``cold=True`` to ``run``. ``pytest --cold`` starts every command afresh.
"""

import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

COMMANDS = "fairseq-amr", "fairseq-train", "fairseq-generate", "fairseq-interactive", "fairseq-validate"
_HERE = Path(__file__).parent


class Launchers(ExitStack):
    """Within this context, the server starts at first use. Outside it, there are no launchers."""

    _environment = _folder = None
    _lock = threading.Lock()

    def open(self, environment):
        self._environment = dict(environment)
        self.callback(vars(self).update, _environment=None, _folder=None)
        return self

    def folder(self):
        with self._lock:
            if self._environment and not self._folder:
                self._folder = self._start()
        return self._folder

    def _start(self):
        # pytest's own folders can be too deep for the name of a socket.
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        launcher = f"#!{sys.executable} -IS\n{(_HERE / 'launcher.py').read_text('utf-8')}"
        for name in COMMANDS:
            (folder / name).write_text(launcher, "utf-8")
            (folder / name).chmod(0o755)
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [sys.executable, _HERE / "server.py", folder / "socket"]
        server = self.enter_context(subprocess.Popen(command, env=self._environment, text=True, **streams))
        output = "".join(iter(lambda: server.stdout.readline().removesuffix("ready\n"), ""))
        assert (folder / "socket").exists(), output
        return folder


launchers = Launchers()
