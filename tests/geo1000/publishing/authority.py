"""A timestamp authority on loopback. OpenSSL does the signing."""

import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer

CONFIGURATION = """
[tsa]
default_tsa = test
[test]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
certs = middle.pem
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
[req]
distinguished_name = names
[names]
"""


def openssl(folder, arguments):
    command = ["openssl", *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def make_certificates(folder):
    """A root, an intermediate and a signer. Returns the root's."""
    (folder / "tsa.cnf").write_text(CONFIGURATION)
    (folder / "serial").write_text("01")
    new = "req -config tsa.cnf -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    root = "-addext basicConstraints=critical,CA:TRUE"
    middle = f"-CA root.pem -CAkey root.key {root}"
    # The longest certificate comes first in a token, so that the chain is no sorted set.
    signer = "-CA middle.pem -CAkey middle.key -addext extendedKeyUsage=critical,timeStamping"
    signer += " -addext subjectAltName=DNS:timestamps.authority.example"
    for name, options in (("root", root), ("middle", middle), ("signer", signer)):
        openssl(folder, f"{new} -subj /CN={name} -keyout {name}.key -out {name}.pem {options}")
    return folder / "root.pem"


class Authority(HTTPServer):
    """Answers 503 while `outages` lasts, and with `page` instead of a token if there is one."""

    outages = 0
    page = b""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.certificate = folder, make_certificates(folder)
        self.url = f"http://127.0.0.1:{self.server_port}/"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        query = self.rfile.read(int(self.headers["Content-Length"]))
        if self.server.outages:
            self.server.outages -= 1
            self.send_error(503)
            return
        (self.server.folder / "query.tsq").write_bytes(query)
        token = openssl(self.server.folder, "ts -reply -config tsa.cnf -queryfile query.tsq")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.page or token)
