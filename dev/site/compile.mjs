// node compile.mjs PYODIDE FOLDER [--keep-source]: turn each .py file in FOLDER into bytecode.
import { pathToFileURL } from "node:url";

const [runtime, folder, keepSource] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: `${runtime}/` });
pyodide.mountNodeFS("/files", folder);
pyodide.globals.set("keep_source", Boolean(keepSource));
pyodide.runPython(`
import py_compile, sysconfig
from pathlib import Path

for path in list(Path("/files").rglob("*.py")):
    py_compile.compile(
        path,
        cfile=None if keep_source else f"{path}c",
        dfile=f"{sysconfig.get_path('purelib')}/{path.relative_to('/files')}",
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        doraise=True,
    )
    if not keep_source:
        path.unlink()
`);
