# lit defines `config` and `lit_config`.
import os
import shutil
import sys

import lit.formats

source = os.path.dirname(__file__)
build = lit_config.params["build"]

config.name = "slicewise"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test", ".py"]
config.excludes = ["Inputs", "tools", "lit.cfg.py"]
config.test_source_root = source
config.test_exec_root = os.path.join(build, "tests")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), lit_config.params["llvm_bin"], os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.path.join(source, "tools")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment.update({name: os.environ[name] for name in ("SEED", "PROGRAMS") if name in os.environ})
if shutil.which("ccache"):
    config.environment["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
config.substitutions += [
    ("%check-rules", f"{sys.executable} {source}/tools/check_rules.py %s %t"),
    ("%python", sys.executable),
    ("%root", os.path.dirname(source)),
    ("%build", build),
    ("%cxx", lit_config.params["cxx"]),
]
