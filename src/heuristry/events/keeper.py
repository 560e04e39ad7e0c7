"""Runs the private server, and stops it when no command uses it, even if the last was killed.

Usage: keeper.py USERS_LOCK SERVER_LOCK_FD COMMAND...
"""

import fcntl
import os
import subprocess
import sys
import threading


def main(users_lock: str, server_lock: str, *command: str) -> None:
    if os.fork():  # Outlive the command that started us.
        return
    server = subprocess.Popen(command, pass_fds=[int(server_lock)])

    def stop_when_unused() -> None:
        fcntl.flock(os.open(users_lock, os.O_RDWR), fcntl.LOCK_EX)
        server.terminate()

    threading.Thread(target=stop_when_unused, daemon=True).start()
    server.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
