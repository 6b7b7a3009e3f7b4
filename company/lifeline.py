import os
import signal
import threading


def stop_with_parent() -> None:
    """End this process group when the parent's end of stdin closes, as it does on `kill -9`."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
