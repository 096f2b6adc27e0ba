"""Running what the manual tells its reader to run."""

import re
import shlex
import subprocess

from tests.paths import ROOT
from tests.system.sites.site import wait_for


def commands_in(page):
    """The `geo1000` commands of a page's shell examples, each as its arguments."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    script = "".join(blocks).replace("\\\n", "")
    lines = [shlex.split(line, comments=True) for line in script.splitlines()]
    return [words[words.index("geo1000") + 1 :] for words in lines if "geo1000" in words]


def serve(site, *arguments):
    """Start the site on its own port, and give the links that it printed."""
    with (site.folder / "web.log").open("w") as log:
        site.processes["web"] = process = subprocess.Popen(
            ["geo1000", *arguments, f"--port={site.port}"],
            env=site.environment,
            cwd=site.folder,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    wait_for(lambda: "/account/setup/" in site.log("web") or process.poll() is not None, 600)
    assert process.poll() is None, site.log("web")
    return re.findall(r"http://\S+", site.log("web"))
