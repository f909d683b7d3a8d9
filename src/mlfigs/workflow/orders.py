"""Asking the workshop for a job. Every job's process loads this, so it loads next to nothing."""

import json
import socket
from typing import NamedTuple

ADDRESS = "MLFIGS_WORKSHOP"  # The environment variable that holds its socket's path


class Order(NamedTuple):
    store: str
    key: str
    log: str
    threads: int


def placed(address: str, order: Order, streams: tuple[int, int] = (1, 2)) -> socket.socket:
    """The job writes to these streams, answers with its exit status, and ends if this is closed."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
        socket.send_fds(connection, [json.dumps(order).encode()], streams)
    except OSError:
        connection.close()
        raise
    return connection
