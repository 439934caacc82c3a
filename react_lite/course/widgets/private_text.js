// The browser's side of private_text.py. The text is never given to `model.set`.
function render({ model, el }) {
  el.innerHTML = '<label class="private-text"><span></span><input spellcheck="false" autocomplete="off"></label>';
  const input = el.querySelector("input");
  el.querySelector("span").textContent = model.get("description");
  input.type = model.get("kind");
  input.placeholder = model.get("placeholder");
  model.on("change:placeholder", () => (input.placeholder = model.get("placeholder")));
  const tell = () => model.send({ typed: input.value });
  input.addEventListener("input", tell);
  model.on("msg:custom", ({ fill, start }) => {
    input.value = fill ?? (input.value || start); // a busy kernel answers after typing has begun
    if (fill !== undefined) tell(); // so that what is saved is what the field shows
  });
  model.send({});
}

export default { render };
