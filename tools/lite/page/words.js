// The sentences of words.json, with their {fields} filled in.
const response = await fetch(new URL("words.json", import.meta.url), { cache: "no-cache" });
const words = await response.json();

export const say = (key, fields) => words[key].replace(/{(\w+)}/g, (_, name) => fields[name]);
