"""Runs xhost view, and asks it what its page would."""
import http.client
import json
import signal
import subprocess
from urllib.parse import urlencode, urlsplit

from harness import XHOST


class Server:
    """As a context, it checks that Ctrl-C ends the server well."""

    def __init__(self, *arguments, opens=False, **options):
        self.process = subprocess.Popen(
            [str(word) for word in (XHOST, "view", f"--open={opens}".lower(), *arguments)],
            stdout=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options)
        self.address = self.process.stdout.readline().strip()
        assert self.address, f"xhost view ended with status {self.process.wait()}"
        self.parts = urlsplit(self.address)
        self.names, self.keys = [], []
        self.run = self.ask("run")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.send_signal(signal.SIGKILL if failure else signal.SIGINT)
        self.process.stdout.close()
        assert self.process.wait(60) == 0 or failure

    def get(self, path, method="GET", **headers):
        """The status and the body, for a whole path."""
        connection = http.client.HTTPConnection(self.parts.netloc, timeout=120)
        try:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def ask(self, path, **question):
        if path == "run":
            self.names, self.keys = [], []
        else:
            question["run"] = self.run["serial"]
        status, body = self.get(
            f"{self.parts.path}{path}?{urlencode(question | {'names': len(self.names)})}")
        assert status == 200, body
        answer = json.loads(body)
        self.names += answer["names"]
        self.keys += answer["keys"]
        if path == "run":
            self.run = answer
        return answer

    def study(self, label, **question):
        """Of a function that an earlier answer has named."""
        key = self.keys[[name[0] for name in self.names].index(label)][0]
        return self.ask("study", function=int(key) % 2**32, **question)["study"]
