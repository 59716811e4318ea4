// Makes elements. Text only ever becomes text nodes, so a song's words can't become markup.

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export function html(tag, attributes = {}, ...children) {
  const node = setAttributes(document.createElement(tag), attributes);
  node.append(...children);
  return node;
}

export function drawn(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.append(...children);
  return setAttributes(node, attributes);
}

/** The nodes of one of Descant's messages, with what it has in backticks as code. */
export function worded(message) {
  return message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));
}
