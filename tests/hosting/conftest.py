from contextlib import ExitStack

import pytest

from tests.harness import ROOT, find_nginx, free_port, listening

SHIPPED = ROOT / "deploy" / "nginx.conf"
# What /etc/nginx/nginx.conf would supply, kept inside the test's folder.
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log;
events {}
http {
    access_log access.log;
    client_body_temp_path spool;
    proxy_temp_path spool;
    fastcgi_temp_path spool;
    uwsgi_temp_path spool;
    scgi_temp_path spool;
    include fitscape.conf;
}
"""


class Nginx:
    """The shipped configuration, with only its ports and its log's folder changed."""

    def __init__(self, folder, replica_ports):
        self.port = free_port()
        self.folder, self.url = folder, f"http://127.0.0.1:{self.port}/fitscape/"
        changes = {"listen 80;": f"listen 127.0.0.1:{self.port};", "/var/log/nginx/": ""}
        changes |= {f":{old};": f":{new};" for old, new in zip((8501, 8502), replica_ports, strict=True)}
        text = SHIPPED.read_text()
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        (folder / "fitscape.conf").write_text(text)
        (folder / "nginx.conf").write_text(MAIN)

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture(scope="module")
def start_nginx(tmp_path_factory):
    program = find_nginx()
    with ExitStack() as stack:

        def start(replica_ports):
            nginx = Nginx(folder := tmp_path_factory.mktemp("nginx"), replica_ports)
            stack.enter_context(listening([program, "-p", folder, "-c", "nginx.conf"], nginx.port, log=None))
            (folder / "spool").rmdir()  # A request that needs a temporary file now fails.
            return nginx

        yield start
