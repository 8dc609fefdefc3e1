"""Imports the slow libraries once, then forks for each launcher. It ends when its standard input closes."""

import atexit
import gc
import importlib.util
import logging
import marshal
import os
import runpy
import select
import signal
import socket
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

# The plugin is left out, so that --user-dir has to import it.
PRELOADED = (
    "fairseq_amr.cli.main",
    "fairseq",
    "ctranslate2",
    "scipy.optimize",
    "torch._dynamo",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
)
# Python and the libraries read variables with these prefixes as they load.
READ_AT_START = "PYTHON", "LANG", "LC_", "LD_", "HOME", "TMPDIR", "OMP_", "MKL_", "CUDA_", "CT2_", "HF_"
# These set up logging before they import fairseq, which otherwise does so itself.
LOGGING_FIRST = "fairseq-amr", "fairseq-train"


def read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(READ_AT_START)}


def serve(address):
    settings = read_at_start(os.environ)
    for module in PRELOADED:
        # transformers is an extra.
        if importlib.util.find_spec(module.partition(".")[0]):
            importlib.import_module(module)
    assert "fairseq_amr.plugin" not in sys.modules
    # No command should spend its time on collecting or finalising what the libraries made.
    for finalizer in list(weakref.finalize._registry):
        finalizer.atexit = False
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.create_server(address, family=socket.AF_UNIX)
    print("ready", flush=True)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as launcher:
            if not os.fork():
                try:
                    listener.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    answer(launcher, settings)
                finally:
                    os._exit(0)


def answer(launcher, settings):
    """Send the command's exit status, or None if only a new process would run it faithfully."""
    _, descriptors, _, _ = socket.recv_fds(launcher, 1, 4)
    with launcher.makefile("rb") as channel:
        arguments, environment = marshal.load(channel)
    if read_at_start(environment) != settings or any("/dev/fd/" in word for word in arguments):
        launcher.sendall(marshal.dumps(None))
        return
    if not (command := os.fork()):
        launcher.close()
        take_over(descriptors, arguments, environment)
        os._exit(run_script(arguments[0]))
    threading.Thread(target=kill_with, args=(launcher, command), daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])
    launcher.sendall(marshal.dumps(status))


def kill_with(launcher, command):
    launcher.recv(1)
    with suppress(ProcessLookupError):
        os.kill(command, signal.SIGKILL)


def take_over(descriptors, arguments, environment):
    *streams, folder = descriptors
    os.fchdir(folder)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for descriptor in descriptors:
        os.close(descriptor)
    os.environ.clear()
    os.environ.update(environment)
    script = Path(arguments[0])
    sys.argv[:], sys.path[0] = arguments, str(script.parent)
    if script.name in LOGGING_FIRST:
        logging.root.handlers.clear()
        logging.root.setLevel(logging.WARNING)
    # A command that forgets to seed these must not look repeatable.
    sys.modules["numpy"].random.seed()
    sys.modules["torch"].default_generator.seed()


def run_script(script):
    """Do what the interpreter does, short of taking the modules apart. Return the exit status."""
    status = 0
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError as error:
        print(f"Exception ignored in: {sys.stdout}\n{error!r}", file=sys.stderr)
        status = 120
    return status


if __name__ == "__main__":
    serve(sys.argv[1])
    os._exit(0)
