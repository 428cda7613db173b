import subprocess

import pytest

from tests.harness import ROOT, find_nginx, free_port, wait_for_port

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

    def __init__(self, program, folder, replica_ports):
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
        self.process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf"])

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def forbid_spooling(self):
        """Without its folder for temporary files, a request that needs one fails."""
        (self.folder / "spool").rmdir()


@pytest.fixture(scope="module")
def start_nginx(tmp_path_factory):
    program = find_nginx()
    started = []

    def start(replica_ports):
        started.append(nginx := Nginx(program, tmp_path_factory.mktemp("nginx"), replica_ports))
        wait_for_port(nginx.port, nginx.process)
        nginx.forbid_spooling()
        return nginx

    yield start
    for nginx in started:
        nginx.process.terminate()
        nginx.process.wait()
