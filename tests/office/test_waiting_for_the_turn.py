import gc
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from office.transactions import writing


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite waits inside this process.")
def test_a_waiting_writer_holds_up_no_thread_that_collects_its_old_cursor(transactional_db):
    has_garbage = threading.Event()

    def write():
        garbage = [connection.cursor()]
        garbage[0].execute("SELECT 1 UNION SELECT 2")
        garbage.append(garbage)
        del garbage
        has_garbage.set()
        with closing(connection), writing():
            return "written"

    gc.disable()
    try:
        with (
            closing(sqlite3.connect(connection.settings_dict["NAME"])) as other,
            ThreadPoolExecutor() as pool,
        ):
            other.execute("BEGIN IMMEDIATE")
            writer = pool.submit(write)
            has_garbage.wait()
            time.sleep(0.3)
            gc.collect()
            other.rollback()
            # It would have given up, had the collector waited for it.
            assert writer.result() == "written"
    finally:
        gc.enable()
