"use strict";

// A figure that lacks the chosen language or theme shows its first one.
function choose(key, value) {
  for (const button of document.querySelectorAll(`[data-choose=${key}]`)) {
    button.setAttribute("aria-pressed", button.value === value);
  }
  if (key === "theme") document.documentElement.dataset.theme = value;
  for (const variant of document.body.querySelectorAll(`[data-${key}]`)) {
    const all = [...variant.parentElement.querySelectorAll(`:scope > [data-${key}]`)];
    variant.hidden = variant !== (all.find((one) => one.dataset[key] === value) ?? all[0]);
  }
}
for (const button of document.querySelectorAll("[data-choose]")) {
  button.onclick = () => choose(button.dataset.choose, button.value);
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = async () => {
    const snippet = button.nextElementSibling.querySelector("pre");
    try {
      await navigator.clipboard.writeText(snippet.textContent);
      button.textContent = "Copied";
    } catch {
      button.nextElementSibling.open = true;
      getSelection().selectAllChildren(snippet);
      button.textContent = "Selected; copy it with the keyboard";
    }
    setTimeout(() => (button.textContent = "Copy snippet"), 2500);
  };
}

// No browser can pause a GIF, so ours are cut into one-frame GIFs and laid on a canvas.
function cutGif(bytes) {
  const header = bytes.subarray(0, 13 + 3 * 256);
  const frames = [];
  let at = bytes[header.length + 1] === 0xff ? header.length + 19 : header.length;
  while (bytes[at] === 0x21) {
    const start = at;
    for (at += 19; bytes[at]; at += bytes[at] + 1);
    const gif = new Blob([header, bytes.subarray(start, ++at), ";"], { type: "image/gif" });
    frames.push({ gif, milliseconds: 10 * (bytes[start + 4] + 256 * bytes[start + 5]) });
  }
  return frames;
}

function mlfigsFrames(base64) {
  document.currentScript.deliver(cutGif(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))));
}

for (const player of document.querySelectorAll(".player")) {
  const [toggle, back, forward, slider, counter] = player.children;
  const canvas = document.createElement("canvas");
  let frames, timer, shown = -1, playing = true, work = Promise.resolve();

  async function show(pick) {
    frames ??= await new Promise((deliver) => {
      const script = Object.assign(document.createElement("script"), { deliver });
      script.src = player.dataset.frames;
      document.head.append(script);
    });
    const wanted = (pick(Math.max(shown, 0)) + frames.length) % frames.length;
    // A frame holds only its changes, so going back means starting over.
    const needed = frames.slice(wanted < shown ? 0 : shown + 1, wanted + 1);
    for (let start = 0; start < needed.length; start += 30) {
      const batch = needed.slice(start, start + 30).map((frame) => createImageBitmap(frame.gif));
      for (const bitmap of await Promise.all(batch)) {
        if (!canvas.isConnected) {
          Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
          player.previousElementSibling.replaceWith(canvas);
        }
        canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
      }
    }
    shown = wanted;
    Object.assign(slider, { hidden: false, max: frames.length - 1 });
    if (document.activeElement !== slider) slider.value = shown;
    counter.value = `${shown + 1} / ${frames.length}`;
    clearTimeout(timer);
    if (playing) timer = setTimeout(() => go((at) => at + 1, true), frames[shown].milliseconds);
  }

  function go(pick, play) {
    clearTimeout(timer);
    playing = play;
    toggle.textContent = play ? "Pause" : "Play";
    work = work.then(() => show(pick));
  }

  toggle.onclick = () => go((at) => at, !playing);
  back.onclick = () => go((at) => at - 1, false);
  forward.onclick = () => go((at) => at + 1, false);
  slider.oninput = () => go(() => slider.valueAsNumber, false);
}
