/** Makes an element. A string among its children is always text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function button(attributes: Record<string, string>, act: () => void, ...children: (Node | string)[]) {
  const made = element("button", attributes, ...children);
  made.addEventListener("click", act);
  return made;
}
