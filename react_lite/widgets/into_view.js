// A stepper that appears half off the screen scrolls into view, once.
function render({ el }) {
  const appearing = new ResizeObserver(() => {
    if (!el.offsetWidth) return; // it is not on the page yet
    appearing.disconnect();
    const stepper = el.closest(".react-lite-stepper");
    const { top, bottom, height } = stepper.getBoundingClientRect();
    const block = height > innerHeight - 140 ? "start" : "nearest"; // too tall: show the buttons
    if (top < innerHeight && bottom > 0) stepper.scrollIntoView({ block });
  });
  appearing.observe(el);
}

export default { render };
