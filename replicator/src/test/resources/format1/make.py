#!/usr/bin/python3
"""Wrote directory.zip and backup.zip, with the jar of commit b83747c. Never replace them with another jar's output.

Usage: make.py JAR PORT. PORT is that of an empty MySQL 9 on loopback whose root has no password. Needs PyMySQL.
"""
import base64, json, socket, subprocess, sys, tempfile, threading, time, urllib.request, zipfile
from pathlib import Path

import pymysql

HERE, JAR, PORT = Path(__file__).parent, sys.argv[1], int(sys.argv[2])
RELAY, MYSQL, HTTP, METRICS = range(PORT + 1, PORT + 5)
TABLES = """[{name: format1.polled, mode: cursor, cursor: version}, {name: format1.replaced, mode: full},
 {name: format1.ledger, history: true}, {name: format1.customers, exclude_columns: [secret]}, format1.*]"""
stalling = threading.Event()


def pump(source, target):
    """Swallows the SELECT of a table's last key range, which leaves its copy unfinished."""
    while data := source.recv(65536):
        if not (stalling.is_set() and b"`id` >= 750000" in data):
            target.sendall(data)


def relay(listener):
    while True:
        client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", PORT))
        for ends in (client, server), (server, client):
            threading.Thread(target=pump, args=ends, daemon=True).start()


def connect(database=None):
    return pymysql.connect(host="127.0.0.1", port=PORT, user="root", database=database, autocommit=True).cursor()


def play(script, database="format1"):
    cursor = connect(database)
    for statement in (HERE / script).read_text().splitlines():
        cursor.execute(statement)
    time.sleep(4)


def call(method, path, body=None):
    login = {"Authorization": "Basic " + base64.b64encode(b"format1:format1").decode(), "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    return urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{HTTP}{path}", data, login, method=method)).read()


root = connect()
root.execute("CREATE USER format1 IDENTIFIED BY 'format1'")
root.execute("GRANT SELECT, SHOW VIEW, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO format1")
# One log-in over TLS lets the later ones pass in the clear, where the relay can read them.
pymysql.connect(host="127.0.0.1", port=PORT, user="format1", password="format1", ssl={"check_hostname": False}).close()
threading.Thread(target=relay, args=(socket.create_server(("127.0.0.1", RELAY)),), daemon=True).start()
play("1-before-start.sql", None)
with tempfile.TemporaryDirectory() as data:
    sidecar = subprocess.Popen(["java", "-XX:ActiveProcessorCount=4", "-jar", JAR, "run", "--data", data, "--tables", TABLES,
                                "--source", f"mysql://format1:format1@127.0.0.1:{RELAY}/format1?ssl-mode=DISABLED",
                                "--mysql-port", str(MYSQL), "--http-port", str(HTTP), "--metrics-port", str(METRICS)])
    try:
        while subprocess.run(["curl", "-sf", f"http://127.0.0.1:{METRICS}/readyz"]).returncode and sidecar.poll() is None:
            time.sleep(1)
        play("2-while-streaming.sql")
        call("PATCH", "/v1/settings", {"drift": "skip"})
        stalling.set()
        call("POST", "/v1/resync", {"tables": ["format1.resynced"]})
        time.sleep(4)
        play("3-during-resync.sql")
        play("4-prepared.sql")
        (HERE / "backup.zip").write_bytes(call("GET", "/v1/backup"))
        play("5-after-backup.sql")
        print(call("GET", "/v1/status").decode())
    finally:
        sidecar.kill()
        sidecar.wait()
    with zipfile.ZipFile(HERE / "directory.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for file in Path(data).glob("*.duckdb*"):
            if file.is_file():
                archive.write(file, file.name)
root.execute("XA ROLLBACK 'format1'")
