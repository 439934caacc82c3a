// Say that Python is starting, until the open notebook's kernel has answered for the first time.
const words = location.pathname.includes("/lab-zh/")
  ? "Python 正在浏览器里启动，你可以先读课文。单元格会在启动后运行。"
  : "Python is starting in your browser. Read on: your cells will run when it is ready.";
const notice = Object.assign(document.createElement("div"), { id: "starting", textContent: words });
notice.setAttribute("role", "status");
notice.style.cssText = `position:fixed; bottom:36px; right:16px; z-index:9999; padding:8px 14px;
  border-radius:6px; background:#1f4f8f; color:white; font:14px system-ui; pointer-events:none`;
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

// A cell that is run before the notebook has a kernel would be dropped, so make it wait.
const waitingForTheApp = setInterval(() => {
  const commands = window.jupyterapp?.commands;
  if (!commands) return;
  clearInterval(waitingForTheApp);
  const execute = commands.execute.bind(commands);
  commands.execute = async (id, ...rest) => {
    const context = jupyterapp.shell.currentWidget?.sessionContext;
    if (/^(notebook|runmenu):run/.test(id) && context && !context.isReady) await context.ready;
    return execute(id, ...rest);
  };
}, 50);
