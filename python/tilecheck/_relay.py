"""The program that the binary starts as its adapter. It passes lines to and from the Python that has the code."""

import os
import sys
import threading
from multiprocessing.connection import Client

ADDRESS_VARIABLE = "TILECHECK_RELAY_ADDRESS"
KEY_VARIABLE = "TILECHECK_RELAY_KEY"


def main() -> None:
    connection = Client(os.environ[ADDRESS_VARIABLE], authkey=os.environ[KEY_VARIABLE].encode())

    def pass_replies() -> None:
        while True:
            sys.stdout.buffer.write(connection.recv_bytes())
            sys.stdout.buffer.flush()

    threading.Thread(target=pass_replies, daemon=True).start()
    for request in sys.stdin.buffer:
        connection.send_bytes(request)
    os._exit(0)  # an orderly exit would abort if the other thread were writing


if __name__ == "__main__":
    main()
