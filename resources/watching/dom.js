// Text only ever enters the page through these, so a name is never markup.

export const TEAMS = ["red", "blue"];

export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}
