"""nginx on loopback, with the configuration that docs/deployment.md shows."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Server, free_port, running

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
DOCS = Path(__file__).parent.parent / "docs" / "deployment.md"
PREFIX = "/digits"


@contextmanager
def running_proxy(first: Server, second: Server) -> Iterator[Server]:
    """Only the ports differ from the docs, and the folders that nginx writes to."""
    port = free_port()
    site = re.findall(r"```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)[0]
    ports = {"8001": first.port, "8002": second.port}
    site = re.sub(r"(?<=:)800[12]\b", lambda found: str(ports[found[0]]), site)
    (listed,) = re.findall(r"listen (\d+);", site)
    site = site.replace(f"listen {listed};", f"listen 127.0.0.1:{port};")
    if listed == "80":  # Debian's own site holds that port, and takes every request to it
        site += f"server {{ listen 127.0.0.1:{port} default_server; return 404; }}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # under root, nginx's workers run as another user
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {paths} {site} }}"
        )
        with running([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"], port) as proxy:
            yield proxy
