"""smoke.py COMMAND... [--then CHECK...]: start a server, use it, and run CHECK while it is up.

`{port}` in either stands for a free port. Only the standard library is needed.
"""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from harness import free_port, running

port = free_port()
words = [word.replace("{port}", str(port)) for word in sys.argv[1:]]
split = words.index("--then") if "--then" in words else len(words)
command, check = words[:split], words[split + 1 :]
fetch = build_opener(ProxyHandler({})).open

with running(command, port) as server:
    for path in ["/", "/static/app.js", "/docs", "/static/swagger-ui-bundle.js", "/metrics"]:
        assert fetch(server.url + path).read(), path
    reference = json.load(fetch(server.url + "/openapi.json"))
    body = reference["paths"]["/predict"]["post"]["requestBody"]["content"]["application/json"]
    seven = json.dumps(body["examples"]["base64"]["value"]).encode()
    request = Request(server.url + "/predict", seven, {"Content-Type": "application/json"})
    answer = json.load(fetch(request))
    assert (answer["digit"], answer["model"]) == (7, "best"), answer
    if check:
        subprocess.run(check, check=True)
print("It serves the page and reads a 7")
