// What the course adds to JupyterLite's page. `adapt` is called before the app starts.
const isChinese = location.pathname.includes("/lab-zh/");
const WORDS = isChinese
  ? {
      starting: "Python 正在浏览器里启动，你可以先读课文。单元格会在启动后运行。",
      run: "▶ 运行单元格",
      otherLanguage: "English",
    }
  : {
      starting: "Python is starting in your browser. Read on: your cells will run when it is ready.",
      run: "▶ Run cell",
      otherLanguage: "中文",
    };
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const OUR_PICTURE = '<div class="react-lite ';
const narrow = matchMedia("(max-width: 760px)");
const askedFor = new URLSearchParams(location.search).get("path");

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Calls of object[name] now go to `wrapper`, which is given the original first.
function wrap(object, name, wrapper) {
  const original = object[name].bind(object);
  object[name] = (...rest) => wrapper(original, ...rest);
}

function adapt(app) {
  const { sessions, contents } = app.serviceManager;
  // JupyterLite would hand over any session of the same name, and a lesson's exercises have its
  // file name. A starting session's path is unique, and JupyterLab sets the real name afterwards.
  wrap(sessions, "startNew", (start, session, ...rest) => start({ ...session, name: session.path }, ...rest));
  wrap(contents, "get", async (get, ...rest) => tidy(await get(...rest)));
  wrap(contents, "save", (save, path, file, ...rest) => save(path, tidy(file), ...rest));
  wrap(app.commands, "execute", async (execute, id, args) => {
    if (id === "rendermime:handle-local-link" && args.path === "docs/zh.md" && !isChinese) return changeLanguage(app);
    if (id === "docmanager:show-in-file-browser" && narrow.matches) return; // it would fill the screen
    // A cell that is run before the notebook has a kernel would be dropped, so make it wait.
    const context = app.shell.currentWidget?.sessionContext;
    if (/^(notebook|runmenu):run/.test(id) && context && !context.isReady) await context.ready;
    return execute(id, args);
  });
  app.restored.then(() => {
    const button = make("button", { id: "other-language", textContent: WORDS.otherLanguage });
    button.onclick = () => changeLanguage(app);
    document.body.append(button);
    const makeRoom = () => narrow.matches && app.shell.collapseLeft();
    makeRoom();
    narrow.onchange = makeRoom;
    app.shell.currentChanged.connect(makeRoom);
    // It comes in front of the tabs of an earlier visit, and the file browser goes to its folder.
    if (askedFor) app.commands.execute("filebrowser:open-path", { path: askedFor, dontShowBrowser: true });
    setInterval(() => addRunButtons(app), 200);
  });
}

// Do to a notebook's outputs what Jupyter's server and react_lite.course.jupyter would.
function tidy(file) {
  const whole = (lines) => [lines].flat().join(""); // or they are shown with commas between them
  for (const output of (file?.content?.cells ?? []).flatMap((cell) => cell.outputs ?? [])) {
    const data = output.data ?? {};
    if (output.text) output.text = whole(output.text);
    for (const type in data) if (!type.endsWith("json")) data[type] = whole(data[type]);
    if (data["text/html"]?.startsWith(OUR_PICTURE)) delete data[WIDGET_VIEW]; // it ends with its kernel
  }
  return file;
}

// Save, and go to the open notebook's twin, or else to Start here.
async function changeLanguage(app) {
  const unsaved = [...app.shell.widgets("main")].filter((tab) => tab.context?.model.dirty);
  await Promise.all(unsaved.map((tab) => tab.context.save()));
  const [page, edition] = isChinese ? ["lab", ""] : ["lab-zh", "zh/"];
  const open = app.shell.currentWidget?.context?.path.replace(/^zh\//, "");
  const path = await app.serviceManager.contents.get(edition + open, { content: false }).then(
    (twin) => twin.path,
    () => `${edition}notebooks/00_start_here.ipynb`,
  );
  location.href = `../${page}/index.html?${new URLSearchParams({ path })}`;
}

// A phone has no Shift+Enter, and a tap in a cell would bring up its keyboard.
function addRunButtons(app) {
  const notebook = app.shell.currentWidget?.content;
  for (const cell of notebook?.activeCell ? notebook.widgets : []) {
    if (cell.model.type !== "code" || !cell.inputArea || cell.node.querySelector(".run-cell")) continue;
    const button = make("button", { className: "run-cell", textContent: WORDS.run });
    button.onclick = () => {
      notebook.activeCellIndex = notebook.widgets.indexOf(cell);
      app.commands.execute("notebook:run-cell");
    };
    cell.inputArea.node.append(button);
  }
}

// Say that Python is starting, until the open notebook's kernel has answered for the first time.
addEventListener("DOMContentLoaded", () => {
  const notice = make("div", { id: "starting", textContent: WORDS.starting });
  notice.setAttribute("role", "status");
  document.body.append(notice);
  const answered = new WeakMap();
  setInterval(() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    const kernel = context?.session?.kernel;
    if (kernel && !answered.has(kernel)) {
      answered.set(kernel, false);
      kernel.info.then(() => answered.set(kernel, true));
    }
    const isStarting = kernel ? !answered.get(kernel) : context && !context.isReady;
    notice.hidden = Boolean(window.jupyterapp) && !isStarting;
  }, 200);
});

Object.defineProperty(window, "jupyterapp", {
  configurable: true,
  set(app) {
    Object.defineProperty(window, "jupyterapp", { value: app });
    adapt(app);
  },
});
