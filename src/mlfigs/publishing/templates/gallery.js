"use strict";

const choices = {};

// A figure that lacks the chosen language or theme shows its first one.
function choose(key, value) {
  choices[key] = value;
  for (const button of document.querySelectorAll(`[data-choose=${key}]`)) {
    button.setAttribute("aria-pressed", button.value === value);
  }
  document.documentElement.setAttribute(key === "theme" ? "data-theme" : "lang", value);
  for (const variant of document.body.querySelectorAll(`[data-${key}]`)) {
    const all = [...variant.parentElement.querySelectorAll(`:scope > [data-${key}]`)];
    variant.hidden = variant !== (all.find((one) => one.dataset[key] === value) ?? all[0]);
  }
}

function remembered(key, value) {
  try {
    if (value) localStorage.setItem(`mlfigs-${key}`, value);
    return localStorage.getItem(`mlfigs-${key}`);
  } catch {
    return null; // Storage can be turned off.
  }
}

async function copy(button) {
  const label = button.textContent;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    return prompt(button.dataset.ask, button.dataset.copy);
  }
  if (label === button.dataset.done) return;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 2000);
}

function start(root) {
  for (const key of ["language", "theme"]) {
    const buttons = [...document.querySelectorAll(`[data-choose=${key}]`)];
    for (const button of buttons) {
      button.onclick = () => {
        remembered(key, button.value);
        choose(key, button.value);
      };
    }
    const wanted = buttons.find((button) => button.value === (choices[key] ?? remembered(key)));
    if (buttons.length) choose(key, (wanted ?? buttons[0]).value);
  }
  for (const button of root.querySelectorAll("[data-copy]")) button.onclick = () => copy(button);
  for (const controls of root.querySelectorAll(".player")) addPlayer(controls);
}
