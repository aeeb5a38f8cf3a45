// Builds elements. Strings only ever become text nodes or attribute values, so names stay text.

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** h("p.hint", { id: "x" }, "text", child, [children]). Null and false are left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Scrolls to it once it is on the page. */
export function inView(element) {
  queueMicrotask(() => element.scrollIntoView({ block: "nearest" }));
  return element;
}

export const sleep = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
