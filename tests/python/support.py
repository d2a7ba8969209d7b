import json
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "www/demo"
SYNTHETIC = ROOT / "target/synthetic"
CAREFUL, EAGER = DEMO / "runs/careful.jsonl", DEMO / "runs/eager.jsonl"


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def command(*arguments):
    """Runs the command that cargo built, which shares no Python with the wheel."""
    return subprocess.run([os.environ["TEST_COMMAND"], *map(str, arguments)], capture_output=True, text=True)


def command_report(*arguments):
    done = command(*arguments, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextmanager
def server(answer):
    """A loopback server. `answer` takes a request's body, and gives a status and a JSON value."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            status, value = answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            body = json.dumps(value).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_HEAD = do_POST = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}"
        finally:
            running.shutdown()
