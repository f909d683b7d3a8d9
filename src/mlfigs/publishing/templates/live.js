// Only the parts whose HTML has changed are replaced, so the rest keeps playing and nothing jumps.
const parts = (page) => [page.querySelector("header"), ...page.querySelector("main").children];
const served = new Map(parts(document).map((part) => [part, part.outerHTML]));
const banner = Object.assign(document.createElement("pre"), { role: "alert", hidden: true });
banner.style = "position: fixed; inset: auto 0 0; margin: 0; z-index: 2; max-height: 50vh; overflow: auto; background: #8f1d12; color: #fff";
document.body.append(banner);

async function refresh() {
  const page = new DOMParser().parseFromString(await (await fetch(".")).text(), "text/html");
  const [top, known] = [scrollY, new Map([...served].map(([part, html]) => [html, part]))];
  const fresh = parts(page).map((part) => [known.get(part.outerHTML) ?? part, part.outerHTML]);
  const [header, ...wanted] = fresh.map(([part]) => part);
  const added = [header, ...wanted].filter((part) => !served.has(part));
  const main = document.querySelector("main");
  if (!served.has(header)) document.querySelector("header").replaceWith(header);
  for (const part of [...main.children]) if (!wanted.includes(part)) part.remove();
  wanted.forEach((part, at) => main.children[at] === part || main.insertBefore(part, main.children[at]));
  served.clear();
  for (const [part, html] of fresh) served.set(part, html);
  added.forEach(start);
  scrollTo(scrollX, top);
}

let updates = Promise.resolve();
new EventSource("events").onmessage = ({ data }) => {
  banner.textContent = JSON.parse(data).error;
  banner.hidden = !banner.textContent;
  updates = updates.then(refresh).catch(console.warn);
};
