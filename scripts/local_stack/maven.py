"""Downloads artifacts with Maven, under the machine's own settings and certificates."""

import os
import shutil
import tempfile
from pathlib import Path

from local_stack import account, cache, conda, java, places, truststore
from local_stack.progress import say

PACKAGE = "maven=3.9"
COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
PROJECT = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>rulewheel</groupId><artifactId>stack</artifactId><version>0</version>
  <dependencies>{}</dependencies>
</project>"""
DEPENDENCY = """<dependency>
  <groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><type>{kind}</type>
</dependency>"""


def libraries(*artifacts: str) -> Path:
    """The folder that holds these jars and all that they need."""
    name = " ".join(artifact.partition(":")[2] for artifact in artifacts)
    return cache.provide(name, lambda folder: download(artifacts, folder))


def download(artifacts: tuple[str, ...], folder: Path, kind: str = "jar") -> None:
    """Each artifact is named as group:artifact:version."""
    command: list[str | Path] = [
        conda.provide(PACKAGE, java.PACKAGE) / "bin" / "mvn",
        *("--batch-mode", "--quiet", "--strict-checksums"),
        # Otherwise Maven remembers a failed download for a day.
        "--update-snapshots",
        *_global_settings(),
        "-Daether.dependencyCollector.impl=bf",
        "-DincludeScope=runtime",
        # Neo4j depends on different jars that have the same name.
        "-Dmdep.prependGroupId=true",
        f"-DoutputDirectory={folder}",
        COPY,
    ]
    dependencies = (DEPENDENCY.format(*artifact.split(":"), kind=kind) for artifact in artifacts)
    # Two Mavens must not fill one local repository at once.
    with places.locked(places.programs() / "maven"), tempfile.TemporaryDirectory() as temporary:
        say(f"Installing {artifacts[0]} with Maven")
        project = Path(temporary)
        (project / "pom.xml").write_text(PROJECT.format("".join(dependencies)))
        account.run_as_caller(command, project, _variables(project))
    # Maven copies the modes from its repository, and the servers' user must read these.
    for file in folder.iterdir():
        file.chmod(0o644)


def _global_settings() -> list[str | Path]:
    """Those of the machine's own Maven. Any Maven finds the user's."""
    if installed := shutil.which("mvn"):
        settings = Path(installed).resolve().parents[1] / "conf" / "settings.xml"
        if settings.is_file():
            return ["--global-settings", settings]
    return []


def _variables(project: Path) -> dict[str, str]:
    # Java would ignore HOME.
    options = ["-XX:TieredStopAtLevel=1", f'-Duser.home="{Path.home()}"']
    if authorities := truststore.machine_authorities():
        (project / "trusted.jks").write_bytes(truststore.encode(authorities))
        options += [
            "-Djavax.net.ssl.trustStore=trusted.jks",
            f"-Djavax.net.ssl.trustStorePassword={truststore.PASSWORD}",
        ]
    # The caller's options come later, as does MAVEN_OPTS, and so they win.
    options.append(os.environ.get("JAVA_TOOL_OPTIONS", ""))
    return {"JAVA_HOME": str(java.home()), "JAVA_TOOL_OPTIONS": " ".join(options)}
