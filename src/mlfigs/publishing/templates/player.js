// No browser can pause a GIF, so ours are cut into one-frame GIFs and played on a canvas.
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
  document.currentScript.deliver(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)));
}

async function bytesOf({ source, script }) {
  if (location.protocol !== "file:" && /\.gif($|\?)/.test(source)) {
    return new Uint8Array(await (await fetch(source)).arrayBuffer());
  }
  return new Promise((deliver, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: script, deliver, onerror }));
  });
}

function addPlayer(controls) {
  const about = JSON.parse(controls.dataset.player);
  const [toggle, back, forward, slider, counter] = controls.children;
  const canvas = controls.parentElement.querySelector("canvas");
  const last = about.steps.length - 1;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let frames, timer, shown = -1, playing = !isCalm, visible = false, work = Promise.resolve();
  slider.max = last;

  async function show(wanted, isStillWanted) {
    // A frame holds only its changes, so going back means starting over.
    const needed = frames.slice(wanted < shown ? 0 : shown + 1, wanted + 1);
    for (let start = 0; start < needed.length; start += 30) {
      const batch = needed.slice(start, start + 30).map((frame) => createImageBitmap(frame.gif));
      const bitmaps = await Promise.all(batch);
      if (!start && !isStillWanted()) return;
      if (shown < 0 && !start) Object.assign(canvas, { width: bitmaps[0].width, height: bitmaps[0].height });
      for (const bitmap of bitmaps) {
        canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
      }
    }
    shown = wanted;
    if (playing || document.activeElement !== slider) slider.value = shown;
    counter.value = about.steps[shown];
  }

  function go(pick, play, isTick = false) {
    clearTimeout(timer);
    playing = play;
    toggle.textContent = toggle.dataset[play ? "pause" : "play"];
    work = work.then(async () => {
      frames ??= cutGif(await bytesOf(about));
      if (frames.length !== last + 1) throw new Error("another program has rewritten this GIF");
      await show((pick(Math.max(shown, 0)) + last + 1) % (last + 1), () => playing || !isTick);
      clearTimeout(timer);
      if (playing && shown === last && !about.loop) go((at) => at, false);
      else if (playing && visible) timer = setTimeout(() => go((at) => at + 1, true, true), frames[shown].milliseconds);
    }).catch(withoutPlayer);
  }

  function withoutPlayer() {
    const isVideo = /\.mp4($|\?)/.test(about.source);
    const playback = { controls: true, muted: true, autoplay: !isCalm, loop: about.loop };
    const own = Object.assign(document.createElement(isVideo ? "video" : "img"), isVideo ? playback : {});
    Object.assign(own, { src: about.source, alt: canvas.ariaLabel });
    canvas.replaceWith(own);
    controls.replaceChildren(controls.dataset.sorry);
    controls.classList.add("muted");
  }

  // Nothing is loaded, or played, out of sight.
  new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    if (visible) go((at) => (shown < 0 && isCalm ? last : at), playing);
  }).observe(canvas);
  toggle.onclick = () => go((at) => (!playing || at < last ? at : 0), !playing);
  back.onclick = () => go((at) => at - 1, false);
  forward.onclick = () => go((at) => at + 1, false);
  slider.oninput = () => go(() => slider.valueAsNumber, false);
}
