// A stepper that appears half off the screen scrolls into view, once.
function render({ el }) {
  const appearing = new ResizeObserver(() => {
    if (!el.offsetWidth) return; // it is not on the page yet
    appearing.disconnect();
    const stepper = el.closest(".react-lite-stepper");
    const { top, bottom } = stepper.getBoundingClientRect();
    if (top < innerHeight && bottom > 0) stepper.scrollIntoView({ block: "nearest" });
  });
  appearing.observe(el);
}

export default { render };
