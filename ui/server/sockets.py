"""Sends each reply as soon as it is written."""

import gc
import socket
from contextlib import suppress
from functools import cache


@cache  # Once for each server: later connections inherit the option from the socket that listens.
def send_without_delay() -> None:
    """Streamlit leaves Nagle's algorithm on, so a picture can wait 40 ms for an earlier message's receipt.

    It has no setting for that and no way to reach its sockets, so they are found among Python's objects.
    """
    for found in gc.get_objects():
        if type(found) is socket.socket:
            with suppress(OSError):  # It is closed, or not TCP.
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
